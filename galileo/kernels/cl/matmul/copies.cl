// Copies chunks from global to local memory while the arithmetic goes on.
//
// begin_copy starts one, of which the bytes past the first `bytes` become zeros and are not read.
// end_batch closes those of one tile, await_batches waits until at most STAGES - 2 tiles are under
// way, and land_copy completes one that went through a register, as all do with
// HOLDS_COPIES. There are then two stages.

#if defined(STYLE_NVIDIA) && !IS_GATHERED
#define HOLDS_COPIES 0

// cp.async writes local memory itself, with no register in between.
INLINE void begin_copy(local chunk *to, global const void *from, int bytes, uint4 *held) {
    __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(
                         (uint)(size_t)to),
                     "l"((ulong)from), "r"(bytes)
                     : "memory");
}

INLINE void end_batch(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

INLINE void await_batches(void) {
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
}

INLINE void land_copy(local chunk *to, const uint4 *held) {}

#else
#define HOLDS_COPIES 1

// Here `bytes` must be 0 or 16.
INLINE void begin_copy(local chunk *to, global const void *from, int bytes, uint4 *held) {
    *held = bytes ? *(global const uint4 *)from : (uint4)0;
}

INLINE void end_batch(void) {}
INLINE void await_batches(void) {}
INLINE void land_copy(local chunk *to, const uint4 *held) { to->bits = *held; }

#endif
