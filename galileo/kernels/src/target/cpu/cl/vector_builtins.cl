// The built-in functions for vectors of N lanes. This is included once for each N.

#include "generic.cl"

#ifndef N
#define N 4
#endif

#define DEFINE_MOVES(T)                                                                            \
    BUILTIN OF_N(T) OF_N(vload)(size_t at, const T *p) {                                           \
        OF_N(T) x;                                                                                 \
        __builtin_memcpy(&x, p + at * N, sizeof x);                                                \
        return x;                                                                                  \
    }                                                                                              \
                                                                                                   \
    BUILTIN void OF_N(vstore)(OF_N(T) x, size_t at, T *p) {                                        \
        __builtin_memcpy(p + at * N, &x, sizeof x);                                                \
    }

// The first float past the top of the range is a power of two, so both limits are exact.
#define DEFINE_INTEGER(T, S, least, most)                                                          \
    DEFINE_MOVES(T)                                                                                \
                                                                                                   \
    BUILTIN OF_N(T) JOIN(OF_N(convert_##T), _sat)(OF_N(float) x) {                                 \
        const float top = (float)(most / 2 + 1) * 2;                                               \
        const OF_N(float) inside = (x > (float)least & x < top) ? x : x < 0 ? (float)least : 0;    \
        return CONVERT(S, x >= top) ? (OF_N(T))most : CONVERT(T, inside);                          \
    }

DEFINE_INTEGER(char, char, CHAR_MIN, CHAR_MAX)
DEFINE_INTEGER(short, short, SHRT_MIN, SHRT_MAX)
DEFINE_INTEGER(int, int, INT_MIN, INT_MAX)
DEFINE_INTEGER(long, long, LONG_MIN, LONG_MAX)
DEFINE_INTEGER(uchar, char, 0, UCHAR_MAX)
DEFINE_INTEGER(ushort, short, 0, USHRT_MAX)
DEFINE_INTEGER(uint, int, 0, UINT_MAX)
DEFINE_INTEGER(ulong, long, 0, ULONG_MAX)
DEFINE_MOVES(float)
DEFINE_MOVES(double)

// With no instruction for it, this calls the C library for each lane.
BUILTIN OF_N(double) fma(OF_N(double) a, OF_N(double) b, OF_N(double) c) {
    return __builtin_elementwise_fma(a, b, c);
}

#if defined(__FMA__) || defined(__aarch64__)

BUILTIN OF_N(float) fma(OF_N(float) a, OF_N(float) b, OF_N(float) c) {
    return __builtin_elementwise_fma(a, b, c);
}

// If LLVM sees that a float came from a half, it compares the halves instead, one lane at a time.
// A zero that it cannot see through hides that.
BUILTIN OF_N(float) OF_N(vload_half)(size_t at, const half *p) {
    uint zero = 0;
    __asm__("" : "+r"(zero));
    const OF_N(ushort) bits = OF_N(vload)(at, (const ushort *)p);
    const OF_N(float) widened = CONVERT(float, __builtin_astype(bits, OF_N(half)));
    return OF_N(as_float)(OF_N(as_uint)(widened) | zero);
}

BUILTIN void OF_N(vstore_half)(OF_N(float) x, size_t at, half *p) {
    OF_N(vstore)(OF_N(as_ushort)(CONVERT(half, x)), at, (ushort *)p);
}

#else

// The product is exact in f64. The sum is rounded to odd there, so that it makes no false tie.
BUILTIN OF_N(float) fma(OF_N(float) a, OF_N(float) b, OF_N(float) c) {
    const OF_N(double) product = CONVERT(double, a) * CONVERT(double, b), term = CONVERT(double, c);
    const OF_N(double) sum = product + term, taken = sum - product;
    const OF_N(double) error = (product - (sum - taken)) + (term - taken);
    const OF_N(long) bits = OF_N(as_long)(sum), is_inexact = error < 0 | error > 0;
    const OF_N(long) overshoots = is_inexact & ((bits ^ OF_N(as_long)(error)) < 0);
    return CONVERT(float, OF_N(as_double)((bits + overshoots) | (is_inexact & 1)));
}

BUILTIN OF_N(float) OF_N(vload_half)(size_t at, const half *p) {
    const OF_N(int) bits = CONVERT(int, OF_N(vload)(at, (const ushort *)p)), size = bits & 0x7fff;
    const OF_N(int) subnormal = OF_N(as_int)(CONVERT(float, size) * 0x1p-24f);
    const OF_N(int) normal = (size << 13) + (size >= 0x7c00 ? 224 << 23 : 112 << 23);
    return OF_N(as_float)((size < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
}

BUILTIN void OF_N(vstore_half)(OF_N(float) x, size_t at, half *p) {
    const OF_N(uint) bits = OF_N(as_uint)(x), size = bits & 0x7fffffffu;
    // Adding a half rounds to the spacing of the subnormals.
    const OF_N(uint) subnormal = OF_N(as_uint)(OF_N(as_float)(size) + 0.5f) - 0x3f000000u;
    const OF_N(uint) normal = (size - (112u << 23) + 0xfffu + (size >> 13 & 1u)) >> 13;
    const OF_N(uint) narrow = size > 0x7f800000u   ? 0x7e00u | (size >> 13 & 0x3ffu)
                              : size >= 143u << 23 ? 0x7c00u
                              : size < 113u << 23  ? subnormal
                                                   : normal;
    OF_N(vstore)(CONVERT(ushort, narrow | (bits >> 16 & 0x8000u)), at, (ushort *)p);
}

#endif

#undef N
