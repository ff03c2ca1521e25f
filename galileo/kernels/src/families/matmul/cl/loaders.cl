// Brings an input's tiles of TILE_K steps by `tile` elements into local memory, as rows of sums'
// type across K.
//
// begin_tile starts on the next `steps` steps, which zeros make up to TILE_K, and land_tile
// finishes. Elements past the input's width are left undefined: they reach only sums that are
// dropped.

#pragma once
#include "copies.cl"

#define GROUP ((TILE_M / ITEM_M) * (TILE_N / ITEM_N))
#define WIDEST (TILE_M > TILE_N ? TILE_M : TILE_N)

#if IS_GATHERED

// Element by element, from any strides and type. Neighbouring work-items read along whichever
// direction is closer in memory, and the rows' padding spreads their writes over the banks.
#define PITCH(tile) ((tile) / CHUNK + 1)
#define COPIES(tile) ((tile) * TILE_K / GROUP)

typedef struct {
    global const stored *from;
    long k_stride, step;
    int k, k_step, cell, cell_step, count;
    bool conjugates;
    stored registers[COPIES(WIDEST)];
} loader;

INLINE void open_loader(loader *f, const int tile, global const stored *from, strides s, int width,
                      bool conjugates) {
    const uint id = get_local_id(0);
    const bool k_major = is_k_major(s);
    const int x = k_major ? id / TILE_K : id % tile, x_step = k_major ? GROUP / TILE_K : 0;
    f->k = k_major ? id % TILE_K : id / tile;
    f->k_step = k_major ? 0 : GROUP / tile;
    f->from = from + index_of(s, 0, x, f->k);
    f->k_stride = s.column_stride;
    f->step = index_of(s, 0, x_step, f->k_step);
    f->cell = f->k * PITCH(tile) * CHUNK + x;
    f->cell_step = f->k_step * PITCH(tile) * CHUNK + x_step;
    f->count = x >= width ? 0 : k_major ? (width - x - 1) / (GROUP / TILE_K) + 1 : COPIES(tile);
    f->conjugates = conjugates;
}

INLINE void begin_tile(loader *f, const int tile, local chunk *stage, int steps) {
    global const stored *from = f->from;
    // Intel's compiler crashes on this shortcut for 64-bit integers.
    const bool is_long = PART_BYTES == 8 && (PART)0.5f == 0;
    if (!is_long && f->count == COPIES(tile) && steps == TILE_K) {
        UNROLL for (int i = 0; i < COPIES(tile); i++, from += f->step) f->registers[i] = *from;
    } else {
        UNROLL for (int i = 0; i < COPIES(tile); i++, from += f->step) {
            const bool exists = i < f->count && (steps == TILE_K || f->k + i * f->k_step < steps);
            f->registers[i] = exists ? *from : (stored)0;
        }
    }
    f->from += steps * f->k_stride;
}

INLINE void land_tile(const loader *f, const int tile, local chunk *stage) {
    UNROLL for (int i = 0; i < COPIES(tile); i++) {
        ((local wide *)stage)[f->cell + i * f->cell_step] =
            to_wide(conjugated(widen(f->registers[i]), f->conjugates));
    }
}

#else

// Chunk by chunk, from aligned rows across K that are whole chunks long.
#define PITCH(tile) ((tile) / CHUNK)
#define COPIES(tile) (PITCH(tile) * TILE_K / GROUP)

typedef struct {
    global const stored *from;
    long k_stride;
    uint4 registers[COPIES(WIDEST)];
} loader;

INLINE void open_loader(loader *f, const int tile, global const stored *from, strides s, int width,
                      bool conjugates) {
    const uint id = get_local_id(0), x = min(id % PITCH(tile), (uint)(width - 1) / CHUNK);
    f->from = from + id / PITCH(tile) * s.column_stride + x * CHUNK;
    f->k_stride = s.column_stride;
}

INLINE void begin_tile(loader *f, const int tile, local chunk *stage, int steps) {
    const uint id = get_local_id(0);
    UNROLL for (int i = 0; i < COPIES(tile); i++) {
        const int k = i * (GROUP / PITCH(tile));
        const bool exists = steps == TILE_K || k + id / PITCH(tile) < steps;
        begin_copy(stage + id + i * GROUP, f->from + k * f->k_stride, exists ? 16 : 0,
                   f->registers + i);
    }
    f->from += steps * f->k_stride;
}

INLINE void land_tile(const loader *f, const int tile, local chunk *stage) {
    UNROLL for (int i = 0; i < COPIES(tile); i++) {
        land_copy(stage + get_local_id(0) + i * GROUP, f->registers + i);
    }
}

#endif
