// Hopper's copy engine, which moves a box of a matrix into local memory with zeros past its edges,
// and the barriers that count the bytes as they arrive.

#pragma once
#include "epilogue.cl"

#define LOCAL_ADDRESS(p) ((uint)(size_t)(p))

INLINE void start_barrier(local ulong *barrier, uint arrivals) {
    __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(LOCAL_ADDRESS(barrier)),
                     "r"(arrivals)
                     : "memory");
}

INLINE void show_barriers_to_engine(void) {
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

INLINE void arrive(local ulong *barrier) {
    __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(LOCAL_ADDRESS(barrier))
                     : "memory");
}

INLINE void arrive_expecting(local ulong *barrier, uint bytes) {
    __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(
                         LOCAL_ADDRESS(barrier)),
                     "r"(bytes)
                     : "memory");
}

// Waits for the end of the barrier's phase of this parity.
INLINE void await(local ulong *barrier, uint parity) {
    __asm__ volatile("{\n"
                     ".reg .pred is_over;\n"
                     "again: mbarrier.try_wait.parity.shared::cta.b64 is_over, [%0], %1;\n"
                     "@!is_over bra again;\n"
                     "}" ::"r"(LOCAL_ADDRESS(barrier)),
                     "r"(parity)
                     : "memory");
}

#define MAP_WORDS 32

#define SET_FIELD(field, bits, text, ...)                                                          \
    __asm__ volatile("tensormap.replace.tile." #field ".shared::cta.b1024." #bits " [%0], " text   \
                     ";" ::"r"(LOCAL_ADDRESS(draft)),                                              \
                     __VA_ARGS__                                                                   \
                     : "memory")
#define SET_AXIS(axis, size, box)                                                                  \
    SET_FIELD(global_dim, b32, #axis ", %1", "r"((uint)(size)));                                   \
    SET_FIELD(box_dim, b32, #axis ", %1", "r"((uint)(box)));                                       \
    SET_FIELD(element_stride, b32, #axis ", %1", "r"(1))

// Has a whole warp write the engine's description of `lines` lines of `length` elements, in boxes
// of `box_lines` lines of 128 swizzled bytes. OpenCL has no call that makes one on the host.
//
// A third axis counts in steps of 16 bytes, so any batch of aligned matrices is one map.
INLINE void write_map(global uint *map, local uint *draft, global const stored *base, long length,
                      long lines, long line_stride, int box_lines) {
    const int lane = get_local_id(0) % 32;
    draft[lane] = 0;
    sync_warp();
    if (lane == 0) {
        SET_FIELD(global_address, b64, "%1", "l"((ulong)base));
        SET_FIELD(rank, b32, "%1", "r"(2));
        SET_AXIS(0, length, 128 / sizeof(stored));
        SET_AXIS(1, lines, box_lines);
        SET_AXIS(2, 0x7fffffff, 1);
        SET_FIELD(global_stride, b64, "0, %1", "l"(line_stride * sizeof(stored)));
        SET_FIELD(global_stride, b64, "1, %1", "l"(16L));
        SET_FIELD(elemtype, b32, "%1", "n"(ELEMENT_CODE));
        SET_FIELD(interleave_layout, b32, "%1", "n"(0));
        SET_FIELD(swizzle_mode, b32, "%1", "n"(3));
        SET_FIELD(fill_mode, b32, "%1", "n"(0));
    }
    sync_warp();
    __asm__ volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
                     ".sync.aligned [%0], [%1], 128;\n"
                     "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;\n"
                     "cp.async.bulk.commit_group;\n"
                     "cp.async.bulk.wait_group.read 0;" ::"l"((ulong)map),
                     "r"(LOCAL_ADDRESS(draft))
                     : "memory");
}

// `matrix` is where the matrix starts, in elements.
INLINE void begin_box(local uchar *to, global const uint *map, long matrix, int place, int line,
                      local ulong *barrier) {
    __asm__ volatile("cp.async.bulk.tensor.3d.shared::cluster.global.tile"
                     ".mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(
                         LOCAL_ADDRESS(to)),
                     "l"((ulong)map), "r"(place), "r"(line),
                     "r"((int)(matrix * sizeof(stored) / 16)), "r"(LOCAL_ADDRESS(barrier))
                     : "memory");
}
