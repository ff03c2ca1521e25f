// NVIDIA's own instruction, in place of the portable form.

#pragma once
#include "prelude.cl"

// ptxas 13.0 miscompiles the 64-bit product that libclc's mul_hi makes.
INLINE uint high_product(uint a, uint b) {
    uint product;
    __asm__("mul.hi.u32 %0, %1, %2;" : "=r"(product) : "r"(a), "r"(b));
    return product;
}
