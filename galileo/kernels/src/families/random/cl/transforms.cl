// From random bits to uniform, exponential and normal numbers, with the same bits on every device.
//
// OpenCL specifies only some operations exactly: integer ones, conversions, sums, products and fma.
// These functions use no others, and no plain sum takes a plain product, which a compiler might fuse.

#pragma once
#include "philox.cl"
#include "polynomials.cl"

// The value of the lowest of an element's bits, as a fraction.
#define LAST_BIT BY_PRECISION(0x1p-32, 0x1p-64)

// A multiple of 2^-24 or 2^-53 in [0, 1).
INLINE lanes uniform(element_bits x) {
    return TO(PART, AS_MASK(x >> (8 * BYTES - 1 - MANTISSA_BITS))) * BY_PRECISION(0x1p-24, 0x1p-53);
}

// A number in (0, 1). All the bits count near 0, which gives long tails to what is made of it.
INLINE lanes open_uniform(element_bits x) {
    const lanes u = fma(TO(PART, x), LAST_BIT, LAST_BIT * ALL(0.5));
    return at_most(u, BY_PRECISION(0x1.fffffep-1, 0x1.fffffffffffffp-1));
}

// log(x), for a positive normal x.
INLINE lanes repeatable_log(lanes x) {
    const factored parts = factor_normal(x);
    const lanes f = parts.mantissa - ONE;
    return fma(small_to_float(parts.exponent), (lanes)LN2_1, fma(f * f, log1p_polynomial(f), f));
}

// sqrt(x), for a positive normal x. Halving and negating the exponent in its bits gives 1 / sqrt(x)
// to within 4%, and each of Newton's steps doubles the digits.
INLINE lanes repeatable_sqrt(lanes x) {
    const mask guess = AS_MASK(ALL(0.966)) + (AS_MASK(ONE) >> 1);
    lanes inverse = AS_LANES(guess - (AS_MASK(x) >> 1));
    UNROLL for (int step = 0; step < (PART_BYTES == 8 ? 3 : 2); step++) {
        inverse *= fma(x * -ALL(0.5) * inverse, inverse, ALL(1.5));
    }
    const lanes root = x * inverse;
    return fma(fma(-root, root, x), inverse * ALL(0.5), root);
}

INLINE lanes exponential(element_bits x) { return -repeatable_log(open_uniform(x)); }

// Two independent normal numbers, by Box and Muller's method. The three lowest bits of `angle` say
// how a point in the first octant is reflected.
INLINE pair normal_pair(element_bits size, element_bits angle) {
    const lanes radius = repeatable_sqrt(ALL(2.0) * exponential(size));
    const lanes a = open_uniform(angle >> 3 << 3), square = a * a;
    const lanes x = radius * fma(square, octant_cos_polynomial(square), ONE);
    const lanes y = radius * (a * octant_sin_polynomial(square));
    const mask swaps = AS_MASK(angle << (8 * BYTES - 3)) < 0;
    return make_pair(signed_like(swaps ? y : x, AS_LANES(angle << (8 * BYTES - 1))),
                     signed_like(swaps ? x : y, AS_LANES(angle << (8 * BYTES - 2))));
}
