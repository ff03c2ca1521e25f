// Logarithms and the functions that are made of them.

#pragma once
#include "exponential.cl"

// k ln(2) + f + tail, where f + tail = log(1 + f).
typedef struct {
    lanes k, f, tail;
} logarithm;

// Of 2^exponent (1 + f), where 1 + f is a mantissa of `factored`.
INLINE logarithm log_parts(mask exponent, lanes f) {
    const lanes s = rough_quotient(f, f + ALL(2.0)), square = s * s;
    logarithm l = {small_to_float(exponent), f, s * (log_polynomial(square) * square - f)};
    return l;
}

INLINE logarithm log_of(lanes x) {
    const factored parts = factor_positive(x);
    return log_parts(parts.exponent, parts.mantissa - ONE);
}

// Of 1 + x, which must be positive and finite.
INLINE logarithm log1p_of(lanes x) {
    const mask k = factor_normal(ONE + x).exponent;
    // 2^-k itself may be subnormal.
    const lanes scale = power_of_two(2 - k);
    return log_parts(k, fma(x * ALL(0.25), scale, scale * ALL(0.25) - ONE));
}

INLINE lanes natural(logarithm l) { return fma(l.k, (lanes)LN2_1, (l.k * LN2_2 + l.tail) + l.f); }

INLINE lanes binary(logarithm l) {
    return fma(l.f, (lanes)LOG2_E_1, l.tail * LOG2_E_1 + l.f * LOG2_E_2) + l.k;
}

INLINE lanes decimal(logarithm l) {
    const lanes low = l.tail * LOG10_E_1 + (l.f * LOG10_E_2 + l.k * LOG10_2_2);
    return fma(l.k, (lanes)LOG10_2_1, fma(l.f, (lanes)LOG10_E_1, low));
}

// `usual`, or the logarithm of an x that is not positive and finite.
INLINE lanes log_specials(lanes x, lanes usual) {
    return x > ZERO ? (x < INFINITE ? usual : x) : is_zero(x) ? -INFINITE : UNDEFINED;
}

#ifdef HAS_ROUGH_EXP_AND_LOG
// log(x) times `scale`, where x = 1 + f. The hardware's error is absolute, so it fails near 1.
INLINE lanes scaled_log(lanes x, lanes f, PART scale) {
    const lanes near = (((-ALL(0.25) * scale) * f + scale / 3) * f - scale / 2) * f + scale;
    return fabs(f) < ALL(0x1p-5) ? near * f : rough_log2(x) * (LN2_1 * scale);
}

INLINE lanes real_log(lanes x) { return scaled_log(x, x - ONE, 1); }
INLINE lanes real_log2(lanes x) { return scaled_log(x, x - ONE, LOG2_E_1); }
INLINE lanes real_log10(lanes x) { return scaled_log(x, x - ONE, LOG10_E_1); }
INLINE lanes real_log1p(lanes x) { return scaled_log(ONE + x, x, 1); }
#define usual_log1p real_log1p
#else
INLINE lanes real_log(lanes x) { return log_specials(x, natural(log_of(x))); }
INLINE lanes real_log2(lanes x) { return log_specials(x, binary(log_of(x))); }
INLINE lanes real_log10(lanes x) { return log_specials(x, decimal(log_of(x))); }

// For a finite x above -1.
INLINE lanes usual_log1p(lanes x) { return fabs(x) < NEGLIGIBLE ? x : natural(log1p_of(x)); }
INLINE lanes real_log1p(lanes x) { return log_specials(ONE + x, usual_log1p(x)); }
#endif

INLINE lanes real_logaddexp(lanes a, lanes b) {
    const lanes larger = a > b ? a : b, smaller = a > b ? b : a;
    const lanes gap = a == b ? ZERO : smaller - larger;
#if IS_NARROW
    const lanes share = real_exp(gap);
#else
    // Where the larger is near 0, the gap's rounding error would show.
    const mask matters = (fabs(larger) < -gap) & (gap > EXP_UNDERFLOW);
    const lanes low = matters ? (smaller - gap) - larger : ZERO;
    const lanes share = exp_value(exp_parts(at_least(gap, EXP_UNDERFLOW), low));
#endif
    return larger + usual_log1p(share);
}

// log(1 + t) or, where x is so large that 1 + t is 2 x, log(2 x).
INLINE lanes inverse_hyperbolic(lanes x, lanes t) {
    const mask is_large = x > BY_PRECISION(0x1p24, 0x1p53);
    const lanes result = usual_log1p(is_large ? x : t) + (is_large ? (lanes)LN2_1 : ZERO);
    return x < INFINITE ? result : x;
}

INLINE lanes real_asinh(lanes x) {
    const lanes size = fabs(x), square = size * size;
    const lanes t = size + rough_quotient(square, ONE + real_sqrt(square + ONE));
    return signed_like(inverse_hyperbolic(size, t), x);
}

INLINE lanes real_acosh(lanes x) {
    const lanes above = x - ONE;
    return x < ONE ? UNDEFINED : inverse_hyperbolic(x, above + real_sqrt(above * (x + ONE)));
}

INLINE lanes real_atanh(lanes x) {
    const lanes size = fabs(x);
    const lanes usual = ALL(0.5) * usual_log1p(quotient(size + size, ONE - size));
    return signed_like(size < ONE ? usual : size == ONE ? INFINITE : UNDEFINED, x);
}
