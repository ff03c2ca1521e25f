// How the reductions and scans find their operands.
//
// The operands are 0 the input, 1 the output, 2 a centre for each output, and 3 the element's
// number among those that are reduced. Dimension 0 is the innermost kept one and dimension 1 the
// innermost reduced one; the other kept ones follow, and then the other reduced ones.
//
// The lanes of a packet run either across neighbouring outputs or along the reduced dimension. A
// slot is the outputs that are worked on together, and a step is one packet of its input. When
// slots are few, each one's steps are split, and a second launch merges the partial states.

#pragma once
#include "defaults.cl"
#include "dims.cl"
#include "formats.cl"

// Mirrors `Reduction` in arguments.rs.
typedef struct {
    position first;
    long slots, slots_per_row, slot_width;
    long steps, steps_per_run, steps_per_split;
    long splits;          // of the steps; while merging, the partial states of each slot
    long units_per_item;  // on a CPU: pairs of a slot and a split for each work-item
    int kept_end, ndim;
    int lanes_across;
    int team_bits;        // on a GPU: log2 of the work-items that share a slot and a split
    int stage;
    int is_flipped;       // whether to find the least and not the greatest, or all and not any
    int of_sizes;         // whether absolute values are reduced
    int takes_root;
    int stores_wide;      // whether a result of a 16-bit float type is stored as f32
    int has_centre;
    number parameter;     // a divisor or the order of a norm, and then the elements of a result
    dimension dim[MAX_DIMS + 1];
} reduction;

#define WHOLE 0
#define PARTIAL 1
#define MERGE 2

typedef VECTOR(long) indices;

INLINE long lane_stride(const reduction *r, int operand) {
    return r->lanes_across ? r->dim[0].stride[operand] : r->dim[1].stride[operand];
}

INLINE bits fetch_at(const reduction *r, global const void *x, position p, int count) {
    return fetch(x, p.at[0], lane_stride(r, 0), count);
}

INLINE int lanes_for(long elements) { return (int)min(elements, (long)LANES); }

// Where a slot starts, how many outputs it has, and how many of them no later slot has.
typedef struct {
    position first;
    int outputs, written;
} slot;

INLINE slot find_slot(const reduction *r, ulong number) {
    const ulong row = r->kept_end > 2 ? number / (ulong)r->slots_per_row : 0;
    long column = (number - row * r->slots_per_row) * r->slot_width, end = r->dim[0].size;
#if !IS_CPU
    // A short last slot would hold up its whole group, so it repeats some of its neighbour's work.
    const long last = max(end - r->slot_width, 0L);
    end = column < last ? last : end;
    column = min(column, last);
#endif
    slot s = {locate(advance(r->first, &r->dim[0], column), r->dim, 2, r->kept_end, row),
              (int)min(r->slot_width, r->dim[0].size - column),
              (int)min(r->slot_width, end - column)};
    return s;
}

// `bins` is a constant: how many of the kernel's BINS are in use.
#define EACH_BIN UNROLL for (int bin = 0; bin < BINS; bin++) if (bin < bins)

// Where a step starts, and how many elements are left in its run from there on.
typedef struct {
    position first;
    long left;
} step_start;

INLINE step_start find_step(const reduction *r, position first, ulong number) {
    const ulong run = r->ndim > r->kept_end ? number / (ulong)r->steps_per_run : 0;
    const long along = (number - run * r->steps_per_run) * (r->lanes_across ? 1 : LANES);
    step_start s = {locate(advance(first, &r->dim[1], along), r->dim, r->kept_end, r->ndim, run),
                    r->dim[1].size - along};
    return s;
}
