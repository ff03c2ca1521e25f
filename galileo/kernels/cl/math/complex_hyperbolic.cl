// The complex hyperbolic functions and their inverses, under the rules of complex.cl.

#pragma once
#include "complex.cl"

// sinh(x) and cosh(x), each of which is still to be multiplied by rest^2.
typedef struct {
    lanes sinh, cosh, rest;
} hyperbolic;

INLINE hyperbolic hyperbolic_of(lanes x) {
    const lanes size = fabs(x);
    const wide_exponential e = wide_exp(size, 1);
    const lanes other = other_half(e.first);
    const lanes sinh = size < ONE ? small_sinh(size) : e.first - other;
    hyperbolic h = {signed_like(sinh, x), at_least(e.first + other, ONE), e.rest};
    return h;
}

INLINE pair complex_sinh(pair z) {
    const hyperbolic h = hyperbolic_of(z.re);
    const pair turn = rotation(z.im);
    lanes re = h.sinh * turn.re * h.rest * h.rest, im = h.cosh * turn.im * h.rest * h.rest;
    re = (is_zero(z.re) | is_infinite(z.re)) & ~is_finite(z.im) ? z.re : re;
    return make_pair(re, is_zero(z.im) ? z.im : im);
}

INLINE pair complex_cosh(pair z) {
    const hyperbolic h = hyperbolic_of(z.re);
    const pair turn = rotation(z.im);
    lanes re = h.cosh * turn.re * h.rest * h.rest, im = h.sinh * turn.im * h.rest * h.rest;
    re = is_infinite(z.re) & ~is_finite(z.im) ? INFINITE : re;
    im = is_zero(z.re) & ~is_finite(z.im) ? ZERO : im;
    return make_pair(re, is_zero(z.im) ? flip_sign(z.im, AS_MASK(z.re)) : im);
}

// (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), which cancels nowhere.
INLINE pair complex_tanh(pair z) {
    const hyperbolic h = hyperbolic_of(z.re);
    const pair turn = rotation(z.im);
    const lanes c = turn.re, s = turn.im;
    const mask is_far = fabs(z.re) > ALL(0.5) * EXP_DOMINATES;
    const lanes divisor = is_far ? h.cosh : h.sinh * h.sinh + c * c;

    const mask saturates = is_far & (is_infinite(z.re) | is_finite(z.im));
    // The real part passes 1 only where cos(2 y) is negative.
    const lanes size = fabs(h.sinh) * h.cosh / divisor;
    const lanes re = signed_like(saturates | ((size > ONE) & (c * c >= s * s)) ? ONE : size, z.re);
    lanes im = s * c / divisor / (is_far ? h.cosh * h.rest * h.rest : ONE);
    // C gives this zero the sign of sin(2 y), and the standard that of y.
    im = is_infinite(z.re) ? signed_like(ZERO, z.im) : im;
    return make_pair(is_zero(z.re) ? z.re : is_finite(z.im) | saturates ? re : UNDEFINED,
                     is_zero(z.im) ? z.im : im);
}

// asin(x + iy) for x, y >= 0 is atan2(x, adjacent) + i height.
typedef struct {
    lanes x, adjacent, height;
} arc;

// Kahan's way, from the square roots of 1 - z and 1 + z. No sum in it cancels.
INLINE arc arc_of(pair z) {
    // Beside a z this large, the 1 stays negligible when z shrinks.
    const mask is_huge = larger_size(z.re, z.im) > LARGE_PART;
    const lanes scale = is_huge ? ALL(0.0625) : ONE, x = fabs(z.re) * scale, y = fabs(z.im) * scale;
    const pair below = complex_sqrt(make_pair(ONE - x, y));
    const pair above = complex_sqrt(make_pair(ONE + x, y));
    const lanes adjacent = below.re * above.re + below.im * above.im;
    const lanes height = real_asinh(below.re * above.im + below.im * above.re);

    arc a = {flip_sign(x, AS_MASK(z.re)), has_infinity(z) ? y : is_zero(x) ? ONE : adjacent,
             has_infinity(z) ? INFINITE : height + (is_huge ? ALL(4.0) * LN2_1 : ZERO)};
    return a;
}

INLINE pair complex_asin(pair z) {
    const arc a = arc_of(z);
    return make_pair(real_atan2(a.x, a.adjacent), copysign(a.height, z.im));
}

INLINE pair complex_acos(pair z) {
    const arc a = arc_of(z);
    return make_pair(real_atan2(a.adjacent, a.x), -copysign(a.height, z.im));
}

INLINE pair complex_acosh(pair z) {
    const arc a = arc_of(z);
    return make_pair(a.height, copysign(real_atan2(a.adjacent, a.x), z.im));
}

// log1p(4 x / ((1 - x)^2 + y^2)) / 4 + i atan2(2 y, 1 - x^2 - y^2) / 2
INLINE pair complex_atanh(pair z) {
    // Where squares would overflow, everything is scaled, the 1 included.
    const mask is_huge = larger_size(z.re, z.im) > BY_PRECISION(0x1p60, 0x1p500);
    const lanes one = is_huge ? BY_PRECISION(0x1p-70, 0x1p-520) : ONE;
    const lanes x = fabs(z.re) * one, y = z.im * one, gap = one - x;

    // At the branch point y^2 may underflow, and the real part is log(sqrt(2 / |y|)).
    const mask is_near_pole = is_zero(gap) & (fabs(z.im) < BY_PRECISION(0x1p-60, 0x1p-200));
    const lanes ratio = ALL(4.0) * x / (gap * gap + y * y) * one;
    lanes re = real_log1p(is_near_pole ? ALL(1.4142135623730950488) * real_rsqrt(fabs(y)) : ratio);
    re *= is_near_pole ? ONE : ALL(0.25);
    lanes im = ALL(0.5) * real_atan2(ALL(2.0) * y * one, gap * (one + x) - y * y);

    re = has_infinity(z) | is_zero(z.re) ? ZERO : re;
    im = is_near_pole & ~is_zero(y) ? signed_like(ALL(0.5) * RIGHT_ANGLE, y) : im;
    im = has_infinity(z) & (y == y) ? signed_like(RIGHT_ANGLE, y) : im;
    return make_pair(copysign(re, z.re), im);
}
