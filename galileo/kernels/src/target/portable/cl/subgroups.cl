// What a subgroup of 32 neighbouring work-items does together. Plain OpenCL C has only local memory
// and barriers for that, so the whole group must make each call.

#pragma once
#include "prelude.cl"

#define SUBGROUP 32

// Orders the subgroup's accesses to local memory.
INLINE void subgroup_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// The `x` of the work-item whose number differs in the bits of `distance`, which is below SUBGROUP.
// `cells` has one for each work-item of the group.
INLINE PART subgroup_partner(PART x, int distance, local PART *cells) {
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    return cells[get_local_id(0) ^ distance];
}

// A bit for each work-item of the subgroup that has the same `byte`. `masks` is the subgroup's own,
// with one for each value. A subgroup_barrier must come between two calls.
INLINE uint subgroup_match(uint byte, local uint *masks) {
    masks[byte] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_or(masks + byte, 1u << get_local_id(0) % SUBGROUP);
    barrier(CLK_LOCAL_MEM_FENCE);
    return masks[byte];
}
