// The dimensions that a kernel walks, for several operands at once. The host has merged and
// ordered them, innermost first.

#pragma once
#include "prelude.cl"

#define OPERANDS 4

// Mirrors `Dim` in arguments.rs. Strides count elements.
typedef struct {
    long size;
    long stride[OPERANDS];
} dimension;

// An element's index in each operand.
typedef struct {
    long at[OPERANDS];
} position;

INLINE position advance(position p, const dimension *dim, long steps) {
    UNROLL for (int operand = 0; operand < OPERANDS; operand++) {
        p.at[operand] += steps * dim->stride[operand];
    }
    return p;
}

// Moves to the element with this running number in the dimensions from `first` up to `end`.
INLINE position locate(position p, const dimension *dims, int first, int end, ulong number) {
    ROLLED for (int d = first; d < end; d++) {
        const ulong rest = d + 1 < end ? number / (ulong)dims[d].size : 0;
        p = advance(p, &dims[d], number - rest * dims[d].size);
        number = rest;
    }
    return p;
}
