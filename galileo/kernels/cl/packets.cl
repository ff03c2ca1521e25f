// Moves LANES elements as the bits that memory holds. Only an element's size matters here;
// formats.cl gives the bits their meaning.

#pragma once
#include "access.cl"

#define WIDTH 1
#include "packet_width.cl"
#define WIDTH 2
#include "packet_width.cl"
#define WIDTH 4
#include "packet_width.cl"
#define WIDTH 8
#include "packet_width.cl"

INLINE bits_16 make_bits_16(bits_8 re, bits_8 im) {
    bits_16 x = {re, im};
    return x;
}

INLINE bits_16 fetch_16(global const void *base, long at, long stride, int count) {
    bits_8 re, im;
    load_parts_8((global const ulong *)base + 2 * at, stride, count, &re, &im);
    return make_bits_16(re, im);
}

INLINE void put_16(global void *base, long at, long stride, int count, bits_16 x) {
    store_parts_8((global ulong *)base + 2 * at, stride, count, x.re, x.im);
}

// Between two vectors in memory's order and the parts that they hold.
INLINE bits_16 unzip_16(bits_8 low, bits_8 high) {
    return make_bits_16((bits_8)(low.even, high.even), (bits_8)(low.odd, high.odd));
}

INLINE bits_8 zip_16(bits_16 x, bool is_high) {
    bits_8 zipped = x.re;
    INTERLEAVE(zipped, is_high ? x.re.hi : x.re.lo, is_high ? x.im.hi : x.im.lo);
    return zipped;
}

INLINE bits_16 fetch_whole_16(global const void *base, long at) {
    return unzip_16(fetch_whole_8(base, 2 * at), fetch_whole_8(base, 2 * at + LANES));
}

INLINE void put_whole_16(global void *base, long at, bits_16 x) {
    put_whole_8(base, 2 * at, zip_16(x, false));
    put_whole_8(base, 2 * at + LANES, zip_16(x, true));
}

INLINE bits_16 repeat_16(number x) { return make_bits_16((bits_8)x.bits[0], (bits_8)x.bits[1]); }

// The two parts of each complex element in `x`, as vectors of P, and the reverse.
#define REAL_PARTS(P, x) ((VECTOR(P))(AS(P, (x).lo).even, AS(P, (x).hi).even))
#define IMAGINARY_PARTS(P, x) ((VECTOR(P))(AS(P, (x).lo).odd, AS(P, (x).hi).odd))

#if LANES == 2
#define AS_HALF_VECTOR(P) as_##P
#elif LANES == 4
#define AS_HALF_VECTOR(P) as_##P##2
#elif LANES == 8
#define AS_HALF_VECTOR(P) as_##P##4
#else
#define AS_HALF_VECTOR(P) as_##P##8
#endif

INLINE bits_4 join_4(bits_2 re, bits_2 im) {
    bits_2 low = re, high = im;
    INTERLEAVE(low, re.lo, im.lo);
    INTERLEAVE(high, re.hi, im.hi);
    return (bits_4)(AS_HALF_VECTOR(uint)(low), AS_HALF_VECTOR(uint)(high));
}

INLINE bits_8 join_8(bits_4 re, bits_4 im) {
    bits_4 low = re, high = im;
    INTERLEAVE(low, re.lo, im.lo);
    INTERLEAVE(high, re.hi, im.hi);
    return (bits_8)(AS_HALF_VECTOR(ulong)(low), AS_HALF_VECTOR(ulong)(high));
}

// Whether any lane of a comparison is true. PoCL's builtin tests them one by one.
INLINE bool any_lane(mask m) {
#if LANES == 16
    m.lo |= m.hi;
#endif
#if LANES >= 8
    m.s0123 |= m.s4567;
#endif
#if LANES >= 4
    m.s01 |= m.s23;
#endif
    return (m.s0 | m.s1) != 0;
}

// 0, 1, 2 and so on.
INLINE VECTOR(long) lane_numbers(void) {
    long numbers[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
    return VECTOR(vload)(0, numbers);
}
