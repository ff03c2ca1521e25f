// Scatters on a GPU without atomics, so that floats add in the same order each time.
//
// Entries with one index are neighbours, and form a run. A work-item has one column of a chunk of
// entries. It updates the output with each run that starts in the chunk, as far as the chunk goes.
// What it has of an earlier chunk's run becomes an entry of the next launch, and that has one entry
// for each chunk.

#include "shares.cl"
#include "updates.cl"

kernel GROUP_OF(SHARERS) void scatter(global PART *out, global const long *indices,
                                      global const PART *values, global const long *order,
                                      global long *next_indices, global PART *next_values,
                                      scattering job) {
    const ulong number = (long)get_group_id(0) * SHARERS + SHARER;
    const long chunk = number / (ulong)job.width, column = number - chunk * job.width;
    const long start = chunk * RUN_CHUNK, end = min(start + RUN_CHUNK, job.entries);
    if (start >= end) return;
#define ENTRY(at) (job.has_order ? order[at] : (at))
#define BIN(entry) indices[job.indices_first + (entry)]
#define VALUE(entry)                                                                               \
    values[job.values_first + (entry) * job.entry_stride + column * job.column_stride]

    long bin = BIN(ENTRY(start));
    PART total = VALUE(ENTRY(start));
    int continues = start > 0 && BIN(ENTRY(start - 1)) == bin;
    if (column == 0) next_indices[chunk] = continues ? bin : job.bins;
    next_values[number] = total;
    ROLLED for (long at = start + 1; at <= end; at++) {
        const long entry = ENTRY(min(at, end - 1)), next = BIN(entry);
        const PART term = VALUE(entry);
        if (at < end && next == bin) {
            total = updated(job.update, total, term);
            continue;
        }
        if (continues) {
            next_values[number] = total;
        } else if (bin < job.bins) {
            global PART *to = out + job.out_first + bin * job.width + column;
            *to = updated(job.update, *to, total);
        }
        continues = 0;
        bin = next;
        total = term;
    }
}
