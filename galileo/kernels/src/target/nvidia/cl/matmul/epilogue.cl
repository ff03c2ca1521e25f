// Takes a warp's sums from the order of the tensor cores to C.
//
// Of each block of 16 x 8 sums, lane 4g + t holds columns 2t and 2t + 1 of row g and then of row
// g + 8. They pass through a patch of local memory, 16 rows of 8 chunks, to be written in rows.

#pragma once
#include "defaults.cl"
#include "matmul/cl/chunks.cl"

#define PATCH_COLUMNS (8 * CHUNK)
#define PATCH_PITCH 10
#define PATCH (16 * PATCH_PITCH)

INLINE void sync_warp(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// Writes the PATCH_COLUMNS / 8 blocks in `sums`, which start at `row` and `column` of the task.
INLINE void epilogue(const product *p, task t, global void *c, local chunk *patch, int row,
                     int column,
                  const value *sums) {
    if (row >= t.rows || column >= t.columns) return;
    const int lane = get_local_id(0) % 32;
    local wide *cells = (local wide *)patch;
    sync_warp();
    UNROLL for (int i = 0; i < PATCH_COLUMNS / 2; i++) {
        const int y = lane / 4 + (i & 2) * 4, x = i / 4 * 8 + lane % 4 * 2 + i % 2;
        cells[y * PATCH_PITCH * CHUNK + x] = to_wide(sums[i]);
    }
    sync_warp();

    const int rows = t.rows - row;
    if (takes_chunks(p, t.c) && column + PATCH_COLUMNS <= t.columns) {
        const int y = lane / 8, x = lane % 8;
        const long at = t.c + (row + y) * p->c.row_stride + column + x * CHUNK;
        const long step = 4 * p->c.row_stride;
        chunk new[4], old[4];
        UNROLL for (int i = 0; i < 4; i++) {
            new[i].bits = patch[(y + 4 * i) * PATCH_PITCH + x].bits;
            old[i] = old_chunk(p, c, y + 4 * i < rows ? at + i * step : t.c);
        }
        UNROLL for (int i = 0; i < 4; i++) {
            if (y + 4 * i < rows) update_chunk(p, c, at + i * step, new[i], old[i]);
        }
        return;
    }

    const int x = lane % PATCH_COLUMNS, y_step = 32 / PATCH_COLUMNS;
    const long step = y_step * p->c.row_stride;
    if (column + x >= t.columns) return;
    ROLLED for (int y = lane / PATCH_COLUMNS; y < min(rows, 16); y += 4 * y_step) {
        const long at = index_of(p->c, t.c, row + y, column + x);
        value new[4];
        UNROLL for (int i = 0; i < 4; i++) {
            const value old = old_element(p, c, y + i * y_step < rows ? at + i * step : at);
            const value sum = from_wide(cells[(y + i * y_step) * PATCH_PITCH * CHUNK + x]);
            new[i] = scaled_result(p, sum, old);
        }
        UNROLL for (int i = 0; i < 4; i++) {
            if (y + i * y_step < rows) set_element(p, c, at + i * step, new[i]);
        }
    }
}
