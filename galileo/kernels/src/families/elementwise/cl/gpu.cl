// The GPU skeleton of the ops of evaluate.cl, for every layout. A work-item fetches all its packets
// before it computes, to keep enough bytes under way.

#include "evaluate.cl"

#define FETCH(bytes, operand, base)                                                                \
    (is_scalar(&w->in, operand) || count_in(s, i) <= 0                                              \
         ? PASTE(repeat_, bytes)(w->in.scalar[operand - 1])                                         \
         : PASTE(fetch_, bytes)(base, index_in(w, s, i, operand), stride_in(w, s, operand),      \
                                count_in(s, i)))

kernel GROUP_OF(GROUP) void NAME(POINTERS, GIVEN(walk, w)) {
    TAKE(walk, w);
    const share s = find_share(w);
    A_BITS a[PACKETS_PER_THREAD];
    bits b[PACKETS_PER_THREAD], c[PACKETS_PER_THREAD];
    UNROLL for (int i = 0; i < PACKETS_PER_THREAD; i++) {
        a[i] = FETCH(A_BYTES, 1, a_base);
        b[i] = c[i] = PASTE(repeat_, BYTES)(w->in.scalar[1]);
#if ARITY > 1
        b[i] = FETCH(BYTES, 2, b_base);
#endif
#if ARITY > 2
        c[i] = FETCH(BYTES, 3, c_base);
#endif
    }

    // The registers are shifted, so that the loop need not be unrolled.
    ROLLED for (int i = 0; i < PACKETS_PER_THREAD && count_in(s, i) > 0; i++) {
        const OUT_BITS result = PASTE(NAME, _of)(w->in.op, a[0], b[0], c[0]);
        PASTE(put_, OUT_BYTES)(out, index_in(w, s, i, 0), stride_in(w, s, 0), count_in(s, i),
                               result);
        UNROLL for (int j = 1; j < PACKETS_PER_THREAD; j++) {
            a[j - 1] = a[j], b[j - 1] = b[j], c[j - 1] = c[j];
        }
    }
}
