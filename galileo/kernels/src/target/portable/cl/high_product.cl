// The high word of a product, for which a target may need an instruction of its own.

#pragma once
#include "prelude.cl"

INLINE uint high_product(uint a, uint b) { return mul_hi(a, b); }
