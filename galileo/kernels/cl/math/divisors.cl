// Greatest common divisors and least common multiples, which wrap as NumPy's do.

#pragma once
#include "integer.cl"

typedef VECTOR(UNSIGNED(PART_BYTES)) magnitude;

INLINE magnitude magnitude_of(lanes a) { return AS_UNSIGNED(wrapping_abs(a)); }

// `a`, but 1 in place of 0, so that nothing traps.
INLINE magnitude as_divisor(magnitude a) { return a == (magnitude)0 ? (magnitude)1 : a; }

// Euclid's algorithm.
INLINE lanes integer_gcd(lanes a, lanes b) {
    magnitude larger = magnitude_of(a), smaller = magnitude_of(b);
    while (any_lane(smaller != (magnitude)0)) {
        const magnitude rest = larger % as_divisor(smaller);
        larger = smaller == (magnitude)0 ? larger : smaller;
        smaller = rest;
    }
    return AS_LANES(larger);
}

INLINE lanes integer_lcm(lanes a, lanes b) {
    const magnitude common = as_divisor(AS_UNSIGNED(integer_gcd(a, b)));
    return AS_LANES(magnitude_of(a) / common * magnitude_of(b));
}
