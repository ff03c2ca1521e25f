// What the tensor cores' kernels add to matmul's parameters, with the values that an editor sees.

#pragma once
#include "matmul/cl/defaults.cl"

// The PTX of the instruction, and the macro that makes a sum one of its operands.
#define INSTRUCTION "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
#define SUM(x) "+f"(x)

#define IS_TF32 1   // whether f32 inputs are rounded to tf32
#define IS_SPLIT 0  // whether each is the sum of two tf32 numbers

// mma.cl: the part of the tile that a warp computes.
#define WARP_M 32
#define WARP_N 32

// wgmma.cl: a work-item's sums in the instruction, and the copy engine's number for the inputs.
#define SUM_NAMES "%0, %1"
#define SUM_LIST(s) SUM(s[0]), SUM(s[1])
#define ELEMENT_CODE 2

// split_tf32.cl: the side of the square that a group transposes.
#define SQUARE 32
