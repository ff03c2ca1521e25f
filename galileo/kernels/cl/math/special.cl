// The inverse error function, the logarithm of the gamma function, and sinc.

#pragma once
#include "special_polynomials.cl"

// erfinv(x) / x is a smooth function of w = -log(1 - x^2), and approaches sqrt(w).
INLINE lanes real_erfinv(lanes x) {
    const lanes size = fabs(x), w = -real_log(fma(-size, size, ONE));
    const lanes rest = fma(w, erfinv_polynomial(w - ALL(2.0)), (lanes)HALF_SQRT_PI_2);
    lanes result = fma(size, (lanes)HALF_SQRT_PI_1, size * rest);
    const mask is_tail = w > ALL(4.0);
    if (any_lane(is_tail)) {
        const lanes s = real_sqrt(w), p = erfinv_tail_polynomial(rough_reciprocal(s) - ALL(0.375));
        result = is_tail ? (size == ONE ? INFINITE : fma(size, s, size * p)) : result;
    }
    return signed_like(result, x);
}

// sin(pi t) / pi, for |t| <= 1 / 2.
INLINE lanes sine_over_pi(lanes t) {
    const lanes square = t * t;
    return fma(t, square * sinc_polynomial(square), t);
}

INLINE lanes real_sinc(lanes x) {
    const lanes size = fabs(x), whole = rint(size), halved = whole * ALL(0.5);
    const lanes t = rint(halved) == halved ? size - whole : whole - size;
    return size < NEGLIGIBLE ? ONE : sine_over_pi(t) / size;
}

// From here on, Stirling's series gives lgamma.
#define STIRLING_START 8

// lgamma(x) from log(x), for such an x that is finite.
INLINE lanes stirling(lanes x, lanes log_x) {
    const lanes r = rough_reciprocal(at_most(x, ALL(0x1p60)));
    const lanes rest = fma(r, stirling_polynomial(r * r), (lanes)LOG_SQRT_TWO_PI_1);
    return fma(x, log_x - ONE, fma(-ALL(0.5), log_x, rest));
}

// Below this, lgamma is so negative even beside a pole that the terms of its reflection formula
// hardly cancel.
#define REFLECTION_START (-BY_PRECISION(24.0, 64.0))

// lgamma(x), for x < -1 / 2. It has two zeros between each pair of poles below -2, so there the
// whole of 1 / gamma(x) = x (x + 1) ... t / gamma(1 + t) is computed with twice the precision.
OUTLINE lanes negative_lgamma(lanes x) {
    const lanes t = x - rint(x);
    const mask is_near = x > REFLECTION_START;
    doubled inverse = inverse_gamma_polynomial(t);
    for (lanes factor = is_near ? x : ONE; any_lane(factor <= t); factor += ONE) {
        inverse = doubled_scale(inverse, factor <= t ? factor : ONE);
    }
    inverse = normalized(inverse);
    const lanes l = real_log(fabs(is_near ? inverse.high : x * sine_over_pi(t)));
    const lanes rest = is_near ? inverse.low / inverse.high : stirling(-x, real_log(-x));
    return is_zero(t) ? INFINITE : -(l + rest);
}

// Below STIRLING_START, x is moved to within 1 / 2 of 1 or 2 by gamma(x + 1) = x gamma(x).
INLINE lanes real_lgamma(lanes x) {
    const lanes whole = rint(x), t = x - whole;
    lanes product = ONE;
    UNROLL for (int i = 1; i <= STIRLING_START - 2; i++) {
        product *= whole >= (lanes)(i + 2) ? x - (lanes)i : ONE;
    }
    const mask is_large = x >= (lanes)STIRLING_START, is_near_one = whole < ALL(2.0);
    const lanes l = real_log(is_large | is_zero(whole) ? fabs(x) : product);

    const lanes zeros = fma(t, t, is_near_one ? -t : t);
    const lanes p = is_near_one ? lgamma_one_polynomial(t) : lgamma_two_polynomial(t);
    const lanes small = fma(zeros, p, ALL(0.5) * zeros) + (is_zero(whole) ? -l : l);
    lanes result = is_large ? stirling(x, l) : small;
    const mask is_negative = whole < ZERO;
    if (any_lane(is_negative)) result = is_negative ? negative_lgamma(x) : result;
    return is_infinite(x) ? INFINITE : result;
}
