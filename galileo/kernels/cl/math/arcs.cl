// The inverse trigonometric functions.

#pragma once
#include "polynomials.cl"

#define RIGHT_ANGLE ((lanes)HALF_PI_1)

INLINE lanes small_asin(lanes x, lanes square) { return asin_polynomial(square) * square * x + x; }

// asin(size) up to 1/2. Above that, asin(sqrt((1 - size) / 2)), which is acos(size) / 2.
INLINE lanes folded_asin(lanes size) {
    const mask is_large = size > ALL(0.5);
    const lanes square = is_large ? ALL(0.5) - ALL(0.5) * size : size * size;
    return small_asin(is_large ? real_sqrt(square) : size, square);
}

INLINE lanes real_asin(lanes x) {
    const lanes size = fabs(x), angle = folded_asin(size);
    return signed_like(size > ALL(0.5) ? (RIGHT_ANGLE - ALL(2.0) * angle) + HALF_PI_2 : angle, x);
}

INLINE lanes real_acos(lanes x) {
    const lanes size = fabs(x), angle = signed_like(folded_asin(size), x);
    const lanes outer = ALL(2.0) * angle + (x < ZERO ? ALL(2.0) * RIGHT_ANGLE : ZERO);
    return size > ALL(0.5) ? outer : RIGHT_ANGLE - angle;
}

// atan(x), or for a steep slope atan(1 / x), for x from 0 to 1.
INLINE lanes folded_atan(lanes x, mask is_steep) {
    const lanes square = x * x, angle = atan_polynomial(square) * square * x + x;
    return is_steep ? RIGHT_ANGLE - angle : angle;
}

INLINE lanes real_atan(lanes x) {
    const lanes size = fabs(x), inverse = rough_reciprocal(at_most(size, ALL(0x1p60)));
    return signed_like(folded_atan(size > ONE ? inverse : size, size > ONE), x);
}

INLINE lanes real_atan2(lanes y, lanes x) {
    const lanes up = fabs(y), across = fabs(x);
    const mask is_steep = up > across;
    lanes slope = (is_steep ? across : up) / (is_steep ? up : across);
    slope = up == across ? (is_zero(up) ? ZERO : ONE) : slope;
    const lanes angle = folded_atan(slope, is_steep);
    return signed_like(has_sign(x) ? ALL(2.0) * RIGHT_ANGLE - angle : angle, y);
}
