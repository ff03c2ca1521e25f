// tf32 is an f32 with 11 significant bits.

#pragma once
#include "defaults.cl"
#include "prelude.cl"

INLINE uint rounded_to_tf32(uint x) {
    uint rounded;
    __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(as_float(x)));
    return rounded;
}

// Two tf32 whose sum is within 2^-22 of x. A product of such sums needs three of its four terms.
// The largest numbers, which would round to infinity, are cut short instead.
INLINE uint2 split_tf32(uint x) {
    const uint high = (x & 0x7fffffffu) < 0x7f7ff000u ? x + 0x1000u & ~0x1fffu : x & ~0x1fffu;
    return (uint2)(high, rounded_to_tf32(as_uint(as_float(x) - as_float(high))));
}
