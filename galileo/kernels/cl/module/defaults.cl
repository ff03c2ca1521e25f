// The parameters of a module's prelude, with the values that an editor sees: T is f16.

#pragma once

#define IS_MODULE 1
#define LANES 2
#define OVERLOADED
#define HAS_HALVES 1  // whether T is stored in 16-bit floats
#define GALILEO_VIEW_DIMS 16
#define T galileo_f16
#define galileo_value float
#define galileo_part float
#define GALILEO_DTYPE GALILEO_DTYPE_F16
#define GALILEO_DTYPE_F16 1

#include "types.cl"
