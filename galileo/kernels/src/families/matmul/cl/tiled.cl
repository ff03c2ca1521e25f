// The tiled GPU matrix product. A group computes TILE_M x TILE_N of C, and each work-item keeps
// ITEM_M x ITEM_N sums in registers. The first tile takes the odd steps of K, so the main loop
// checks no bounds along it.
//
// Two pipelines hide latency: tiles of TILE_K steps arrive in a ring of STAGES local buffers, and
// the operands of the next step are read from local memory while this one is multiplied.

#pragma once
#include "loaders.cl"
#include "registers.cl"

#define ITEMS_M (TILE_M / ITEM_M)
#define ITEMS_N (TILE_N / ITEM_N)
#define B_START (TILE_K * PITCH(TILE_M))
#define STAGE (B_START + TILE_K * PITCH(TILE_N))

INLINE void begin_tiles(loader *a, loader *b, local chunk *stage, int steps) {
    begin_tile(a, TILE_M, stage, steps);
    begin_tile(b, TILE_N, stage + B_START, steps);
}

INLINE void land_tiles(const loader *a, const loader *b, local chunk *stage) {
    land_tile(a, TILE_M, stage);
    land_tile(b, TILE_N, stage + B_START);
}

// A work-item's rows and columns are chunks spread across the tile, so that neighbours read
// neighbouring chunks.
INLINE void read_step(local const chunk *stage, int k, int y, int x, chunk *a, chunk *b) {
    UNROLL for (int i = 0; i < ITEM_M / CHUNK; i++) {
        a[i].bits = stage[k * PITCH(TILE_M) + y + i * ITEMS_M].bits;
    }
    UNROLL for (int j = 0; j < ITEM_N / CHUNK; j++) {
        b[j].bits = stage[B_START + k * PITCH(TILE_N) + x + j * ITEMS_N].bits;
    }
}

// Puts the work-item's sums of one row of the tile in C.
INLINE void update_row(const product *p, global void *c, task t, bool is_chunked, int row, int x,
                       const value *sum) {
    if (row >= t.rows) return;
    UNROLL for (int j = 0; j < ITEM_N; j += CHUNK) {
        const int column = x * CHUNK + j * ITEMS_N;
        const long at = index_of(p->c, t.c, row, column);
        if (is_chunked && column + CHUNK <= t.columns) {
            chunk sums;
            UNROLL for (int e = 0; e < CHUNK; e++) sums.element[e] = sum[j + e];
            update_chunk(p, c, at, sums, old_chunk(p, c, at));
        } else {
            UNROLL for (int e = 0; e < CHUNK; e++) {
                if (column + e < t.columns) update(p, c, at + e * p->c.column_stride, sum[j + e]);
            }
        }
    }
}

kernel GROUP_OF(GROUP) void KERNEL(global void *c, global const stored *a_base,
                                   global const stored *b_base, GIVEN(product, p)) {
    TAKE(product, p);
    local chunk ring[STAGES * STAGE];
#ifdef REGISTERS
    AT_MOST_REGISTERS(REGISTERS);
#endif
    const task t = task_of(p, (uint)get_group_id(0), TILE_M, TILE_N);

    // Each 32 work-items cover 4 x 8 places in Z order, which local memory broadcasts best.
    const uint id = get_local_id(0), warp = id / 32;
    const int x = warp % (ITEMS_N / 8) * 8 + (id >> 1 & 7);
    const int y = warp / (ITEMS_N / 8) * 4 + (id >> 3 & 2) + (id & 1);

    loader a, b;
    open_loader(&a, TILE_M, a_base + first_of_a(p, t), p->a, t.rows, p->conjugates_a);
    open_loader(&b, TILE_N, b_base + first_of_b(p, t), p->b, t.columns, false);
    const int tiles = blocks_in(t.depth, TILE_K);
    UNROLL for (int s = 0; s < STAGES - 1; s++) {
        if (s < tiles) {
            begin_tiles(&a, &b, ring + s * STAGE, s ? TILE_K : (uint)(t.depth - 1) % TILE_K + 1);
            land_tiles(&a, &b, ring + s * STAGE);
        }
        end_batch();
    }
    if (HOLDS_COPIES && tiles > 1) begin_tiles(&a, &b, ring, TILE_K);

    value sum[ITEM_M][ITEM_N];
    UNROLL for (int i = 0; i < ITEM_M; i++) {
        UNROLL for (int j = 0; j < ITEM_N; j++) sum[i][j] = ZERO;
    }

    await_batches();
    barrier(CLK_LOCAL_MEM_FENCE);
    chunk a_now[2][ITEM_M / CHUNK], b_now[2][ITEM_N / CHUNK];
    read_step(ring, 0, y, x, a_now[0], b_now[0]);

    int reading = 0, writing = (STAGES - 1) * STAGE;
    ROLLED for (int left = tiles; left > 0; left--) {
        const bool more = left >= STAGES;
        UNROLL for (int k = 0; k < TILE_K; k++) {
            if (k == TILE_K - 1) {
                if (more) land_tiles(&a, &b, ring + writing);
                // Before a barrier, the compiler cannot put these loads off until they are needed.
                if (HOLDS_COPIES && left > 2) begin_tiles(&a, &b, ring, TILE_K);
                await_batches();
                barrier(CLK_LOCAL_MEM_FENCE);
                writing = reading;
                reading = reading == (STAGES - 1) * STAGE ? 0 : reading + STAGE;
            }
            read_step(ring + reading, (k + 1) % TILE_K, y, x, a_now[(k + 1) % 2],
                      b_now[(k + 1) % 2]);
            if (k == 0 && !HOLDS_COPIES) {
                if (more) begin_tiles(&a, &b, ring + writing, TILE_K);
                end_batch();
            }

            // Going back and forth lets each product reuse an operand of the one before.
            UNROLL for (int i = 0; i < ITEM_M; i++) {
                UNROLL for (int step = 0; step < ITEM_N; step++) {
                    const int j = i % 2 ? ITEM_N - 1 - step : step;
                    sum[i][j] = multiply_add(a_now[k % 2][i / CHUNK].element[i % CHUNK],
                                             b_now[k % 2][j / CHUNK].element[j % CHUNK], sum[i][j]);
                }
            }
            UNROLL for (int i = 0; i < ITEM_M; i++) {
                UNROLL for (int j = 0; j < ITEM_N; j++) {
#if PARTS == 2
                    SETTLE(sum[i][j].re);
                    SETTLE(sum[i][j].im);
#else
                    SETTLE(sum[i][j]);
#endif
                }
            }
        }
    }

    const bool is_chunked = takes_chunks(p, t.c);
    UNROLLED(i, ITEM_M, update_row(p, c, t, is_chunked, (y + i / CHUNK * ITEMS_M) * CHUNK + i % CHUNK, x, sum[i]));
}
