// Products of tiny matrices, on a CPU or a GPU: each work-item makes elements of C by itself.

#pragma once
#include "elements.cl"

// Summing so many steps apart keeps rounding errors small when K is deep.
#define RUN 32

// Clang takes a kernel's pointer to vectors to be aligned for them, whatever their typedef says.
kernel void KERNEL(global void *c, global const void *a_base, global const void *b_base,
                   GIVEN(product, p)) {
    TAKE(product, p);
    global const stored *a = a_base, *b = b_base;
    const ulong count = task_count(p, 1, p->block_n), share = IS_CPU ? blocks_in(count, get_global_size(0)) : 1;
    const ulong first = get_global_id(0) * share;
    for (ulong number = first; number < min(first + share, count); number++) {
        const task t = task_of(p, number, 1, p->block_n);
        for (int j = 0; j < t.columns; j++) {
            const long a_at = first_of_a(p, t), b_at = first_of_b(p, t) + j * p->b.row_stride;
            value sum = ZERO;
            for (long k0 = 0; k0 < t.depth; k0 += RUN) {
                value part = ZERO;
                const int steps = min(t.depth - k0, (long)RUN);
                _Pragma("unroll 4") for (int step = 0; step < steps; step++) {
                    const long k = k0 + step;
                    const value x =
                        conjugated(widen(a[a_at + k * p->a.column_stride]), p->conjugates_a);
                    part = multiply_add(x, widen(b[b_at + k * p->b.column_stride]), part);
                }
                sum = add(sum, part);
            }
            update(p, c, t.c + j * p->c.column_stride, sum);
        }
    }
}
