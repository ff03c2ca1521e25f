// NVIDIA's own instructions, in place of the portable forms.

#pragma once
#include "fft/cl/defaults.cl"
#include "prelude.cl"

// Starts moving a line of memory into the second-level cache.
INLINE void prefetch_line(global const PART *p) {
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(p));
}

// Reads a point without pushing the tables out of the first-level cache.
INLINE pair streamed(global const PART *p) {
    pair z;
#if PART_BYTES == 8
    __asm__ volatile("ld.global.L1::evict_first.v2.f64 {%0, %1}, [%2];"
                     : "=d"(z.re), "=d"(z.im)
                     : "l"(p));
#else
    __asm__ volatile("ld.global.L1::evict_first.v2.f32 {%0, %1}, [%2];"
                     : "=f"(z.re), "=f"(z.im)
                     : "l"(p));
#endif
    return z;
}

INLINE global const PART *next_point(global const PART *p, long bytes) {
    ulong at = (ulong)p;
    __asm__ volatile("add.s64 %0, %0, %1;" : "+l"(at) : "l"(bytes));
    return (global const PART *)at;
}

INLINE int next_cell(int at, int step) {
    __asm__ volatile("add.s32 %0, %0, %1;" : "+r"(at) : "r"(step));
    return at;
}
