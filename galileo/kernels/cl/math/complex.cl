// Complex functions with the special values and branch cuts of the Python array API standard
// (those of C99's annex G). None overflows or underflows unless its result does.

#pragma once
#include "defaults/complex.cl"
#include "power.cl"
#include "trigonometric.cl"
#include "arcs.cl"

#define LARGE_PART BY_PRECISION(0x1p124, 0x1p1020)
#define SMALL_PART BY_PRECISION(0x1p-96, 0x1p-960)
#define EXP_LIMIT BY_PRECISION(87.0, 700.0)

INLINE pair pair_scale(pair z, lanes factor) { return make_pair(z.re * factor, z.im * factor); }
INLINE pair complex_negative(pair z) { return make_pair(sign_flipped(z.re), sign_flipped(z.im)); }
INLINE pair complex_conj(pair z) { return make_pair(z.re, sign_flipped(z.im)); }

INLINE lanes complex_abs(pair z) { return real_hypot(z.re, z.im); }
INLINE mask complex_equal(pair a, pair b) { return (a.re == b.re) & (a.im == b.im); }
INLINE mask has_infinity(pair z) { return is_infinite(z.re) | is_infinite(z.im); }

// iz and z / i, which turn the hyperbolic functions into the trigonometric ones.
INLINE pair times_i(pair z) { return make_pair(-z.im, z.re); }
INLINE pair over_i(pair z) { return make_pair(z.im, -z.re); }

// The factors cancel before they multiply.
INLINE pair complex_square(pair z) {
    const lanes re = (z.re - z.im) * (z.re + z.im), halved = z.re * z.im;
    return make_pair((re != re) & is_finite(z.re) & is_finite(z.im) ? ZERO : re, halved + halved);
}

// One of three choices, for a z near the top of the range, near its bottom, or elsewhere.
#define BY_SIZE(z, large, small, other)                                                            \
    (larger_size(z.re, z.im) > LARGE_PART ? ALL(large)                                             \
     : larger_size(z.re, z.im) < SMALL_PART ? ALL(small) : ALL(other))

// A power of four that moves z away from both ends of the range, so that sums of its parts
// neither overflow nor lose bits as subnormals.
INLINE lanes safe_scale(pair z) { return BY_SIZE(z, 0x1p-4, 0x1p60, 1.0); }

INLINE pair complex_sign(pair z) {
    // With one infinite part, the direction is that part's axis.
    mask along_re = is_infinite(z.re) & is_finite(z.im);
    mask along_im = is_infinite(z.im) & is_finite(z.re);
    z.re = along_re ? copysign(ONE, z.re) : along_im ? ZERO : z.re;
    z.im = along_im ? copysign(ONE, z.im) : along_re ? ZERO : z.im;
    z = pair_scale(z, scaling_for(larger_size(z.re, z.im)).factor);
    const lanes modulus = real_sqrt(z.re * z.re + z.im * z.im);
    const mask zero = is_zero(modulus);
    return make_pair(zero ? ZERO : z.re / modulus, zero ? ZERO : z.im / modulus);
}

// Smith's method: divide through by the larger part of b.
INLINE pair complex_divide(pair a, pair b) {
    const lanes restore = safe_scale(b) * BY_SIZE(a, 0x1p4, 0x1p-60, 1.0);
    a = pair_scale(a, safe_scale(a));
    b = pair_scale(b, safe_scale(b));
    mask flat = fabs(b.re) >= fabs(b.im);
    lanes larger = flat ? b.re : b.im, smaller = flat ? b.im : b.re;
    mask by_zero = is_zero(b.re) & is_zero(b.im);
    lanes ratio = smaller / larger;
    lanes divisor = by_zero ? ZERO : larger + smaller * ratio;
    lanes re = by_zero ? a.re : flat ? a.re + a.im * ratio : a.re * ratio + a.im;
    lanes im = by_zero ? a.im : flat ? a.im - a.re * ratio : a.im * ratio - a.re;
    return pair_scale(make_pair(re / divisor, im / divisor), restore);
}

INLINE pair complex_sqrt(pair z) {
    pair scaled = pair_scale(z, safe_scale(z));
    lanes larger = real_sqrt(ALL(0.5) * (fabs(scaled.re) + complex_abs(scaled)));
    larger *= BY_SIZE(z, 4.0, 0x1p-30, 1.0);
    lanes smaller = is_zero(larger) ? larger : fabs(z.im) / (larger + larger);
    smaller = is_infinite(z.im) ? INFINITE : smaller;
    larger = is_infinite(z.im) ? INFINITE : larger;
    mask left = z.re < ZERO;
    return make_pair(left ? smaller : larger, copysign(left ? larger : smaller, z.im));
}

// first rest^2, where rest is 1 unless that would overflow. A tiny sine or cosine may still bring
// the product back into range.
typedef struct {
    lanes first, rest;
} wide_exponential;

// e^x / 2^halvings
INLINE wide_exponential wide_exp(lanes x, int halvings) {
    const lanes limit = BY_PRECISION(200.0, 1500.0);
    exponential e = exp_parts(at_least(at_most(x, limit), EXP_UNDERFLOW), -ZERO);
    const mask moved = x > EXP_LIMIT ? (e.n * 5) >> 4 : (mask)0;
    e.n -= 2 * moved + (MASK_PART)halvings;
    wide_exponential wide = {exp_value(e), power_of_two(moved)};
    return wide;
}

// e^z, given the rotation by its imaginary part.
INLINE pair exp_with(pair z, pair turn) {
    const wide_exponential e = wide_exp(z.re, 0);
    lanes re = turn.re * e.first * e.rest * e.rest, im = turn.im * e.first * e.rest * e.rest;
    const mask no_angle = is_infinite(z.re) & ~is_finite(z.im);
    re = no_angle ? at_least(z.re, ZERO) : re;
    im = no_angle & (z.re < ZERO) ? ZERO : im;
    return make_pair(re, is_zero(z.im) ? z.im : im);
}

INLINE pair complex_exp(pair z) { return exp_with(z, rotation(z.im)); }

INLINE pair complex_expm1(pair z) {
    const pair turn = rotation(z.im), e = exp_with(z, turn);
    const lanes cos_less_one =
        turn.re > ZERO ? -turn.im * turn.im / (ONE + turn.re) : turn.re - ONE;
    // The standard has a real part of +0 for either zero.
    const lanes near = fma(real_expm1(z.re), turn.re, cos_less_one) + ZERO;
    return make_pair(fabs(z.re) < ONE ? near : e.re - ONE, e.im);
}

// log |z + low|, for a real low that is below the last bit of z.re. The squared modulus keeps its
// rounding errors, which are all there is to it near the unit circle.
INLINE lanes log_modulus(pair z, lanes low) {
    const lanes size = larger_size(z.re, z.im);
    const mask is_moderate = (size > ALL(0.25)) & (size < ALL(4.0));
    const lanes scale = is_moderate ? ONE : scaling_for(size).factor;
    const doubled x = make_doubled(z.re * scale, low * scale), y = make_doubled(z.im * scale, ZERO);
    const doubled xx = doubled_product(x, x), yy = doubled_product(y, y);
    const lanes larger = at_least(xx.high, yy.high), smaller = at_most(xx.high, yy.high);
    const doubled square = doubled_sum(make_doubled(larger, xx.low), make_doubled(smaller, yy.low));

    const factored parts = factor_normal(square.high);
    const lanes f = fma(square.low, power_of_two(-parts.exponent), parts.mantissa - ONE);
    const mask exponent = parts.exponent - 2 * ((AS_MASK(scale) >> MANTISSA_BITS) - EXPONENT_BIAS);
    const lanes result = log_specials(square.high, ALL(0.5) * natural(log_parts(exponent, f)));
    return has_infinity(z) ? INFINITE : z.im != z.im ? z.im : result;
}

INLINE pair complex_log(pair z) { return make_pair(log_modulus(z, ZERO), real_atan2(z.im, z.re)); }

INLINE pair complex_log1p(pair z) {
    const pair w = make_pair(ONE + z.re, z.im);
    const lanes low = fabs(z.re) < ALL(2.0) ? z.re - (w.re - ONE) : ZERO;
    return make_pair(log_modulus(w, low), real_atan2(w.im, w.re));
}

INLINE pair complex_pow(pair z, pair w) {
    const pair power = complex_exp(pair_multiply(w, complex_log(z)));
    const mask is_one = ~is_nonzero(w), vanishes = ~is_nonzero(z) & (w.re > ZERO);
    const mask is_undefined = ~is_nonzero(z) & ~vanishes;
    return make_pair(is_one ? ONE : vanishes ? ZERO : is_undefined ? UNDEFINED : power.re,
                     is_one | vanishes ? ZERO : is_undefined ? UNDEFINED : power.im);
}
