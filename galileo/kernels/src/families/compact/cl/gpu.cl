// Counts and compacts on a GPU. Each work-item has 16 neighbouring bools of its group's tile.

#include "flags.cl"

#if GPU_TILE != 16 * SHARERS
#error "a work-item loads 16 bools"
#endif

INLINE uint own_flags(const compaction *job, global const uchar *bools) {
    const long at = (long)get_group_id(0) * GPU_TILE + SHARER * 16, left = job->count - at;
    if (left <= 0) return 0;
    global const uchar *own = bools + job->mask_first + at;
    if (left < 16 || (size_t)own % 16 != 0) return flags_from(own, min(left, 16L));
    const ulong2 bytes = *(global const ulong2 *)own;
    return flags_of(bytes.x) | flags_of(bytes.y) << 8;
}

kernel GROUP_OF(SHARERS) void count_true(global long *counts, global const uchar *bools,
                                         compaction job) {
    local int total;
    if (SHARER == 0) total = 0;
    const int count = popcount(own_flags(&job, bools));
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&total, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (SHARER == 0) counts[get_group_id(0)] = total;
}

// The group lists the chosen places in local memory, so that its stores are to neighbours. `ends`
// has the running sums of the counts.
kernel GROUP_OF(SHARERS) void compact(global PART *out, global const uchar *bools,
                                      global const PART *x, global const long *ends,
                                      compaction job) {
    local int counts[SHARERS], sums[SHARERS / 16];
    local ushort places[GPU_TILE];
    const int item = SHARER;
    uint flags = own_flags(&job, bools);
    counts[item] = popcount(flags);
    barrier(CLK_LOCAL_MEM_FENCE);

    // The counts before this one among its 16 neighbours, and then those of the earlier sixteens.
    int before = 0;
    UNROLL for (int i = 0; i < 16; i++) before += i < item % 16 ? counts[(item & -16) + i] : 0;
    if (item % 16 == 15) sums[item / 16] = before + popcount(flags);
    barrier(CLK_LOCAL_MEM_FENCE);
    int total = 0;
    UNROLL for (int i = 0; i < SHARERS / 16; i++) {
        before += i < item / 16 ? sums[i] : 0;
        total += sums[i];
    }
    ROLLED for (; flags != 0; flags &= flags - 1) {
        places[before++] = item * 16 + 31 - clz(flags & -flags);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const long group = get_group_id(0), start = group > 0 ? ends[group - 1] : 0;
    // Another thread may have changed the mask since it was counted.
    const int count = min((long)total, ends[group] - start);
    for (int i = item; i < count; i += SHARERS) {
        const long place = group * GPU_TILE + places[i];
        out[start + i] = PART_BYTES == 8 && job.gives_places ? place : x[job.x_first + place];
    }
}
