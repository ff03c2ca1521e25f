// What neighbouring work-items do together.
//
// `subgroup_word` gives the `x` of the work-item whose number differs in the bits of `distance`,
// which is below SHUFFLE_WIDTH. The rest is for runs of SUBGROUP work-items, whatever the device's
// own width. It goes through local memory and barriers, so the whole group must make each call.

#pragma once
#include "prelude.cl"

#ifndef SHUFFLE_WIDTH
#define SHUFFLE_WIDTH 1
INLINE uint subgroup_word(uint x, int distance) { return x; }
#endif

#define SUBGROUP 32

// Orders the subgroup's accesses to local memory.
INLINE void subgroup_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// A bit for each work-item of the subgroup that has the same `byte`. `masks` is the subgroup's own,
// with one for each value. A subgroup_barrier must come between two calls.
INLINE uint subgroup_match(uint byte, local uint *masks) {
    masks[byte] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_or(masks + byte, 1u << get_local_id(0) % SUBGROUP);
    barrier(CLK_LOCAL_MEM_FENCE);
    return masks[byte];
}
