// The order of elements. Each maps to a key, which is a signed integer of its own width.

#pragma once
#include "defaults.cl"
#include "prelude.cl"

#define GROUP (1 << GROUP_BITS)
#define GREATEST ((PART)(~0UL >> (65 - 8 * PART_BYTES)))

// Mirrors `Ordering` in arguments.rs.
typedef struct {
    long flip;       // the bits that make an unsigned order signed, or an ascending one descend
    long magnitude;  // all bits of a float but its sign, and 0 for an integer
    long infinity;   // the bits of a float's infinity, and 0 for an integer
} ordering;

// Elements that compare equal have one key. So have all NaNs, and theirs is the greatest.
INLINE PART key_of(const ordering *o, PART x) {
    const PART size = x & (PART)o->magnitude;
    const PART in_order = x < 0 && o->magnitude != 0 ? -size : x;
    return size > (PART)o->infinity ? GREATEST : in_order ^ (PART)o->flip;
}

// Mirrors `Sorting` in arguments.rs. The rows lie one after another.
typedef struct {
    long first[3];   // of each of the kernel's buffers of elements
    long rows, length;
    long run;        // the length of the sorted runs that the launch makes, or merges in pairs
    long per_group;  // on a CPU, the runs or elements of a work-item; on a GPU, the rows of a group
    long passes;     // how many merging launches follow
    long kept;       // the bits of each element that stay in the result
    ordering order;
} sorting;

// The pair of neighbouring runs that holds a column of a row.
typedef struct {
    long start, left, right;  // its first column, and the lengths of its runs
} run_pair;

INLINE run_pair find_pair(long column, long run, long length) {
    const long start = column & -(2 * run), left = min(run, length - start);
    const run_pair pair = {start, left, min(run, length - start - left)};
    return pair;
}
