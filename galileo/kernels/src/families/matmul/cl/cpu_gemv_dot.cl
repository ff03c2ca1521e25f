// CPU products with at most ROWS rows and a B that is dense along K. They only have to stream B:
// a few of its columns at a time meet a slab of A that stays in the cache.

#pragma once
#include "cpu_blocks.cl"

#define STAGED ((HAS_ROOM ? 65536 : 16384) / VALUE_BYTES)
#define MOST_COLUMNS 64

// Columns whose sums registers hold, for up to two rows.
#define WIDTH (4 / PARTS)

INLINE PART total_of(lanes x) {
#if LANES == 16
    x.lo += x.hi;
#endif
#if LANES >= 8
    x.s0123 += x.s4567;
#endif
#if LANES >= 4
    x.s01 += x.s23;
#endif
    return x.s0 + x.s1;
}

// The first `count` lanes of x, and zeros.
INLINE value first_lanes(value x, int count) {
    const mask is_kept = TO(MASK_PART, lane_numbers()) < (MASK_PART)count;
#if PARTS == 2
    return make_pair(is_kept ? x.re : (lanes)0, is_kept ? x.im : (lanes)0);
#else
    return is_kept ? x : (lanes)0;
#endif
}

// Adds a slab's products of `rows` rows of A and the columns of B at `at` to their sums.
INLINE void dot_rows(const product *p, const int rows, SCRATCH const PART *a, int slab,
                     global const void *b, const long *at, int steps,
                     SCRATCH value *sums, int x) {
    value sum[2][WIDTH];
    UNROLL for (int i = 0; i < 2 * WIDTH; i++) sum[i / WIDTH][i % WIDTH] = ZERO;
    int k = 0;
    for (; p->b.column_stride == 1 && k + LANES <= steps; k += LANES) {
        UNROLL for (int j = 0; j < WIDTH; j++) {
            const value y = load_stored(b, at[j] + k, 1, LANES);
            if (rows > 1) prefetch_element(b, at[j] + k + WIDTH * p->b.row_stride);
            UNROLL_UP_TO(i, 2, rows) {
                sum[i][j] = multiply_add(PLACED(a + i * slab + k, STAGED), y, sum[i][j]);
            }
        }
    }
    for (; k < steps; k += LANES) {
        const int count = min(steps - k, LANES);
        UNROLL for (int j = 0; j < WIDTH; j++) {
            const value y =
                load_stored(b, at[j] + k * p->b.column_stride, p->b.column_stride, count);
            UNROLL_UP_TO(i, 2, rows) {
                sum[i][j] = multiply_add(first_lanes(PLACED(a + i * slab + k, STAGED), count),
                                         first_lanes(y, count), sum[i][j]);
            }
        }
    }
    UNROLL_UP_TO(i, 2, rows) {
        UNROLL for (int j = 0; j < WIDTH; j++) {
            SCRATCH PART *to = (SCRATCH PART *)(sums + (i * MOST_COLUMNS + x + j) / LANES);
#if PARTS == 2
            to[(x + j) % LANES] += total_of(sum[i][j].re);
            to[(x + j) % LANES + LANES] += total_of(sum[i][j].im);
#else
            to[(x + j) % LANES] += total_of(sum[i][j]);
#endif
        }
    }
}

INLINE void run_task(const product *p, task t, global void *c, global const void *a,
                     global const void *b, SCRATCH PART *staged, SCRATCH value *sums) {
    // One row only streams. Several use each part of B again, so theirs must fit the L1 cache.
    const int slab = t.rows == 1 ? STAGED : 16384 / VALUE_BYTES / t.rows / LANES * LANES;
    const panel_layout in_staged = {slab, 0, 0, STAGED};
    for (int i = 0; i < t.rows; i++) {
        for (int x = 0; x < t.columns + WIDTH - 1 && x < MOST_COLUMNS; x += LANES) {
            sums[(i * MOST_COLUMNS + x) / LANES] = ZERO;
        }
    }
    for (long k0 = 0; k0 < t.depth; k0 += slab) {
        const int steps = min(t.depth - k0, (long)slab);
        copy_block(staged, in_staged, rows_of_a(p, t, a, 0, t.rows, k0, steps));
        for (int x = 0; x < t.columns; x += WIDTH) {
            long at[WIDTH];
            UNROLL for (int j = 0; j < WIDTH; j++) {
                at[j] = index_of(p->b, first_of_b(p, t), min(x + j, t.columns - 1), k0);
            }
            int i = 0;
            for (; i + 2 <= t.rows; i += 2) {
                dot_rows(p, 2, staged + i * slab, slab, b, at, steps,
                         sums + i * MOST_COLUMNS / LANES, x);
            }
            if (i < t.rows) {
                dot_rows(p, 1, staged + i * slab, slab, b, at, steps,
                         sums + i * MOST_COLUMNS / LANES, x);
            }
        }
    }
    for (int i = 0; i < t.rows; i++) {
        update_row(p, c, t.c + i * p->c.row_stride, t.columns, sums + i * MOST_COLUMNS / LANES);
    }
}

kernel GROUP_OF(1) void KERNEL(global void *c, global const void *a, global const void *b,
                               product p) {
    SCRATCH PART staged[STAGED * PARTS] LINE_ALIGNED;
    SCRATCH value sums[ROWS * MOST_COLUMNS / LANES] LINE_ALIGNED;
    const long columns = min(p.block_n, (long)MOST_COLUMNS);
    FOR_EACH_TASK(t, ROWS, columns, run_task(&p, t, c, a, b, staged, sums))
}
