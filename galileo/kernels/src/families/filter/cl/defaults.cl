// The parameters of a filter program, with the values that an editor sees.

#pragma once

// A GPU's work-item has single numbers.
#ifndef IS_CPU
#define LANES 1
#endif

#define MOST_TAPS 256  // along a row
#define BLOCK 512      // the results of a CPU's task
#define RUN 9          // the neighbouring results of a GPU's work-item
