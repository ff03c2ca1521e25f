// The portable forms of three things for which a target may have instructions: the high word of a
// product, a prefetch, and a load that need not stay in the cache.

#pragma once
#include "prelude.cl"

INLINE uint high_product(uint a, uint b) { return mul_hi(a, b); }
INLINE void prefetch_line(global const PART *p) {}

INLINE pair streamed(global const PART *p) {
    const PASTE(PART, 2) z = *(global const PASTE(PART, 2) *)p;
    return splat_pair(z.x, z.y);
}
