// The exponential function and those that are made of it.

#pragma once
#include "polynomials.cl"

// Beyond these, e^x / 2 is infinite and e^x is 0.
#define EXP_OVERFLOW BY_PRECISION(90.0, 711.0)
#define EXP_UNDERFLOW (-BY_PRECISION(104.0, 746.0))

// Beyond this, e^-x is negligible beside 1.
#define EXP_DOMINATES BY_PRECISION(18.0, 38.0)

// 2^n (1 + less_one)
typedef struct {
    mask n;
    lanes less_one;
} exponential;

// `shifted` is n + ROUNDER, and |r| <= ln(2) / 2.
INLINE exponential exp_reduced(lanes shifted, lanes r) {
    exponential e = {AS_MASK(shifted) - AS_MASK(ROUNDER), exp_polynomial(r) * (r * r) + r};
    return e;
}

// e^(x + low), for a low that is much less than 1. With -0 the addition is compiled away.
INLINE exponential exp_parts(lanes x, lanes low) {
    const lanes shifted = x * LOG2_E_1 + ROUNDER, whole = shifted - ROUNDER;
    return exp_reduced(shifted, (fma(whole, -(lanes)LN2_1, x) + low) - whole * LN2_2);
}

INLINE lanes exp_value(exponential e) { return times_power_of_two(e.less_one + ONE, e.n); }
INLINE lanes exp_clamp(lanes x) { return at_least(at_most(x, EXP_OVERFLOW), EXP_UNDERFLOW); }

#ifdef HAS_ROUGH_EXP_AND_LOG
#define real_exp2 rough_exp2
INLINE lanes real_exp(lanes x) { return real_exp2(x * LOG2_E_1); }
INLINE lanes exp_over_two(lanes x) { return real_exp2(x * LOG2_E_1 - ONE); }
#define moderate_exp real_exp
#else
INLINE lanes real_exp(lanes x) { return exp_value(exp_parts(exp_clamp(x), -ZERO)); }

INLINE lanes real_exp2(lanes x) {
    const lanes limit = BY_PRECISION(160.0, 1100.0);
    x = at_least(at_most(x, limit), -limit);
    const lanes shifted = x + ROUNDER;
    return exp_value(exp_reduced(shifted, (x - (shifted - ROUNDER)) * LN2_1));
}

// e^x / 2, for x >= 0.
INLINE lanes exp_over_two(lanes x) {
    exponential e = exp_parts(at_most(x, EXP_OVERFLOW), -ZERO);
    e.n -= 1;
    return exp_value(e);
}

// e^x, where that is a normal number.
INLINE lanes moderate_exp(lanes x) {
    const exponential e = exp_parts(x, -ZERO);
    const lanes scale = power_of_two(e.n);
    return fma(e.less_one, scale, scale);
}
#endif

INLINE lanes real_expm1(lanes x) {
    const lanes limit = BY_PRECISION(89.0, 710.0);
    const exponential e = exp_parts(at_least(at_most(x, limit), -EXP_DOMINATES), -ZERO);
    // Halved, because 2^n alone may overflow.
    const lanes scale = power_of_two(e.n - 1), halved = fma(e.less_one, scale, scale - ALL(0.5));
    return fabs(x) < NEGLIGIBLE ? x : halved + halved;
}

INLINE lanes real_sigmoid(lanes x) {
    const lanes e = real_exp(-fabs(x));
    return quotient(x < ZERO ? e : ONE, ONE + e);
}

// e^-x / 2 from e^x / 2. It only matters while it is not tiny.
INLINE lanes other_half(lanes h) { return rough_quotient(ALL(0.25), at_most(h, ALL(0x1p60))); }

INLINE lanes real_cosh(lanes x) {
    const lanes h = exp_over_two(fabs(x));
    return at_least(h + other_half(h), ONE);
}

INLINE lanes small_sinh(lanes x) { return sinh_polynomial(x * x) * (x * x) * x + x; }

INLINE lanes real_sinh(lanes x) {
    const lanes size = fabs(x), h = exp_over_two(size);
    return signed_like(size < ONE ? small_sinh(size) : h - other_half(h), x);
}

INLINE lanes real_tanh(lanes x) {
    const lanes size = fabs(x);
#ifdef HAS_ROUGH_EXP_AND_LOG
    const lanes large = ONE - rough_quotient(ALL(2.0), real_exp(size + size) + ONE);
    return signed_like(size < ALL(0x1p-7) ? size : large, x);
#else
    const exponential e = exp_parts(at_most(size + size, EXP_DOMINATES), -ZERO);
    const lanes scale = power_of_two(e.n), less_one = fma(e.less_one, scale, scale - ONE);
    // Where the 2 is half a unit of the last place, the divisor may be rounded up.
    const lanes usual = quotient(less_one, less_one + ALL(2.0));
    return signed_like(size + size > EXP_DOMINATES ? ONE : at_most(usual, ONE), x);
#endif
}

INLINE lanes real_erf(lanes x) {
    const lanes size = fabs(x), near = erf_polynomial(x * x) * size + size;
    const lanes tail = erf_tail_polynomial(at_most(size, BY_PRECISION(4.0, 6.0)) - ONE);
    return signed_like(size < ONE ? near : ONE - moderate_exp(tail), x);
}

INLINE lanes real_erfc(lanes x) {
    const lanes size = at_most(fabs(x), BY_PRECISION(10.1, 27.3));
    const lanes r = rough_reciprocal(size + ALL(3.0)), s = rough_reciprocal(ALL(2.0) * size + ONE);
    lanes t = (size - ALL(3.0)) * r;
#if IS_NARROW
    const lanes tail = (erfc_polynomial(t) * s + s) * real_exp(-size * size);
#else
    // Each quotient is corrected by its residual, and the square keeps its low bits.
    t = fma(fma(t, -size, fma(t + ONE, -ALL(3.0), size)), r, t);
    const lanes p = erfc_polynomial(t);
    lanes y = p * s + s;
    y = fma((fma(y, -ALL(2.0) * size, ONE) - y) + p, s, y);
    const lanes square = rounded_product(size, size);
    const exponential e = exp_parts(-square, fma(-size, size, square));
    const lanes tail = times_power_of_two(fma(y, e.less_one, y), e.n);
#endif
    return x < ZERO ? ALL(2.0) - tail : tail;
}
