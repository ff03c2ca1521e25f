// A scheduled butterfly of radix RADIX.

#include "gpu_lines.cl"

INLINE void PASTE(pass_, RADIX)(const fft_job *job, route own) {
    pair v[RADIX];
    if (!own.reads) {
        UNROLL for (int r = 0, at = own.first_cell; r < RADIX; r++) {
            v[r] = from_cell(*(local const cell *)(own.cells + at));
            at = next_cell(at, own.cell_step);
        }
    } else if (RADIX % 2 && job->is_real) {
        UNROLL for (int r = 0; r < RADIX; r++, own.from = next_point(own.from, own.from_step)) {
            v[r] = make_pair(*own.from, 0);
        }
    } else {
        UNROLL for (int r = 0; r < RADIX; r++, own.from = next_point(own.from, own.from_step)) {
            v[r] = streamed(own.from);
        }
        UNROLL for (int r = 0; r < RADIX; r++) v[r] = signed_input(&job->in, v[r]);
    }
    PASTE(dft_, RADIX)(v);
    if (own.writes) {
        UNROLL for (int r = 0; r < RADIX; r++, own.to = next_point(own.to, own.to_step)) {
            *(global cell *)own.to = to_cell(scaled(v[r], job->out.scale));
        }
        return;
    }
    if (own.to_step) {
        // A few twiddles are loaded, and the others are their products.
        const int base = RADIX >= 8 ? 4 : RADIX;
        pair w[RADIX];
        UNROLL for (int r = 1; r < RADIX; r++) {
            const bool is_loaded = r < base || r % base == 0;
            w[r] = is_loaded ? pair_at(stepped(own.to, r - 1, own.to_step), 0)
                             : pair_multiply(w[r % base], w[r - r % base]);
            v[r] = pair_multiply(v[r], w[r]);
        }
    }
    UNROLL for (int r = RADIX - 1, at = own.first_cell + r * own.cell_step; r >= 0; r--) {
        *(local cell *)(own.cells + at) = to_cell(v[r]);
        at = next_cell(at, -own.cell_step);
    }
}
