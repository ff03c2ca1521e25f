// Integer arithmetic with NumPy's results. It wraps and never traps. Signed overflow is undefined
// in OpenCL C, so that work is done on the unsigned twin.

#pragma once
#include "defaults/integer.cl"
#include "operands.cl"

#define AS_UNSIGNED(x) AS(UNSIGNED(PART_BYTES), x)
#define ZERO ((lanes)0)
#define ONE ((lanes)1)

INLINE lanes wrapping_add(lanes a, lanes b) { return AS_LANES(AS_UNSIGNED(a) + AS_UNSIGNED(b)); }

INLINE lanes wrapping_subtract(lanes a, lanes b) {
    return AS_LANES(AS_UNSIGNED(a) - AS_UNSIGNED(b));
}

INLINE lanes wrapping_multiply(lanes a, lanes b) {
    return AS_LANES(AS_UNSIGNED(a) * AS_UNSIGNED(b));
}

INLINE lanes wrapping_negative(lanes a) { return wrapping_subtract(ZERO, a); }
INLINE lanes wrapping_abs(lanes a) { return a < ZERO ? wrapping_negative(a) : a; }
INLINE lanes integer_sign(lanes a) { return AS_LANES((a < ZERO) - (a > ZERO)); }
INLINE lanes integer_maximum(lanes a, lanes b) { return a > b ? a : b; }
INLINE lanes integer_minimum(lanes a, lanes b) { return a < b ? a : b; }
INLINE mask is_unit(lanes a) { return wrapping_abs(a) == ONE; }

// OpenCL takes a shift count modulo the width. Here a count outside it shifts every bit out.
INLINE mask shifts_out(lanes count) { return (count < ZERO) | (count >= (lanes)(8 * PART_BYTES)); }

INLINE lanes shift_left(lanes a, lanes count) {
    return shifts_out(count) ? ZERO : AS_LANES(AS_UNSIGNED(a) << AS_UNSIGNED(count));
}

INLINE lanes shift_right(lanes a, lanes count) {
    return shifts_out(count) ? AS_LANES(a < ZERO) : a >> count;
}

// a / b, rounded towards zero. It is 0 when b is 0.
INLINE lanes truncated_quotient(lanes a, lanes b) {
    const mask is_trivial = (b == ZERO) | is_unit(b);
    const lanes divisor = is_trivial ? ONE : b;
    return is_trivial ? wrapping_multiply(a, b) : a / divisor;
}

INLINE mask rounds_down(lanes rest, lanes b) { return (rest != ZERO) & ((rest ^ b) < ZERO); }

INLINE lanes integer_floor_divide(lanes a, lanes b) {
    const lanes q = truncated_quotient(a, b), rest = wrapping_subtract(a, wrapping_multiply(q, b));
    return b == ZERO ? ZERO : wrapping_add(q, AS_LANES(rounds_down(rest, b)));
}

INLINE lanes integer_remainder(lanes a, lanes b) {
    const lanes rest = wrapping_subtract(a, wrapping_multiply(truncated_quotient(a, b), b));
    return b == ZERO ? ZERO : rounds_down(rest, b) ? wrapping_add(rest, b) : rest;
}

// A negative power is rounded towards zero, so it is 0 unless the base is 1 or -1.
INLINE lanes integer_pow(lanes base, lanes exponent) {
    lanes result = (exponent < ZERO) & ~is_unit(base) ? ZERO : ONE;
    exponent = exponent < ZERO ? exponent & ONE : exponent;
    while (any_lane(exponent != ZERO)) {
        result = (exponent & ONE) != ZERO ? wrapping_multiply(result, base) : result;
        base = wrapping_multiply(base, base);
        exponent >>= 1;
    }
    return result;
}
