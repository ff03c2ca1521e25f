// A warp's own instructions, in place of the portable forms. They use no local memory.

#pragma once
#include "prelude.cl"

#define SUBGROUP 32

INLINE void subgroup_barrier(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

#define SHUFFLE_WIDTH 32

INLINE uint subgroup_word(uint x, int distance) {
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(x) : "r"(distance));
    return x;
}

// A vote for each bit is faster than the instruction that matches whole words.
INLINE uint subgroup_match(uint byte, local uint *masks) {
    uint peers = ~0u;
    UNROLL for (int bit = 0; bit < 8; bit++) {
        uint same;
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
                         " vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
                         : "=r"(same)
                         : "r"(byte & 1 << bit));
        peers &= same;
    }
    return peers;
}
