// A Stockham pass, which joins transforms of SPAN points into ones of SPAN * RADIX.

#include "fixed_layout.cl"

// A work-item's butterfly of this turn.
INLINE void PASTE(PASS, _turn)(pair *v, int turn, int rank, global const PART *table) {
    if (!has_point(RADIX, turn * RADIX, rank)) return;
    pair *u = v + turn * RADIX;
#if SPAN > 1
    // Where the table is large, products of a few twiddles cost less than loading them all.
    const int base = SPAN * RADIX > 256 && RADIX >= 8 ? 4 : RADIX;
    global const PART *column = table + 2 * (SPAN - 1 + (uint)(rank + turn * TEAM) % SPAN);
    pair w[RADIX];
    UNROLL for (int r = 1; r < RADIX; r++) {
        const bool is_loaded = r < base || r % base == 0;
        w[r] = is_loaded ? pair_at(column, (r - 1) * SPAN)
                         : pair_multiply(w[r % base], w[r - r % base]);
        u[r] = pair_multiply(u[r], w[r]);
    }
#endif
    PASTE(dft_, RADIX)(u);
}

INLINE void PASS(pair *v, local cell *cells, thread_coordinate own, thread_coordinate next,
                 global const PART *table) {
    UNROLLED(turn, TURNS(RADIX), PASTE(PASS, _turn)(v, turn, own.rank, table));

#if NEXT_RADIX
    UNROLL for (int round = 0; round < ROUNDS; round++) {
        if (SPAN > 1 || round > 0) barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_POINT(RADIX, i, own.rank) {
            const uint j = own.rank + i / RADIX * TEAM, first = j / SPAN * SPAN * RADIX + j % SPAN;
            local cell *to = cells + own.line * PITCH + padded(first, PERIOD, PAD);
            put_cell(to + i % RADIX * SPAN, v[i], round);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_POINT(NEXT_RADIX, i, next.rank) {
            const int j = next.rank + i / NEXT_RADIX * TEAM, step = POINTS / NEXT_RADIX;
            local const cell *first = cells + next.line * PITCH + padded(j, PERIOD, PAD);
            get_cell(first + i % NEXT_RADIX * padded(step, PERIOD, PAD), v + i, round);
        }
    }
#endif
}
