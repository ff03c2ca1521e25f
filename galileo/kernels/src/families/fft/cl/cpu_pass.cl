// One pass of radix RADIX over a tile. In reverse, it decimates in time: its twiddles come first.

#include "cpu_tiles.cl"

OUTLINE void PASTE(pass_, RADIX)(local pair *restrict cells, pass p, bool is_reversed,
                                 global const butterfly *restrict butterflies,
                                 global const PART *restrict twiddles, prefetcher *ahead) {
    const long stride = p.stride;
    prefetcher pending = *ahead;
    ROLLED for (int b = p.first; b < p.first + p.count; b++) {
        local pair *own = cells + butterflies[b].x;
        global const PART *w = twiddles + 2 * butterflies[b].y;
        prefetch_some(&pending);
        pair v[RADIX];
        UNROLL for (int r = 0; r < RADIX; r++) v[r] = own[r * stride];
        if (p.twiddle_step && is_reversed) {
            UNROLL for (int r = 1; r < RADIX; r++) {
                v[r] = pair_multiply(v[r], splat_pair(w[2 * r - 2], w[2 * r - 1]));
            }
        }
        PASTE(dft_, RADIX)(v);
        own[0] = v[0];
        if (p.twiddle_step && !is_reversed) {
            UNROLL for (int r = 1; r < RADIX; r++) {
                own[r * stride] = pair_multiply(v[r], splat_pair(w[2 * r - 2], w[2 * r - 1]));
            }
        } else {
            UNROLL for (int r = 1; r < RADIX; r++) own[r * stride] = v[r];
        }
    }
    *ahead = pending;
}
