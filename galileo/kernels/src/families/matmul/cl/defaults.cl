// The parameters of a matmul program, with the values that an editor sees.

#pragma once

// Only a CPU's work-items hold vectors.
#ifndef IS_CPU
#define LANES 1
#endif

#define KERNEL matmul
#define STORED_PART float  // the OpenCL type of the inputs' parts

// Tasks that run together cover this many rows of blocks, and so share their inputs in the cache.
#define BAND 8

// The tile of C that a GPU's group or a CPU's registers hold.
#define TILE_M 64
#define TILE_N 64

// The GPU's tiled kernels.
#define TILE_K 16
#define STAGES 2
#define ITEM_M 4  // the sums of a work-item
#define ITEM_N 4
#define IS_GATHERED 0  // whether the inputs are loaded element by element
#define NARROW_CHUNK_BYTES 16

// The CPU's packed kernel: the most rows and columns of C in one task.
#define BLOCK_M 256
#define BLOCK_N 256

// The kernels for few rows.
#define ROWS 8
#define COLUMNS 2
#define STEPS 4
#define PADDING 4
#define SWEPT_BYTES 65536

// The kernels whose tiles do not decide it have this many work-items in a group.
#define GROUP_SIZE 256

// The most elements of both inputs of a batched product on a CPU, and its longest side.
#define BATCHED_CELLS 288
#define BATCHED_SIDE 16
