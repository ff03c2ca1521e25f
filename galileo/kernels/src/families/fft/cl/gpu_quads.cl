// Moves the quads of a group's lines between memory and cells.

#pragma once
#include "gpu_group.cl"

// Quads that a work-item loads before it waits for the first.
#define QUADS_IN_FLIGHT (16 / PART_BYTES)

INLINE void read_quads(const fft_job *job, const schedule *s, const tile *t, global const PART *in,
                       global const PART *factors) {
    const port *p = &job->in;
    const int items = get_local_size(0), total = job->reading.total;
    ROLLED for (int e = get_local_id(0); e < total; e += QUADS_IN_FLIGHT * items) {
        int2 own[QUADS_IN_FLIGHT];
        quad q[QUADS_IN_FLIGHT];
        UNROLL for (int i = 0; i < QUADS_IN_FLIGHT; i++) {
            own[i] = piece(job->reading, e + i * items);
            if (e + i * items >= total) own[i].x = t->count;
            if (own[i].x < t->count) q[i] = load_quad(p, in + t->starts[own[i].x].in, p->stride, own[i].y);
        }
        UNROLL for (int i = 0; i < QUADS_IN_FLIGHT; i++) {
            if (own[i].x >= t->count) continue;
            put_quad(p, s, t->cells + own[i].x * job->pitch, own[i].y, mixed(q[i], factors, own[i].y));
        }
    }
}

INLINE void write_quads(const fft_job *job, const schedule *s, const tile *t, global PART *out,
                        global const PART *factors) {
    FOR_EACH_PIECE(e, job->writing) {
        const int2 own = piece(job->writing, e);
        if (own.x >= t->count) continue;
        const quad q = get_quad(job, s, t->cells + own.x * job->pitch, own.y);
        store_quad(&job->out, out + t->starts[own.x].out, job->out.stride, own.y, mixed(q, factors, own.y));
    }
}
