// The GPU skeleton of one op of evaluate.cl, for whole packets of contiguous, aligned operands.

#include "evaluate.cl"

#define FETCH_WHOLE(bytes, operand, base)                                                          \
    (is_scalar(&w.in, operand) || i * GROUP * LANES >= left                                        \
         ? PASTE(repeat_, bytes)(w.in.scalar[operand - 1])                                         \
         : PASTE(fetch_whole_, bytes)(base, w.in.first.at[operand] + column + i * GROUP * LANES))

kernel GROUP_OF(GROUP) void NAME(POINTERS, flat w) {
    const long column = (ulong)(uint)get_group_id(0) * (PACKETS_PER_THREAD * GROUP * LANES) +
                        (uint)get_local_id(0) * LANES;
    const long left = w.in.columns - column;
    A_BITS a[PACKETS_PER_THREAD];
    bits b[PACKETS_PER_THREAD], c[PACKETS_PER_THREAD];
    UNROLL for (int i = 0; i < PACKETS_PER_THREAD; i++) {
        a[i] = FETCH_WHOLE(A_BYTES, 1, a_base);
        b[i] = c[i] = PASTE(repeat_, BYTES)(w.in.scalar[1]);
#if ARITY > 1
        b[i] = FETCH_WHOLE(BYTES, 2, b_base);
#endif
#if ARITY > 2
        c[i] = FETCH_WHOLE(BYTES, 3, c_base);
#endif
    }
    UNROLL for (int i = 0; i < PACKETS_PER_THREAD; i++) {
        if (i * GROUP * LANES >= left) return;
        const OUT_BITS result = PASTE(NAME, _of)(w.in.op, a[i], b[i], c[i]);
        PASTE(put_whole_, OUT_BYTES)(out, w.in.first.at[0] + column + i * GROUP * LANES, result);
    }
}
