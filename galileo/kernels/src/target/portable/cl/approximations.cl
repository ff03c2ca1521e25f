// What some devices can do faster when a little accuracy or range is given up.
//
// A divisor here, and its reciprocal, must be normal numbers, and the result must be finite. The
// rough forms may be 2 ULP off.

#pragma once
#include "prelude.cl"

INLINE lanes rough_reciprocal(lanes x) { return (lanes)1 / x; }
INLINE lanes rough_quotient(lanes a, lanes b) { return a / b; }
INLINE lanes quotient(lanes a, lanes b) { return a / b; }

// These take any argument. The first is correctly rounded once it is in the program's type.
#define real_sqrt sqrt
INLINE lanes real_rsqrt(lanes x) { return (lanes)1 / sqrt(x); }

// -x, with all other bits of a NaN kept.
INLINE lanes sign_flipped(lanes x) { return -x; }
