// Complex functions with the special values and branch cuts of the Python array API standard
// (those of C99's annex G). None overflows or underflows unless its result does.

#if PART_BYTES == 8
#define LARGE_PART ALL(0x1p1020)
#define SMALL_PART ALL(0x1p-960)
#define ENLARGE ALL(0x1p120)
#define EXP_LIMIT ALL(700.0)
#define TANH_LIMIT ALL(20.0)
#else
#define LARGE_PART ALL(0x1p124)
#define SMALL_PART ALL(0x1p-96)
#define ENLARGE ALL(0x1p60)
#define EXP_LIMIT ALL(87.0)
#define TANH_LIMIT ALL(10.0)
#endif

INLINE pair pair_scale(pair z, lanes factor) { return make_pair(z.re * factor, z.im * factor); }
INLINE pair complex_negative(pair z) { return make_pair(-z.re, -z.im); }
INLINE pair complex_conj(pair z) { return make_pair(z.re, -z.im); }

// A power of four that moves z away from both ends of the range, so that sums of its parts
// neither overflow nor lose bits as subnormals.
INLINE lanes safe_scale(pair z) {
    lanes size = fmax(fabs(z.re), fabs(z.im));
    return size > LARGE_PART ? ALL(0.0625) : size < SMALL_PART ? ENLARGE : ALL(1.0);
}

// The larger part times sqrt(1 + ratio^2).
INLINE lanes complex_abs(pair z) {
    lanes x = fabs(z.re), y = fabs(z.im);
    lanes larger = x > y ? x : y, smaller = x > y ? y : x;
    lanes ratio = is_zero(smaller) ? smaller : smaller / larger;
    lanes modulus = larger * sqrt(ALL(1.0) + ratio * ratio);
    return is_infinite(x) | is_infinite(y) ? INFINITE : modulus;
}

INLINE pair complex_sign(pair z) {
    // With one infinite part, the direction is that part's axis.
    mask along_re = is_infinite(z.re) & ~is_not_finite(z.im);
    mask along_im = is_infinite(z.im) & ~is_not_finite(z.re);
    z.re = along_re ? copysign(ALL(1.0), z.re) : along_im ? ALL(0.0) : z.re;
    z.im = along_im ? copysign(ALL(1.0), z.im) : along_re ? ALL(0.0) : z.im;
    z = pair_scale(z, safe_scale(z));
    lanes modulus = complex_abs(z);
    mask zero = is_zero(modulus);
    return make_pair(zero ? ALL(0.0) : z.re / modulus, zero ? ALL(0.0) : z.im / modulus);
}

// Smith's method: divide through by the larger part of b.
INLINE pair complex_divide(pair a, pair b) {
    lanes a_scale = safe_scale(a), b_scale = safe_scale(b);
    a = pair_scale(a, a_scale);
    b = pair_scale(b, b_scale);
    mask flat = fabs(b.re) >= fabs(b.im);
    lanes larger = flat ? b.re : b.im, smaller = flat ? b.im : b.re;
    mask by_zero = is_zero(b.re) & is_zero(b.im);
    lanes ratio = smaller / larger;
    lanes divisor = by_zero ? ALL(0.0) : larger + smaller * ratio;
    lanes re = by_zero ? a.re : flat ? a.re + a.im * ratio : a.re * ratio + a.im;
    lanes im = by_zero ? a.im : flat ? a.im - a.re * ratio : a.im * ratio - a.re;
    return pair_scale(make_pair(re / divisor, im / divisor), b_scale / a_scale);
}

INLINE pair complex_sqrt(pair z) {
    lanes scale = safe_scale(z);
    pair scaled = pair_scale(z, scale);
    lanes larger = sqrt(ALL(0.5) * (fabs(scaled.re) + complex_abs(scaled))) / sqrt(scale);
    lanes smaller = is_zero(larger) ? larger : fabs(z.im) / (larger + larger);
    smaller = is_infinite(z.im) ? INFINITE : smaller;
    larger = is_infinite(z.im) ? INFINITE : larger;
    mask left = z.re < ALL(0.0);
    return make_pair(left ? smaller : larger, copysign(left ? larger : smaller, z.im));
}

INLINE pair complex_exp(pair z) {
    // Where e^x alone would overflow, it is applied as two square roots.
    mask large = z.re > EXP_LIMIT;
    lanes first = real_exp(large ? ALL(0.5) * z.re : z.re);
    lanes second = large ? first : ALL(1.0);
    pair turn = rotation(z.im);
    lanes re = turn.re * first * second, im = turn.im * first * second;

    mask no_angle = is_infinite(z.re) & is_not_finite(z.im);
    re = no_angle ? first : re;
    im = no_angle & is_zero(first) ? first : im;
    return make_pair(re, is_zero(z.im) ? z.im : im);
}

INLINE pair complex_log(pair z) {
    lanes scale = safe_scale(z);
    lanes modulus = complex_abs(pair_scale(z, scale));
    lanes far = log(modulus) - log(scale);

    // Near the unit circle, |z|^2 - 1 keeps the bits that |z| has rounded away.
    lanes larger = fmax(fabs(z.re), fabs(z.im)), smaller = fmin(fabs(z.re), fabs(z.im));
    lanes near = ALL(0.5) * log1p((larger - ALL(1.0)) * (larger + ALL(1.0)) + smaller * smaller);
    mask is_near = (modulus > ALL(0.7)) & (modulus < ALL(1.5));
    return make_pair(is_near ? near : far, atan2(z.im, z.re));
}

// sinh(x) and cosh(x), each as a first factor and a shared second one that is 1 unless they
// would overflow.
typedef struct {
    lanes sinh, cosh, second;
} hyperbolic;

INLINE hyperbolic hyperbolic_of(lanes x) {
    mask large = fabs(x) > EXP_LIMIT;
    lanes less_one = expm1(large ? ALL(0.5) * fabs(x) : fabs(x));
    lanes e = less_one + ALL(1.0);
    hyperbolic h;
    h.sinh = copysign(ALL(0.5) * (large ? e : less_one + less_one / e), x);
    h.cosh = ALL(0.5) * (large ? e : e + ALL(1.0) / e);
    h.second = large ? e : ALL(1.0);
    return h;
}

INLINE pair complex_sinh(pair z) {
    hyperbolic h = hyperbolic_of(z.re);
    pair turn = rotation(z.im);
    lanes re = h.sinh * turn.re * h.second, im = h.cosh * turn.im * h.second;
    re = (is_zero(z.re) | is_infinite(z.re)) & is_not_finite(z.im) ? z.re : re;
    return make_pair(re, is_zero(z.im) ? z.im : im);
}

INLINE pair complex_cosh(pair z) {
    hyperbolic h = hyperbolic_of(z.re);
    pair turn = rotation(z.im);
    lanes re = h.cosh * turn.re * h.second, im = h.sinh * turn.im * h.second;
    re = is_infinite(z.re) & is_not_finite(z.im) ? INFINITE : re;
    im = is_zero(z.re) & is_not_finite(z.im) ? ALL(0.0) : im;
    return make_pair(re, is_zero(z.im) ? copysign(ALL(1.0), z.re) * z.im : im);
}

// sin(z) = -i sinh(iz) and cos(z) = cosh(iz).
INLINE pair complex_sin(pair z) {
    pair w = complex_sinh(make_pair(-z.im, z.re));
    return make_pair(w.im, -w.re);
}

INLINE pair complex_cos(pair z) { return complex_cosh(make_pair(-z.im, z.re)); }

// (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), which cancels nowhere.
INLINE pair complex_tanh(pair z) {
    hyperbolic h = hyperbolic_of(z.re);
    pair turn = rotation(z.im);
    lanes c = turn.re, s = turn.im;
    lanes divisor = h.sinh * h.sinh + c * c;

    mask saturated = (fabs(z.re) > TANH_LIMIT) & (is_infinite(z.re) | ~is_not_finite(z.im));
    lanes re = saturated ? copysign(ALL(1.0), z.re) : h.sinh * h.cosh / divisor;
    lanes im = saturated ? s * c / h.cosh / h.cosh / h.second : s * c / divisor;
    im = is_infinite(z.re) & is_not_finite(z.im) ? copysign(ALL(0.0), z.im) : im;
    return make_pair(is_zero(z.re) ? z.re : re, is_zero(z.im) ? z.im : im);
}
