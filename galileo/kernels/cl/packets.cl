// LANES elements as the bits that memory holds. Only an element's size matters here; formats.cl
// gives the bits their meaning.

typedef VECTOR(uchar) bits_1;
typedef VECTOR(ushort) bits_2;
typedef VECTOR(uint) bits_4;
typedef VECTOR(ulong) bits_8;
typedef struct {
    bits_8 re, im;
} bits_16;

// fetch_4 loads elements of 4 bytes as access.cl does, from element `at` of a buffer on. put_4
// stores them, and repeat_4 puts a kernel argument in every lane. The `whole` forms are for full,
// contiguous, aligned packets.
#define DEFINE_PACKETS(bytes, P)                                                                   \
    DEFINE_LOADS(load_##bytes, P)                                                                  \
    DEFINE_STORES(store_##bytes, P)                                                                \
                                                                                                   \
    INLINE bits_##bytes fetch_##bytes(global const void *base, long at, long stride, int count) {  \
        return load_##bytes##_real((global const P *)base + at, stride, count);                    \
    }                                                                                              \
                                                                                                   \
    INLINE void put_##bytes(global void *base, long at, long stride, int count, bits_##bytes x) {  \
        store_##bytes##_real((global P *)base + at, stride, count, x);                             \
    }                                                                                              \
                                                                                                   \
    INLINE bits_##bytes fetch_whole_##bytes(global const void *base, long at) {                    \
        return LOAD_VECTOR(P, (global const P *)base + at);                                        \
    }                                                                                              \
                                                                                                   \
    INLINE void put_whole_##bytes(global void *base, long at, bits_##bytes x) {                    \
        STORE_VECTOR(P, (global P *)base + at, x);                                                 \
    }                                                                                              \
                                                                                                   \
    INLINE bits_##bytes repeat_##bytes(number x) { return (bits_##bytes)((P)x.bits[0]); }

DEFINE_PACKETS(1, uchar)
DEFINE_PACKETS(2, ushort)
DEFINE_PACKETS(4, uint)
DEFINE_PACKETS(8, ulong)

INLINE bits_16 make_bits_16(bits_8 re, bits_8 im) {
    bits_16 x = {re, im};
    return x;
}

INLINE bits_16 fetch_16(global const void *base, long at, long stride, int count) {
    bits_8 re, im;
    load_8_parts((global const ulong *)base + 2 * at, stride, count, &re, &im);
    return make_bits_16(re, im);
}

INLINE void put_16(global void *base, long at, long stride, int count, bits_16 x) {
    store_8_parts((global ulong *)base + 2 * at, stride, count, x.re, x.im);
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

#define DEFINE_JOIN(bytes, P, WHOLE)                                                               \
    INLINE bits_##bytes join_##bytes(VECTOR(P) re, VECTOR(P) im) {                                 \
        VECTOR(P) low = re, high = im;                                                             \
        INTERLEAVE(low, re.lo, im.lo);                                                             \
        INTERLEAVE(high, re.hi, im.hi);                                                            \
        return (bits_##bytes)(AS_HALF_VECTOR(WHOLE)(low), AS_HALF_VECTOR(WHOLE)(high));            \
    }

#if LANES == 2
#define AS_HALF_VECTOR(P) as_##P
#elif LANES == 4
#define AS_HALF_VECTOR(P) as_##P##2
#elif LANES == 8
#define AS_HALF_VECTOR(P) as_##P##4
#else
#define AS_HALF_VECTOR(P) as_##P##8
#endif

DEFINE_JOIN(4, ushort, uint)
DEFINE_JOIN(8, uint, ulong)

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
