// CPU products with at most ROWS rows and a B that is dense across K. They only have to stream B:
// a few of its rows at a time are scaled and added to sums that stay in the cache. Those rows
// are far apart in their slab, so that each continues a long stream.

#pragma once
#include "cpu_blocks.cl"

#define SLAB (64 * 8 / VALUE_BYTES)
#define SUM_VECTORS ((HAS_ROOM ? SWEPT_BYTES : 16384) / (LANES * VALUE_BYTES))
#define ROWS_OF_B 4

// Vectors of each row of B that registers hold.
#define WIDTH (2 / PARTS)

// Adds `steps` rows of B, from `at` on and `gap` apart, to `width` vectors of sums in each row.
INLINE void sweep(const product *p, int rows, SCRATCH const PART *factors, global const void *b,
                  long at, long stride, int count, int gap, const int steps, const int width,
                  SCRATCH value *sums) {
    value registers[ROWS_OF_B][WIDTH];
    UNROLL_UP_TO(u, ROWS_OF_B, steps) {
        if (rows > 1) prefetch_element(b, at + (u * gap + 1) * p->b.column_stride);
        UNROLL_UP_TO(j, WIDTH, width) {
            registers[u][j] =
                load_stored(b, at + u * gap * p->b.column_stride + j * LANES, stride, count);
        }
    }
    ROLLED for (int i = 0; i < rows; i++, factors += SLAB) {
        UNROLL_UP_TO(j, WIDTH, width) {
            value sum = sums[j * rows + i];
            UNROLL_UP_TO(u, ROWS_OF_B, steps) {
                sum = multiply_add(REPEATED(factors + u * gap, ROWS * SLAB), registers[u][j], sum);
            }
            sums[j * rows + i] = sum;
        }
    }
}

INLINE void sweep_columns(const product *p, task t, SCRATCH const PART *factors,
                          global const void *b, long at, int gap, const int steps,
                          SCRATCH value *sums) {
    int x = 0;
    for (; p->b.row_stride == 1 && x + WIDTH * LANES <= t.columns; x += WIDTH * LANES) {
        sweep(p, t.rows, factors, b, at + x, 1, LANES, gap, steps, WIDTH,
              sums + x / LANES * t.rows);
    }
    for (; x < t.columns; x += LANES) {
        sweep(p, t.rows, factors, b, at + x * p->b.row_stride, p->b.row_stride,
              min(t.columns - x, LANES), gap, steps, 1, sums + x / LANES * t.rows);
    }
}

INLINE void run_task(const product *p, task t, global void *c, global const void *a,
                     global const void *b, SCRATCH PART *factors, SCRATCH value *sums) {
    const panel_layout in_factors = {SLAB, 0, 0, ROWS * SLAB};
    for (int i = 0; i < blocks_in(t.columns, LANES) * t.rows; i++) sums[i] = ZERO;
    for (long k0 = 0; k0 < t.depth; k0 += SLAB) {
        const int steps = min(t.depth - k0, (long)SLAB);
        const long at = first_of_b(p, t) + k0 * p->b.column_stride;
        copy_block(factors, in_factors, rows_of_a(p, t, a, 0, t.rows, k0, steps));
        const int gap = steps / ROWS_OF_B;
        for (int k = 0; k < gap; k++) {
            sweep_columns(p, t, factors + k, b, at + k * p->b.column_stride, gap, ROWS_OF_B, sums);
        }
        for (int k = gap * ROWS_OF_B; k < steps; k++) {
            sweep_columns(p, t, factors + k, b, at + k * p->b.column_stride, 0, 1, sums);
        }
    }
    for (int i = 0; i < t.rows; i++) {
        for (int x = 0; x < t.columns; x += LANES) {
            update(p, c, index_of(p->c, t.c, i, x), p->c.column_stride, min(t.columns - x, LANES),
                   sums[x / LANES * t.rows + i]);
        }
    }
}

kernel GROUP_OF(1) void KERNEL(global void *c, global const void *a, global const void *b,
                               product p) {
    SCRATCH PART factors[ROWS * SLAB * PARTS] LINE_ALIGNED;
    SCRATCH value sums[SUM_VECTORS] LINE_ALIGNED;
    const long most_columns = SUM_VECTORS / min(p.m, (long)ROWS) / WIDTH * WIDTH * LANES;
    const long columns = min(p.block_n, most_columns);
    FOR_EACH_TASK(t, ROWS, columns, run_task(&p, t, c, a, b, factors, sums))
}
