// How elementwise kernels find their operands: 0 is the output, and 1 to 3 are `a`, `b` and `c`.
//
// A row is one run along dimension 0. The rows are cut into tiles, so that an operand that is
// transposed against the output is still read in whole cache lines.

#pragma once
#include "defaults.cl"
#include "dims.cl"
#include "formats.cl"

// Mirrors `Inputs` in arguments.rs.
typedef struct {
    position first;
    number scalar[OPERANDS - 1];
    int scalars;      // bit i is set if operand i is a scalar
    int op;           // which op of a kernel that holds several
    int source_type;  // what a cast converts from
    int unused;
    long columns;
} inputs;

// Mirrors `Walk` in arguments.rs.
typedef struct {
    inputs in;
    long ndim, rows;
    long tiles, tiles_across, bands;
    long tile_columns, tile_rows;
    long tiles_per_item;  // on a CPU
    long inner_planes;    // on a CPU: the planes whose tiles at one place are done together, or 0
    int width_bits;       // on a GPU: log2 of the work-items across a tile
    int band_bits;        // on a CPU: log2 of the tiles that are done downwards before moving right
    int is_spread;        // on a GPU: whether neighbouring work-items take neighbouring elements
    int is_transposed;    // on a CPU: whether an input runs through memory along dimension 1
    dimension dim[MAX_DIMS];
} walk;

INLINE bool is_scalar(const inputs *in, int operand) { return in->scalars >> operand & 1; }

#if IS_CPU

// A tile lies in dimensions 0 and 1. One past the end of the last band has no rows.
typedef struct {
    position corner;
    int columns, rows;
} tile;

INLINE tile find_tile(const walk *w, ulong number) {
    const ulong planes = w->inner_planes, inner = planes ? number % planes : 0;
    number = planes ? number / planes : number;
    const ulong strip = number >> w->band_bits, in_band = number - (strip << w->band_bits);
    const ulong band = strip / (ulong)w->tiles_across, plane = band / (ulong)w->bands;
    const long column = (strip - band * w->tiles_across) * w->tile_columns;
    const long row = (((band - plane * w->bands) << w->band_bits) + in_band) * w->tile_rows;
    const position corner = advance(advance(w->in.first, &w->dim[0], column), &w->dim[1], row);
    tile t = {locate(corner, w->dim, 2, w->ndim, planes ? plane * planes + inner : plane),
              (int)min(w->tile_columns, w->in.columns - column),
              (int)min(w->tile_rows, w->dim[1].size - row)};
    return t;
}

#else

// A work-item takes PACKETS_PER_THREAD packets of one row, `gap` columns apart.
typedef struct {
    position first;
    long left;   // the columns from the first packet to the end of the row, or 0 past the last row
    int gap;
    int spread;  // log2 of the columns between a packet's lanes
} share;

// Vector accesses need aligned contiguous rows. For other rows the lanes are spread out, so that
// single accesses of neighbouring work-items coalesce.
INLINE share find_share(const walk *w) {
    const uint tile = get_group_id(0), item = get_local_id(0);
    const uint down = tile / (uint)w->tiles_across, across = tile - down * (uint)w->tiles_across;
    const long row = (ulong)down * (uint)w->tile_rows + (item >> w->width_bits);
    const uint x = item & ((1 << w->width_bits) - 1);
    const long column = (ulong)across * (uint)w->tile_columns + (w->is_spread ? x : x * LANES);

    position first = advance(w->in.first, &w->dim[0], column);
    first = w->ndim > 2 ? locate(first, w->dim, 1, w->ndim, row) : advance(first, &w->dim[1], row);
    share s = {first, row < w->rows ? w->in.columns - column : 0, LANES << w->width_bits,
               w->is_spread ? w->width_bits : 0};
    return s;
}

// The lanes in use in packet `i`. There are none if it is not above 0.
INLINE int count_in(share s, int i) {
    const int left = (int)min(s.left, (long)(PACKETS_PER_THREAD * GROUP * LANES)) - i * s.gap;
    return min(((left - 1) >> s.spread) + 1, LANES);
}

INLINE long index_in(const walk *w, share s, int i, int operand) {
    return s.first.at[operand] + i * s.gap * w->dim[0].stride[operand];
}

INLINE long stride_in(const walk *w, share s, int operand) {
    return w->dim[0].stride[operand] * (1 << s.spread);
}

// The argument of a kernel for contiguous operands.
typedef struct {
    inputs in;
} flat;

#endif
