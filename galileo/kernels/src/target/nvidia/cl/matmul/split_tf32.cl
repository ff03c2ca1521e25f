// Copies A to C as the "split" wgmma kernel reads it. N is K rounded up to 16, with zeros.
//
// Each 16 steps are a matrix of their own, so that a stage is one run of memory. Its rows hold the
// high halves of 8 numbers, then their low halves, and then the same for the other 8.

#pragma once
#include "tf32.cl"
#include "matmul/cl/product.cl"

#define SQUARE_ROWS (GROUP_SIZE / SQUARE)

kernel GROUP_OF(GROUP_SIZE) void KERNEL(global uint *c, global const uint *a,
                                        global const void *unused,
                                   product p) {
    local uint square[SQUARE][SQUARE + 1];
    const task t = task_of(&p, (uint)get_group_id(0), SQUARE, SQUARE);
    const int near = get_local_id(0) % SQUARE, far = get_local_id(0) / SQUARE;
    const bool k_major = is_k_major(p.a);
    UNROLL for (int i = 0; i < SQUARE; i += SQUARE_ROWS) {
        const int x = k_major ? far + i : near, k = k_major ? near : far + i;
        const bool exists = x < t.rows && t.n0 + k < p.k;
        square[x][k] = exists ? a[index_of(p.a, t.a, t.m0 + x, t.n0 + k)] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < SQUARE; i += SQUARE_ROWS) {
        if (far + i < t.rows && near < t.columns) {
            global uint *to =
                c + index_of(p.c, t.c, far + i, near / 16 * 16) + near % 16 / 8 * 16 + near % 8;
            const uint2 halves = split_tf32(square[far + i][near]);
            to[0] = halves.x;
            to[8] = halves.y;
        }
    }
}
