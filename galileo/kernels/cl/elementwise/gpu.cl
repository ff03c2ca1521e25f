// The GPU skeleton of the ops of evaluate.cl. A work-item takes one packet from each of a few
// tiles, and fetches the next while it computes, so that memory never waits for arithmetic.
//
// The instance also defines GEOMETRY and FIND, which are one of the two pairs in walk.cl.

#ifndef FETCH
#define FETCH(bytes, operand, base)                                                                \
    (IS_SCALAR(w.in, operand)                                                                      \
         ? PASTE(repeat_, bytes)(w.in.scalar[operand - 1])                                         \
         : PASTE(fetch_, bytes)(base, next.first.at[operand], next.stride[operand], next.count))
#endif

kernel GROUP_OF(GROUP) void NAME(POINTERS, GEOMETRY w) {
    A_BITS next_a = PASTE(repeat_, A_BYTES)(w.in.scalar[0]);
    bits next_b = PASTE(repeat_, BYTES)(w.in.scalar[1]), next_c = next_b;
    int count = 0;
    long at = 0;
    ROLLED for (int round = 0; round <= w.in.rounds; round++) {
        const A_BITS a = next_a;
        const bits b = next_b, c = next_c;
        packet next = FIND(&w, (uint)get_group_id(0) * w.in.rounds + round);
        if (round == w.in.rounds) next.count = 0;
        if (next.count > 0) {
            next_a = FETCH(A_BYTES, 1, a_base);
#if ARITY > 1
            next_b = FETCH(BYTES, 2, b_base);
#endif
#if ARITY > 2
            next_c = FETCH(BYTES, 3, c_base);
#endif
        }
        if (count > 0) {
            const OUT_BITS result = PASTE(NAME, _of)(w.in.op, a, b, c);
            PASTE(put_, OUT_BYTES)(out, at, next.stride[0], count, result);
        }
        count = next.count;
        at = next.first.at[0];
    }
}
