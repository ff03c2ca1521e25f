// On a CPU, an operand's tile is used in place if it is dense in memory. Any other goes through a
// dense copy in the first-level cache, so that ops need one loop for all layouts.

typedef ulong2 element_16;
typedef ulong element_8;
typedef uint element_4;
typedef ushort element_2;
typedef uchar element_1;

#ifdef ON_HOST_CPU
#define PREFETCH(p, writes) __builtin_prefetch((const void *)(size_t)(p), writes)
#else
#define PREFETCH(p, writes)
#endif

// Whether a tile is whole packets with no gaps.
INLINE bool is_dense(const walk *w, tile t, int operand) {
    const bool rows_touch = t.rows == 1 || w->dim[1].stride[operand] == t.columns;
    return w->dim[0].stride[operand] == 1 && rows_touch && t.columns * t.rows % LANES == 0;
}

// Runs `move` on every element, given its place in the copy and in memory, in memory's order.
#define EACH_ELEMENT(E, move, move_run)                                                            \
    const int run = 32 / sizeof(E);                                                                \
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

// Each of the 32 bytes may lie anywhere.
#define MOVE_RUN(to_space, to, from_space, from)                                                   \
    (vstore16(vload16(0, (from_space const uchar *)(from)), 0, (to_space uchar *)(to)),            \
     vstore16(vload16(1, (from_space const uchar *)(from)), 1, (to_space uchar *)(to)))
#define RUN_IN(copy, memory) MOVE_RUN(SCRATCH, copy, global, memory)
#define RUN_OUT(copy, memory) MOVE_RUN(global, memory, SCRATCH, copy)

// Rows this short, and far apart, are too short for the processor to see them coming.
INLINE void prefetch_tile(global const uchar *memory, int bytes, tile t, long across, long down) {
    const bool by_columns = down == 1 && across != 0;
    const int lines = by_columns ? t.columns : t.rows;
    const int length = (by_columns ? t.rows : t.columns) * bytes;
    const long pitch = (by_columns ? across : down) * bytes;
    if ((across != 1 && !by_columns) || length > 1024 || abs(pitch) < 1024) return;
    ROLLED for (int line = 0; line < lines; line++, memory += pitch) {
        ROLLED for (int i = 0; i < length; i += 64) PREFETCH(memory + i, 0);
    }
}

// fill_4 repeats one element of 4 bytes. stage_4 copies a tile of them in, and pads it to whole
// packets with harmless values; unstage_4 copies one out.
#define DEFINE_STAGING(bytes, E)                                                                   \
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
        EACH_ELEMENT(E, COPY_IN, RUN_IN)                                                           \
    }                                                                                              \
                                                                                                   \
    OUTLINE void unstage_##bytes(SCRATCH const void *from, global void *base, long at, int columns, \
                                 int rows, long across, long down) {                               \
        global E *memory = (global E *)base + at;                                                  \
        SCRATCH const E *copy = from;                                                              \
        EACH_ELEMENT(E, COPY_OUT, RUN_OUT)                                                         \
    }

DEFINE_STAGING(1, element_1)
DEFINE_STAGING(2, element_2)
DEFINE_STAGING(4, element_4)
DEFINE_STAGING(8, element_8)
DEFINE_STAGING(16, element_16)

// read_global_4 loads the packet of 4-byte elements that starts at element `at`, and so on.
#define DEFINE_DENSE(name, space, bytes)                                                           \
    INLINE bits_##bytes read_##name##_##bytes(space const void *base, long at) {                   \
        return VECTOR(vload)(0, (space const element_##bytes *)base + at);                         \
    }                                                                                              \
                                                                                                   \
    INLINE void write_##name##_##bytes(space void *base, long at, bits_##bytes x) {                \
        VECTOR(vstore)(x, 0, (space element_##bytes *)base + at);                                  \
    }

#define DEFINE_DENSE_IN(name, space)                                                               \
    DEFINE_DENSE(name, space, 1)                                                                   \
    DEFINE_DENSE(name, space, 2)                                                                   \
    DEFINE_DENSE(name, space, 4)                                                                   \
    DEFINE_DENSE(name, space, 8)                                                                   \
                                                                                                   \
    INLINE bits_16 read_##name##_16(space const void *base, long at) {                             \
        const bits_8 low = read_##name##_8(base, 2 * at);                                          \
        const bits_8 high = read_##name##_8(base, 2 * at + LANES);                                 \
        return make_bits_16((bits_8)(low.even, high.even), (bits_8)(low.odd, high.odd));           \
    }                                                                                              \
                                                                                                   \
    INLINE void write_##name##_16(space void *base, long at, bits_16 x) {                          \
        bits_8 low = x.re, high = x.im;                                                            \
        INTERLEAVE(low, x.re.lo, x.im.lo);                                                         \
        INTERLEAVE(high, x.re.hi, x.im.hi);                                                        \
        write_##name##_8(base, 2 * at, low);                                                       \
        write_##name##_8(base, 2 * at + LANES, high);                                              \
    }

DEFINE_DENSE_IN(global, global)
DEFINE_DENSE_IN(scratch, SCRATCH)

#define DEFINE_READ(bytes)                                                                         \
    INLINE bits_##bytes read_##bytes(bool in_place, global const void *base, long at,              \
                                     SCRATCH const void *copy, int i) {                            \
        return in_place ? read_global_##bytes(base, at + i) : read_scratch_##bytes(copy, i);       \
    }

DEFINE_READ(1)
DEFINE_READ(2)
DEFINE_READ(4)
DEFINE_READ(8)
DEFINE_READ(16)

// The steps of the skeleton for each input. PREPARE gives whether it is read in place, and otherwise
// sees that `copy` holds it.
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
            PASTE(write_scratch_, bytes)(copy, i, PASTE(repeat_, bytes)(w.in.scalar[operand - 1])); \
        }                                                                                          \
    }
