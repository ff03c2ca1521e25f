// What the real functions share, and the small ones whose builtin differs from NumPy.

#pragma once
#include "operands.cl"
#include "approximations.cl"

#if PART_BYTES == 8
#define MANTISSA_BITS 52
#define EXPONENT_BIAS 1023
#define BY_PRECISION(single, double_) ((lanes)(double_))
#else
#define MANTISSA_BITS 23
#define EXPONENT_BIAS 127
#define BY_PRECISION(single, double_) ((lanes)(single##f))
#endif

#define ALL(x) ((lanes)LITERAL(x))
#define ZERO ALL(0.0)
#define ONE ALL(1.0)
#define INFINITE ((lanes)INFINITY)
#define UNDEFINED ((lanes)NAN)
#define SMALLEST_NORMAL BY_PRECISION(0x1p-126, 0x1p-1022)
#define SIGN_MASK AS_MASK(-ZERO)

// Below this, 1 + x rounds to 1.
#define NEGLIGIBLE BY_PRECISION(0x1p-25, 0x1p-54)

// Adding this to a small number rounds it to an integer, and leaves that in the low bits.
#define ROUNDER ((lanes)((PART)((MASK_PART)3 << (MANTISSA_BITS - 1))))

INLINE mask is_zero(lanes x) { return x == ZERO; }
INLINE mask is_infinite(lanes x) { return fabs(x) == INFINITE; }
INLINE mask is_finite(lanes x) { return fabs(x) < INFINITE; }
INLINE mask has_sign(lanes x) { return AS_MASK(x) < 0; }

// `size`, which has no sign, with that of `x`.
INLINE lanes signed_like(lanes size, lanes x) {
    return AS_LANES(AS_MASK(size) | (AS_MASK(x) & SIGN_MASK));
}

// These keep a NaN in x.
INLINE lanes at_most(lanes x, lanes limit) { return x > limit ? limit : x; }
INLINE lanes at_least(lanes x, lanes limit) { return x < limit ? limit : x; }

// A product that no compiler fuses into a later sum, for code that tracks rounding errors.
INLINE lanes rounded_product(lanes a, lanes b) { return fma(a, b, ZERO); }

// A small integer as a float. Few CPUs convert vectors of 64-bit integers.
INLINE lanes small_to_float(mask n) { return AS_LANES(n + AS_MASK(ROUNDER)) - ROUNDER; }

// 2^n, for the exponent n of a normal number.
INLINE lanes power_of_two(mask n) { return AS_LANES((n + EXPONENT_BIAS) << MANTISSA_BITS); }

// x 2^n, by two factors, so that subnormal results round once and large ones overflow.
INLINE lanes times_power_of_two(lanes x, mask n) {
    const mask first = n >> 1;
    return x * power_of_two(first) * power_of_two(n - first);
}

// 2^exponent times a mantissa between sqrt(1/2) and sqrt(2).
typedef struct {
    mask exponent;
    lanes mantissa;
} factored;

INLINE factored factor_normal(lanes x) {
    const mask exponent = (AS_MASK(x) - AS_MASK(ALL(0.70710678118654752440))) >> MANTISSA_BITS;
    factored parts = {exponent, AS_LANES(AS_MASK(x) - (exponent << MANTISSA_BITS))};
    return parts;
}

INLINE factored factor_positive(lanes x) {
    const mask is_subnormal = x < SMALLEST_NORMAL;
    factored parts = factor_normal(is_subnormal ? x * ALL(0x1p64) : x);
    parts.exponent -= is_subnormal & 64;
    return parts;
}

// The builtin sign(NaN) is 0, and its sign(-0) is -0.
INLINE lanes real_sign(lanes x) { return x > ZERO ? ONE : x < ZERO ? -ONE : is_zero(x) ? ZERO : x; }

// The builtins fmax and fmin drop NaN. Here -0 is less than +0.
INLINE lanes real_maximum(lanes a, lanes b) {
    const lanes larger = ((a > b) | (a != a)) ? a : b;
    return a == b ? AS_LANES(AS_MASK(a) & AS_MASK(b)) : larger;
}

INLINE lanes real_minimum(lanes a, lanes b) {
    const lanes smaller = ((a < b) | (a != a)) ? a : b;
    return a == b ? AS_LANES(AS_MASK(a) | AS_MASK(b)) : smaller;
}

#if PARTS == 1
// These work on the stored bits, because converting a NaN may lose its sign.
#define WORD UNSIGNED(BYTES)
#define SIGN_BIT ((bits)((WORD)1 << (8 * BYTES - 1)))

INLINE bits next_after(bits from, bits to) {
    const lanes a = decode(from), b = decode(to);
    const VECTOR(SIGNED(BYTES)) grows = TO(SIGNED(BYTES), (a < b) == (a > ZERO));
    bits next = grows ? from + (WORD)1 : from - (WORD)1;
    next = TO(SIGNED(BYTES), is_zero(a)) ? (to & SIGN_BIT) | (WORD)1 : next;
    next = TO(SIGNED(BYTES), (a == b) | (b != b)) ? to : next;
    return TO(SIGNED(BYTES), a != a) ? from : next;
}
#endif

// NaN if any of the three is.
INLINE lanes real_clip(lanes x, lanes low, lanes high) {
    x = ((x >= low) | (x != x)) ? x : low;
    return ((x <= high) | (x != x)) ? x : high;
}
