// The special-function unit's instructions, in place of the portable forms.

#pragma once
#include "prelude.cl"

#if PART_BYTES == 8
#define REGISTER "+d"
#else
#define REGISTER "+f"
#endif

#define DEFINE_INSTRUCTION(name, instruction) DEFINE_STATEMENT(name, instruction " %0, %0;")
#define DEFINE_STATEMENT(name, statement)                                                          \
    INLINE lanes name(lanes x) {                                                                   \
        PART each[LANES];                                                                          \
        VECTOR(vstore)(x, 0, each);                                                                \
        UNROLL for (int i = 0; i < LANES; i++) __asm__(statement : REGISTER(each[i]));             \
        return VECTOR(vload)(0, each);                                                             \
    }

#if PART_BYTES == 8
DEFINE_INSTRUCTION(reciprocal_to_20_bits, "rcp.approx.ftz.f64")

INLINE lanes rough_reciprocal(lanes x) {
    const lanes r = reciprocal_to_20_bits(x), error = fma(-x, r, (lanes)1);
    return fma(fma(error, error, error), r, r);
}
#else
DEFINE_INSTRUCTION(rough_reciprocal, "rcp.approx.ftz.f32")
#endif

INLINE lanes rough_quotient(lanes a, lanes b) { return a * rough_reciprocal(b); }

#if IS_NARROW
#define HAS_ROUGH_EXP_AND_LOG
DEFINE_INSTRUCTION(rough_exp2, "ex2.approx.f32")
DEFINE_INSTRUCTION(rough_log2, "lg2.approx.f32")
DEFINE_INSTRUCTION(real_sqrt, "sqrt.approx.f32")
#define quotient rough_quotient
#else
#define real_sqrt sqrt

INLINE lanes quotient(lanes a, lanes b) {
    const lanes r = rough_reciprocal(b), q = a * r;
    return fma(fma(-q, b, a), r, q);
}
#endif

#if PART_BYTES == 8
DEFINE_INSTRUCTION(real_rsqrt, "rsqrt.approx.f64")
#else
DEFINE_INSTRUCTION(real_rsqrt, "rsqrt.approx.f32")
#endif

// The instruction that negates may put another NaN in place of one.
#if PART_BYTES == 8
DEFINE_STATEMENT(sign_flipped, "xor.b64 %0, %0, 0x8000000000000000;")
#else
DEFINE_STATEMENT(sign_flipped, "xor.b32 %0, %0, 0x80000000;")
#endif
