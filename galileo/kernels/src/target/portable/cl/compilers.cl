// What particular compilers need before a built-in GPU program. Each header tests for its own.
//
// One whose subgroups can exchange words defines SHUFFLE_WIDTH and `subgroup_word`: see subgroups.cl.

#pragma once
#include "amd/cl/compiler.cl"
#include "intel/cl/compiler.cl"
#include "pocl/cl/compiler.cl"

// A launch of 2^32 work-items or more goes in parts, each with an offset. NVIDIA's driver takes it
// whole, and libclc lacks the function.
#if !defined(__NVPTX__) && !defined(__NV_CL_C_VERSION)
static inline __attribute__((always_inline)) size_t group_in_launch(void) {
    const size_t offset = get_global_offset(0);
    return get_group_id(0) + (offset ? offset / get_local_size(0) : 0);
}

#undef get_group_id
#define get_group_id(d) group_in_launch()
#endif
