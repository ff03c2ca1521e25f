// Moves the lines of a group between memory and cells, where the passes do not do so themselves.

#pragma once
#include "gpu_group.cl"
#include "ports.cl"

// Pieces that a work-item loads before it waits for the first.
#define IN_FLIGHT 4

INLINE run start_of(const tile *t, int line, bool is_input) {
    local const lines *start = t->starts + line;
    return (run){is_input ? start->in : start->out, 0, (int)start->place, 0, 1};
}

// Point j of a simple port, without its sign.
INLINE pair load_point(const port *p, global const PART *in, run start, int j) {
    if (p->point_bytes) return streamed(stepped(in + start.at, j, p->point_bytes));
    const run r = point_of(p, start, j);
    pair z = splat_pair(0, 0);
    if (r.position < p->real_count) z = streamed(in + r.at);
    return z;
}

// Puts what has been read at j in its cells. Where memory has the bins of real samples, that and
// `mirror`, from the opposite place, make the points at both.
INLINE void place_point(const fft_job *job, const schedule *s, const tile *t, int2 own, pair z,
                        pair mirror) {
    local cell *cells = t->cells + own.x * job->pitch;
    const int j = own.y;
    if (job->has_input_bins) {
        const folded both = from_bins(job, s, j, z, mirror);
        cells[s->entries[job->points - j]] = to_cell(both.minus);
        z = both.plus;
    } else if (job->period) {
        z = pair_multiply(z, unit_root((int)t->starts[own.x].place * j, job->period));
    }
    cells[s->entries[j]] = to_cell(z);
}

INLINE void read_lines(const fft_job *job, const schedule *s, const tile *t, global const PART *in,
                       global const PART *factors) {
    const port *p = &job->in;
    const int points = job->points, items = get_local_size(0);
    const bool has_mirrors = job->has_input_bins && !job->is_real;
    const sharing shared = job->reading;
    if (!p->is_simple) {
        FOR_EACH_PIECE(e, shared) {
            const int2 own = piece(shared, e);
            if (own.x >= t->count) continue;
            const run start = start_of(t, own.x, true);
            const pair z = read_point(p, in, factors, start, own.y);
            const pair mirror = has_mirrors ? read_point(p, in, factors, start, points - own.y) : z;
            place_point(job, s, t, own, z, mirror);
        }
        return;
    }
    ROLLED for (int e = get_local_id(0); e < shared.total; e += IN_FLIGHT * items) {
        int2 own[IN_FLIGHT];
        pair z[IN_FLIGHT], mirror[IN_FLIGHT];
        UNROLL for (int i = 0; i < IN_FLIGHT; i++) {
            own[i] = piece(shared, min(e + i * items, shared.total - 1));
            const run start = start_of(t, min(own[i].x, t->count - 1), true);
            z[i] = load_point(p, in, start, own[i].y);
            mirror[i] = splat_pair(0, 0);
            if (has_mirrors) mirror[i] = load_point(p, in, start, points - own[i].y);
        }
        UNROLL for (int i = 0; i < IN_FLIGHT; i++) {
            if (e + i * items >= shared.total || own[i].x >= t->count) continue;
            place_point(job, s, t, own[i], signed_input(p, z[i]), signed_input(p, mirror[i]));
        }
    }
}

INLINE void store_point(const port *p, global PART *out, global const PART *factors, run start,
                        int k, pair z) {
    const run r = point_of(p, start, k);
    if (!p->is_simple) {
        write_point(p, out, factors, start, k, z);
    } else if (r.count) {
        *(global cell *)(out + r.at) = to_cell(scaled(z, p->scale));
    }
}

// The usual end of a real transform, whose port takes every bin as it is.
INLINE void write_bins(const fft_job *job, const schedule *s, const tile *t, global PART *out) {
    const port *p = &job->out;
    FOR_EACH_PIECE(e, job->writing) {
        const int2 own = piece(job->writing, e);
        if (own.x >= t->count) continue;
        local const cell *cells = t->cells + own.x * job->pitch;
        global const PART *y = out + t->starts[own.x].out;
        const int k = own.y, opposite = job->points - k;
        const folded both = to_bins(s, k, from_cell(cells[s->exits[k]]),
                                    from_cell(cells[s->exits[k ? opposite : 0]]));
        *(global cell *)stepped(y, opposite, p->point_bytes) = to_cell(scaled(both.plus, p->scale));
        *(global cell *)stepped(y, k, p->point_bytes) = to_cell(scaled(both.minus, p->scale));
    }
}

INLINE void write_lines(const fft_job *job, const schedule *s, const tile *t, global PART *out,
                        global const PART *factors) {
    const port *p = &job->out;
    const int points = job->points;
    if (job->has_output_bins && p->point_bytes) return write_bins(job, s, t, out);
    FOR_EACH_PIECE(e, job->writing) {
        const int2 own = piece(job->writing, e);
        if (own.x >= t->count) continue;
        const run start = start_of(t, own.x, false);
        local const cell *cells = t->cells + own.x * job->pitch;
        const int k = own.y;
        pair z = result_at(cells, s->exits[k]);
        if (job->has_output_bins) {
            const folded both = to_bins(s, k, z, from_cell(cells[s->exits[k ? points - k : 0]]));
            store_point(p, out, factors, start, points - k, both.plus);
            z = both.minus;
        }
        if (p->form == HARTLEY && !p->is_half && job->is_real) {
            z = scaled(z, p->scale);
            if (k) out[start.at + (points - k) * p->stride] = z.re + z.im;
            out[start.at + k * p->stride] = z.re - z.im;
        } else {
            store_point(p, out, factors, start, k, z);
        }
    }
}
