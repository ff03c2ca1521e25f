// Conversions of single numbers between f32 and the bits of the 16-bit floats.

#pragma once
#include "prelude.cl"

INLINE float widen_f16(ushort x) { return vload_half(0, (const half *)&x); }

INLINE ushort narrow_f16(float x) {
    ushort narrow;
    vstore_half(x, 0, (half *)&narrow);
    return narrow;
}

INLINE ushort narrow_bf16(float x) {
    const uint bits = as_uint(x);
    return (x != x ? bits | 0x400000u : bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
}
