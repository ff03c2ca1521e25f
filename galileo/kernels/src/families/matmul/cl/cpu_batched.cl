// Many small products on a CPU. Each lane of a vector has its own matrices, which are neighbours in
// the first dimension of the batch.

#pragma once
#include "cpu_blocks.cl"

// Columns of C whose sums stay in registers.
#define HELD 4

// Copies `count` matrices of `width` by `depth`, with the steps along K side by side.
INLINE void gather(SCRATCH value *to, global const void *base, long at, strides s, long apart,
                   int width, int depth, int count, bool conjugates) {
    for (int x = 0; x < width; x++) {
        for (int k = 0; k < depth; k++) {
            const long first = index_of(s, at, x, k);
            const value v = count == LANES ? load_stored(base, first, apart, LANES)
                                           : load_stored(base, first, apart, count);
            *to++ = conjugated(v, conjugates);
        }
    }
}

OUTLINE void update_some(const product *p, global void *c, long at, long stride, int count, value sum) {
    update(p, c, at, stride, count, sum);
}

kernel GROUP_OF(1) void KERNEL(global void *c, global const void *a, global const void *b,
                               product given) {
    // A store could change the argument, for all that the compiler knows.
    const product p = {given.m, given.n, given.k, given.a, given.b, given.c, given.alpha, given.beta,
                       .reads_c = given.reads_c, .conjugates_sum = given.conjugates_sum};
    SCRATCH value cells[BATCHED_CELLS + HELD * BATCHED_SIDE];
    const dimension across = given.batch[0];
    const int m = p.m, n = p.n, depth = p.k;
    SCRATCH value *rows = cells, *columns = cells + m * depth;
    for (int i = n * depth; i < (n + HELD) * depth; i++) columns[i] = ZERO;

    // A task is `block_n` neighbours.
    const ulong pieces = blocks_in(across.size, given.block_n);
    const ulong tasks = given.matrices / across.size * pieces, groups = get_num_groups(0);
    const ulong end = tasks * (get_group_id(0) + 1) / groups;
    for (ulong number = tasks * get_group_id(0) / groups; number < end; number++) {
        const position origin = {{p.c.offset, p.a.offset, p.b.offset}};
        const long first = number % pieces * given.block_n;
        const long last = min(first + given.block_n, across.size);
        position at = advance(locate(origin, given.batch, 1, given.rank, number / pieces), &across, first);
        for (long lane = first; lane < last; lane += LANES, at = advance(at, &across, LANES)) {
            const int count = min(last - lane, (long)LANES);
            if (across.stride[1] || lane == first) {
                gather(rows, a, at.at[1], p.a, across.stride[1], m, depth, count, given.conjugates_a);
            }
            if (across.stride[2] || lane == first) {
                gather(columns, b, at.at[2], p.b, across.stride[2], n, depth, count, false);
            }
            for (int i = 0; i < m; i++) {
                for (int j = 0; j < n; j += HELD) {
                    value sums[HELD] = {ZERO, ZERO, ZERO, ZERO};
                    ROLLED for (int k = 0; k < depth; k++) {
                        UNROLL for (int h = 0; h < HELD; h++) {
                            sums[h] = multiply_add(rows[i * depth + k], columns[(j + h) * depth + k], sums[h]);
                        }
                    }
                    UNROLL_UP_TO(h, HELD, n - j) {
                        const long to = index_of(p.c, at.at[0], i, j + h);
                        if (count == LANES) update(&p, c, to, across.stride[0], LANES, sums[h]);
                        else update_some(&given, c, to, across.stride[0], count, sums[h]);
                    }
                }
            }
        }
    }
}
