// Packets of elements of WIDTH bytes. This is included once for each width.
//
// fetch_4 loads elements of 4 bytes as strided.cl does, from element `at` of a buffer on. put_4
// stores them, and repeat_4 puts a kernel argument in every lane. The `whole` forms are for full,
// contiguous, aligned packets.

#ifndef WIDTH
#define WIDTH 4
#endif

#define SCALAR UNSIGNED(WIDTH)
#define TYPED(name) PASTE(name##_, WIDTH)
#include "strided.cl"

INLINE SIZED(bits) SIZED(fetch)(global const void *base, long at, long stride, int count) {
    return SIZED(load_real)((global const UNSIGNED(WIDTH) *)base + at, stride, count);
}

INLINE void SIZED(put)(global void *base, long at, long stride, int count, SIZED(bits) x) {
    SIZED(store_real)((global UNSIGNED(WIDTH) *)base + at, stride, count, x);
}

INLINE SIZED(bits) SIZED(fetch_whole)(global const void *base, long at) {
    return LOAD_VECTOR(UNSIGNED(WIDTH), (global const UNSIGNED(WIDTH) *)base + at);
}

INLINE void SIZED(put_whole)(global void *base, long at, SIZED(bits) x) {
    STORE_VECTOR(UNSIGNED(WIDTH), (global UNSIGNED(WIDTH) *)base + at, x);
}

INLINE SIZED(bits) SIZED(repeat)(number x) { return (SIZED(bits))((UNSIGNED(WIDTH))x.bits[0]); }

#undef WIDTH
