// NVIDIA's own conversions, in place of the portable ones.

#pragma once
#include "prelude.cl"

INLINE float widen_f16(ushort x) {
    float wide;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
    return wide;
}

#define DEFINE_NARROWING(name)                                                                     \
    INLINE ushort narrow_##name(float x) {                                                         \
        ushort narrow;                                                                             \
        __asm__("cvt.rn." #name ".f32 %0, %1;" : "=h"(narrow) : "f"(x));                           \
        return narrow;                                                                             \
    }

DEFINE_NARROWING(f16)
DEFINE_NARROWING(bf16)
