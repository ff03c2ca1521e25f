// The order that the reducers of extremes use. NaN comes after everything, in both directions, and
// the least element is found as the greatest of the flipped ones.

#pragma once
#include "reducer.cl"

#if IS_FLOAT
#define LEAST (-INFINITE)
#define FLIP_BITS SIGN_MASK
INLINE mask beats(lanes b, lanes a) { return ~(b <= a) & (a == a); }
#else
#define LEAST ((lanes)((PART)((ulong)IS_SIGNED << (8 * PART_BYTES - 1))))
#define FLIP_BITS ((mask)(-1))
INLINE mask beats(lanes b, lanes a) { return b > a; }
#endif

INLINE lanes flipped(const reduction *r, lanes x) {
    return AS_LANES(AS_MASK(x) ^ (r->is_flipped ? FLIP_BITS : (mask)0));
}

INLINE lanes key_of(const reduction *r, value x) {
#if PARTS == 2
    return flipped(r, size_of(x));
#elif IS_FLOAT
    return flipped(r, AS_LANES(AS_MASK(x) & ~(r->of_sizes ? SIGN_MASK : (mask)0)));
#else
    return flipped(r, x);
#endif
}
