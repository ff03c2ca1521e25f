// Moves up to LANES elements between registers and memory at any stride and alignment.
//
// Strides count elements. `count` is how many lanes are in use: a load repeats the last element
// in the others, and a store leaves their memory alone. Needs LANES > 1.
//
// This is included once for each SCALAR type, and TYPED makes the names of that type's functions.

#include "vectors.cl"

#ifndef SCALAR
#define SCALAR PART
#define TYPED(name) name
#endif

INLINE bool TYPED(is_whole)(global const SCALAR *p, long stride, int count) {
    return stride == 1 && count == LANES && IS_VECTOR_ADDRESS(SCALAR, p);
}

INLINE VECTOR(SCALAR) TYPED(load_gather)(global const SCALAR *p, long stride, int count) {
    SCALAR gathered[LANES];
    LANE_LOOP for (int lane = 0; lane < LANES; lane++) {
        gathered[lane] = *p;
        p += lane + 1 < count ? stride : 0;
    }
    return VECTOR(vload)(0, gathered);
}

INLINE VECTOR(SCALAR) TYPED(load_real)(global const SCALAR *p, long stride, int count) {
    if (TYPED(is_whole)(p, stride, count)) return LOAD_VECTOR(SCALAR, p);
    if (stride == 0) return (VECTOR(SCALAR))(*p);
    return TYPED(load_gather)(p, stride, count);
}

INLINE void TYPED(load_parts)(global const SCALAR *p, long stride, int count, VECTOR(SCALAR) *re,
                              VECTOR(SCALAR) *im) {
    if (TYPED(is_whole)(p, stride, count)) {
        VECTOR(SCALAR) low = LOAD_VECTOR(SCALAR, p), high = LOAD_VECTOR(SCALAR, p + LANES);
        *re = (VECTOR(SCALAR))(low.even, high.even);
        *im = (VECTOR(SCALAR))(low.odd, high.odd);
    } else {
        *re = TYPED(load_gather)(p, 2 * stride, count);
        *im = TYPED(load_gather)(p + 1, 2 * stride, count);
    }
}

INLINE void TYPED(store_scatter)(global SCALAR *p, long stride, int count, VECTOR(SCALAR) v) {
    SCALAR scattered[LANES];
    VECTOR(vstore)(v, 0, scattered);
    LANE_LOOP for (int lane = 0; lane < LANES; lane++) {
        if (lane < count) p[lane * stride] = scattered[lane];
    }
}

INLINE void TYPED(store_real)(global SCALAR *p, long stride, int count, VECTOR(SCALAR) v) {
    if (TYPED(is_whole)(p, stride, count)) {
        STORE_VECTOR(SCALAR, p, v);
    } else {
        TYPED(store_scatter)(p, stride, count, v);
    }
}

INLINE void TYPED(store_parts)(global SCALAR *p, long stride, int count, VECTOR(SCALAR) re,
                               VECTOR(SCALAR) im) {
    if (TYPED(is_whole)(p, stride, count)) {
        VECTOR(SCALAR) low = re, high = im;
        INTERLEAVE(low, re.lo, im.lo);
        INTERLEAVE(high, re.hi, im.hi);
        STORE_VECTOR(SCALAR, p, low);
        STORE_VECTOR(SCALAR, p + LANES, high);
    } else {
        TYPED(store_scatter)(p, 2 * stride, count, re);
        TYPED(store_scatter)(p + 1, 2 * stride, count, im);
    }
}

#undef SCALAR
#undef TYPED
