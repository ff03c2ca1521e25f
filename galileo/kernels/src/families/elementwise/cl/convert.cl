// from_float converts a vector of floats to `lanes`, and so on for each OpenCL type.
//
// Integers wrap. Floats become integers by truncating, saturate at the ends of the range, and give
// 0 for NaN. Everything becomes a float by rounding once, to nearest.

#pragma once
#include "formats.cl"

#if IS_BOOL
#define DEFINE_CONVERSION(P, is_float)                                                             \
    INLINE lanes from_##P(VECTOR(P) x) { return encode_bool(x != (P)0); }

#elif !IS_FLOAT
#define HIGHEST ((PART)(~0UL >> (64 - 8 * PART_BYTES + IS_SIGNED)))
#define LOWEST ((PART)~HIGHEST)
#define FROM_FLOAT_0(P, x) TO(PART, x)

// The first float past the top of the range is a power of two, so both limits are exact.
#define FROM_FLOAT_1(P, x)                                                                         \
    (TO(MASK_PART, x >= (P)(HIGHEST / 2 + 1) * 2)                                                  \
         ? (lanes)HIGHEST                                                                          \
         : TO(PART, (x > (P)LOWEST) & (x < (P)(HIGHEST / 2 + 1) * 2) ? x                           \
                    : x < (P)0                                       ? (VECTOR(P))((P)LOWEST)      \
                                                                     : (VECTOR(P))0))

#define DEFINE_CONVERSION(P, is_float)                                                             \
    INLINE lanes from_##P(VECTOR(P) x) { return FROM_FLOAT_##is_float(P, x); }

#elif IS_NARROW
#define BACK_0(P, x) PASTE(VECTOR(convert_##P), _sat)(x)
#define BACK_1(P, x) TO(P, x)

// On its way to 16 bits, an inexact f32 is rounded to odd, so that it never makes a false tie.
#define DEFINE_CONVERSION(P, is_float)                                                             \
    INLINE lanes from_##P(VECTOR(P) x) {                                                           \
        const lanes near = TO(float, x);                                                           \
        if (sizeof(P) < 4 || (is_float && sizeof(P) == 4)) return near;                            \
        const VECTOR(P) back = BACK_##is_float(P, near);                                           \
        const mask overshoots = TO(int, x < (P)0 ? back < x : back > x);                           \
        return AS_LANES((AS_MASK(near) + overshoots) | (TO(int, back != x) & 1));                  \
    }

#else
#define DEFINE_CONVERSION(P, is_float)                                                             \
    INLINE lanes from_##P(VECTOR(P) x) { return TO(PART, x); }
#endif

DEFINE_CONVERSION(char, 0)
DEFINE_CONVERSION(short, 0)
DEFINE_CONVERSION(int, 0)
DEFINE_CONVERSION(long, 0)
DEFINE_CONVERSION(uchar, 0)
DEFINE_CONVERSION(ushort, 0)
DEFINE_CONVERSION(uint, 0)
DEFINE_CONVERSION(ulong, 0)
DEFINE_CONVERSION(float, 1)
#if HAS_FP64
DEFINE_CONVERSION(double, 1)
#endif
