// Matrix products for CPUs.
//
// matmul_pack copies each input into panels, and matmul_packed multiplies an A panel of TILE_M
// rows by a B panel of TILE_N columns with all sums in registers. K is cut into slabs of SLAB
// steps: while a block of B's slab stays in the L2 cache, each A panel stays in L1 and sweeps
// across it. matmul_direct needs no packing, for problems too small or thin to repay it.
//
// Packed order, outermost first: matrix, slab, panel, step along K, part, place in the panel.

#define TILE_VECTORS (TILE_N / LANES)

// Each work-item packs PACK_WIDTH columns of one slab.
kernel GROUP_OF(1) void matmul_pack(global PART *packed, global const PART *from, packing p,
                                    long items) {
    const long strips = blocks_in(p.padded_width, PACK_WIDTH), slabs = blocks_in(p.depth, SLAB);
    const int panel = p.panel;
    for (long item = get_group_id(0); item < items; item += get_num_groups(0)) {
        const long batch = item / (strips * slabs), k0 = item / strips % slabs * SLAB;
        const long x0 = item % strips * PACK_WIDTH, x1 = min(x0 + PACK_WIDTH, p.padded_width);
        const int depth = (int)min(p.depth - k0, (long)SLAB);
        global PART *slab = packed + (batch * p.depth + k0) * p.padded_width * PARTS;

        // A few steps at a time across all panels reads either memory order in whole cache lines.
        for (int first = 0; first < depth; first += PACK_STEPS) {
            const int last = min(first + PACK_STEPS, depth);
            for (long x = x0; x < x1; x += panel) {
                const int width = (int)min(p.width - x, (long)panel);
                global const PART *source = from + index_of(p.from, batch, x, k0 + first) * PARTS;
                global PART *to = slab + (x * depth + first * panel) * PARTS;
                for (int k = first; k < last; k++) {
                    if (width == TILE_N && panel == TILE_N && p.from.across == 1) {
                        UNROLL for (int i = 0; i < TILE_N; i += LANES) {
                            value v = load_value(source + i * PARTS, 1, LANES);
#if PARTS == 2
                            STORE_VECTOR(PART, to + i, v.re);
                            STORE_VECTOR(PART, to + TILE_N + i, v.im);
#else
                            STORE_VECTOR(PART, to + i, v);
#endif
                        }
                    } else if (width == TILE_M && panel == TILE_M) {
                        UNROLL for (int i = 0; i < TILE_M * PARTS; i++) {
                            to[i] = source[i % TILE_M * p.from.across * PARTS + i / TILE_M];
                        }
                    } else {
                        UNROLL for (int part = 0; part < PARTS; part++) {
                            for (int i = 0; i < panel; i++) {
                                to[part * panel + i] =
                                    i < width ? source[i * p.from.across * PARTS + part] : 0;
                            }
                        }
                    }
                    source += p.from.along * PARTS;
                    to += panel * PARTS;
                }
            }
        }
    }
}

// The first slab applies beta, and later ones add to what it left.
INLINE void update(const product *p, global PART *c, long stride, int count, value sum,
                   bool first_slab) {
    value result = times_number(sum, p->alpha);
    if (!first_slab || p->reads_c) {
        value old = load_value(c, stride, count);
        result = add(result, first_slab ? times_number(old, p->beta) : old);
    }
    store_value(c, stride, count, result);
}

INLINE void multiply_panels(const product *p, global const PART *a, global const lanes *b,
                            int depth, global PART *c, int rows, int columns, bool first_slab) {
    value sum[TILE_M][TILE_VECTORS];
    UNROLL for (int i = 0; i < TILE_M; i++) {
        UNROLL for (int j = 0; j < TILE_VECTORS; j++) sum[i][j] = ZERO;
    }
    _Pragma("unroll 4") for (int k = 0; k < depth; k++) {
        UNROLL for (int i = 0; i < TILE_M; i++) {
            UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
#if PARTS == 2
                sum[i][j] = multiply_add(splat_pair(a[i], a[TILE_M + i]),
                                         make_pair(b[j], b[TILE_VECTORS + j]), sum[i][j]);
#else
                sum[i][j] = multiply_add((lanes)a[i], b[j], sum[i][j]);
#endif
            }
        }
        a += TILE_M * PARTS;
        b += TILE_VECTORS * PARTS;
    }

    const long row_stride = p->c.across * PARTS, stride = p->c.along;
    if (rows == TILE_M && columns == TILE_N && stride == 1) {
        UNROLL for (int i = 0; i < TILE_M; i++) {
            UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
                update(p, c + i * row_stride + j * LANES * PARTS, 1, LANES, sum[i][j], first_slab);
            }
        }
        return;
    }

    // Indexing a copy at run time leaves `sum` free to live in registers.
    value edge[TILE_M][TILE_VECTORS];
    UNROLL for (int i = 0; i < TILE_M; i++) {
        UNROLL for (int j = 0; j < TILE_VECTORS; j++) edge[i][j] = sum[i][j];
    }
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j * LANES < columns; j++) {
            update(p, c + i * row_stride + j * LANES * stride * PARTS, stride,
                   min(columns - j * LANES, LANES), edge[i][j], first_slab);
        }
    }
}

// The block of C that a work-item computes.
typedef struct {
    long batch, m0, m1, n0, n1;
} block;

INLINE block block_of(const product *p, long item) {
    const long down = blocks_in(p->m, p->block_m), over = blocks_in(p->n, p->block_n);
    block b;
    b.batch = item / (down * over);
    b.m0 = item % down * p->block_m;
    b.n0 = item / down % over * p->block_n;
    b.m1 = min(b.m0 + p->block_m, p->m);
    b.n1 = min(b.n0 + p->block_n, p->n);
    return b;
}

// For packed inputs, `along` is the padded width.
kernel GROUP_OF(1) void matmul_packed(global PART *c, global const PART *a, global const PART *b,
                                      product p, long items) {
    for (long item = get_group_id(0); item < items; item += get_num_groups(0)) {
        const block mine = block_of(&p, item);
        for (long k0 = 0; k0 < p.k; k0 += SLAB) {
            const int depth = (int)min(p.k - k0, (long)SLAB);
            global const PART *a_slab = a + index_of(p.a, mine.batch, 0, k0) * PARTS;
            global const PART *b_slab = b + index_of(p.b, mine.batch, 0, k0) * PARTS;
            for (long i = mine.m0; i < mine.m1; i += TILE_M) {
                for (long j = mine.n0; j < mine.n1; j += TILE_N) {
                    multiply_panels(&p, a_slab + i * depth * PARTS,
                                    (global const lanes *)(b_slab + j * depth * PARTS), depth,
                                    c + index_of(p.c, mine.batch, i, j) * PARTS,
                                    (int)min(mine.m1 - i, (long)TILE_M),
                                    (int)min(mine.n1 - j, (long)TILE_N), k0 == 0);
                }
            }
        }
    }
}

kernel GROUP_OF(1) void matmul_direct(global PART *c, global const PART *a, global const PART *b,
                                      product p, long items) {
    for (long item = get_group_id(0); item < items; item += get_num_groups(0)) {
        const block mine = block_of(&p, item);
        // Runs once when K is 0, to apply beta.
        for (long k0 = 0; k0 == 0 || k0 < p.k; k0 += SLAB) {
            const long k1 = min(k0 + SLAB, p.k);
            for (long i = mine.m0; i < mine.m1; i++) {
                for (long j = mine.n0; j < mine.n1; j += LANES) {
                    const int count = (int)min(mine.n1 - j, (long)LANES);
                    value sum = ZERO;
                    for (long k = k0; k < k1; k++) {
                        global const PART *x = a + index_of(p.a, mine.batch, i, k) * PARTS;
                        global const PART *y = b + index_of(p.b, mine.batch, j, k) * PARTS;
                        sum = multiply_add(splat(x), load_value(y, p.b.across, count), sum);
                    }
                    update(&p, c + index_of(p.c, mine.batch, i, j) * PARTS, p.c.along, count, sum,
                           k0 == 0);
                }
            }
        }
    }
}
