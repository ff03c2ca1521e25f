// Sums and means. Integers add in 64 bits and wrap.

#include "reducer.cl"

#if !IS_FLOAT

#define FIELDS(X) X(ulong, 8, sum)
DEFINE_STATE

INLINE state identity(void) { return (state){(bits_8)0}; }

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){AS(ulong, TO(long, x))};
}

INLINE state combine(state a, state b) { return (state){a.sum + b.sum}; }
INLINE bits_8 finish(const reduction *r, state s, value centre) { return s.sum; }

#elif PARTS == 1

#define FIELDS(X) X(PART, PART_BYTES, sum) X(PART, PART_BYTES, error)
DEFINE_STATE

INLINE state identity(void) { return (state){ZERO, ZERO}; }
INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){x, -ZERO};
}

INLINE state combine(state a, state b) {
    a.error += b.error;
    ADD_EXACTLY(lanes, a.sum, a.error, b.sum)
    return a;
}

INLINE value finish(const reduction *r, state s, value centre) {
    const lanes sum = corrected(s.sum, s.error);
    return r->parameter.part[0] == 1 ? sum : sum / r->parameter.part[0];
}

#else

#define FIELDS(X)                                                                                  \
    X(PART, PART_BYTES, re) X(PART, PART_BYTES, im)                                                \
    X(PART, PART_BYTES, re_error) X(PART, PART_BYTES, im_error)
DEFINE_STATE

INLINE state identity(void) { return (state){ZERO, ZERO, ZERO, ZERO}; }

INLINE state lift(const reduction *r, value z, indices index, value centre) {
    return (state){z.re, z.im, -ZERO, -ZERO};
}

INLINE state combine(state a, state b) {
    a.re_error += b.re_error;
    a.im_error += b.im_error;
    ADD_EXACTLY(lanes, a.re, a.re_error, b.re)
    ADD_EXACTLY(lanes, a.im, a.im_error, b.im)
    return a;
}

INLINE value finish(const reduction *r, state s, value centre) {
    const pair sum = make_pair(corrected(s.re, s.re_error), corrected(s.im, s.im_error));
    const PART divisor = r->parameter.part[0];
    return divisor == 1 ? sum : make_pair(sum.re / divisor, sum.im / divisor);
}

#endif
