// What the filter kernels are told. Their operands are the output, the signal and the taps. A
// result is the sum of the taps times a window of the signal, which is zero beyond its ends.

#pragma once
#include "defaults.cl"
#include "dims.cl"

// Mirrors `FilterAxis` in mod.rs.
typedef struct {
    dimension dim;  // its size counts the results
    long length;    // of the signal
    long start;     // where the first result's window starts
    long tiles;     // the tasks along it
    long taps;
} filter_axis;

// Mirrors `Filtering`. To the polyphase kernel, the rows of the taps are their phases.
typedef struct {
    position first;
    filter_axis columns, rows;
    long tasks;
    long up, down;
    int across_bits;  // the logarithm of the work-items along a row of a GPU's tile
    int pitch;        // the cells of such a row
    int rank, groups;
    dimension batch[MAX_DIMS];
} filtering;

// A tile of results: its numbers along both axes, and where its image starts in each operand.
typedef struct {
    long column, row;
    position image;
} task;

INLINE task task_of(const filtering *job, ulong number) {
    const ulong line = number / job->columns.tiles, image = line / job->rows.tiles;
    return (task){number - line * job->columns.tiles, line - image * job->rows.tiles,
                  locate(job->first, job->batch, 0, job->rank, image)};
}

#if PARTS == 2
#define ZERO splat_pair(0, 0)

INLINE value multiply_add(value a, value b, value sum) {
    const lanes re = a.re * b.re + sum.re, im = a.re * b.im + sum.im;
    return make_pair(re - a.im * b.im, a.im * b.re + im);
}
#else
#define ZERO ((lanes)0)

INLINE value multiply_add(value a, value b, value sum) { return a * b + sum; }
#endif

// One number in memory. A GPU moves both parts at once.
#if PARTS == 1
typedef PART element;
INLINE value value_of(element x) { return (lanes)x; }
#elif IS_CPU
typedef PASTE(PART, 2) element __attribute__((aligned(PART_BYTES)));
#else
typedef PASTE(PART, 2) element;
#endif
#if PARTS == 2
INLINE value value_of(element x) { return splat_pair(x.x, x.y); }
#endif

// The sum of the lanes.
INLINE PART total(lanes x) {
    const union {
        lanes all;
        PART lane[LANES];
    } each = {x};
    PART sum = each.lane[0];
    UNROLL for (int i = 1; i < LANES; i++) sum += each.lane[i];
    return sum;
}

#if PARTS == 1
#define element_of total
#else
INLINE element element_of(value x) { return (element)(total(x.re), total(x.im)); }
#endif
