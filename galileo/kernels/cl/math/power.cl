// Powers, roots and remainders.

#pragma once
#include "logarithm.cl"

// high + low, with twice the precision of either.
typedef struct {
    lanes high, low;
} doubled;

INLINE doubled make_doubled(lanes high, lanes low) {
    doubled x = {high, low};
    return x;
}

INLINE doubled doubled_product(doubled a, doubled b) {
    const lanes high = rounded_product(a.high, b.high);
    return make_doubled(high, fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, -high))));
}

// For an `a` that is 0 or larger than `b`.
INLINE doubled doubled_sum(doubled a, doubled b) {
    const lanes high = a.high + b.high;
    return make_doubled(high, ((a.high - high) + b.high) + (a.low + b.low));
}

// log(x), for a positive finite x.
INLINE doubled doubled_log(lanes x) {
    const factored parts = factor_positive(x);
    const lanes f = parts.mantissa - ONE, r = rough_reciprocal(f + ALL(2.0));
    const lanes rough = rounded_product(f, r);
    const doubled s = make_doubled(rough, fma(-rough, f, fma(-ALL(2.0), rough, f)) * r);
    const doubled square = doubled_product(s, s);
    const lanes terms = rounded_product(long_log_polynomial(square.high), square.high);
    const doubled factor = doubled_sum(make_doubled((lanes)TWO_THIRDS_1, (lanes)TWO_THIRDS_2),
                                       make_doubled(terms, -ZERO));
    const doubled tail = doubled_product(doubled_product(square, s), factor);
    const lanes k = small_to_float(parts.exponent), whole = rounded_product(k, (lanes)LN2_1);
    return doubled_sum(make_doubled(whole, fma(k, (lanes)LN2_2, fma(k, (lanes)LN2_1, -whole))),
                       doubled_sum(make_doubled(s.high + s.high, s.low + s.low), tail));
}

// x^y, for x >= 0. It is NaN for 0^0, inf^0, 1^inf and 1^NaN.
INLINE lanes unsigned_pow(lanes x, lanes y) {
#if IS_NARROW
    return real_exp2(y * real_log2(x));
#else
    const doubled l = doubled_log(x);
    const lanes high = log_specials(x, l.high), product = rounded_product(y, high);
    const lanes low = fma(y, l.low, fma(y, high, -product)), clamped = exp_clamp(product);
    return exp_value(exp_parts(clamped, clamped == product ? low : ZERO));
#endif
}

INLINE lanes real_pow(lanes x, lanes y) {
    const lanes size = fabs(x), halved = y * ALL(0.5);
    lanes result = (size == ONE) & (y == y) ? ONE : unsigned_pow(size, y);
    const mask is_whole = rint(y) == y;
    result = is_whole & (rint(halved) != halved) ? signed_like(result, x) : result;
    result = (x < ZERO) & (x > -INFINITE) & ~is_whole ? UNDEFINED : result;
    return is_zero(y) | (x == ONE) ? ONE : result;
}

INLINE lanes real_cbrt(lanes x) {
    const factored parts = factor_positive(fabs(x));
    const lanes k = small_to_float(parts.exponent);
    const lanes shifted = k * LITERAL(0.33333333333333333333) + ROUNDER;
    const lanes left = k - ALL(3.0) * (shifted - ROUNDER);
    const lanes m = parts.mantissa * (left < ZERO ? ALL(0.5) : left > ZERO ? ALL(2.0) : ONE);

    // Newton's method, on m^(-1/3) and then on the root itself.
    lanes y = inverse_cbrt_polynomial(parts.mantissa);
    y *= left < ZERO ? ALL(1.2599210498948732) : left > ZERO ? ALL(0.7937005259840997) : ONE;
#if PART_BYTES == 8
    y = fma(y * ALL(0.33333333333333333333), fma(-m * y, y * y, ONE), y);
#endif
    lanes root = m * y * y;
    root = fma(fma(-root * root, root, m), y * y * ALL(0.33333333333333333333), root);
    root *= power_of_two(AS_MASK(shifted) - AS_MASK(ROUNDER));
    return is_zero(x) | ~is_finite(x) ? x : signed_like(root, x);
}

// A power of two whose product with a number of this size can be squared, and its reciprocal.
typedef struct {
    lanes factor, inverse;
} scaling;

INLINE scaling scaling_for(lanes size) {
    const mask exponent =
        AS_MASK(at_most(size, BY_PRECISION(0x1p126, 0x1p1022))) & AS_MASK(INFINITE);
    const lanes inverse = at_least(AS_LANES(exponent), SMALLEST_NORMAL);
    scaling s = {AS_LANES(AS_MASK(ONE) + (AS_MASK(ONE) - AS_MASK(inverse))), inverse};
    return s;
}

INLINE lanes larger_size(lanes x, lanes y) { return at_least(fabs(x), fabs(y)); }

INLINE lanes real_hypot(lanes x, lanes y) {
    const scaling s = scaling_for(larger_size(x, y));
    const lanes a = x * s.factor, b = y * s.factor;
    return is_infinite(x) | is_infinite(y) ? INFINITE : real_sqrt(a * a + b * b) * s.inverse;
}

// What is left of a >= 0 when all whole multiples of b > 0 are taken away. Their number must be so
// small that a float holds it exactly.
INLINE lanes near_remainder(lanes a, lanes b) {
    const lanes rest = fma(-trunc(a / b), b, a);
    return rest < ZERO ? rest + b : rest;
}

// Takes large multiples of b from a, until near_remainder can do the rest.
OUTLINE lanes shorten_dividend(lanes a, lanes b) {
    const factored divisor = factor_positive(b);
    for (;;) {
        const mask exponent = factor_positive(a).exponent - (MANTISSA_BITS - 3);
        const mask is_far = (exponent > divisor.exponent) & is_finite(a) & (a > b) & (b > ZERO);
        if (!any_lane(is_far)) return a;
        a = is_far ? near_remainder(a, times_power_of_two(divisor.mantissa, exponent)) : a;
    }
}

// C's fmod, which is exact. The drivers' own are slow, and PoCL's fails for huge quotients.
INLINE lanes truncated_remainder(lanes x, lanes y) {
    lanes a = fabs(x);
    const lanes b = fabs(y);
    if (any_lane(a > b * BY_PRECISION(0x1p22, 0x1p51))) a = shorten_dividend(a, b);
    return signed_like(a < b ? a : fabs(near_remainder(a, b)), x);
}

INLINE mask rounds_down(lanes rest, lanes y) {
    return (rest != ZERO) & ((rest < ZERO) ^ (y < ZERO));
}

// These two follow Python: the remainder has the divisor's sign, and the quotient fits it.
INLINE lanes real_remainder(lanes x, lanes y) {
    const lanes rest = truncated_remainder(x, y);
    return is_zero(rest) ? signed_like(ZERO, y) : rounds_down(rest, y) ? rest + y : rest;
}

INLINE lanes real_floor_divide(lanes x, lanes y) {
#if IS_NARROW
    // A quotient of such short mantissas is rounded to a whole number only if it is one, if it is
    // too large for that to show, or if it vanishes.
    const lanes q = x / y, whole = is_zero(q) & rounds_down(x, y) ? -ONE : floor(q);
    return is_infinite(x) & (y != ZERO) ? x - x : whole;
#else
    const lanes rest = truncated_remainder(x, y);
    const lanes nearly = (x - rest) / y - (rounds_down(rest, y) ? ONE : ZERO);
    lanes whole = floor(nearly);
    whole += nearly - whole > ALL(0.5) ? ONE : ZERO;
    return is_zero(y) ? x / y : is_zero(nearly) ? signed_like(ZERO, x / y) : whole;
#endif
}
