// The CPU skeleton of the ops of evaluate.cl, for every layout. A work-item takes a run of tiles.

kernel GROUP_OF(1) void NAME(POINTERS, walk w) {
    SCRATCH ulong8 copies[ARITY + 1][TILE_BYTES / sizeof(ulong8)];
#ifndef SOURCES
    REPEAT_SCALAR(A_BYTES, 1, copies[1])
#endif
#if ARITY > 1
    REPEAT_SCALAR(BYTES, 2, copies[2])
#endif
#if ARITY > 2
    REPEAT_SCALAR(BYTES, 3, copies[3])
#endif

    const long first = get_group_id(0) * w.tiles_per_item;
    const long end = min(first + w.tiles_per_item, w.tiles);
    ROLLED for (long number = first; number < end; number++) {
        const tile t = find_tile(&w, number);
        if (t.rows <= 0) continue;
        if (w.is_transposed) {
#ifndef SOURCES
            PREFETCH_TILE(A_BYTES, 1, a_base);
#endif
#if ARITY > 1
            PREFETCH_TILE(BYTES, 2, b_base);
#endif
        }
        const bool out_in_place = is_dense(&w, t, 0);
        const bool a_in_place = PREPARE(A_BYTES, 1, a_base, copies[1]);
#if ARITY > 1
        const bool b_in_place = PREPARE(BYTES, 2, b_base, copies[2]);
#endif
#if ARITY > 2
        const bool c_in_place = PREPARE(BYTES, 3, c_base, copies[3]);
#endif

        ROLLED for (int i = 0; i < t.columns * t.rows; i += LANES) {
            const A_BITS a = READ(A_BYTES, a_in_place, 1, a_base, copies[1], i);
            bits b = PASTE(repeat_, BYTES)(w.in.scalar[1]), c = b;
#if ARITY > 1
            b = READ(BYTES, b_in_place, 2, b_base, copies[2], i);
#endif
#if ARITY > 2
            c = READ(BYTES, c_in_place, 3, c_base, copies[3], i);
#endif
            const OUT_BITS result = PASTE(NAME, _of)(w.in.op, a, b, c);
            if (out_in_place) {
                PASTE(put_whole_, OUT_BYTES)(out, t.corner.at[0] + i, result);
            } else {
                PASTE(write_copy_, OUT_BYTES)(copies[0], i, result);
            }
        }
        if (!out_in_place) {
            PASTE(unstage_, OUT_BYTES)(copies[0], out, t.corner.at[0], t.columns, t.rows,
                                       w.dim[0].stride[0], w.dim[1].stride[0]);
        }
    }
}
