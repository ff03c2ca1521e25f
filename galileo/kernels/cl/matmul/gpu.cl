// Matrix products for GPUs: the pieces that both kernels use, the packing kernel, and
// matmul_direct, which takes any strides and serves problems too small or thin for tiled.cl.

// The side of the square that a group transposes or multiplies, and the rows of it that the
// group's work-items cover at once.
#define SQUARE_ROWS (SQUARE_GROUP / SQUARE)

INLINE void update(const product *p, global value *c, value sum) {
    value result = times_number(sum, p->alpha);
    *c = p->reads_c ? add(result, times_number(*c, p->beta)) : result;
}

// Copies `steps` steps of SQUARE columns to square[step][column], with zeros past the edges.
// Neighbouring work-items read along whichever direction is closer in memory.
INLINE void fetch_square(local value (*square)[SQUARE + 1], const int steps,
                         global const value *from, strides s, long width, long depth) {
    const bool along_depth = abs(s.along) < abs(s.across);
    UNROLL for (int i = 0; i < steps * SQUARE; i += SQUARE_GROUP) {
        const uint place = i + get_local_id(0);
        const int k = along_depth ? place % steps : place / SQUARE;
        const int x = along_depth ? place / steps : place % SQUARE;
        square[k][x] = x < width && k < depth ? from[x * s.across + k * s.along] : ZERO;
    }
}

// Writes an input as rows along K, padded with zeros to whole tiles.
kernel GROUP_OF(SQUARE_GROUP) void matmul_pack(global value *packed, global const value *from,
                                               packing p) {
    local value square[SQUARE][SQUARE + 1];
    const uint over = p.padded_width / SQUARE, down = blocks_in(p.padded_depth, SQUARE);
    const uint group = get_group_id(0), batch = group / (over * down);
    const long x0 = (long)(group % over) * SQUARE, k0 = (long)(group / over % down) * SQUARE;

    fetch_square(square, SQUARE, from + index_of(p.from, batch, x0, k0), p.from, p.width - x0,
                 p.depth - k0);
    barrier(CLK_LOCAL_MEM_FENCE);
    const int x = get_local_id(0) % SQUARE;
    UNROLL for (int i = 0; i < SQUARE; i += SQUARE_ROWS) {
        const int k = i + get_local_id(0) / SQUARE;
        if (k0 + k < p.padded_depth) {
            packed[(batch * p.padded_depth + k0 + k) * p.padded_width + x0 + x] = square[k][x];
        }
    }
}

// Few enough steps that two squares of 16-byte elements fit 32 KB.
#define DIRECT_STEPS 16
#define DIRECT_SUMS (SQUARE / SQUARE_ROWS)

kernel GROUP_OF(SQUARE_GROUP) void matmul_direct(global value *c, global const value *a,
                                                 global const value *b, product p) {
    local value a_square[DIRECT_STEPS][SQUARE + 1], b_square[DIRECT_STEPS][SQUARE + 1];
    const uint over = blocks_in(p.n, SQUARE), down = blocks_in(p.m, SQUARE);
    const uint group = get_group_id(0), batch = group / (over * down);
    const long n0 = (long)(group % over) * SQUARE, m0 = (long)(group / over % down) * SQUARE;
    const int column = get_local_id(0) % SQUARE, row = get_local_id(0) / SQUARE * DIRECT_SUMS;

    value sum[DIRECT_SUMS];
    UNROLL for (int i = 0; i < DIRECT_SUMS; i++) sum[i] = ZERO;
    for (long k0 = 0; k0 < p.k; k0 += DIRECT_STEPS) {
        fetch_square(a_square, DIRECT_STEPS, a + index_of(p.a, batch, m0, k0), p.a, p.m - m0,
                     p.k - k0);
        fetch_square(b_square, DIRECT_STEPS, b + index_of(p.b, batch, n0, k0), p.b, p.n - n0,
                     p.k - k0);
        barrier(CLK_LOCAL_MEM_FENCE);

        // Summing each square apart keeps rounding errors small when K is deep.
        UNROLL for (int i = 0; i < DIRECT_SUMS; i++) {
            value part = ZERO;
            UNROLL for (int k = 0; k < DIRECT_STEPS; k++) {
                part = multiply_add(a_square[k][row + i], b_square[k][column], part);
            }
            sum[i] = add(sum[i], part);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLL for (int i = 0; i < DIRECT_SUMS; i++) {
        if (m0 + row + i < p.m && n0 + column < p.n) {
            update(&p, c + index_of(p.c, batch, m0 + row + i, n0 + column), sum[i]);
        }
    }
}
