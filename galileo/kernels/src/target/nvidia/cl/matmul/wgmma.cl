// The matrix product on Hopper's tensor cores, which read their operands from local memory.
//
// A group stays on its multiprocessor and takes every so-many-th tile of C. Its last warp has the
// copy engine fill a ring of STAGES buffers, 128 bytes deep, and runs ahead into the next tile.
// Each 128 work-items before it multiply 64 rows by TILE_N columns.
//
// Inputs are aligned rows along K; those of 16 bits may be rows across K instead. With IS_SPLIT
// they come from split_tf32.cl.

#pragma once
#include "fast_epilogue.cl"
#include "tensor_copies.cl"
#include "registers.cl"

#define WORKERS (TILE_M * 2)
#define SUMS (TILE_N / 2)
#define B_START (TILE_M * 128)
#define STAGE (B_START + TILE_N * 128)

// 64 rows, in either direction.
#define SQUARE_BYTES (64 * 128)

// A place in the ring, and the parity of its barriers' phase.
typedef struct {
    int stage, phase;
} cursor;

INLINE void step_on(cursor *at) {
    at->phase ^= at->stage == STAGES - 1;
    at->stage = at->stage == STAGES - 1 ? 0 : at->stage + 1;
}

INLINE bool is_transposed(strides s) { return BYTES == 2 && s.column_stride != 1; }

// The lines of 128 bytes that a stage gets of an input. The engine is slow to make zeros, so none
// is asked for past a narrow input: what lies there reaches only sums that are dropped.
INLINE int lines_of(strides s, long width, int tile) {
    return is_transposed(s) ? tile : min(width, (long)tile);
}

INLINE void describe(global uint *map, local uint *draft, global const stored *base, strides s,
                     long width, long depth, int tile) {
    const bool transposed = is_transposed(s);
    if (IS_SPLIT) depth = TILE_K;
    write_map(map, draft, base, transposed ? width : depth, transposed ? depth : width,
              transposed ? s.column_stride : s.row_stride,
              transposed ? TILE_K : lines_of(s, width, tile));
}

INLINE void begin_tile(local uchar *to, global const uint *map, strides s, long matrix, int x,
                       int k, const int tile, local ulong *barrier) {
    if (!is_transposed(s)) {
        begin_box(to, map, IS_SPLIT ? matrix + k * s.column_stride : matrix, IS_SPLIT ? 0 : k, x,
                  barrier);
        return;
    }
    UNROLL for (int i = 0; i < tile / 64; i++) {
        begin_box(to + i * SQUARE_BYTES, map, matrix, x + 64 * i, k, barrier);
    }
}

// Tells the tensor cores of swizzled lines of 128 bytes, in groups of 8 and squares of 64.
INLINE ulong descriptor(local const uchar *tile) {
    const ulong layout = 1UL << 62 | 1024UL / 16 << 32 | SQUARE_BYTES / 16 << 16;
    return layout | (LOCAL_ADDRESS(tile) & 0x3ffff) / 16;
}

// Starts multiplying 32 bytes of depth, with the results added to `s` or in its place.
#define WGMMA(s, a_at, b_at, adds, trans_a, trans_b)                                               \
    __asm__ volatile(INSTRUCTION " {" SUM_NAMES "}, %[a], %[b], " #adds                            \
                     OPTIONS(trans_a, trans_b)                                                     \
                     : SUM_LIST(s)                                                                 \
                     : [a] "l"(a_at), [b] "l"(b_at))
#if BYTES == 1
#define OPTIONS(trans_a, trans_b) ";"
#elif BYTES == 2
#define OPTIONS(trans_a, trans_b) ", 1, 1, " #trans_a ", " #trans_b ";"
#else
#define OPTIONS(trans_a, trans_b) ", 1, 1;"
#endif

// Naming the sums keeps the compiler from touching them while the tensor cores do.
#define OPEN_BATCH(s) __asm__ volatile("wgmma.fence.sync.aligned;" : SUM_LIST(s)::"memory")
#define CLOSE_BATCH() __asm__ volatile("wgmma.commit_group.sync.aligned;" ::: "memory")
#define AWAIT_ALL(s) __asm__ volatile("wgmma.wait_group.sync.aligned 0;" : SUM_LIST(s)::"memory")
#define AWAIT_ALL_BUT_LAST() __asm__ volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory")

typedef struct {
    local const uchar *a, *b;
    local ulong *full, *empty;
} ring_view;

INLINE void release(ring_view r, int stage) {
    if (get_local_id(0) % 32 == 0) arrive(r.empty + stage);
}

#if IS_SPLIT

// Tensor cores round their sums towards zero, so they are trusted with only one stage at a time,
// small terms first. The other 128 work-items keep them busy while these add it to the rest.
INLINE void multiply(const product *p, ring_view r, cursor *at, int tiles, PART *sum) {
    PART fresh[SUMS] = {0};
    ROLLED for (; tiles > 0; tiles--, step_on(at)) {
        const ulong a = descriptor(r.a + at->stage * STAGE);
        const ulong b = descriptor(r.b + at->stage * STAGE);
        await(r.full + at->stage, at->phase);
        OPEN_BATCH(fresh);
        WGMMA(fresh, a + 2, b, 0, 0, 0);
        WGMMA(fresh, a, b + 2, 1, 0, 0);
        WGMMA(fresh, a + 6, b + 4, 1, 0, 0);
        WGMMA(fresh, a + 4, b + 6, 1, 0, 0);
        WGMMA(fresh, a, b, 1, 0, 0);
        WGMMA(fresh, a + 4, b + 4, 1, 0, 0);
        CLOSE_BATCH();
        AWAIT_ALL(fresh);
        release(r, at->stage);
        UNROLL for (int i = 0; i < SUMS; i++) sum[i] += fresh[i];
    }
}

#else

// A stage is released once the next is under way. The directions are part of the instruction.
#define MULTIPLY(trans_a, trans_b)                                                                 \
    {                                                                                              \
        int last = -1;                                                                             \
        ROLLED for (; tiles > 0; tiles--, last = at->stage, step_on(at)) {                         \
            const ulong a = descriptor(r.a + at->stage * STAGE);                                   \
            const ulong b = descriptor(r.b + at->stage * STAGE);                                   \
            await(r.full + at->stage, at->phase);                                                  \
            OPEN_BATCH(sum);                                                                       \
            UNROLL for (int i = 0; i < 4; i++) {                                                   \
                WGMMA(sum, a + i * (trans_a ? 128 : 2), b + i * (trans_b ? 128 : 2), 1,            \
                      trans_a, trans_b);                                                           \
            }                                                                                      \
            CLOSE_BATCH();                                                                         \
            AWAIT_ALL_BUT_LAST();                                                                  \
            if (last >= 0) release(r, last);                                                       \
        }                                                                                          \
        AWAIT_ALL(sum);                                                                            \
        release(r, last);                                                                          \
    }

INLINE void multiply(const product *p, ring_view r, cursor *at, int tiles, PART *sum) {
    if (is_transposed(p->a)) {
        if (is_transposed(p->b)) MULTIPLY(1, 1) else MULTIPLY(1, 0)
    } else {
        if (is_transposed(p->b)) MULTIPLY(0, 1) else MULTIPLY(0, 0)
    }
}

#endif

// `maps` has room for two maps for each group.
kernel GROUP_OF(WORKERS + 32) void KERNEL(global void *c, global const stored *a,
                                          global const stored *b, product p, global uint *maps) {
    local uchar ring[STAGES * STAGE] __attribute__((aligned(1024)));
    local chunk patches[WORKERS / 32][PATCH];
    local uint drafts[2][MAP_WORDS] __attribute__((aligned(128)));
    local ulong full[STAGES], empty[STAGES];
    AT_MOST_REGISTERS(168);

    const int id = get_local_id(0);
    if (id < STAGES) {
        start_barrier(full + id, 1);
        start_barrier(empty + id, WORKERS / 32);
        show_barriers_to_engine();
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint count = task_count(&p, TILE_M, TILE_N), groups = get_num_groups(0);
    cursor at = {0, 0};
    if (id >= WORKERS) {
        global uint *a_map = maps + get_group_id(0) * 2 * MAP_WORDS, *b_map = a_map + MAP_WORDS;
        describe(a_map, drafts[0], a + p.a.offset, p.a, p.m, p.k, TILE_M);
        describe(b_map, drafts[1], b + p.b.offset, p.b, p.n, p.k, TILE_N);
        if (id > WORKERS) return;
        const uint bytes = 128 * (lines_of(p.a, p.m, TILE_M) + lines_of(p.b, p.n, TILE_N));
        ROLLED for (uint number = get_group_id(0); number < count; number += groups) {
            const task t = task_of(&p, number, TILE_M, TILE_N);
            ROLLED for (int k = t.k0; k < t.k0 + t.depth; k += TILE_K, step_on(&at)) {
                local uchar *stage = ring + at.stage * STAGE;
                local ulong *barrier = full + at.stage;
                await(empty + at.stage, at.phase ^ 1);
                arrive_expecting(barrier, bytes);
                begin_tile(stage, a_map, p.a, t.a - p.a.offset, t.m0, k, TILE_M, barrier);
                begin_tile(stage + B_START, b_map, p.b, t.b - p.b.offset, t.n0, k, TILE_N, barrier);
            }
        }
        return;
    }

    // The shuffle shows ptxas that a warp's lanes agree, as it needs for the descriptors.
    int warp;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, 0, 31, 0xffffffff;" : "=r"(warp) : "r"(id / 32));
    const ring_view r = {ring + warp / 4 * SQUARE_BYTES, ring + B_START, full, empty};
    ROLLED for (uint number = get_group_id(0); number < count; number += groups) {
        const task t = task_of(&p, number, TILE_M, TILE_N);
        PART sum[SUMS] = {0};
        multiply(&p, r, &at, blocks_in(t.depth, TILE_K), sum);
        if (!has_fast_epilogue(&p, t)) {
            UNROLL for (int j = 0; j < TILE_N; j += PATCH_COLUMNS) {
                epilogue(&p, t, c, patches[warp], warp * 16, j, sum + j / 2);
            }
        } else if (BYTES == 2 && !p.is_wide) {
            fast_epilogue(&p, t, c, patches[warp], warp * 16, sum, 2);
        } else {
            fast_epilogue(&p, t, c, patches[warp], warp * 16, sum, 4);
        }
    }
}
