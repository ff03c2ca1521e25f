// Counts elements by bin. An integer is the number of its bin, and a float lies between two edges.

#include "defaults.cl"
#include "shares.cl"

// Mirrors `Binning` in mod.rs.
typedef struct {
    long x_first, edges_first;
    long count, bins, per_group;
    long groups_per_table;
} binning;

// What a kernel reads once of the edges.
typedef struct {
    PART low, high, scale;
} extent;

#if IS_FLOAT

INLINE extent find_extent(const binning *job, global const PART *edges) {
    const PART low = edges[job->edges_first], high = edges[job->edges_first + job->bins];
    const extent e = {low, high, (PART)job->bins / (high - low)};
    return e;
}

// The bin of `x`, or `bins` if it has none. The last bin includes its upper edge. A guess that is
// right for even bins comes before the search.
INLINE ulong bin_of(const binning *job, global const PART *all_edges, extent e, PART x) {
    if (!(x >= e.low && x <= e.high)) return job->bins;
    global const PART *edges = all_edges + job->edges_first;
    const PART guess = (x - e.low) * e.scale;
    long bin = guess >= 0 && guess < LITERAL(2e9) ? min((long)(int)guess, job->bins - 1) : 0;
    if ((edges[bin] <= x) & (x < edges[bin + 1])) return bin;
    bin = 0;
    ROLLED for (long left = job->bins; left > 1; left -= left / 2) {
        bin += -(long)(edges[bin + left / 2] <= x) & left / 2;
    }
    return bin;
}

kernel GROUP_OF(SHARERS) void find_bins(global long *out, global const PART *x,
                                        global const PART *edges, binning job) {
    const share own = find_share(get_group_id(0), job.per_group, job.count);
    const extent e = find_extent(&job, edges);
    ROLLED for (long at = own.first; at < own.end; at += SHARERS) {
        out[at] = bin_of(&job, edges, e, x[job.x_first + at]);
    }
}

#else

INLINE extent find_extent(const binning *job, global const PART *edges) {
    const extent e = {0, 0, 0};
    return e;
}

INLINE ulong bin_of(const binning *job, global const PART *edges, extent e, PART x) { return x; }

#endif

// The elements that a GPU's work-item loads before it counts them.
#define BATCH 4

// Adds to tables of counts, each of which sees fewer than 2^32 elements.
kernel GROUP_OF(SHARERS) void count_bins(global uint *tables, global const PART *x,
                                         global const PART *edges, binning job) {
    const share own = find_share(get_group_id(0), job.per_group, job.count);
    const extent e = find_extent(&job, edges);
    const ulong bins = job.bins;
    global const PART *elements = x + job.x_first;
    global uint *table = tables + get_group_id(0) / job.groups_per_table * job.bins;
#if IS_CPU
#pragma unroll 4
    for (long at = own.first; at < own.end; at++) {
        const ulong bin = bin_of(&job, edges, e, elements[at]);
        if (bin < bins) table[bin]++;
    }
#else
    local uint counts[LOCAL_BINS];
    const int local_bins = bins <= LOCAL_BINS ? bins : 0;
    for (int bin = SHARER; bin < local_bins; bin += SHARERS) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED for (long at = own.first; at < own.end; at += BATCH * SHARERS) {
        PART batch[BATCH];
        UNROLL for (int i = 0; i < BATCH; i++) {
            batch[i] = elements[min(at + i * SHARERS, own.end - 1)];
        }
        UNROLL for (int i = 0; i < BATCH; i++) {
            const ulong bin = bin_of(&job, edges, e, batch[i]);
            if (bin >= bins || at + i * SHARERS >= own.end) continue;
            if (local_bins > 0) {
                atomic_inc(&counts[bin]);
            } else {
                atomic_inc(&table[bin]);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = SHARER; bin < local_bins; bin += SHARERS) {
        if (counts[bin] != 0) atomic_add(&table[bin], counts[bin]);
    }
#endif
}
