// What the real functions share, and the small ones whose builtin differs from NumPy.

#if PART_BYTES == 8
#define MASK_PART long
#define MANTISSA_BITS 52
#define EXPONENT_BIAS 1023
#else
#define MASK_PART int
#define MANTISSA_BITS 23
#define EXPONENT_BIAS 127
#endif

// The result of comparing lanes, and their bits as integers.
typedef VECTOR(MASK_PART) mask;
#define AS_MASK VECTOR(PASTE(as_, MASK_PART))
#define AS_LANES VECTOR(PASTE(as_, PART))
#define ALL(x) ((lanes)LITERAL(x))
#define INFINITE ((lanes)INFINITY)

// Adding this to a small number rounds it to an integer, and leaves that in the low bits.
#define ROUNDER ((PART)((MASK_PART)3 << (MANTISSA_BITS - 1)))

INLINE mask is_zero(lanes x) { return x == ALL(0.0); }
INLINE mask is_infinite(lanes x) { return fabs(x) == INFINITE; }
INLINE mask is_not_finite(lanes x) { return ~(fabs(x) < INFINITE); }

// 2^n, for the exponent n of a normal number.
INLINE lanes power_of_two(mask n) { return AS_LANES((n + EXPONENT_BIAS) << MANTISSA_BITS); }

// The builtin sign(NaN) is 0, and its sign(-0) is -0.
INLINE lanes real_sign(lanes x) {
    lanes sign = is_zero(x) ? ALL(0.0) : copysign(ALL(1.0), x);
    return x != x ? x : sign;
}

// The builtin fmax drops NaN. Of +0 and -0 the result is +0.
INLINE lanes real_maximum(lanes a, lanes b) {
    lanes larger = ((a > b) | (a != a)) ? a : b;
    return a == b ? AS_LANES(AS_MASK(a) & AS_MASK(b)) : larger;
}
