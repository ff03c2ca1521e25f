// Adds up the sums that K's slices have left, one for each step of A, and writes C.
//
// On a GPU, `block_m` work-items share the steps of each element. It is a power of two.

#pragma once
#include "elements.cl"

INLINE value total(const product *p, global const wide *a, task t, int j, int first, int step) {
    value sum = ZERO;
#if !IS_CPU // PoCL 7's compiler crashes on the unrolled loop.
#pragma unroll 4
#endif
    for (int k = first; k < p->k; k += step) {
        sum = add(sum, from_wide(a[index_of(p->a, t.a + t.n0 + j, t.m0, k)]));
    }
    return sum;
}

kernel GROUP_OF(GROUP_SIZE) void KERNEL(global void *c, global const wide *a,
                                        global const void *unused,
                                   GIVEN(product, p)) {
    TAKE(product, p);
    const ulong count = task_count(p, 1, p->block_n);
#if IS_CPU
    for (ulong number = get_group_id(0); number < count; number += get_num_groups(0)) {
        const task t = task_of(p, number, 1, p->block_n);
        for (int j = 0; j < t.columns; j++) {
            update(p, c, t.c + j * p->c.column_stride, total(p, a, t, j, 0, 1));
        }
    }
#else
    local wide totals[GROUP_SIZE];
    const uint id = get_local_id(0), width = GROUP_SIZE / (uint)p->block_m;
    const ulong number = get_group_id(0) * width + id % width;
    const task t = task_of(p, min(number, count - 1), 1, 1);
    value sum = total(p, a, t, 0, id / width, p->block_m);
    for (uint apart = GROUP_SIZE / 2; apart >= width; apart /= 2) {
        if (id >= apart && id < 2 * apart) totals[id] = to_wide(sum);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < apart) sum = add(sum, from_wide(totals[id + apart]));
    }
    if (id < width && number < count) update(p, c, t.c, sum);
#endif
}
