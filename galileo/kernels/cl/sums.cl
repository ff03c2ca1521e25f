// Sums in which no partial sum overflows, in whatever order the terms are added.
//
// Each term goes to one of two bins. The small bin takes it as it is, so subnormals keep their
// bits. The large bin takes the others, infinities and NaN included, in units of LARGE_UNIT. Each
// bin has room for 2^47 terms. These are macros, since they serve vectors and single numbers.

#pragma once
#include "prelude.cl"

#define SMALL_BIN 0
#define LARGE_BIN 1
#define LARGE_UNIT LITERAL(0x1p64)

// Terms below SMALL_TERM go to the small bin. It can also take all the partial sums of a reduction,
// if they are below MODERATE_SUM.
#if PART_BYTES == 8
#define SMALL_TERM 0x1p960
#define MODERATE_SUM 0x1p996
#else
#define SMALL_TERM 0x1p80f
#define MODERATE_SUM 0x1p100f
#endif

// What the term x adds to a bin.
#define SHARE_OF(type, x, bin)                                                                     \
    ((bin) == SMALL_BIN ? (fabs(x) < SMALL_TERM ? (x) : (type)0)                                   \
                        : (fabs(x) < SMALL_TERM ? (type)0 : (x)) * (1 / LARGE_UNIT))

// Adds b to a, and what that rounds away to `error`, so that sums stay accurate at any length.
#define ADD_EXACTLY(type, a, error, b)                                                             \
    {                                                                                              \
        const type total = (a) + (b), taken = total - (a);                                         \
        (error) += ((a) - (total - taken)) + ((b) - taken);                                        \
        (a) = total;                                                                               \
    }

// Adds the large bin to the small one, whose sum or error is then not finite if that overflows.
#define JOIN_BINS(type, sum, error, large, large_error)                                            \
    {                                                                                              \
        type high = (large), low = 0;                                                              \
        ADD_EXACTLY(type, high, low, large_error)                                                  \
        (error) += low * LARGE_UNIT;                                                               \
        ADD_EXACTLY(type, sum, error, high * LARGE_UNIT)                                           \
    }
