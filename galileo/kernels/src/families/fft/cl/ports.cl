// Reads and writes points in every form that a port can describe.

#pragma once
#include "roots.cl"
#if IS_CPU
#include "access.cl"
#endif

// One point of each of `count` lines, one line to a lane.
typedef struct {
    long at, line_stride;        // the first lane's place in memory, and the distance to the next
    int position, place_stride;  // the same in the sequence
    int count;
} run;

#if LANES == 1
#define LANE_NUMBERS 0
#else
#define LANE_NUMBERS LANE_NUMBERS_OF(LANES)
#define LANE_NUMBERS_OF(n) PASTE(LANE_NUMBERS_, n)
#define LANE_NUMBERS_2 (int2)(0, 1)
#define LANE_NUMBERS_4 (int4)(0, 1, 2, 3)
#define LANE_NUMBERS_8 (int8)(LANE_NUMBERS_4, LANE_NUMBERS_4 + 4)
#define LANE_NUMBERS_16 (int16)(LANE_NUMBERS_8, LANE_NUMBERS_8 + 8)
#endif

typedef union {
    lanes all;
    PART lane[LANES];
} lane_array;

INLINE positions positions_of(run r) { return r.position + r.place_stride * LANE_NUMBERS; }

// Point j of the lines that start at `r`, without the lanes that are past the port's end.
INLINE run point_of(const port *p, run r, int j) {
    r.at += (long)(j * p->step) * p->stride;
    r.position += j * p->step;
    if (r.position >= p->end) r.count = 0;
    while (LANES > 1 && r.count > 0 && r.position + r.place_stride * (r.count - 1) >= p->end) {
        r.count--;
    }
    return r;
}

// The points at `end` less each position.
INLINE run mirrored(const port *p, run r, int end) {
    const long at = r.at + (end - 2 * (long)r.position) * p->stride;
    return (run){at, r.line_stride - 2 * r.place_stride * p->stride, end - r.position,
                 -r.place_stride, r.count};
}

INLINE bool has_real(const port *p, int position) { return (uint)position < (uint)p->real_count; }

// Bin 0 of real samples is real, whatever memory says.
INLINE bool has_imaginary(const port *p, int position) {
    return position >= (p->form != PLAIN) && position < p->imaginary_count;
}

INLINE PART read_part(const port *p, global const PART *memory, long at) {
    return p->is_half ? (PART)vload_half(0, (global const half *)memory + at) : memory[at];
}

INLINE void write_part(const port *p, global PART *memory, long at, PART x) {
    if (PART_BYTES == 4 && p->is_half) {
        vstore_half((float)x, 0, (global half *)memory + at);
    } else {
        memory[at] = x;
    }
}

#if LANES == 1
#define BY_LANE INLINE
#else
#define BY_LANE OUTLINE
#endif

BY_LANE pair read_lanes(const port *p, global const PART *memory, run r) {
    lane_array re = {0}, im = {0};
    for (int i = 0; i < LANES && i < r.count; i++) {
        if (has_real(p, r.position)) re.lane[i] = read_part(p, memory, r.at);
        if (has_imaginary(p, r.position)) im.lane[i] = read_part(p, memory, r.at + p->imaginary);
        r.at += r.line_stride, r.position += r.place_stride;
    }
    return make_pair(re.all, im.all);
}

BY_LANE void write_lanes(const port *p, global PART *memory, run r, pair z) {
    const lane_array re = {z.re}, im = {z.im};
    for (int i = 0; i < LANES && i < r.count; i++) {
        if (has_real(p, r.position)) write_part(p, memory, r.at, re.lane[i]);
        if (has_imaginary(p, r.position)) write_part(p, memory, r.at + p->imaginary, im.lane[i]);
        r.at += r.line_stride, r.position += r.place_stride;
    }
}

#if LANES == 1
#define read_run read_lanes
#define write_run write_lanes
#define factors_of(table, r) ((r).count ? pair_at(table, (r).position) : splat_pair(0, 0))
#else
INLINE lanes reversed(lanes x) {
    lane_array from = {x}, to;
    UNROLL for (int i = 0; i < LANES; i++) to.lane[i] = from.lane[LANES - 1 - i];
    return to.all;
}

INLINE pair reversed_pair(pair z) { return make_pair(reversed(z.re), reversed(z.im)); }

// How many parts memory has for every lane of a full run: 0, 1 or 2, or -1 if lanes differ.
INLINE int parts_of(const port *p, run r) {
    const int last = r.position + r.place_stride * (LANES - 1);
    const int low = min(r.position, last), high = max(r.position, last);
    if (r.count == 0 || low >= p->real_count) return 0;
    if (r.count < LANES || low < 0 || high >= p->real_count || p->is_half) return -1;
    if (low >= p->imaginary_count) return 1;
    return has_imaginary(p, low) && has_imaginary(p, high) ? 2 : -1;
}

INLINE pair read_run(const port *p, global const PART *memory, run r) {
    const int parts = parts_of(p, r);
    global const PART *x = memory + r.at;
    if (parts < 0) return read_lanes(p, memory, r);
    if (parts == 0) return splat_pair(0, 0);
    if (parts == 1) return make_pair(load_real(x, r.line_stride, LANES), 0);
    if (p->imaginary == 1 && r.line_stride == 2) return load_pair(x, 1, LANES);
    if (p->imaginary == 1 && r.line_stride == -2) {
        return reversed_pair(load_pair(x - 2 * (LANES - 1), 1, LANES));
    }
    return make_pair(load_gather(x, r.line_stride, LANES),
                     load_gather(x + p->imaginary, r.line_stride, LANES));
}

INLINE void write_run(const port *p, global PART *memory, run r, pair z) {
    const int parts = parts_of(p, r);
    global PART *y = memory + r.at;
    if (parts < 0) {
        write_lanes(p, memory, r, z);
    } else if (parts == 2 && p->imaginary == 1 && r.line_stride == 2) {
        store_pair(y, 1, LANES, z);
    } else if (parts == 2 && p->imaginary == 1 && r.line_stride == -2) {
        store_pair(y - 2 * (LANES - 1), 1, LANES, reversed_pair(z));
    } else if (parts > 0) {
        store_real(y, r.line_stride, LANES, z.re);
        if (parts == 2) store_scatter(y + p->imaginary, r.line_stride, LANES, z.im);
    }
}

INLINE pair factors_of(global const PART *table, run r) {
    if (r.count == 0) return splat_pair(0, 0);
    if (r.place_stride == 0) return pair_at(table, r.position);
    return load_pair(table + 2 * (long)r.position, r.place_stride, r.count);
}
#endif

INLINE pair signed_input(const port *p, pair z) { return make_pair(z.re, z.im * p->scale.part[1]); }

// Point j of the lines that start at `start`.
INLINE pair read_point(const port *p, global const PART *memory, global const PART *factors,
                       run start, int j) {
    const run r = point_of(p, start, j);
    pair z = signed_input(p, read_run(p, memory, r));
    if (p->form != PLAIN) {
        const pair mirror = signed_input(p, read_run(p, memory, mirrored(p, r, p->end)));
        if (p->form == FOLDED) {
            const positions k = min(positions_of(r), (positions)p->end);
            z = fold(z, mirror, unit_root(k, 2 * p->end)).plus;
        } else {
            z = make_pair(z.re + z.im + (mirror.re - mirror.im), 0);
        }
    }
    return p->has_factors ? pair_multiply(z, factors_of(factors, r)) : z;
}

// Result k of the lines that start at `start`.
INLINE void write_point(const port *p, global PART *memory, global const PART *factors, run start,
                        int k, pair z) {
    const run r = point_of(p, start, k);
    if (p->has_factors) z = pair_multiply(conjugate(z), factors_of(factors, r));
    z = scaled(z, p->scale);
    const bool is_hartley = p->form == HARTLEY;
    write_run(p, memory, r, make_pair(is_hartley ? z.re - z.im : z.re, z.im));
    if (p->mirror) {
        const pair opposite = make_pair(is_hartley ? z.re + z.im : z.re, -z.im);
        write_run(p, memory, mirrored(p, r, p->mirror), opposite);
    }
}
