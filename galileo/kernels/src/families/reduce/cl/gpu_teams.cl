// How the work-items of a GPU's group share the slots of walk.cl.

#pragma once
#include "walk.cl"
#include "registers.cl"
#include "teams.cl"

// A work-item's place in the team that shares a slot and a split. Neighbouring work-items read
// neighbouring packets, so team-mates are `distance` apart.
typedef struct {
    long slot, split;
    int rank, distance;
} member;

INLINE member find_member(const reduction *r) {
    const uint item = get_local_id(0), slot_bits = GROUP_BITS - r->team_bits;
    const uint groups = (uint)((r->slots - 1) >> slot_bits) + 1;
    const uint split = (uint)get_group_id(0) / groups;
    const uint own = r->lanes_across ? item & ((1 << slot_bits) - 1) : item >> r->team_bits;
    const uint rank = r->lanes_across ? item >> slot_bits : item & ((1 << r->team_bits) - 1);
    member m = {((long)((uint)get_group_id(0) - split * groups) << slot_bits) + own, split,
                (int)rank, r->lanes_across ? 1 << slot_bits : 1};
    return m;
}

// The first `count` elements from `at` on, which are a whole aligned packet if `is_whole`. Unlike
// `fetch`, it needs no address but the first.
INLINE bits fetch_run(global const void *x, long at, int count, bool is_whole) {
#if BYTES == 16
    return is_whole ? fetch_whole_16(x, at) : fetch(x, at, 1, count);
#else
    if (is_whole) return PASTE(fetch_whole_, BYTES)(x, at);
    UNSIGNED(BYTES) each[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        each[lane] = lane < count ? ((global const UNSIGNED(BYTES) *)x)[at + lane] : 0;
    }
    return VECTOR(vload)(0, each);
#endif
}

INLINE bool is_packet_aligned(global const void *x, long at) {
    return ((size_t)x + at * BYTES) % (LANES * BYTES) == 0;
}

// The attempt with bins must spill, rather than take registers from the usual one.
#if LANES * PARTS * PART_BYTES <= 16
#define LIMIT_REGISTERS AT_MOST_REGISTERS(64)
#else
#define LIMIT_REGISTERS AT_MOST_REGISTERS(80)
#endif

// Two slots that share outputs agree on them, unless only one of them may use bins.
INLINE int outputs_to_write(slot s, const int most_bins) {
    return most_bins > 1 ? s.written : s.outputs;
}

// A group votes on whether to repeat its work with bins. If it does, a barrier must follow that
// work, or PoCL 3.1 sends all work-items down the branches that the first takes.
INLINE void start_vote(local int *votes) {
    if (get_local_id(0) == 0) *votes = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE bool any_vote(local int *votes, bool own) {
    if (own) atomic_or(votes, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *votes != 0;
}
