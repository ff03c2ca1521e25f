// The matrix product on the tensor cores of compute capability 8.0 and later. A group computes
// TILE_M x TILE_N of C, and each of its warps WARP_M x WARP_N.
//
// Both inputs are aligned rows along K. 64 bytes of each row at a time arrive in a ring of STAGES
// local buffers. Real doubles may also be aligned rows across K: each block of 8 x 8 then lies
// transposed in its buffer.

#pragma once
#include "epilogue.cl"
#include "fragments.cl"
#include "matmul/cl/copies.cl"
#include "registers.cl"

#define WARPS_N (TILE_N / WARP_N)
#define GROUP (TILE_M / WARP_M * WARPS_N * 32)
#define STAGE ((TILE_M + TILE_N) * 4)
#define COPIES (STAGE / GROUP)

// An instruction wants the doubles of two rows in alternate registers, so they are read singly.
// Every other pair of real rows has its halves swapped, which keeps those reads in separate banks.
#define SWAPS_HALVES (PART_BYTES == 8 && PARTS == 1)

INLINE bool is_transposed(strides s) { return SWAPS_HALVES && s.column_stride != 1; }

// Where this lane's two doubles lie in a block.
INLINE uint2 places_in_block(strides s) {
    const uint lane = get_local_id(0) % 32, row = lane / 4, step = lane % 4;
    if (!SWAPS_HALVES) return (uint2)(2 * lane, 2 * lane + 1);
    const uint along = row * 8 + step + (row & 2) * 2, across = step * 8 + (row ^ (step & 2) * 2);
    return is_transposed(s) ? (uint2)(across, across + 32) : (uint2)(along, along ^ 4);
}

// This lane's share of the 8 rows at `rows`.
INLINE uint4 share_of(local const chunk *rows, uint2 places) {
    if (PART_BYTES != 8) return rows[get_local_id(0) % 32].bits;
    local const volatile ulong *numbers = (local const volatile ulong *)rows;
    return (uint4)(as_uint2(numbers[places.x]), as_uint2(numbers[places.y]));
}

#define IS_OF_A(i) ((i) * (GROUP / 4) < TILE_M)

// A work-item's chunks of each stage.
typedef struct {
    global const char *from[COPIES];
    int width[COPIES];  // the bytes of each that lie inside its input
} chunks;

// Which of its tile's rows chunk i is in.
INLINE int row_of_chunk(int i) {
    return i * (GROUP / 4) + get_local_id(0) / 4 - (IS_OF_A(i) ? 0 : TILE_M);
}

// Only the last stage may reach past the end of K.
INLINE void begin_stage(const product *p, task t, local chunk *stage, chunks *own, bool is_last) {
    const uint id = get_local_id(0), cell = SWAPS_HALVES ? id ^ (id >> 2 & 2) : id;
    if (is_last) {
        const int left = ((uint)t.depth * (uint)sizeof(stored) - 1) % 64 + 1;
        UNROLL for (int i = 0; i < COPIES; i++) {
            const int across = row_of_chunk(i) % 8 * 8 < left ? own->width[i] : 0;
            const int along = clamp(left - (int)id % 4 * 16, 0, 16);
            own->width[i] = is_transposed(IS_OF_A(i) ? p->a : p->b) ? across : along;
        }
    }
    UNROLL for (int i = 0; i < COPIES; i++) {
        begin_copy(stage + cell + i * GROUP, own->from[i], own->width[SWAPS_HALVES ? i : 0], 0);
        own->from[i] += SWAPS_HALVES ? 64 * (IS_OF_A(i) ? p->a : p->b).column_stride : 64;
    }
}

kernel GROUP_OF(GROUP) void KERNEL(global void *c, global const stored *a, global const stored *b,
                                   product p) {
#if SWAPS_HALVES
    AT_MOST_REGISTERS(128);
#endif
    local chunk ring[STAGES * STAGE];
    const task t = task_of(&p, (uint)get_group_id(0), TILE_M, TILE_N);
    const int id = get_local_id(0), warp = id / 32;
    const int row = warp / WARPS_N * WARP_M, column = warp % WARPS_N * WARP_N;

    // Rows past an input's edge repeat its last one, or across K are zeros.
    chunks own;
    UNROLL for (int i = 0; i < COPIES; i++) {
        const strides s = IS_OF_A(i) ? p.a : p.b;
        global const stored *start = IS_OF_A(i) ? a + first_of_a(&p, t) : b + first_of_b(&p, t);
        const int x = row_of_chunk(i);
        const int width = IS_OF_A(i) ? t.rows : t.columns, across = (x & -8) + id % 4 * 2;
        own.width[i] = is_transposed(s) ? clamp(width - across, 0, 2) * 8 : 16;
        own.from[i] = is_transposed(s)
                          ? (global const char *)(start + index_of(s, 0, across, x % 8))
                          : (global const char *)(start + min(x, width - 1) * s.row_stride) + id % 4 * 16;
    }
    const uint2 in_a = places_in_block(p.a), in_b = places_in_block(p.b);
    const int tiles = blocks_in(t.depth * sizeof(stored), 64);
    UNROLL for (int s = 0; s < STAGES - 1; s++) {
        if (s < tiles) begin_stage(&p, t, ring + s * STAGE, &own, s == tiles - 1);
        end_batch();
    }

    PART sum[WARP_M / 16][WARP_N / 8][PARTS][4] = {0};
    local const chunk *a_cells = ring + row * 4;
    local const chunk *b_cells = ring + (TILE_M + column) * 4;
    await_batches();
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 top = share_of(a_cells, in_a), bottom = share_of(a_cells + 32, in_a), b_next[WARP_N / 8];
    UNROLL for (int j = 0; j < WARP_N / 8; j++) b_next[j] = share_of(b_cells + j * 32, in_b);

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
                    b_next[j] = share_of(b_cells + reading + j * 32, in_b);
                }
            }
            top = share_of(a_cells + reading + next * 64, in_a);
            bottom = share_of(a_cells + reading + next * 64 + 32, in_a);
            multiply_blocks(sum[i], top_now, bottom_now, b_now);
            if (i == 0) {
                if (left >= STAGES) begin_stage(&p, t, ring + writing, &own, left == STAGES);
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
