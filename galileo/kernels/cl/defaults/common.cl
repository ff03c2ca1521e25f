// The parameters of every program, with the values that an editor sees: f32 on a GPU.
//
// A program's source defines its own, and leaves out every file with "defaults" in its path.

#pragma once

// Whether the kernels have the CPU skeletons, and whether the program is a user's module.
#ifndef IS_CPU
#define IS_CPU 0
#endif
#ifndef IS_MODULE
#define IS_MODULE 0
#endif

// How many elements a work-item holds in one value: 1, 2, 4, 8 or 16.
#ifndef LANES
#define LANES 4
#endif

#ifndef DTYPE
#define DTYPE f32     // the type in memory
#define BYTES 4       // its size
#define PART float    // the OpenCL type that it computes in, or each half of a complex element does
#define PART_BYTES 4  // the size of that
#define PARTS 1       // 2 for a complex element
#define IS_FLOAT 1    // real or complex
#define IS_SIGNED 0   // a signed integer
#endif

#define IS_BOOL 0
#define IS_NARROW 0  // whether it computes in a wider type
#define GPU_GROUP 256  // the usual work-items in a group
#define MAX_DIMS 16
#define HAS_FP64 1

// Whether the target has async_copies.cl.
#ifndef HAS_ASYNC_COPY
#define HAS_ASYNC_COPY 0
#endif
