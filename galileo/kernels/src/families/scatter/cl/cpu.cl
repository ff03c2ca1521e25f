// Scatters on a CPU. Each element of an output takes its updates in the order of the entries.

#include "defaults/cpu.cl"
#include "updates.cl"

INLINE void update_all(const scattering *job, global PART *out, global const long *indices,
                       global const PART *values, long group, const int update) {
    const long first = group * job->per_group, width = job->width;
    const long start = job->has_tables ? first : 0, left = job->has_tables ? 0 : first;
    const long end = job->has_tables ? min(first + job->per_group, job->entries) : job->entries;
    const long right = job->has_tables ? width : min(first + job->per_group, width);
    global PART *table = out + job->out_first + (job->has_tables ? group * job->bins * width : 0);
    const long wrap = job->wraps ? job->bins : 0;
    ROLLED for (long entry = start; entry < end; entry++) {
        const long index = indices[job->indices_first + entry];
        const ulong bin = index + (index >> 63 & wrap);
        if (bin >= (ulong)job->bins) continue;
        global const PART *row = values + job->values_first + entry * job->entry_stride;
        if (width == 1) {
            table[bin] = updated(update, table[bin], row[0]);
            continue;
        }
        global PART *to = table + bin * width;
        for (long i = left; i < right; i++) {
            to[i] = updated(update, to[i], row[i * job->column_stride]);
        }
    }
}

// Work-items share the columns, or share the entries if each has a table.
kernel GROUP_OF(1) void scatter(global PART *out, global const long *indices,
                                global const PART *values, scattering job) {
    if (job.update == ADD) {
        update_all(&job, out, indices, values, get_group_id(0), ADD);
    } else {
        update_all(&job, out, indices, values, get_group_id(0), job.update);
    }
}
