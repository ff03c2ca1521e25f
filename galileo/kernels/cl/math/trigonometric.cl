// Sine, cosine and tangent over the whole range. The builtins will not do: PoCL 3.1's f32 vectors
// get small lanes wrong when another lane is huge, and libclc's are slow.

#pragma once
#include "polynomials.cl"

// Up to here, subtracting three pieces of pi / 2 leaves all the bits of the remainder right.
#if PART_BYTES == 8
#define SMALL_ANGLE LITERAL(0x1p30)
#else
#define SMALL_ANGLE LITERAL(0x1p16)
#endif

// 64 bits of 2 / pi, from place `bit` of the table on.
INLINE ulong two_over_pi_window(int bit) {
    const int word = bit / 64, shift = bit % 64;
    return TWO_OVER_PI_BITS[word] << shift | TWO_OVER_PI_BITS[word + 1] >> 1 >> (63 - shift);
}

// Payne and Hanek's reduction of a large finite x > 0 to x - n pi / 2, in integers. Gives that
// remainder and n mod 4. It is rarely needed, so one copy serves a whole program.
OUTLINE PASTE(PART, 2) reduce_large_angle(PART x) {
    const long bits = PASTE(as_, MASK_PART)(x), one = 1L << MANTISSA_BITS;
    const ulong mantissa = (bits & (one - 1)) | one;
    const int exponent = (int)(bits >> MANTISSA_BITS) - EXPONENT_BIAS - MANTISSA_BITS;

    // Higher bits of 2 / pi only add whole turns. high:low is x / (pi / 2) mod 4, times 2^126.
    const int start = exponent + 62;
    const ulong w0 = two_over_pi_window(start), w1 = two_over_pi_window(start + 64);
    const ulong carried = mul_hi(mantissa, two_over_pi_window(start + 128));
    ulong low = mantissa * w1 + carried;
    ulong high = mantissa * w0 + mul_hi(mantissa, w1) + (low < carried);
    const int quadrant = (int)((high + (1UL << 61)) >> 62);

    // What is left is a signed fraction of a quadrant.
    high = high << 2 | low >> 62;
    low <<= 2;
    const bool is_negative = (long)high < 0;
    high = is_negative ? ~high : high;
    low = is_negative ? ~low : low;
    const int zeros = (int)clz(high | 1);
    const ulong top = high << zeros | low >> 1 >> (63 - zeros);
    const PART unit = PASTE(as_, PART)((MASK_PART)(EXPONENT_BIAS - 63 - zeros) << MANTISSA_BITS);
    const PART rest = (PART)mul_hi(top, HALF_PI_TIMES_2_63) * unit;
    return (PASTE(PART, 2))(is_negative ? -rest : rest, (PART)quadrant);
}

// |x| = quadrant * pi / 2 + rest, with |rest| <= pi / 4. Only the low two bits of quadrant count.
typedef struct {
    lanes rest;
    mask quadrant;
} reduced_angle;

INLINE reduced_angle reduce_angle(lanes x) {
    x = fabs(x);
    lanes shifted = x * LITERAL(0.63661977236758134308) + ROUNDER;
    lanes turns = ROUNDER - shifted;
    lanes rest = fma(turns, (lanes)HALF_PI_1, x);
    rest = fma(turns, (lanes)HALF_PI_3, fma(turns, (lanes)HALF_PI_2, rest));

    if (any_lane(x > (lanes)SMALL_ANGLE)) {
        PART xs[LANES], rests[LANES], shifts[LANES];
        VECTOR(vstore)(x, 0, xs);
        VECTOR(vstore)(rest, 0, rests);
        VECTOR(vstore)(shifted, 0, shifts);
        LANE_LOOP for (int lane = 0; lane < LANES; lane++) {
            if (xs[lane] > SMALL_ANGLE && xs[lane] < INFINITY) {
                const PASTE(PART, 2) exact = reduce_large_angle(xs[lane]);
                rests[lane] = exact.x;
                shifts[lane] = exact.y + ROUNDER.s0;
            }
        }
        rest = VECTOR(vload)(0, rests);
        shifted = VECTOR(vload)(0, shifts);
    }
    reduced_angle angle = {rest, AS_MASK(shifted)};
    return angle;
}

INLINE lanes small_sin(lanes r) { return sin_polynomial(r * r) * (r * r) * r + r; }

INLINE lanes small_cos(lanes r) {
    const lanes square = r * r;
    return (cos_polynomial(square) * square - ALL(0.5)) * square + ONE;
}

INLINE lanes flip_sign(lanes x, mask sign) { return AS_LANES(AS_MASK(x) ^ (sign & SIGN_MASK)); }

// sin(quadrant * pi / 2 + r)
INLINE lanes sine_in(mask quadrant, lanes r) {
    const lanes result = (quadrant & 1) == 0 ? small_sin(r) : small_cos(r);
    return flip_sign(result, quadrant << (8 * PART_BYTES - 2));
}

// cos(x) + i sin(x)
INLINE pair rotation(lanes x) {
    const reduced_angle angle = reduce_angle(x);
    const lanes sine = flip_sign(sine_in(angle.quadrant, angle.rest), AS_MASK(x));
    return make_pair(sine_in(angle.quadrant + 1, angle.rest), sine);
}

INLINE lanes real_sin(lanes x) { return rotation(x).im; }
INLINE lanes real_cos(lanes x) { return rotation(x).re; }

INLINE lanes real_tan(lanes x) {
    const reduced_angle angle = reduce_angle(x);
    const lanes sine = small_sin(angle.rest), cosine = small_cos(angle.rest);
    const mask is_even = (angle.quadrant & 1) == 0;
    return flip_sign(quotient(is_even ? sine : -cosine, is_even ? cosine : sine), AS_MASK(x));
}
