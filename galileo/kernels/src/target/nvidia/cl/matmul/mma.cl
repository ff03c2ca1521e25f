// The matrix product on the tensor cores of compute capability 8.0 and later. A group computes
// TILE_M x TILE_N of C, and each of its warps WARP_M x WARP_N.
//
// Both inputs are aligned rows along K. 64 bytes of each row at a time arrive in a ring of STAGES
// local buffers.

#pragma once
#include "epilogue.cl"
#include "fragments.cl"
#include "matmul/cl/copies.cl"

#define WARPS_N (TILE_N / WARP_N)
#define GROUP (TILE_M / WARP_M * WARPS_N * 32)
#define STAGE ((TILE_M + TILE_N) * 4)
#define COPIES (STAGE / GROUP)

// An instruction wants the doubles of two rows in alternate registers, so they are read singly.
// Every other pair of real rows has its halves swapped, which keeps those reads in separate banks.
#define SWAPS_HALVES (PART_BYTES == 8 && PARTS == 1)

// This lane's share of the 8 rows at `rows`.
INLINE uint4 share_of(local const chunk *rows) {
    const uint lane = get_local_id(0) % 32;
    if (PART_BYTES != 8) return rows[lane].bits;
    const uint first = SWAPS_HALVES ? lane / 4 * 8 + lane % 4 + (lane >> 1 & 4) : 2 * lane;
    local const volatile ulong *numbers = (local const volatile ulong *)rows;
    return (uint4)(as_uint2(numbers[first]), as_uint2(numbers[first ^ (SWAPS_HALVES ? 4 : 1)]));
}

// `left` is how many bytes the row still has, from this work-item's chunk on.
INLINE void begin_stage(local chunk *stage, global const char **from, long *left) {
    const int bytes = clamp(*left, 0L, 16L);
    const uint id = get_local_id(0), cell = SWAPS_HALVES ? id ^ (id >> 2 & 2) : id;
    UNROLL for (int i = 0; i < COPIES; i++) {
        begin_copy(stage + cell + i * GROUP, from[i], bytes, 0);
        from[i] += 64;
    }
    *left -= 64;
}

kernel GROUP_OF(GROUP) void KERNEL(global void *c, global const stored *a, global const stored *b,
                                   product p) {
    local chunk ring[STAGES * STAGE];
    const task t = task_of(&p, (uint)get_group_id(0), TILE_M, TILE_N);
    const int id = get_local_id(0), warp = id / 32;
    const int row = warp / WARPS_N * WARP_M, column = warp % WARPS_N * WARP_N;

    // Rows past an input's edge repeat its last one.
    global const char *from[COPIES];
    UNROLL for (int i = 0; i < COPIES; i++) {
        const int first = i * (GROUP / 4), x = first + id / 4;
        global const stored *start =
            first < TILE_M
                ? a + first_of_a(&p, t) + min(x, t.rows - 1) * p.a.row_stride
                : b + first_of_b(&p, t) + min(x - TILE_M, t.columns - 1) * p.b.row_stride;
        from[i] = (global const char *)start + id % 4 * 16;
    }
    long bytes_left = t.depth * sizeof(stored) - id % 4 * 16;
    const int tiles = blocks_in(t.depth * sizeof(stored), 64);
    UNROLL for (int s = 0; s < STAGES - 1; s++) {
        if (s < tiles) begin_stage(ring + s * STAGE, from, &bytes_left);
        end_batch();
    }

    PART sum[WARP_M / 16][WARP_N / 8][PARTS][4] = {0};
    local const chunk *a_cells = ring + row * 4;
    local const chunk *b_cells = ring + (TILE_M + column) * 4;
    await_batches();
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 top = share_of(a_cells), bottom = share_of(a_cells + 32), b_next[WARP_N / 8];
    UNROLL for (int j = 0; j < WARP_N / 8; j++) b_next[j] = share_of(b_cells + j * 32);

    // Each block of rows is read while the one before is multiplied, across the barrier too.
    int reading = 0, writing = (STAGES - 1) * STAGE;
    ROLLED for (int left = tiles; left > 0; left--) {
        operand b_now[WARP_N / 8];
        UNROLL for (int j = 0; j < WARP_N / 8; j++) b_now[j] = operand_of(b_next[j], false);
        UNROLL for (int i = 0; i < WARP_M / 16; i++) {
            const operand top_now = operand_of(top, p.conjugates_a);
            const operand bottom_now = operand_of(bottom, p.conjugates_a);
            const int next = (i + 1) % (WARP_M / 16);
            if (!next) {
                await_batches();
                barrier(CLK_LOCAL_MEM_FENCE);
                writing = reading;
                reading = reading == (STAGES - 1) * STAGE ? 0 : reading + STAGE;
                UNROLL for (int j = 0; j < WARP_N / 8; j++) {
                    b_next[j] = share_of(b_cells + reading + j * 32);
                }
            }
            top = share_of(a_cells + reading + next * 64);
            bottom = share_of(a_cells + reading + next * 64 + 32);
            multiply_blocks(sum[i], top_now, bottom_now, b_now);
            if (i == 0) {
                if (left >= STAGES) begin_stage(ring + writing, from, &bytes_left);
                end_batch();
            }
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < WARP_M / 16; i++) {
        UNROLL for (int j = 0; j < WARP_N; j += PATCH_COLUMNS) {
            value sums[PATCH_COLUMNS / 2];
            UNROLL for (int e = 0; e < PATCH_COLUMNS / 2; e++) {
                const int block = j / 8 + e / 4;
#if PARTS == 2
                sums[e] = make_pair(sum[i][block][0][e % 4], sum[i][block][1][e % 4]);
#else
                sums[e] = sum[i][block][0][e % 4];
#endif
            }
            epilogue(&p, t, c, ring + warp * PATCH, row + i * 16, column + j, sums);
        }
    }
}
