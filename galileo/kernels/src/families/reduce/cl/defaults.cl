// The parameters of a program of reductions, with the values that an editor sees.

#pragma once

#define GROUP_BITS 8     // log2 of the work-items in a GPU's group
#define SLOT_PACKETS 64  // the states that a CPU's work-item keeps

// Each kernel has its own of these.
#define NAME sum_f32
#define REDUCER "bins.cl"  // the file with `state`, `identity`, `lift`, `combine` and `finish`
#define BINS 2             // 2 for bins.cl, and otherwise 1
#define HAS_CENTRE 0       // whether an earlier reduction gives each output a number
#define IS_POWER 0         // see spread.cl

// The name and size of the result's type, and of the type that it computes in.
#define RESULT f32
#define RESULT_BYTES 4
#define WIDE f32
#define WIDE_BYTES 4
