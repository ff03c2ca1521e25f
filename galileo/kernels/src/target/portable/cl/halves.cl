// The 16-bit float types, on devices that have no arithmetic for them.

#pragma once
#include "prelude.cl"

INLINE VECTOR(float) re_f16(bits_2 x) { return VECTOR(vload_half)(0, (const half *)&x); }

INLINE bits_2 encode_f16(VECTOR(float) x) {
    bits_2 narrow;
    VECTOR(vstore_half)(x, 0, (half *)&narrow);
    return narrow;
}

INLINE bits_2 encode_bf16(VECTOR(float) x) {
    const bits_4 bits = AS(uint, x), to_nearest_even = bits + 0x7fffu + (bits >> 16 & 1u);
    return TO(ushort, (x != x ? bits | 0x400000u : to_nearest_even) >> 16);
}
