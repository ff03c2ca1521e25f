// Moves a tile between a slot and memory in which it is unaligned, strided or in several rows, as
// in a stencil. Neighbouring work-items take neighbouring elements, and not their own packets, so
// barriers must part these moves from the instructions.

#pragma once
#include "gpu_slots.cl"

// So many work-items share each part of the tile.
#define MOVERS 32
#define MOVED (TILE / (GROUP / MOVERS))

// Shorter rows take longer to find than to move.
#define SHORTEST_RUN 64

#if PARTS == 2
typedef PASTE(PART, 2) element;
#else
typedef PART element;
#endif

// Whether operand `k` can be moved in this way.
INLINE bool has_runs(const job *j, int k) {
    return j->type[k] == DTYPE_NUMBER && (j->is_flat[k] || j->size[0] >= SHORTEST_RUN);
}

// A load may still be under way when this returns.
INLINE void move_element(local element *cell, global element *memory, const bool is_load) {
    if (!is_load) {
        *memory = *cell;
        return;
    }
#if HAS_ASYNC_COPY && BYTES >= 4
    ASYNC_COPY_ELEMENT(cell, memory);
#else
    *cell = *memory;
#endif
}

INLINE void move_runs(const job *j, int k, global void *base, tile t, local packet *cells,
                      uint slot, const bool is_load) {
    const int mover = get_local_id(0) % MOVERS, first = get_local_id(0) / MOVERS * MOVED;
    const int end = min(first + MOVED, t.count);
    const long stride = j->operand[k].stride[0];
    ROLLED for (int e = first, count; e < end; e += count) {
        const run r = find_run(j, k, t.start + e);
        local element *cell = (local element *)cell_at(cells, slot, e + mover);
        global element *memory = (global element *)base + r.at + mover * stride;
        count = min(r.room, end - e);
        if (count == MOVED && stride == 1) {
            UNROLL for (int i = 0; i < MOVED; i += MOVERS) move_element(cell + i, memory + i, is_load);
            continue;
        }
        _Pragma("unroll 4") for (int i = 0; i < count - mover; i += MOVERS) {
            move_element(cell + i, memory, is_load);
            memory += MOVERS * stride;
        }
    }
    ROLLED for (int e = t.count + get_local_id(0); is_load && e < TILE; e += GROUP) {
        *(local element *)cell_at(cells, slot, e) = 0;
    }
}
