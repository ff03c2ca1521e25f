// What the matrix kernels share: C = alpha A B + beta C, for a batch of matrices.
//
// Both inputs are described alike, as `depth` steps along K of `width` elements across it (M for
// A, N for B). Integers are multiplied as unsigned, which wraps and gives the same bits.

// Mirrors `Strides` in families/matmul.rs. In elements.
typedef struct {
    long offset, batch, across, along;
} strides;

// Mirrors `Product` in families/matmul.rs. For C, `across` is along M and `along` is along N.
typedef struct {
    long m, n, k;
    strides a, b, c;
    number alpha, beta;
    long reads_c;  // 0 when beta is 0: C may then hold anything, NaN included
    long block_m, block_n;  // the part of C that one group computes
} product;

// Mirrors `Packing` in families/matmul.rs.
typedef struct {
    long width, depth, padded_width, padded_depth;
    strides from;
    long panel;  // the width of a CPU panel
} packing;

INLINE long blocks_in(long size, long block) { return (size + block - 1) / block; }

INLINE long index_of(strides s, long batch, long across, long along) {
    return s.offset + batch * s.batch + across * s.across + along * s.along;
}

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

#define add pair_add
#else
#define ZERO ((lanes)0)

INLINE value multiply_add(value a, value b, value sum) { return a * b + sum; }
INLINE value times_number(value x, number factor) { return x * factor.part[0]; }
INLINE value add(value a, value b) { return a + b; }
#endif
