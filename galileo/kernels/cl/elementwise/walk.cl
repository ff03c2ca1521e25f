// How elementwise kernels find their operands: 0 is the output, and 1 to 3 are `a`, `b` and `c`.
//
// A row is one run along dimension 0. The rows are cut into tiles, so that an operand that is
// transposed against the output is still read in whole cache lines.

// Mirrors `Inputs` in families/elementwise.rs.
typedef struct {
    position first;
    number scalar[OPERANDS - 1];
    int scalars;      // bit i is set if operand i is a scalar
    int op;           // which op of a kernel that holds several
    int source_type;  // what a cast converts from
    int rounds;       // tiles for each group on a GPU
    long columns;
} inputs;

// Mirrors `Walk` in families/elementwise.rs.
typedef struct {
    inputs in;
    long ndim, rows;
    long tiles, tiles_across, tiles_down;
    long tile_columns, tile_rows;
    long tiles_per_item;  // on a CPU
    int width_bits;       // on a GPU: log2 of the work-items across a tile
    int band_bits;        // on a GPU: log2 of the tiles that are done downwards before moving right
    int is_spread;        // on a GPU: whether neighbouring work-items take neighbouring elements
    int streams;          // on a CPU: whether the output is too large for the caches
    dimension dim[MAX_DIMS];
} walk;

#define IS_SCALAR(in, operand) ((in).scalars >> (operand) & 1)

#ifdef STYLE_CPU

// A tile lies in dimensions 0 and 1.
typedef struct {
    position corner;
    int columns, rows;
} tile;

INLINE tile find_tile(const walk *w, ulong number) {
    const ulong strip = number / (ulong)w->tiles_across, plane = strip / (ulong)w->tiles_down;
    const long column = (number - strip * w->tiles_across) * w->tile_columns;
    const long row = (strip - plane * w->tiles_down) * w->tile_rows;
    const position corner = advance(advance(w->in.first, &w->dim[0], column), &w->dim[1], row);
    tile t = {locate(corner, w->dim, 2, w->ndim, plane),
              (int)min(w->tile_columns, w->in.columns - column),
              (int)min(w->tile_rows, w->dim[1].size - row)};
    return t;
}

#else

// The elements of a tile that one work-item takes. It has none if `count` is not above 0.
typedef struct {
    position first;
    long stride[OPERANDS];
    int count;
} packet;

// Vector accesses need aligned contiguous rows. For other rows the lanes are spread over the tile's
// width, so that single accesses of neighbouring work-items coalesce.
INLINE packet find_packet(const walk *w, uint tile) {
    const uint item = get_local_id(0), x = item & ((1 << w->width_bits) - 1);
    const uint strip = tile >> w->band_bits, band = strip / (uint)w->tiles_across;
    const uint down = band << w->band_bits | (tile & ((1 << w->band_bits) - 1));
    const long row = down * w->tile_rows + (item >> w->width_bits);
    const int spread = w->is_spread ? w->width_bits : 0;
    const long column =
        (strip - band * (uint)w->tiles_across) * w->tile_columns + (w->is_spread ? x : x * LANES);

    packet p;
    p.count = row < w->rows ? (int)min(((w->in.columns - column - 1) >> spread) + 1, (long)LANES) : 0;
    p.first = locate(advance(w->in.first, &w->dim[0], column), w->dim, 1, w->ndim, row);
    UNROLL for (int operand = 0; operand < OPERANDS; operand++) {
        p.stride[operand] = w->dim[0].stride[operand] * (1 << spread);
    }
    return p;
}

// The arguments of a kernel whose operands are all contiguous and aligned, or scalars.
typedef struct {
    inputs in;
} flat;

INLINE packet find_flat_packet(const flat *w, uint tile) {
    const long column = ((long)tile * GROUP + (uint)get_local_id(0)) * LANES;
    packet p;
    p.count = (int)min(w->in.columns - column, (long)LANES);
    UNROLL for (int operand = 0; operand < OPERANDS; operand++) {
        p.first.at[operand] = w->in.first.at[operand] + column;
        p.stride[operand] = 1;
    }
    return p;
}

#endif
