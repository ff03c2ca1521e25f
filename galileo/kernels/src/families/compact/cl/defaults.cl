// The parameters of a program that compacts, with the values that an editor sees. PART is the
// unsigned integer of the elements' width, whatever their type.

#pragma once
#include "defaults/integer.cl"

#define GPU_TILE 4096  // the elements of a GPU's group
