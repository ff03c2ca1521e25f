// The parameters of a program that sorts, with the values that an editor sees. PART is the signed
// integer of the elements' width, whatever their type.

#pragma once
#include "defaults/integer.cl"

#define GROUP_BITS 8  // log2 of the work-items in a GPU's group
#define TILE 4096     // the elements that a group sorts without a merge through global memory
#define RADIX_TILE 4096  // the same in a radix sort
#define SUMMED 8  // the digits whose counts a group adds up
