// Products. Integers multiply in 64 bits and wrap.

#if PARTS == 2

#define FIELDS(X) X(PART, PART_BYTES, re) X(PART, PART_BYTES, im)
DEFINE_STATE

INLINE state identity(void) { return (state){ONE, ZERO}; }
INLINE state lift(const reduction *r, value z, indices index, value centre) {
    return (state){z.re, z.im};
}
INLINE value finish(const reduction *r, state s, value centre) { return make_pair(s.re, s.im); }

INLINE state combine(state a, state b) {
    const pair z = pair_multiply(make_pair(a.re, a.im), make_pair(b.re, b.im));
    return (state){z.re, z.im};
}

#else

#undef FACTOR
#if IS_FLOAT
#define FACTOR PART
#define FIELDS(X) X(PART, PART_BYTES, product)
#else
#define FACTOR ulong
#define FIELDS(X) X(ulong, 8, product)
#endif
DEFINE_STATE

INLINE state identity(void) { return (state){(VECTOR(FACTOR))1}; }
INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){TO(FACTOR, x)};
}
INLINE state combine(state a, state b) { return (state){a.product * b.product}; }
INLINE VECTOR(FACTOR) finish(const reduction *r, state s, value centre) { return s.product; }

#endif
