// What the kernels that count and compact share. Each group has a tile of a mask, whose counts an
// ordinary running sum turns into the tiles' places in the output.

#pragma once
#include "defaults.cl"
#include "shares.cl"

// Mirrors `Compaction` in arguments.rs.
typedef struct {
    long mask_first, x_first;
    long count, per_group;
    long gives_places;  // whether the output gets the elements' numbers in place of the elements
} compaction;

// A bit for each of eight bools, which any byte but 0 makes true.
INLINE ulong flags_of(ulong bytes) {
    const ulong low = 0x7f7f7f7f7f7f7f7fUL;
    return ((((bytes & low) + low) | bytes) & ~low) * 0x0002040810204081UL >> 56;
}

// The same for `count` bools, one by one.
INLINE ulong flags_from(global const uchar *bools, int count) {
    ulong flags = 0;
    ROLLED for (int i = 0; i < count; i++) flags |= (ulong)(bools[i] != 0) << i;
    return flags;
}
