// The tiles of the CPU skeleton.

#pragma once
#include "defaults/cpu.cl"
#include "walk.cl"

typedef uchar element_1;
typedef ushort element_2;
typedef uint element_4;
typedef ulong element_8;
// The caller's memory may be aligned for only one part of a complex number.
typedef ulong2 element_16 __attribute__((aligned(8)));

// A loop over fewer elements than this costs more than they do, and so becomes the outer one.
#define SHORT_RUN 8

// Whether a tile is whole packets with no gaps.
INLINE bool is_dense(const walk *w, tile t, int operand) {
    const bool rows_touch = t.rows == 1 || w->dim[1].stride[operand] == t.columns;
    return w->dim[0].stride[operand] == 1 && rows_touch && t.columns * t.rows % LANES == 0;
}

// The lines of a transposed tile are too short and too far apart for the processor to see them
// coming. This asks for those of one operand.
OUTLINE void prefetch_lines(global const uchar *memory, int bytes, int columns, int rows,
                            long column_stride, long row_stride) {
    const bool by_columns = column_stride != 1;
    if (by_columns && row_stride != 1) return;
    const int lines = by_columns ? columns : rows, length = (by_columns ? rows : columns) * bytes;
    const long pitch = (by_columns ? column_stride : row_stride) * bytes;
    if (abs(pitch) <= 128) return;
    ROLLED for (int line = 0; line < lines; line++, memory += pitch) {
        ROLLED for (int i = 0; i < length; i += 64) PREFETCH(memory + i);
    }
}

INLINE void prefetch_tile(const walk *w, tile t, int operand, global const void *base, int bytes) {
    prefetch_lines((global const uchar *)base + t.corner.at[operand] * bytes, bytes, t.columns,
                   t.rows, w->dim[0].stride[operand], w->dim[1].stride[operand]);
}
