// Counts and compacts on a CPU, with a loop over the bits that are set in each 64 bools.

#include "defaults/cpu.cl"
#include "flags.cl"

kernel GROUP_OF(1) void count_true(global long *counts, global const uchar *bools, compaction job) {
    const share own = find_share(get_group_id(0), job.per_group, job.count);
    global const uchar *flags = bools + job.mask_first;
    long count = 0, at = own.first;
    // Each lane counts in a byte, which 64 steps cannot fill.
    ROLLED for (; at + 1024 <= own.end; at += 1024) {
        char16 sums = 0;
        UNROLL for (int i = 0; i < 1024; i += 16) {
            sums -= LOAD_RUN(global, uchar, 16, flags + at + i) != (uchar)0;
        }
        const ulong bytes = as_ulong(sums.lo + sums.hi), even = 0x00ff00ff00ff00ffUL;
        count += ((bytes & even) + (bytes >> 8 & even)) * 0x0001000100010001UL >> 48;
    }
    ROLLED for (; at < own.end; at++) count += flags[at] != 0;
    counts[get_group_id(0)] = count;
}

INLINE ulong next_flags(global const uchar *bools, long left) {
    if (left < 64) return flags_from(bools, left);
    ulong flags = 0;
    UNROLL for (int i = 0; i < 64; i += 8) {
        flags |= flags_of(as_ulong(LOAD_RUN(global, uchar, 8, bools + i))) << i;
    }
    return flags;
}

INLINE void compact_tile(const compaction *job, share own, global PART *out, long room,
                         global const uchar *bools, global const PART *x, const bool gives_places) {
    long written = 0;
    ROLLED for (long at = own.first; at < own.end; at += 64) {
        ulong flags = next_flags(bools + job->mask_first + at, own.end - at);
        if (flags == ~0UL && written + 64 <= room) {
            for (int i = 0; i < 64; i++) {
                out[written + i] = gives_places ? at + i : x[job->x_first + at + i];
            }
            written += 64;
            continue;
        }
        // Another thread may have changed the mask since it was counted.
        ROLLED for (; flags != 0 && written < room; flags &= flags - 1) {
            const long place = at + 63 - clz(flags & -flags);
            out[written++] = gives_places ? place : x[job->x_first + place];
        }
    }
}

// `ends` has the running sums of the counts.
kernel GROUP_OF(1) void compact(global PART *out, global const uchar *bools, global const PART *x,
                                global const long *ends, compaction job) {
    const long group = get_group_id(0), start = group > 0 ? ends[group - 1] : 0;
    const share own = find_share(group, job.per_group, job.count);
    if (PART_BYTES == 8 && job.gives_places) {
        compact_tile(&job, own, out + start, ends[group] - start, bools, x, true);
    } else {
        compact_tile(&job, own, out + start, ends[group] - start, bools, x, false);
    }
}
