// Copies 16-byte chunks from global to local memory while the arithmetic goes on.
//
// begin_copy starts one, end_batch closes those of one tile, await_batches waits until at most
// STAGES - 2 tiles are under way, and land_copy completes one that went through a register.

#define CHUNK (16 / (PART_BYTES * PARTS))

typedef union {
    uint4 bits;
    value element[CHUNK];
} chunk;

#ifdef STYLE_NVIDIA

// cp.async writes local memory itself, with no register in between.
INLINE void begin_copy(local chunk *to, global const chunk *from, uint4 *held) {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)to),
                     "l"((ulong)from)
                     : "memory");
}

INLINE void end_batch(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

INLINE void await_batches(void) {
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
}

INLINE void land_copy(local chunk *to, const uint4 *held) {}

#else

INLINE void begin_copy(local chunk *to, global const chunk *from, uint4 *held) {
    *held = from->bits;
}

INLINE void end_batch(void) {}
INLINE void await_batches(void) {}
INLINE void land_copy(local chunk *to, const uint4 *held) { to->bits = *held; }

#endif
