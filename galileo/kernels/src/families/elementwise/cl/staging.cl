// On a CPU, an operand's tile is used in place if it is dense in memory. Any other goes through a
// dense copy in the first-level cache, so that ops need one loop for all layouts.

// Whether a tile is whole packets with no gaps.
INLINE bool is_dense(const walk *w, tile t, int operand) {
    const bool rows_touch = t.rows == 1 || w->dim[1].stride[operand] == t.columns;
    return w->dim[0].stride[operand] == 1 && rows_touch && t.columns * t.rows % LANES == 0;
}

// Runs `move` on every element, given its place in the copy and in memory, in memory's order.
#define EACH_ELEMENT(E, move, move_run)                                                            \
    const int run = 16 / sizeof(E);                                                                \
    if (across == 1) {                                                                             \
        ROLLED for (int row = 0; row < rows; row++, memory += down, copy += columns) {             \
            int i = 0;                                                                             \
            ROLLED for (; i + run <= columns; i += run) move_run(copy + i, memory + i);            \
            ROLLED for (; i < columns; i++) move(copy[i], memory[i]);                              \
        }                                                                                          \
    } else {                                                                                       \
        const bool by_columns = rows > 1 && down != 0 && abs(down) < abs(across);                  \
        const int lines = by_columns ? columns : rows, length = by_columns ? rows : columns;       \
        const int copy_step = by_columns ? columns : 1, copy_pitch = by_columns ? 1 : columns;     \
        const long step = by_columns ? down : across, pitch = by_columns ? across : down;          \
        ROLLED for (int line = 0; line < lines; line++, memory += pitch, copy += copy_pitch) {     \
            _Pragma("unroll 4") for (int i = 0; i < length; i++) {                                 \
                move(copy[i * copy_step], memory[i * step]);                                       \
            }                                                                                      \
        }                                                                                          \
    }

#define COPY_IN(copy, memory) (copy) = (memory)
#define COPY_OUT(copy, memory) (memory) = (copy)

#define RUN_IN(copy, memory) \
    STORE_RUN(SCRATCH, uchar, 16, copy, LOAD_RUN(global, uchar, 16, memory))
#define RUN_OUT(copy, memory) \
    STORE_RUN(global, uchar, 16, memory, LOAD_RUN(SCRATCH, uchar, 16, copy))

// Copies in a tile whose columns are contiguous, in blocks of four by four.
#define TRANSPOSE_IN(P)                                                                            \
    if (down == 1 && across != 1 && rows % 4 == 0 && columns % 4 == 0) {                           \
        ROLLED for (int column = 0; column < columns; column += 4) {                               \
            ROLLED for (int row = 0; row < rows; row += 4) {                                       \
                P##4 v[4];                                                                         \
                UNROLL for (int i = 0; i < 4; i++) {                                               \
                    v[i] = LOAD_RUN(global, P, 4, memory + (column + i) * across + row);           \
                }                                                                                  \
                const P##16 block = (P##16)(v[0], v[1], v[2], v[3]);                               \
                STORE_RUN(SCRATCH, P, 4, copy + row * columns + column, block.s048c);              \
                STORE_RUN(SCRATCH, P, 4, copy + (row + 1) * columns + column, block.s159d);        \
                STORE_RUN(SCRATCH, P, 4, copy + (row + 2) * columns + column, block.s26ae);        \
                STORE_RUN(SCRATCH, P, 4, copy + (row + 3) * columns + column, block.s37bf);        \
            }                                                                                      \
        }                                                                                          \
        return;                                                                                    \
    }

// The lines of a transposed tile are too short and too far apart for the processor to see them
// coming. This asks for those of one operand.
OUTLINE void prefetch_tile(global const uchar *memory, int bytes, int columns, int rows,
                           long across, long down) {
    const bool by_columns = across != 1;
    if (by_columns && down != 1) return;
    const int lines = by_columns ? columns : rows, length = (by_columns ? rows : columns) * bytes;
    ROLLED for (int line = 0; line < lines; line++,
                memory += (by_columns ? across : down) * bytes) {
        ROLLED for (int i = 0; i < length; i += 64) PREFETCH(memory + i);
    }
}

#define PREFETCH_TILE(bytes, operand, base)                                                        \
    prefetch_tile((global const uchar *)base + t.corner.at[operand] * bytes, bytes, t.columns, \
                  t.rows, w.dim[0].stride[operand], w.dim[1].stride[operand])

// fill_4 repeats one element of 4 bytes. stage_4 copies a tile of them in, and pads it to whole
// packets with harmless values; unstage_4 copies one out.
#define DEFINE_STAGING(bytes, E, shortcut)                                                         \
    INLINE void fill_##bytes(SCRATCH void *to, int count, E x) {                                   \
        SCRATCH E *copy = to;                                                                      \
        int i = 0;                                                                                 \
        ROLLED for (; i + 16 <= count; i += 16) {                                                  \
            UNROLL for (int j = 0; j < 16; j++) copy[i + j] = x;                                   \
        }                                                                                          \
        ROLLED for (; i < count; i++) copy[i] = x;                                                 \
    }                                                                                              \
                                                                                                   \
    OUTLINE void stage_##bytes(SCRATCH void *to, global const void *base, long at, int columns,    \
                               int rows, long across, long down) {                                 \
        global const E *memory = (global const E *)base + at;                                      \
        SCRATCH E *copy = to;                                                                      \
        ROLLED for (int i = columns * rows; i % LANES != 0; i++) copy[i] = *memory;                \
        if (across == 0) {                                                                         \
            ROLLED for (int row = 0; row < rows; row++) {                                          \
                fill_##bytes(copy + row * columns, columns, memory[row * down]);                   \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        shortcut                                                                                   \
        EACH_ELEMENT(E, COPY_IN, RUN_IN)                                                           \
    }                                                                                              \
                                                                                                   \
    OUTLINE void unstage_##bytes(SCRATCH const void *from, global void *base, long at,             \
                                 int columns, int rows, long across, long down) {                  \
        global E *memory = (global E *)base + at;                                                  \
        SCRATCH const E *copy = from;                                                              \
        EACH_ELEMENT(E, COPY_OUT, RUN_OUT)                                                         \
    }

// The caller's memory may be aligned for only one part of a complex number.
typedef ulong2 element_16 __attribute__((aligned(8)));

DEFINE_STAGING(1, uchar, TRANSPOSE_IN(uchar))
DEFINE_STAGING(2, ushort, TRANSPOSE_IN(ushort))
DEFINE_STAGING(4, uint, TRANSPOSE_IN(uint))
DEFINE_STAGING(8, ulong, TRANSPOSE_IN(ulong))
DEFINE_STAGING(16, element_16, )

// read_4 loads packet `i` of a tile of 4-byte elements, from memory or from its copy, and
// write_copy_4 stores one in the copy.
#define DEFINE_DENSE(bytes, P)                                                                     \
    INLINE bits_##bytes read_##bytes(bool in_place, global const void *base, long at,              \
                                     SCRATCH const void *copy, int i) {                            \
        return in_place ? fetch_whole_##bytes(base, at + i)                                        \
                        : LOAD_RUN(SCRATCH, P, LANES, (SCRATCH const P *)copy + i);                \
    }                                                                                              \
                                                                                                   \
    INLINE void write_copy_##bytes(SCRATCH void *copy, int i, bits_##bytes x) {                    \
        STORE_RUN(SCRATCH, P, LANES, (SCRATCH P *)copy + i, x);                                    \
    }

DEFINE_DENSE(1, uchar)
DEFINE_DENSE(2, ushort)
DEFINE_DENSE(4, uint)
DEFINE_DENSE(8, ulong)

INLINE bits_16 read_16(bool in_place, global const void *base, long at, SCRATCH const void *copy,
                       int i) {
    return unzip_16(read_8(in_place, base, 2 * at, copy, 2 * i),
                    read_8(in_place, base, 2 * at, copy, 2 * i + LANES));
}

INLINE void write_copy_16(SCRATCH void *copy, int i, bits_16 x) {
    write_copy_8(copy, 2 * i, zip_16(x, false));
    write_copy_8(copy, 2 * i + LANES, zip_16(x, true));
}

// The steps of the skeleton for each input. PREPARE gives whether it is read in place, and
// otherwise sees that `copy` holds it.
#define PREPARE(bytes, operand, base, copy)                                                        \
    (IS_SCALAR(w.in, operand) ? false                                                              \
     : is_dense(&w, t, operand)                                                                    \
         ? true                                                                                    \
         : (PASTE(stage_, bytes)(copy, base, t.corner.at[operand], t.columns, t.rows,              \
                                 w.dim[0].stride[operand], w.dim[1].stride[operand]),              \
            false))

#define READ(bytes, in_place, operand, base, copy, i)                                              \
    PASTE(read_, bytes)(in_place, base, t.corner.at[operand], copy, i)

#define REPEAT_SCALAR(bytes, operand, copy)                                                        \
    if (IS_SCALAR(w.in, operand)) {                                                                \
        ROLLED for (int i = 0; i < w.tile_columns * w.tile_rows; i += LANES) {                     \
            PASTE(write_copy_, bytes)(copy, i, PASTE(repeat_, bytes)(w.in.scalar[operand - 1]));   \
        }                                                                                          \
    }
