// The tiled GPU matrix product. A group computes TILE_M x TILE_N of C, and each work-item keeps
// ITEM_M x ITEM_N sums in registers. Both inputs are rows along K, aligned and padded to whole
// tiles, so the main loop checks no bounds.
//
// Two pipelines hide latency: tiles of TILE_K steps arrive in a ring of STAGES local buffers, and
// the operands of the next step are read from local memory while this one is multiplied.

#define ITEMS_M (TILE_M / ITEM_M)
#define ITEMS_N (TILE_N / ITEM_N)
#define GROUP (ITEMS_M * ITEMS_N)
#define ROW_A (TILE_M / CHUNK)
#define ROW_B (TILE_N / CHUNK)
#define STAGE (TILE_K * (ROW_A + ROW_B))
#define COPIES_A (TILE_K * ROW_A / GROUP)
#define COPIES (STAGE / GROUP)

// Groups that run together cover a band of this many tile rows, and so share inputs in the cache.
#define BAND 8

// Starts copying one tile of each input. `stage`, `a` and `b` point at our first chunk.
INLINE void begin_tile(local chunk *stage, global const chunk *a, global const chunk *b,
                       long a_step, long b_step, uint4 *held) {
    UNROLL for (int i = 0; i < COPIES; i++) {
        global const chunk *from = i < COPIES_A ? a + i * (GROUP / ROW_A) * a_step
                                                : b + (i - COPIES_A) * (GROUP / ROW_B) * b_step;
        begin_copy(stage + i * GROUP, from, held + i);
    }
}

INLINE void land_tile(local chunk *stage, const uint4 *held) {
    UNROLL for (int i = 0; i < COPIES; i++) land_copy(stage + i * GROUP, held + i);
}

// A work-item's rows and columns are chunks spread across the tile, so that neighbours read
// neighbouring chunks.
INLINE void read_step(local const chunk *stage, int k, int y, int x, chunk *a, chunk *b) {
    UNROLL for (int i = 0; i < ITEM_M / CHUNK; i++) {
        a[i].bits = stage[k * ROW_A + y + i * ITEMS_M].bits;
    }
    UNROLL for (int j = 0; j < ITEM_N / CHUNK; j++) {
        b[j].bits = stage[TILE_K * ROW_A + k * ROW_B + x + j * ITEMS_N].bits;
    }
}

kernel GROUP_OF(GROUP) void matmul_packed(global value *c, global const value *a_base,
                                          global const value *b_base, product p) {
    local chunk ring[STAGES * STAGE];

    const uint down = blocks_in(p.m, TILE_M), over = blocks_in(p.n, TILE_N);
    const uint batch = (uint)get_group_id(0) / (down * over);
    const uint tile = (uint)get_group_id(0) % (down * over);
    const uint band = tile / (BAND * over) * BAND, in_band = tile % (BAND * over);
    const uint band_rows = min(down - band, (uint)BAND);
    const long m0 = (long)(band + in_band % band_rows) * TILE_M;
    const long n0 = (long)(in_band / band_rows) * TILE_N;

    // Each 32 work-items cover 4 x 8 places in Z order, which local memory broadcasts best.
    const uint id = get_local_id(0), warp = id / 32;
    const int x = warp % (ITEMS_N / 8) * 8 + (id >> 1 & 7);
    const int y = warp / (ITEMS_N / 8) * 4 + (id >> 3 & 2) + (id & 1);

    const long a_step = p.a.along / CHUNK, b_step = p.b.along / CHUNK;
    global const chunk *a =
        (global const chunk *)(a_base + index_of(p.a, batch, m0, id / ROW_A)) + id % ROW_A;
    global const chunk *b =
        (global const chunk *)(b_base + index_of(p.b, batch, n0, id / ROW_B)) + id % ROW_B;
    const int tiles = blocks_in(p.k, TILE_K);

    uint4 held[COPIES];
    UNROLL for (int s = 0; s < STAGES - 1; s++) {
        if (s < tiles) {
            begin_tile(ring + s * STAGE + id, a, b, a_step, b_step, held);
            land_tile(ring + s * STAGE + id, held);
        }
        end_batch();
        a += TILE_K * a_step;
        b += TILE_K * b_step;
    }

    value sum[ITEM_M][ITEM_N];
    UNROLL for (int i = 0; i < ITEM_M; i++) {
        UNROLL for (int j = 0; j < ITEM_N; j++) sum[i][j] = ZERO;
    }

    await_batches();
    barrier(CLK_LOCAL_MEM_FENCE);
    chunk a_now[2][ITEM_M / CHUNK], b_now[2][ITEM_N / CHUNK];
    read_step(ring, 0, y, x, a_now[0], b_now[0]);

    int reading = 0, writing = (STAGES - 1) * STAGE;
    _Pragma("unroll 1") for (int left = tiles; left > 0; left--) {
        const bool more = left >= STAGES;
        UNROLL for (int k = 0; k < TILE_K; k++) {
            if (k == TILE_K - 1) {
                if (more) land_tile(ring + writing + id, held);
                await_batches();
                barrier(CLK_LOCAL_MEM_FENCE);
                writing = reading;
                reading = reading == (STAGES - 1) * STAGE ? 0 : reading + STAGE;
            }
            read_step(ring + reading, (k + 1) % TILE_K, y, x, a_now[(k + 1) % 2],
                      b_now[(k + 1) % 2]);
            if (k == 0) {
                if (more) begin_tile(ring + writing + id, a, b, a_step, b_step, held);
                end_batch();
                a += TILE_K * a_step;
                b += TILE_K * b_step;
            }

            // Going back and forth lets each product reuse an operand of the one before.
            UNROLL for (int i = 0; i < ITEM_M; i++) {
                UNROLL for (int step = 0; step < ITEM_N; step++) {
                    const int j = i % 2 ? ITEM_N - 1 - step : step;
                    sum[i][j] = multiply_add(a_now[k % 2][i / CHUNK].element[i % CHUNK],
                                             b_now[k % 2][j / CHUNK].element[j % CHUNK], sum[i][j]);
                }
            }
        }
    }

    UNROLL for (int i = 0; i < ITEM_M; i++) {
        const long row = m0 + (y + i / CHUNK * ITEMS_M) * CHUNK + i % CHUNK;
        if (row >= p.m) continue;
        UNROLL for (int j = 0; j < ITEM_N; j += CHUNK) {
            const long column = n0 + x * CHUNK + j * ITEMS_N;
            global value *to = c + index_of(p.c, batch, row, column);
            if (!p.reads_c && p.c.along == 1 && column + CHUNK <= p.n && (size_t)to % 16 == 0) {
                chunk result;
                UNROLL for (int e = 0; e < CHUNK; e++) {
                    result.element[e] = times_number(sum[i][j + e], p.alpha);
                }
                ((global chunk *)to)->bits = result.bits;
            } else {
                UNROLL for (int e = 0; e < CHUNK; e++) {
                    if (column + e < p.n) update(&p, to + e * p.c.along, sum[i][j + e]);
                }
            }
        }
    }
}
