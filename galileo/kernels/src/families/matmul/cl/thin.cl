// GPU products with at most ROWS rows, which only have to stream B at the speed of memory.
//
// A group's work-items form a rectangle: `threads_n` of them across N, each with COLUMNS columns,
// by `threads_k` along K, each with STEPS steps of every slab. Neighbours read along whichever
// direction is closer in memory, so any strides and any alignment will do. The planner picks the
// sides, which are powers of two.

#pragma once
#include "elements.cl"
#include "registers.cl"

// The steps of A that local memory holds: with several rows, `threads_k` is at most an eighth of a group.
#define STAGED (GROUP_SIZE / 8 * STEPS)

typedef struct {
    global const stored *a, *b[COLUMNS];
    int threads_k, y, rows;
} thread_state;

// Copies a slab of A to `staged`, with zeros past its last step.
INLINE void stage_a(const product *p, const thread_state *s, local wide *staged, int steps) {
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED for (int k = get_local_id(0); k < s->threads_k * STEPS; k += get_local_size(0)) {
        stored loaded[ROWS];
        UNROLL for (int i = 0; i < ROWS; i++) {
            loaded[i] = s->a[index_of(p->a, 0, min(i, s->rows - 1), min(k, steps - 1))];
        }
        UNROLL for (int i = 0; i < ROWS; i++) {
            const value x = conjugated(widen(k < steps ? loaded[i] : (stored)0), p->conjugates_a);
            staged[k * (ROWS + PADDING) + i] = to_wide(x);
        }
    }
}

INLINE void add_products(value *sum, value x, const stored *b) {
    UNROLL for (int j = 0; j < COLUMNS; j++) sum[j] = multiply_add(x, widen(b[j]), sum[j]);
}

INLINE void take_slab(const product *p, thread_state *s, local wide *staged, int steps,
                      const bool is_whole,
                      value sum[ROWS][COLUMNS]) {
    stored loaded[STEPS][COLUMNS];
    UNROLL for (int u = 0; u < STEPS; u++) {
        UNROLL for (int j = 0; j < COLUMNS; j++) {
            loaded[u][j] = is_whole || s->y + u * s->threads_k < steps ? *s->b[j] : (stored)0;
            s->b[j] += s->threads_k * p->b.column_stride;
        }
    }
#if ROWS > 1
    stage_a(p, s, staged, steps);
#else
    stored factors[STEPS];
    UNROLL for (int u = 0; u < STEPS; u++) {
        const int k = s->y + u * s->threads_k;
        factors[u] = is_whole || k < steps ? s->a[k * p->a.column_stride] : (stored)0;
    }
#endif
    // This also keeps the compiler from putting loads off until they are needed.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if ROWS > 1
#define FACTOR(u, i) from_wide(staged[(s->y + u * s->threads_k) * (ROWS + PADDING) + i])
#else
#define FACTOR(u, i) conjugated(widen(factors[u]), p->conjugates_a)
#endif
    UNROLLED(u, STEPS, {
        UNROLL for (int i = 0; i < ROWS; i++) add_products(sum[i], FACTOR(u, i), loaded[u]);
    });
    s->a += steps * p->a.column_stride;
}

kernel void KERNEL(global void *c, global const stored *a, global const stored *b, GIVEN(product, p)) {
    TAKE(product, p);
    local wide staged[ROWS > 1 ? STAGED * (ROWS + PADDING) : 1] __attribute__((aligned(16)));
    local wide totals[COLUMNS][GROUP_SIZE];
#if ROWS > 1 && BYTES < 16
    // Two groups then fit on a multiprocessor.
    AT_MOST_REGISTERS(128);
#endif
    const task t = task_of(p, (uint)get_group_id(0), ROWS, p->block_n);
    const uint id = get_local_id(0), threads_n = (uint)p->block_n / COLUMNS;
    const uint threads_k = (uint)get_local_size(0) / threads_n;
    const bool k_major = is_k_major(p->b);
    const uint x = k_major ? id / threads_k : id % threads_n;

    thread_state s = {a + first_of_a(p, t), {0}, threads_k,
                      k_major ? id % threads_k : id / threads_n, t.rows};
    value sum[ROWS][COLUMNS];
    UNROLL for (int j = 0; j < COLUMNS; j++) {
        const int column = min((int)(x + j * threads_n), t.columns - 1);
        s.b[j] = b + index_of(p->b, first_of_b(p, t), column, s.y);
        UNROLL for (int i = 0; i < ROWS; i++) sum[i][j] = ZERO;
    }
    long left = t.depth;
    ROLLED for (; left >= threads_k * STEPS; left -= threads_k * STEPS) {
        take_slab(p, &s, staged, threads_k * STEPS, true, sum);
    }
    if (left) take_slab(p, &s, staged, left, false, sum);

    UNROLLED(i, ROWS, {
        if (i >= t.rows) return;
        ROLLED for (int half_k = threads_k / 2; half_k; half_k /= 2) {
            if (s.y >= half_k && s.y < 2 * half_k) {
                UNROLL for (int j = 0; j < COLUMNS; j++) totals[j][id] = to_wide(sum[i][j]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (s.y < half_k) {
                const uint partner = id + (k_major ? half_k : half_k * threads_n);
                UNROLL for (int j = 0; j < COLUMNS; j++) {
                    sum[i][j] = add(sum[i][j], from_wide(totals[j][partner]));
                }
            }
        }
        UNROLL for (int j = 0; j < COLUMNS; j++) {
            if (s.y == 0 && x + j * threads_n < t.columns) {
                update(p, c, index_of(p->c, t.c, i, x + j * threads_n), sum[i][j]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    });
}
