// Products. Integers multiply in 64 bits and wrap. Floats keep their exponent apart, as an integer,
// so that no partial product overflows or vanishes.

#include "reducer.cl"

#if !IS_FLOAT

#define FIELDS(X) X(ulong, 8, product)
DEFINE_STATE

INLINE state identity(void) { return (state){(bits_8)1}; }
INLINE state lift(const reduction *r, value x, indices index, value centre) {
    return (state){TO(ulong, x)};
}
INLINE state combine(state a, state b) { return (state){a.product * b.product}; }
INLINE bits_8 finish(const reduction *r, state s, value centre) { return s.product; }

#else

INLINE mask exponent_of(lanes size) { return (AS_MASK(size) >> MANTISSA_BITS) - EXPONENT_BIAS; }

// Past these limits the result is 0 or infinite anyway.
INLINE lanes with_exponent(lanes mantissa, indices exponent) {
    const indices least = 2 - 2 * EXPONENT_BIAS, most = 2 * EXPONENT_BIAS;
    exponent = exponent < least ? least : exponent;
    return times_power_of_two(mantissa, TO(MASK_PART, exponent > most ? most : exponent));
}

#if PARTS == 1

// The size of the mantissa is from 1 up to 2, unless it is 0, infinite or NaN.
#define FIELDS(X) X(long, 8, exponent) X(PART, PART_BYTES, mantissa)
DEFINE_STATE

INLINE state identity(void) { return (state){(indices)0, ONE}; }

// The state of x 2^exponent, for an x that is not subnormal.
INLINE state normalized(lanes x, indices exponent) {
    const lanes mantissa = AS_LANES((AS_MASK(x) & ~AS_MASK(INFINITE)) | AS_MASK(ONE));
    return (state){exponent + TO(long, exponent_of(fabs(x))),
                   is_finite(x) & ~is_zero(x) ? mantissa : x};
}

INLINE state lift(const reduction *r, value x, indices index, value centre) {
    const mask is_subnormal = fabs(x) < SMALLEST_NORMAL;
    return normalized(is_subnormal ? x * ALL(0x1p64) : x, TO(long, is_subnormal & -64));
}

// The mantissas of one packet have a product below 2^LANES, which `combine` can take.
#define COMBINE_LANES plain_product
INLINE state plain_product(state a, state b) {
    return (state){a.exponent + b.exponent, a.mantissa * b.mantissa};
}

INLINE state combine(state a, state b) {
    const state s = plain_product(a, b);
    return normalized(s.mantissa, s.exponent);
}

INLINE value finish(const reduction *r, state s, value centre) {
    return with_exponent(s.mantissa, s.exponent);
}

#else

// The parts share an exponent, which is near that of the larger.
#define FIELDS(X) X(long, 8, exponent) X(PART, PART_BYTES, re) X(PART, PART_BYTES, im)
DEFINE_STATE

INLINE state identity(void) { return (state){(indices)0, ONE, ZERO}; }

INLINE state normalized(pair z, indices exponent) {
    const scaling s = scaling_for(larger_size(z.re, z.im));
    return (state){exponent + TO(long, exponent_of(s.inverse)), z.re * s.factor, z.im * s.factor};
}

INLINE state lift(const reduction *r, value z, indices index, value centre) {
    return normalized(z, (indices)0);
}

INLINE state combine(state a, state b) {
    return normalized(pair_multiply(make_pair(a.re, a.im), make_pair(b.re, b.im)),
                      a.exponent + b.exponent);
}

INLINE value finish(const reduction *r, state s, value centre) {
    return make_pair(with_exponent(s.re, s.exponent), with_exponent(s.im, s.exponent));
}

#endif
#endif
