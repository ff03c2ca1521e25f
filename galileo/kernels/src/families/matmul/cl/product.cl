// What the matrix kernels share: C = alpha A B + beta C, for a batch of matrices, cut into tasks.
//
// Both inputs are described alike, as `depth` steps along K of `width` elements across it (M for
// A, N for B). Integers are multiplied as unsigned, which wraps and gives the same bits.

#pragma once
#include "defaults.cl"
#include "dims.cl"

// Mirrors `Strides` in arguments.rs. In elements, of A as M by K, B as N by K and C as M by N.
typedef struct {
    long offset, row_stride, column_stride;
} strides;

// Mirrors `Product` in the same file.
typedef struct {
    long m, n, k;
    strides a, b, c;
    number alpha, beta;
    long block_m, block_n;  // the part of C in one task, for kernels that have no fixed tile
    long slices, slice;     // K is cut into so many slices of so many steps
    long slice_stride;      // between the slices' own copies of C
    long matrices;
    int rank;          // of `batch`, whose operands are C, A and B
    uchar reads_c;     // 0 when beta is 0: C may then hold anything, NaN included
    uchar is_wide;     // whether C has the type of the sums rather than that of the inputs
    uchar conjugates_a, conjugates_sum;
    dimension batch[MAX_DIMS];
} product;

// One slice of one block of one matrix.
typedef struct {
    long a, b;  // where the input matrices start
    long c;     // where the block starts
    long m0, n0, k0;
    int rows, columns;
    long depth;
} task;

INLINE long blocks_in(long size, long block) { return (ulong)(size + block - 1) / (ulong)block; }

INLINE long index_of(strides s, long start, long row, long column) {
    return start + row * s.row_stride + column * s.column_stride;
}

INLINE ulong task_count(const product *p, long block_m, long block_n) {
    return blocks_in(p->m, block_m) * blocks_in(p->n, block_n) * p->matrices * p->slices;
}

INLINE task task_of(const product *p, ulong number, long block_m, long block_n) {
    const ulong blocks_m = blocks_in(p->m, block_m), blocks_n = blocks_in(p->n, block_n);
    const ulong blocks = blocks_m * blocks_n;
    const ulong copy = number / blocks, block = number - copy * blocks;
    const ulong slice = p->slices > 1 ? copy / (ulong)p->matrices : 0;
    const ulong band = block / (BAND * blocks_n) * BAND, in_band = block - band * blocks_n;
    const ulong band_rows = BAND == 1 ? 1 : min(blocks_m - band, (ulong)BAND);
    const position origin = {{p->c.offset, p->a.offset, p->b.offset}};
    const position matrix = locate(origin, p->batch, 0, p->rank, copy - slice * p->matrices);

    task t;
    t.m0 = (band + in_band % band_rows) * block_m;
    t.n0 = in_band / band_rows * block_n;
    t.k0 = slice * p->slice;
    t.a = matrix.at[1];
    t.b = matrix.at[2];
    t.c = index_of(p->c, matrix.at[0] + slice * p->slice_stride, t.m0, t.n0);
    t.rows = min(p->m - t.m0, block_m);
    t.columns = min(p->n - t.n0, block_n);
    t.depth = min(p->k - t.k0, p->slice);
    return t;
}

INLINE long first_of_a(const product *p, task t) { return index_of(p->a, t.a, t.m0, t.k0); }
INLINE long first_of_b(const product *p, task t) { return index_of(p->b, t.b, t.n0, t.k0); }

// Whether an input's neighbours along K are closer in memory than those across it.
INLINE bool is_k_major(strides s) { return abs(s.column_stride) < abs(s.row_stride); }

#if PARTS == 2
#define ZERO splat_pair(0, 0)

INLINE value multiply_add(value a, value b, value sum) {
    lanes re = a.re * b.re + sum.re, im = a.re * b.im + sum.im;
    return make_pair(re - a.im * b.im, a.im * b.re + im);
}

// Multiplying by 1 + 0i would turn an infinite part into NaN.
INLINE value times_number(value x, number factor) {
    if (factor.part[1] == 0) return make_pair(x.re * factor.part[0], x.im * factor.part[0]);
    return pair_multiply(x, splat(factor.part));
}

INLINE value conjugated(value x, bool does) { return make_pair(x.re, does ? -x.im : x.im); }

#define add pair_add
#else
#define ZERO ((lanes)0)

INLINE value multiply_add(value a, value b, value sum) { return a * b + sum; }
INLINE value times_number(value x, number factor) { return x * factor.part[0]; }
INLINE value conjugated(value x, bool does) { return x; }
INLINE value add(value a, value b) { return a + b; }
#endif

// What C becomes. `old` counts only if the product reads C.
INLINE value scaled_result(const product *p, value sum, value old) {
    const value result = times_number(conjugated(sum, p->conjugates_sum), p->alpha);
    return p->reads_c ? add(result, times_number(old, p->beta)) : result;
}
