// The CPU skeleton of the ops of evaluate.cl, for every layout. A work-item takes a run of tiles.

#include "staging.cl"
#include "evaluate.cl"

kernel GROUP_OF(1) void NAME(POINTERS, GIVEN(walk, w)) {
    TAKE(walk, w);
    SCRATCH ulong8 copies[ARITY + 1][TILE_BYTES / sizeof(ulong8)];
#if !IS_CAST
    PASTE(stage_scalar_, A_BYTES)(w, 1, copies[1]);
#endif
#if ARITY > 1
    PASTE(stage_scalar_, BYTES)(w, 2, copies[2]);
#endif
#if ARITY > 2
    PASTE(stage_scalar_, BYTES)(w, 3, copies[3]);
#endif

    const long first = get_group_id(0) * w->tiles_per_item;
    const long end = min(first + w->tiles_per_item, w->tiles);
    ROLLED for (long number = first; number < end; number++) {
        const tile t = find_tile(w, number);
        if (t.rows <= 0) continue;
        if (w->is_transposed) {
#if !IS_CAST
            prefetch_tile(w, t, 1, a_base, A_BYTES);
#endif
#if ARITY > 1
            prefetch_tile(w, t, 2, b_base, BYTES);
#endif
        }
        const bool out_in_place = is_dense(w, t, 0);
        const bool a_in_place = PASTE(prepare_, A_BYTES)(w, t, 1, a_base, copies[1]);
#if ARITY > 1
        const bool b_in_place = PASTE(prepare_, BYTES)(w, t, 2, b_base, copies[2]);
#endif
#if ARITY > 2
        const bool c_in_place = PASTE(prepare_, BYTES)(w, t, 3, c_base, copies[3]);
#endif

        ROLLED for (int i = 0; i < t.columns * t.rows; i += LANES) {
            const A_BITS a =
                PASTE(read_, A_BYTES)(w, a_in_place, a_base, t.corner.at[1], copies[1], i);
            bits b = PASTE(repeat_, BYTES)(w->in.scalar[1]), c = b;
#if ARITY > 1
            b = PASTE(read_, BYTES)(w, b_in_place, b_base, t.corner.at[2], copies[2], i);
#endif
#if ARITY > 2
            c = PASTE(read_, BYTES)(w, c_in_place, c_base, t.corner.at[3], copies[3], i);
#endif
            const OUT_BITS result = PASTE(NAME, _of)(w->in.op, a, b, c);
            if (out_in_place) {
                PASTE(put_whole_, OUT_BYTES)(out, t.corner.at[0] + i, result);
            } else {
                PASTE(write_copy_, OUT_BYTES)(copies[0], i, result);
            }
        }
        if (!out_in_place) {
            PASTE(unstage_, OUT_BYTES)(copies[0], out, t.corner.at[0], t.columns, t.rows,
                                       w->dim[0].stride[0], w->dim[1].stride[0]);
        }
    }
}
