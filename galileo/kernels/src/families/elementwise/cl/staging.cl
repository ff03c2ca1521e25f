// On a CPU, an operand's tile is used in place if it is dense in memory. Any other goes through a
// dense copy in the first-level cache, so that ops need one loop for all layouts.

#pragma once
#include "cpu_tiles.cl"

#define WIDTH 1
#include "staging_width.cl"
#define WIDTH 2
#include "staging_width.cl"
#define WIDTH 4
#include "staging_width.cl"
#define WIDTH 8
#include "staging_width.cl"
#define WIDTH 16
#include "staging_width.cl"
