// The CPU's matrix product. Each work-item copies what it needs to its own scratch memory, so there
// is one launch and no workspace.
//
// K is cut into slabs. A slab of the task's columns of B stays in the L2 cache as panels of TILE_N
// columns. TILE_M rows of A at a time stay in L1 and sweep across it, with all sums in registers.
// Between slabs the sums wait in scratch memory, so C is touched once.

#pragma once
#include "cpu_blocks.cl"

#define TILE_VECTORS (TILE_N / LANES)

// Rows of A that are copied together: whole tiles and whole squares to transpose.
#define STRIP (TILE_M / 2 * LANES)

#if HAS_ROOM
#define SLAB 256
#define MOST_ROWS BLOCK_M
#define MOST_COLUMNS BLOCK_N
#else
#define SLAB 16
#define MOST_ROWS STRIP
#define MOST_COLUMNS TILE_N
#endif

// The padding keeps rows and panels out of each other's cache sets.
#define A_PITCH (SLAB + 64 / PART_BYTES)
#define A_PLANE (STRIP * A_PITCH)
#define PANEL (SLAB * TILE_N * PARTS + 64 / PART_BYTES)

// Asks for a block's cache lines, a few for each tile, so that they arrive during the arithmetic.
typedef struct {
    global const void *base;
    long at, run_stride;
    int runs, run, done, lines_per_tile;
} prefetcher;

INLINE prefetcher prefetcher_of(block b, int tiles) {
    const bool by_lines = b.place_stride == 1;
    prefetcher f = {b.base, b.at, by_lines ? b.line_stride : b.place_stride,
                  by_lines ? b.lines : b.places, (by_lines ? b.places : b.lines) + LINE - 1};
    if (!by_lines && b.line_stride != 1) f.runs = 0;
    f.lines_per_tile = f.runs * ((f.run + LINE - 1) / LINE) / tiles + 1;
    return f;
}

INLINE void prefetch_some(prefetcher *f) {
    for (int i = 0; i < f->lines_per_tile && f->runs > 0; i++) {
        prefetch_element(f->base, f->at + f->done);
        f->done += LINE;
        if (f->done >= f->run) f->done = 0, f->at += f->run_stride, f->runs--;
    }
}

// Adds a slab to the tile's sums, or starts them with it.
OUTLINE void multiply_panels(SCRATCH const PART *a, SCRATCH const PART *b, int steps,
                             SCRATCH value *sums, bool starts) {
    value sum[TILE_M][TILE_VECTORS];
    UNROLL for (int i = 0; i < TILE_M; i++) {
        UNROLL for (int j = 0; j < TILE_VECTORS; j++) sum[i][j] = ZERO;
    }
    UNROLL for (int at = 0; at < TILE_M * TILE_N * VALUE_BYTES; at += 64) {
        PREFETCH((SCRATCH char *)sums + at);
    }
    _Pragma("unroll 4") for (long k = 0; k < steps; k++) {
        UNROLL for (int i = 0; i < TILE_M; i++) {
            UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
                sum[i][j] = multiply_add(REPEATED(a + i * A_PITCH + k, A_PLANE),
                                         PLACED(b + k * TILE_N * PARTS + j * LANES, TILE_N),
                                         sum[i][j]);
            }
        }
    }
    UNROLL for (int i = 0; i < TILE_M; i++) {
        UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
            SCRATCH value *to = sums + i * TILE_VECTORS + j;
            *to = starts ? sum[i][j] : add(sum[i][j], *to);
        }
    }
}

INLINE void prefetch_tile(const product *p, global const char *c, long at) {
    const int bytes = p->is_wide ? VALUE_BYTES : BYTES;
    UNROLL for (int i = 0; i < TILE_M; i++) {
        PREFETCH(c + (at + i * p->c.row_stride + TILE_N) * bytes - 1);
    }
}

INLINE void write_tile(const product *p, global void *c, long at, int rows, int columns,
                       SCRATCH const value *sums) {
    const bool is_whole = columns >= TILE_N && p->c.column_stride == 1;
    ROLLED for (int i = 0; i < min(rows, TILE_M);
                i++, at += p->c.row_stride, sums += TILE_VECTORS) {
        if (is_whole) {
            UNROLL for (int j = 0; j < TILE_VECTORS; j++) {
                update(p, c, at + j * LANES, 1, LANES, sums[j]);
            }
        } else {
            update_row(p, c, at, min(columns, TILE_N), sums);
        }
    }
}

INLINE void run_task(const product *p, task t, global void *c, global const void *a,
                     global const void *b, SCRATCH PART *strip, SCRATCH PART *panels,
                     SCRATCH value *all_sums) {
    const panel_layout in_strip = {A_PITCH, 0, 0, A_PLANE};
    const panel_layout in_panels = {TILE_N * PARTS, TILE_N, PANEL, TILE_N};
    const int tiles_n = blocks_in(t.columns, TILE_N);

    // Even slabs: a thin last one would cost as much in copies of the sums as a full one.
    const int slab = blocks_in(blocks_in(t.depth, blocks_in(t.depth, SLAB)), LANES) * LANES;
    for (long k = 0; k < t.depth; k += slab) {
        const int steps = min(t.depth - k, (long)slab);
        const bool is_last = k + steps == t.depth;
        const block slab_of_b = {b, first_of_b(p, t) + k * p->b.column_stride,
                                 p->b.column_stride, p->b.row_stride,
                                 steps, t.columns};
        copy_block(panels, in_panels, slab_of_b);
        for (int x = blocks_in(t.columns, LANES) * LANES; x < tiles_n * TILE_N; x += LANES) {
            for (int line = 0; line < steps; line++) place(panels, in_panels, line, x, ZERO);
        }

        SCRATCH value *sums = all_sums;
        for (int i0 = 0; i0 < t.rows; i0 += STRIP) {
            const int rows = min(t.rows - i0, STRIP), rest = t.rows - i0 - rows;
            copy_block(strip, in_strip, rows_of_a(p, t, a, i0, rows, k, steps));
            for (int line = rows; line % TILE_M; line++) {
                for (int x = 0; x < steps; x += LANES) place(strip, in_strip, line, x, ZERO);
            }

            const block next = rest ? rows_of_a(p, t, a, i0 + STRIP, min(rest, STRIP), k, steps)
                                    : rows_of_a(p, t, a, 0, is_last ? 0 : STRIP, k + steps, slab);
            prefetcher f = prefetcher_of(next, STRIP / TILE_M * tiles_n);
            for (int i = 0; i < rows; i += TILE_M) {
                for (int j = 0; j < tiles_n; j++) {
                    const long at = index_of(p->c, t.c, i0 + i, j * TILE_N);
                    prefetch_some(&f);
                    if (is_last) prefetch_tile(p, c, at);
                    multiply_panels(strip + i * A_PITCH, panels + j * PANEL, steps, sums, k == 0);
                    if (is_last) write_tile(p, c, at, rows - i, t.columns - j * TILE_N, sums);
                    if (t.depth > slab) sums += TILE_M * TILE_VECTORS;
                }
            }
        }
    }
}

kernel GROUP_OF(1) void KERNEL(global void *c, global const void *a, global const void *b,
                               product p) {
    SCRATCH PART strip[A_PLANE * PARTS] LINE_ALIGNED;
    SCRATCH PART panels[MOST_COLUMNS / TILE_N * PANEL] LINE_ALIGNED;
    SCRATCH value sums[MOST_ROWS * MOST_COLUMNS / LANES] LINE_ALIGNED;
    const long rows = min(p.block_m, (long)MOST_ROWS), columns = min(p.block_n, (long)MOST_COLUMNS);
    FOR_EACH_TASK(t, rows, columns, run_task(&p, t, c, a, b, strip, panels, sums))
}
