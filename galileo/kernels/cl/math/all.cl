// The functions that formulas in the program's type use.

#pragma once
#include "prelude.cl"
#if IS_FLOAT
#include "power.cl"
#include "trigonometric.cl"
#include "arcs.cl"
#if PARTS == 2
#include "complex_hyperbolic.cl"
#endif
#else
#include "integer.cl"
#endif
