// Signed integer arithmetic that wraps, as NumPy's does. Signed overflow is undefined in
// OpenCL C, so the work is done on the unsigned twin.

#define AS_UNSIGNED VECTOR(PASTE(as_u, PART))
#define AS_SIGNED VECTOR(PASTE(as_, PART))

INLINE lanes wrapping_add(lanes a, lanes b) { return AS_SIGNED(AS_UNSIGNED(a) + AS_UNSIGNED(b)); }

INLINE lanes wrapping_subtract(lanes a, lanes b) {
    return AS_SIGNED(AS_UNSIGNED(a) - AS_UNSIGNED(b));
}

INLINE lanes wrapping_multiply(lanes a, lanes b) {
    return AS_SIGNED(AS_UNSIGNED(a) * AS_UNSIGNED(b));
}

INLINE lanes wrapping_negative(lanes a) { return wrapping_subtract((lanes)0, a); }
INLINE lanes wrapping_abs(lanes a) { return a < (lanes)0 ? wrapping_negative(a) : a; }

// A true vector comparison is -1.
INLINE lanes integer_sign(lanes a) { return (a < (lanes)0) - (a > (lanes)0); }
