// Chunks of 16 bytes, the most that a GPU's work-item moves at once.

#pragma once
#include "elements.cl"

#define CHUNK (16 / (PART_BYTES * PARTS))

typedef union {
    uint4 bits;
    value element[CHUNK];
} chunk;

// The same elements in a C that has the inputs' type.
#if IS_NARROW
typedef union {
    UNSIGNED(NARROW_CHUNK_BYTES) bits;
    stored element[CHUNK];
} narrow_chunk;
#endif

// Whether C's rows can be written in chunks, in a block that starts at `at`.
INLINE bool takes_chunks(const product *p, long at) {
    return p->c.column_stride == 1 && (at | p->c.row_stride) % CHUNK == 0;
}

// As old_element and update, for a chunk.
INLINE chunk old_chunk(const product *p, global const void *c, long at) {
    chunk old = {(uint4)0};
    if (!p->reads_c) return old;
#if IS_NARROW
    if (!p->is_wide) {
        narrow_chunk x;
        x.bits = ((global const narrow_chunk *)((global const stored *)c + at))->bits;
        UNROLL for (int e = 0; e < CHUNK; e++) old.element[e] = widen(x.element[e]);
        return old;
    }
#endif
    old.bits = *(global const uint4 *)((global const wide *)c + at);
    return old;
}

INLINE void update_chunk(const product *p, global void *c, long at, chunk x, chunk old) {
    UNROLL for (int e = 0; e < CHUNK; e++) {
        x.element[e] = scaled_result(p, x.element[e], old.element[e]);
    }
#if IS_NARROW
    if (!p->is_wide) {
        narrow_chunk result;
        UNROLL for (int e = 0; e < CHUNK; e++) result.element[e] = narrow(x.element[e]);
        ((global narrow_chunk *)((global stored *)c + at))->bits = result.bits;
        return;
    }
#endif
    *(global uint4 *)((global wide *)c + at) = x.bits;
}
