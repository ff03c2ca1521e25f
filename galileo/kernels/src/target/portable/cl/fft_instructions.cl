// The portable forms of what a target may have instructions for: a prefetch, a load that need not
// stay in the cache, and address arithmetic that the compiler leaves as it is.

#pragma once
#include "prelude.cl"

INLINE void prefetch_line(global const PART *p) {}

INLINE pair streamed(global const PART *p) {
    const PASTE(PART, 2) z = *(global const PASTE(PART, 2) *)p;
    return splat_pair(z.x, z.y);
}

INLINE global const PART *next_point(global const PART *p, long bytes) {
    return (global const PART *)((global const char *)p + bytes);
}

INLINE int next_cell(int at, int step) { return at + step; }
