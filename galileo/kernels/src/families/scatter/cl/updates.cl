// What the kernels that scatter share. The output is a matrix with a row for each bin, and each
// entry has an index of a bin and a row of values.

#pragma once
#include "defaults.cl"
#include "prelude.cl"

// Mirrors `Update` in mod.rs.
#define ADD 0
#define MULTIPLY 1
#define MINIMUM 2
#define MAXIMUM 3

// Mirrors `Scattering` in mod.rs.
typedef struct {
    long out_first, indices_first, values_first;
    long entries, bins, width;
    long entry_stride, column_stride;  // of the values
    long per_group;                    // on a CPU: the entries or columns of a work-item
    int update;
    int has_tables;  // on a CPU: whether each work-item has an output of its own
    int has_order;   // on a GPU: whether the entries are read in a given order
    int wraps;       // whether a negative index counts from the end
} scattering;

// Integers wrap, and a NaN is both the minimum and the maximum.
INLINE PART updated(const int update, PART a, PART b) {
#if IS_FLOAT
    if (update <= MULTIPLY) return update == ADD ? a + b : a * b;
#else
    const UNSIGNED(PART_BYTES) x = a, y = b;
    if (update <= MULTIPLY) return update == ADD ? x + y : x * y;
#endif
    return (update == MINIMUM ? b < a : b > a) || b != b ? b : a;
}
