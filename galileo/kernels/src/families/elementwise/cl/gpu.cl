// The GPU skeleton of the ops of evaluate.cl, for every layout. A work-item fetches all its packets
// before it computes, to keep enough bytes under way.

#ifndef FETCH
#define FETCH(bytes, operand, base)                                                                \
    (IS_SCALAR(w.in, operand) || count_in(s, i) <= 0                                               \
         ? PASTE(repeat_, bytes)(w.in.scalar[operand - 1])                                         \
         : PASTE(fetch_, bytes)(base, INDEX_IN(s, i, operand), STRIDE_IN(s, operand), \
                                count_in(s, i)))
#endif

kernel GROUP_OF(GROUP) void NAME(POINTERS, walk w) {
    const share s = find_share(&w);
    A_BITS a[HELD];
    bits b[HELD], c[HELD];
    UNROLL for (int i = 0; i < HELD; i++) {
        a[i] = FETCH(A_BYTES, 1, a_base);
        b[i] = c[i] = PASTE(repeat_, BYTES)(w.in.scalar[1]);
#if ARITY > 1
        b[i] = FETCH(BYTES, 2, b_base);
#endif
#if ARITY > 2
        c[i] = FETCH(BYTES, 3, c_base);
#endif
    }

    // The packets move up in turn, so that the formulas are compiled once.
    ROLLED for (int i = 0; i < HELD && count_in(s, i) > 0; i++) {
        const OUT_BITS result = PASTE(NAME, _of)(w.in.op, a[0], b[0], c[0]);
        PASTE(put_, OUT_BYTES)(out, INDEX_IN(s, i, 0), STRIDE_IN(s, 0), count_in(s, i), result);
        UNROLL for (int j = 1; j < HELD; j++) a[j - 1] = a[j], b[j - 1] = b[j], c[j - 1] = c[j];
    }
}
