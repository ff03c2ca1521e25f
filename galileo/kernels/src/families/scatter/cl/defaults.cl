// The parameters of a program that scatters and counts, with the values that an editor sees.

#pragma once

#define LOCAL_BINS 4096  // the most bins that a GPU's group counts in local memory
#define RUN_CHUNK 32     // the sorted entries that a GPU's work-item combines
