// Copies from global to local memory, which cp.async does with no register in between.

#pragma once
#include "prelude.cl"

// Starts the copy of an element of 4, 8 or 16 bytes, through the first-level cache.
#define ASYNC_COPY_ELEMENT(to, from)                                                               \
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"((uint)(size_t)(to)),        \
                     "l"((size_t)(from)), "n"(sizeof(*(from)))                                     \
                     : "memory")

// Starts the copy of the 16 bytes at `offset`.
INLINE void async_copy(local void *to, global const void *from, int offset) {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                     :
                     : "r"((uint)(size_t)to + offset), "l"((size_t)from + offset)
                     : "memory");
}

// Starts a copy of which the bytes past the first `bytes` become zeros and are not read.
INLINE void async_copy_padded(local void *to, global const void *from, int bytes) {
    __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(
                         (uint)(size_t)to),
                     "l"((ulong)from), "r"(bytes)
                     : "memory");
}

// Makes one batch of the copies that were started since the last.
INLINE void async_commit(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

// Waits until at most `count` batches are under way. The count must be a constant.
#define ASYNC_WAIT(count) __asm__ volatile("cp.async.wait_group %0;" ::"n"(count) : "memory")

INLINE void async_wait_all(void) { __asm__ volatile("cp.async.wait_all;" ::: "memory"); }
