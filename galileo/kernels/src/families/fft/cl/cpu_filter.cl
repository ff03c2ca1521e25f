// The middle of a convolution on a CPU: multiplies the conjugates of a tile's results by a filter.
// They stay in their cells, from where the passes in reverse order transform them again.

#pragma once
#include "cpu_tiles.cl"

OUTLINE void filter_tile(int points, local pair *restrict cells,
                         global const ushort *restrict exits, global const PART *restrict filter) {
    for (int k = 0; k < points; k++) {
        cells[exits[k]] = pair_multiply(conjugate(cells[exits[k]]), pair_at(filter, k));
    }
}

// A wide tile's lanes are joined first, and parted again after. `points` is a multiple of LANES.
OUTLINE void filter_wide(int points, local pair *restrict cells,
                         global const ushort *restrict exits, global const PART *restrict filter,
                         global const pair *restrict twiddles) {
    for (int k = 0; k < points; k += LANES) {
        pair v[LANES];
        join_lanes(v, cells, exits + k, twiddles + k);
        UNROLL for (int i = 0; i < LANES; i++) {
            v[i] = pair_multiply(conjugate(v[i]),
                                 load_pair(filter + 2 * (k + i * points), 1, LANES));
        }
        PASTE(dft_, LANES)(v);
        transpose_pairs(v);
        UNROLL for (int i = 0; i < LANES; i++) {
            cells[exits[k + i]] = pair_multiply(v[i], twiddles[k + i]);
        }
    }
}
