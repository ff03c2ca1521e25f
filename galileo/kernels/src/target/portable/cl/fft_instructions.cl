// The portable forms of two things for which a target may have instructions: a prefetch, and a load
// that need not stay in the cache.

#pragma once
#include "prelude.cl"

INLINE void prefetch_line(global const PART *p) {}

INLINE pair streamed(global const PART *p) {
    const PASTE(PART, 2) z = *(global const PASTE(PART, 2) *)p;
    return splat_pair(z.x, z.y);
}
