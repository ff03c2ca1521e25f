// One scheduled pass of radix RADIX over the lines of a group.

#include "gpu_lines.cl"

INLINE void PASTE(pass_, RADIX)(const fft_job *job, const schedule *s, const tile *t, pass p,
                                global const PART *in, global PART *out, bool reads, bool writes) {
    const bool is_columnar = reads ? job->in.is_columnar : writes && job->out.is_columnar;
    const sharing shared = share_by(t, p.count, p.reciprocal, is_columnar);
    FOR_EACH_PIECE(e, shared) {
        const int2 own = piece(shared, e);
        const butterfly b = s->butterflies[p.first + own.y];
        local cell *cells = t->cells + own.x * t->pitch + b.x;
        pair v[RADIX], w[RADIX];

        // A few twiddles are loaded early, and the others are their products.
        const int base = RADIX >= 8 ? 4 : RADIX;
        UNROLL for (int r = 1; r < RADIX; r++) {
            if (r > base && r % base) continue;
            w[r] = splat_pair(1, 0);
            if (p.twiddle_step) w[r] = pair_at(s->twiddles, b.y + (r - 1) * p.twiddle_step);
        }
        if (reads) {
            const long stride = job->in.stride * job->in.step;
            global const PART *x = in + t->starts[own.x].in + own.y * stride;
            if (RADIX % 2 && job->is_real) {
                UNROLL for (int r = 0; r < RADIX; r++) v[r] = make_pair(x[r * p.count * stride], 0);
            } else {
                UNROLL for (int r = 0; r < RADIX; r++, x += p.count * stride) v[r] = streamed(x);
                UNROLL for (int r = 0; r < RADIX; r++) v[r] = signed_input(&job->in, v[r]);
            }
        } else {
            UNROLL for (int r = 0; r < RADIX; r++) v[r] = from_cell(cells[r * p.stride]);
        }
        PASTE(dft_, RADIX)(v);
        if (p.twiddle_step) {
            UNROLL for (int r = 1; r < RADIX; r++) {
                if (r > base && r % base) w[r] = pair_multiply(w[r % base], w[r - r % base]);
                v[r] = pair_multiply(v[r], w[r]);
            }
        }
        if (writes) {
            const long stride = job->out.stride * job->out.step;
            global PART *y = out + t->starts[own.x].out + own.y * stride;
            UNROLL for (int r = 0; r < RADIX; r++, y += p.count * stride) {
                *(global cell *)y = to_cell(scaled(v[r], job->out.scale));
            }
        } else {
            UNROLL for (int r = 0; r < RADIX; r++) cells[r * p.stride] = to_cell(v[r]);
        }
    }
}
