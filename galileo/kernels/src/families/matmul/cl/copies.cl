// Copies chunks from global to local memory while the arithmetic goes on.
//
// begin_copy starts one, of which the bytes past the first `bytes` become zeros and are not read.
// end_batch closes those of one tile, await_batches waits until at most STAGES - 2 tiles are under
// way, and land_copy completes one that went through a register, as all do with
// HOLDS_COPIES. There are then two stages.

#pragma once
#include "chunks.cl"
#if HAS_ASYNC_COPY
#include "async_copies.cl"
#endif

#if HAS_ASYNC_COPY && !IS_GATHERED
#define HOLDS_COPIES 0

INLINE void begin_copy(local chunk *to, global const void *from, int bytes, uint4 *registers) {
    async_copy_padded(to, from, bytes);
}

INLINE void end_batch(void) { async_commit(); }
INLINE void await_batches(void) { ASYNC_WAIT(STAGES - 2); }
INLINE void land_copy(local chunk *to, const uint4 *registers) {}

#else
#define HOLDS_COPIES 1

// Here `bytes` must be 0 or 16.
INLINE void begin_copy(local chunk *to, global const void *from, int bytes, uint4 *registers) {
    *registers = bytes ? *(global const uint4 *)from : (uint4)0;
}

INLINE void end_batch(void) {}
INLINE void await_batches(void) {}
INLINE void land_copy(local chunk *to, const uint4 *registers) { to->bits = *registers; }

#endif
