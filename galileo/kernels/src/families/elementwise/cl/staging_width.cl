// The staging of elements of WIDTH bytes. staging.cl includes this once for each width.

#include "cpu_tiles.cl"

#ifndef WIDTH
#define WIDTH 4
#endif
#define ELEMENT SIZED(element)

INLINE void SIZED(fill)(SCRATCH ELEMENT *copy, int count, ELEMENT x) {
    int i = 0;
#if WIDTH < 16
    ROLLED for (; i + 16 <= count; i += 16) {
        STORE_RUN(SCRATCH, UNSIGNED(WIDTH), 16, copy + i, (PASTE(UNSIGNED(WIDTH), 16))(x));
    }
#endif
    ROLLED for (; i < count; i++) copy[i] = x;
}

INLINE void SIZED(move)(SCRATCH ELEMENT *copy, global ELEMENT *memory, const bool is_in) {
    if (is_in) *copy = *memory;
    else *memory = *copy;
}

// Copies a tile in or out, in memory's order unless that makes short runs.
INLINE void SIZED(move_tile)(SCRATCH ELEMENT *copy, global ELEMENT *memory, int columns, int rows,
                             long column_stride, long row_stride, const bool is_in) {
    const bool is_narrow = columns < SHORT_RUN && columns < rows;
    if (column_stride == 1 && !is_narrow) {
        ROLLED for (int row = 0; row < rows; row++, memory += row_stride, copy += columns) {
            int i = 0;
            ROLLED for (; i + 16 / WIDTH <= columns; i += 16 / WIDTH) {
                if (is_in) {
                    STORE_RUN(SCRATCH, uchar, 16, copy + i,
                              LOAD_RUN(global, uchar, 16, memory + i));
                } else {
                    STORE_RUN(global, uchar, 16, memory + i,
                              LOAD_RUN(SCRATCH, uchar, 16, copy + i));
                }
            }
            ROLLED for (; i < columns; i++) SIZED(move)(copy + i, memory + i, is_in);
        }
        return;
    }
    const bool by_columns = is_narrow || (rows >= min(columns, SHORT_RUN) && row_stride != 0 &&
                                          abs(row_stride) < abs(column_stride));
    const int lines = by_columns ? columns : rows, length = by_columns ? rows : columns;
    const int copy_step = by_columns ? columns : 1, copy_pitch = by_columns ? 1 : columns;
    const long step = by_columns ? row_stride : column_stride;
    const long pitch = by_columns ? column_stride : row_stride;
    ROLLED for (int line = 0; line < lines; line++, memory += pitch, copy += copy_pitch) {
        _Pragma("unroll 4") for (int i = 0; i < length; i++) {
            SIZED(move)(copy + i * copy_step, memory + i * step, is_in);
        }
    }
}

#if WIDTH < 16
// Copies in a row that has every other element, as a part of complex numbers does. It reads nothing
// after the row's last element.
INLINE void SIZED(take_even)(SCRATCH ELEMENT *copy, global const ELEMENT *memory, int count) {
    int i = 0;
    ROLLED for (; i + 8 < count; i += 8) {
        const PASTE(UNSIGNED(WIDTH), 16) both = LOAD_RUN(global, UNSIGNED(WIDTH), 16, memory + 2 * i);
        STORE_RUN(SCRATCH, UNSIGNED(WIDTH), 8, copy + i, both.even);
    }
    ROLLED for (; i < count; i++) copy[i] = memory[2 * i];
}

// Copies in a tile whose columns are contiguous, in blocks of four by four.
INLINE void SIZED(transpose_in)(SCRATCH ELEMENT *copy, global const ELEMENT *memory, int columns,
                                int rows, long column_stride) {
    typedef PASTE(UNSIGNED(WIDTH), 16) square;
    ROLLED for (int column = 0; column < columns; column += 4) {
        ROLLED for (int row = 0; row < rows; row += 4) {
            PASTE(UNSIGNED(WIDTH), 4) v[4];
            UNROLL for (int i = 0; i < 4; i++) {
                global const ELEMENT *from = memory + (column + i) * column_stride + row;
                v[i] = LOAD_RUN(global, UNSIGNED(WIDTH), 4, from);
            }
            const square block = (square)(v[0], v[1], v[2], v[3]);
            SCRATCH ELEMENT *to = copy + row * columns + column;
            STORE_RUN(SCRATCH, UNSIGNED(WIDTH), 4, to, block.s048c);
            STORE_RUN(SCRATCH, UNSIGNED(WIDTH), 4, to + columns, block.s159d);
            STORE_RUN(SCRATCH, UNSIGNED(WIDTH), 4, to + 2 * columns, block.s26ae);
            STORE_RUN(SCRATCH, UNSIGNED(WIDTH), 4, to + 3 * columns, block.s37bf);
        }
    }
}
#endif

// Copies a tile in, and pads it to whole packets with harmless values.
OUTLINE void SIZED(stage)(SCRATCH void *to, global const void *base, long at, int columns, int rows,
                          long column_stride, long row_stride) {
    global ELEMENT *memory = (global ELEMENT *)base + at;
    SCRATCH ELEMENT *copy = to;
    ROLLED for (int i = columns * rows; i % LANES != 0; i++) copy[i] = *memory;
    if (column_stride == 0 && columns >= SHORT_RUN) {
        ROLLED for (int row = 0; row < rows; row++) {
            SIZED(fill)(copy + row * columns, columns, memory[row * row_stride]);
        }
#if WIDTH < 16
    } else if (column_stride == 2 && columns > SHORT_RUN) {
        ROLLED for (int row = 0; row < rows; row++) {
            SIZED(take_even)(copy + row * columns, memory + row * row_stride, columns);
        }
    } else if (row_stride == 1 && column_stride != 1 && rows % 4 == 0 && columns % 4 == 0) {
        SIZED(transpose_in)(copy, memory, columns, rows, column_stride);
#endif
    } else {
        SIZED(move_tile)(copy, memory, columns, rows, column_stride, row_stride, true);
    }
}

OUTLINE void SIZED(unstage)(SCRATCH void *copy, global void *base, long at, int columns, int rows,
                            long column_stride, long row_stride) {
    SIZED(move_tile)(copy, (global ELEMENT *)base + at, columns, rows, column_stride, row_stride,
                     false);
}

// Gives whether an input's tile is read in place, and otherwise sees that `copy` holds it.
INLINE bool SIZED(prepare)(const walk *w, tile t, int operand, global const void *base,
                           SCRATCH void *copy) {
    if (is_scalar(&w->in, operand)) return false;
    if (is_dense(w, t, operand)) return true;
    SIZED(stage)(copy, base, t.corner.at[operand], t.columns, t.rows, w->dim[0].stride[operand],
                 w->dim[1].stride[operand]);
    return false;
}

// The packet at element `i` of a tile, from memory or from its copy.
INLINE SIZED(bits) SIZED(read)(const walk *w, bool in_place, global const void *base, long at,
                               SCRATCH const void *copy, int i) {
#if WIDTH == 16
    return unzip_16(read_8(w, in_place, base, 2 * at, copy, 2 * i),
                    read_8(w, in_place, base, 2 * at, copy, 2 * i + LANES));
#else
    return in_place ? SIZED(fetch_whole)(base, at + i)
                    : LOAD_RUN(SCRATCH, UNSIGNED(WIDTH), LANES, (SCRATCH const ELEMENT *)copy + i);
#endif
}

INLINE void SIZED(write_copy)(SCRATCH void *copy, int i, SIZED(bits) x) {
#if WIDTH == 16
    write_copy_8(copy, 2 * i, zip_16(x, false));
    write_copy_8(copy, 2 * i + LANES, zip_16(x, true));
#else
    STORE_RUN(SCRATCH, UNSIGNED(WIDTH), LANES, (SCRATCH ELEMENT *)copy + i, x);
#endif
}

// If the input is a scalar, fills its copy for all tiles.
INLINE void SIZED(stage_scalar)(const walk *w, int operand, SCRATCH void *copy) {
    if (!is_scalar(&w->in, operand)) return;
    ROLLED for (int i = 0; i < w->tile_columns * w->tile_rows; i += LANES) {
        SIZED(write_copy)(copy, i, SIZED(repeat)(w->in.scalar[operand - 1]));
    }
}

#undef ELEMENT
#undef WIDTH
