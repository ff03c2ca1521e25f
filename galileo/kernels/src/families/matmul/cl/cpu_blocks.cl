// What the CPU's matrix kernels share: copying blocks of an input into scratch memory in the type
// of the sums, and writing vectors of sums to C.

#pragma once
#include "defaults/cpu.cl"
#include "product.cl"
#include "formats.cl"

// A real CPU has room on its stack for blocks that fill its caches. Other devices have 32 KB.
#define HAS_ROOM PASTE(HAS_ROOM_, SCRATCH)
#define HAS_ROOM_private 1
#define HAS_ROOM_local 0

#define VALUE_BYTES (PART_BYTES * PARTS)
#define LINE_ALIGNED __attribute__((aligned(64)))

// PoCL unrolls before it inlines, so it must see a loop's bound in the function itself.
#define UNROLL_UP_TO(i, most, count) UNROLL for (int i = 0; i < most; i++) if (i < count)

// Elements of an input in a cache line.
#define LINE (64 / BYTES)

#define narrow_i8(x) TO(uchar, x)
#define narrow_i16(x) TO(ushort, x)
#define narrow_f16 encode_f16
#define narrow_bf16 encode_bf16
#define narrow_complex32 encode_complex32

INLINE value load_stored(global const void *base, long at, long stride, int count) {
#if IS_NARROW
    const bits x = fetch(base, at, stride, count);
    return decode(x);
#else
    return load_value((global const PART *)base + at * PARTS, stride, count);
#endif
}

INLINE void prefetch_element(global const void *base, long at) {
    PREFETCH((global const char *)base + at * BYTES);
}

INLINE void update(const product *p, global void *c, long at, long stride, int count, value sum) {
#if IS_NARROW
    if (!p->is_wide) {
        const value old = p->reads_c ? load_stored(c, at, stride, count) : ZERO;
        const value result = scaled_result(p, sum, old);
        PASTE(put_, BYTES)(c, at, stride, count, PASTE(narrow_, DTYPE)(result));
        return;
    }
#endif
    global PART *to = (global PART *)c + at * PARTS;
    store_value(to, stride, count,
                scaled_result(p, sum, p->reads_c ? load_value(to, stride, count) : ZERO));
}

// Writes a row of the task from `sums`.
OUTLINE void update_row(const product *p, global void *c, long at, int columns,
                        SCRATCH const value *sums) {
    for (int j = 0; j < columns; j += LANES) {
        update(p, c, at + j * p->c.column_stride, p->c.column_stride, min(columns - j, LANES),
               sums[j / LANES]);
    }
}

// A block of an input: `lines` lines of `places` elements.
typedef struct {
    global const void *base;
    long at, line_stride, place_stride;
    int lines, places;
    bool conjugates;
} block;

// Where a block's copy puts its numbers. Lines are cut into panels of `panel` places.
typedef struct {
    int line, panel, panel_stride, imaginary;
} panel_layout;

INLINE void place(SCRATCH PART *to, const panel_layout at, int line, int x, value v) {
    to += line * at.line + (at.panel ? x / at.panel * at.panel_stride + x % at.panel : x);
#if PARTS == 2
    *(SCRATCH lanes *)to = v.re;
    *(SCRATCH lanes *)(to + at.imaginary) = v.im;
#else
    *(SCRATCH lanes *)to = v;
#endif
}

// The reverse of `place`, for LANES numbers and for one in every lane.
#if PARTS == 2
#define PLACED(p, imaginary)                                                                       \
    make_pair(*(SCRATCH const lanes *)(p), *(SCRATCH const lanes *)((p) + (imaginary)))
#define REPEATED(p, imaginary) splat_pair((p)[0], (p)[imaginary])
#else
#define PLACED(p, imaginary) (*(SCRATCH const lanes *)(p))
#define REPEATED(p, imaginary) ((lanes)(*(p)))
#endif

INLINE value unzipped(value a, value b, const bool odd) {
#define UNZIP(x, y) (odd ? (lanes)((x).odd, (y).odd) : (lanes)((x).even, (y).even))
#if PARTS == 2
    return make_pair(UNZIP(a.re, b.re), UNZIP(a.im, b.im));
#else
    return UNZIP(a, b);
#endif
}

INLINE void transpose(value square[LANES]) {
    UNROLL for (int round = 1; round < LANES; round *= 2) {
        value next[LANES];
        UNROLL for (int i = 0; i < LANES; i++) {
            next[i] = unzipped(square[2 * i % LANES], square[2 * i % LANES + 1], 2 * i >= LANES);
        }
        UNROLL for (int i = 0; i < LANES; i++) square[i] = next[i];
    }
}

// The lanes past a line's end repeat its last element.
INLINE void copy_block(SCRATCH PART *to, const panel_layout at, block b) {
    const int whole_places = b.places / LANES * LANES;
    int whole_lines = 0;
    if (b.place_stride == 1) {
        whole_lines = b.lines;
        for (int line = 0; line < b.lines; line++) {
            const long start = b.at + line * b.line_stride;
            for (int x = 0; x < whole_places; x += LANES) {
                prefetch_element(b.base, start + x + 4 * b.line_stride);
                place(to, at, line, x,
                      conjugated(load_stored(b.base, start + x, 1, LANES), b.conjugates));
            }
        }
    } else if (b.line_stride == 1) {
        whole_lines = b.lines / LANES * LANES;
        for (int x = 0; x < whole_places; x += LANES) {
            for (int line = 0; line < whole_lines; line += LANES) {
                value square[LANES];
                UNROLL for (int i = 0; i < LANES; i++) {
                    const long start = b.at + (x + i) * b.place_stride + line;
                    prefetch_element(b.base, start + LANES * b.place_stride);
                    square[i] = conjugated(load_stored(b.base, start, 1, LANES), b.conjugates);
                }
                transpose(square);
                UNROLL for (int i = 0; i < LANES; i++) place(to, at, line + i, x, square[i]);
            }
        }
    }
    for (int line = whole_places == b.places ? whole_lines : 0; line < b.lines; line++) {
        for (int x = line < whole_lines ? whole_places : 0; x < b.places; x += LANES) {
            const long start = b.at + line * b.line_stride + x * b.place_stride;
            const value v = load_stored(b.base, start, b.place_stride, min(b.places - x, LANES));
            place(to, at, line, x, conjugated(v, b.conjugates));
        }
    }
}

// Rows of A from row `i` and step `k` of the task on.
INLINE block rows_of_a(const product *p, task t, global const void *a, int i, int rows, long k,
                       int steps) {
    const long at = index_of(p->a, first_of_a(p, t), i, k);
    const block b = {a, at, p->a.row_stride, p->a.column_stride, rows, steps, p->conjugates_a};
    return b;
}

// Each work-item takes an even share of the tasks, in order.
#define FOR_EACH_TASK(t, block_m, block_n, body)                                                   \
    const ulong count = task_count(&p, block_m, block_n), groups = get_num_groups(0);              \
    const ulong end = count * (get_group_id(0) + 1) / groups;                                      \
    for (ulong number = count * get_group_id(0) / groups; number < end; number++) {                \
        const task t = task_of(&p, number, block_m, block_n);                                      \
        body;                                                                                      \
    }
