// The 16-bit float types in single instructions. libclc converts them in software.

#pragma once
#include "prelude.cl"

INLINE VECTOR(float) re_f16(bits_2 x) {
    ushort narrow[LANES];
    float wide[LANES];
    VECTOR(vstore)(x, 0, narrow);
    UNROLL for (int i = 0; i < LANES; i++) {
        __asm__("cvt.f32.f16 %0, %1;" : "=f"(wide[i]) : "h"(narrow[i]));
    }
    return VECTOR(vload)(0, wide);
}

#define DEFINE_NARROWING(name)                                                                     \
    INLINE bits_2 encode_##name(VECTOR(float) x) {                                                 \
        float wide[LANES];                                                                         \
        ushort narrow[LANES];                                                                      \
        VECTOR(vstore)(x, 0, wide);                                                                \
        UNROLL for (int i = 0; i < LANES; i += 2) {                                                \
            uint both;                                                                             \
            __asm__("cvt.rn." #name "x2.f32 %0, %1, %2;"                                           \
                    : "=r"(both)                                                                   \
                    : "f"(wide[i + 1]), "f"(wide[i]));                                             \
            narrow[i] = as_ushort2(both).x;                                                        \
            narrow[i + 1] = as_ushort2(both).y;                                                    \
        }                                                                                          \
        return VECTOR(vload)(0, narrow);                                                           \
    }

DEFINE_NARROWING(f16)
DEFINE_NARROWING(bf16)
