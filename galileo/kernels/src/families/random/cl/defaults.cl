// The parameters of a program of random kernels, with the values that an editor sees.

#pragma once

#define GROUP 256  // the work-items in a GPU's group

// Each kernel has its own of these. DRAW is one of the `draw_` functions.
#define NAME random_bits
#define DRAW(d, number, ...) draw_block(d, number, 0) __VA_OPT__(.re)
