// Moves the quads of a tile between memory and cells. On the way, `reals` holds the lines in order.

#pragma once
#include "cpu_rows.cl"

INLINE bool are_rows(const port *p) { return p->stride == 1 && p->real_count >= LANES; }

OUTLINE void read_quads(const port *p, const schedule *s, global const PART *in,
                        global const PART *factors, run r, local pair *restrict cells,
                        local lanes *restrict reals) {
    const port own = *p;
    global const PART *x = in + r.at;
    if (are_rows(p)) {
        FOR_EACH_BLOCK(j, own.real_count, LANES) {
            lanes v[LANES];
            read_block(v, x + j, r.line_stride, r.count);
            UNROLL for (int i = 0; i < LANES; i++) reals[j + i] = v[i];
        }
    } else {
        for (int j = 0; j < own.real_count; j++) {
            reals[j] = load_real(x + j * own.stride, r.line_stride, r.count);
        }
    }
    for (int k = 0; 2 * k <= own.opposite; k++) {
        lanes parts[4];
        UNROLL for (int part = 0; part < 4; part++) {
            const int at = position_in_quad(&own, k, part);
            parts[part] = is_inside(&own, at) ? reals[at] : 0;
        }
        const quad q = {{parts[0], parts[1]}, {parts[2], parts[3]}};
        put_quad(&own, s, cells, k, mixed(q, factors, k));
    }
}

OUTLINE void write_quads(const fft_job *job, const schedule *s, global PART *out,
                         global const PART *factors, run r, local const pair *restrict cells,
                         local lanes *restrict reals) {
    const port own = job->out;
    for (int k = 0; 2 * k <= own.opposite; k++) {
        const quad q = mixed(get_quad(job, s, cells, k), factors, k);
        const lanes parts[4] = {q.own.re, q.own.im, q.other.re, q.other.im};
        UNROLL for (int part = 3; part >= 0; part--) {
            const int at = position_in_quad(&own, k, part);
            if (is_inside(&own, at)) reals[at] = parts[part] * own.scale.part[0];
        }
    }
    global PART *y = out + r.at;
    if (are_rows(&own)) {
        FOR_EACH_BLOCK(j, own.real_count, LANES) {
            lanes v[LANES];
            UNROLL for (int i = 0; i < LANES; i++) v[i] = reals[j + i];
            write_block(v, y + j, r.line_stride, r.count);
        }
    } else {
        for (int j = 0; j < own.real_count; j++) {
            store_real(y + j * own.stride, r.line_stride, r.count, reals[j]);
        }
    }
}
