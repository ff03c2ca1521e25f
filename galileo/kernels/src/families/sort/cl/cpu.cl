// A merge sort of rows for CPUs. Tiles are sorted by networks, and merged while they are in cache.

#include "cpu_merge.cl"

// The first place in a sorted row whose key is not less than `key`.
INLINE long first_place(const ordering *o, global const PART *row, long length, PART key) {
    long low = 0, high = length;
    while (low < high) {
        const long middle = (low + high) >> 1;
        if (key_of(o, row[middle]) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Gives the zeros of a sorted row of floats the order that they have in `x`, and so the NaNs.
OUTLINE void restore_ties(const ordering *given, global PART *row, global const PART *x,
                          long length) {
    const ordering o = *given;
    ROLLED for (int are_nans = 0; are_nans < 2; are_nans++) {
        const PART key = are_nans ? GREATEST : key_of(&o, 0);
        const long start = first_place(&o, row, length, key);
        const long end = are_nans ? length : first_place(&o, row, length, key + 1);
        if (start == end || row[start] == row[end - 1]) continue;
        ROLLED for (long from = 0, to = start; to < end && from < length; from++) {
            const PART element = x[from];
            row[to] = element;
            to += key_of(&o, element) == key;
        }
    }
}

// Loads as many lanes as there is `room` for.
INLINE lanes load_some(global const PART *p, long room) {
    if (room >= LANES) return LOAD_VECTOR(PART, p);
    PART cells[LANES];
    ROLLED for (int lane = 0; lane < LANES; lane++) cells[lane] = lane < room ? p[lane] : 0;
    return LOAD_RUN(private, PART, LANES, cells);
}

// Sorts `count` elements, of `room` that may be read and written.
INLINE void sort_tile(const sorting *job, SCRATCH lanes *tile, global PART *out,
                      global const PART *x, int count, long room, bool is_last) {
    const ordering *o = &job->order;
    const int whole = count / LANES, vectors = padded_vectors(count);
    for (int i = 0; i < whole; i++) tile[i] = to_keys(o, LOAD_VECTOR(PART, x + i * LANES));
    ROLLED for (int i = whole; i < vectors; i++) tile[i] = (lanes)GREATEST;
    if (count % LANES != 0) {
        const lanes rest = to_keys(o, load_some(x + whole * LANES, room - whole * LANES));
        tile[whole] = LANE_NUMBERS < (PART)(count % LANES) ? rest : (lanes)GREATEST;
    }
    sort_vectors(tile, vectors);

    // A row needs `restore_ties` only if it has -0 or a NaN.
    mask has_ties = 0;
    ROLLED for (int i = 0; i * LANES < count; i++) {
        const lanes sorted = is_last ? from_keys(job, tile[i]) : tile[i];
        const mask is_tie = (sorted == (PART)~GREATEST) | ((sorted & GREATEST) > (PART)o->infinity);
        has_ties |= is_tie & (LANE_NUMBERS < (PART)min(count - i * LANES, LANES));
        store_some(out + i * LANES, room - i * LANES, sorted);
    }
    if (is_last && o->magnitude != 0 && true_lanes(has_ties) != 0) restore_ties(o, out, x, count);
}

// Sorts each run of each row. Merges go back and forth between `out` and `spare`, and the last one
// writes `out`. `spare` may be `x` if that holds integers.
kernel GROUP_OF(1) void sort_runs(global PART *out, global PART *spare, global const PART *x,
                                  sorting job) {
    SCRATCH lanes tile[TILE / LANES];
    const long runs = (job.length + job.run - 1) / job.run, length = job.length;
    const int levels = 63 - clz((ulong)job.run / TILE), total = levels + job.passes;
    const long first = get_group_id(0) * job.per_group;
    const long last = min(first + job.per_group, job.rows * runs);

    ROLLED for (long unit = first; unit < last; unit++) {
        const long row = runs == 1 ? unit : unit / runs;
        const long start = (unit - row * runs) * job.run, end = min(start + job.run, length);
        global const PART *from = x + job.first[2] + row * length;
        global PART *even = out + job.first[0] + row * length;
        global PART *odd = total > 0 ? spare + job.first[1] + row * length : even;
        ROLLED for (long at = start; at < end; at += TILE) {
            const int count = min((long)TILE, end - at);
            // The last vector of a short row may reach into the rows that follow it here.
            const long room = total == 0 ? (last - unit) * length : count;
            sort_tile(&job, tile, (total & 1 ? odd : even) + at, from + at, count, room, total == 0);
            ROLLED for (int level = 0; level < levels; level++) {
                if ((at & (long)TILE << level) == 0 && at + TILE < end) break;
                const run_pair pair = find_pair(at, (long)TILE << level, length);
                const int later = total - level - 1;
                merge(&job, later & 1 ? odd : even, later & 1 ? even : odd, pair, 0,
                      pair.left + pair.right, later == 0);
            }
        }
    }
}

// Merges each pair of runs. Work-items take equal shares of the output, wherever the runs end.
kernel GROUP_OF(1) void merge_runs(global PART *out, global const PART *x, sorting job) {
    const long first = get_group_id(0) * job.per_group;
    const long last = min(first + job.per_group, job.rows * job.length);
    ROLLED for (long at = first; at < last;) {
        const long column = at % job.length, row_start = at - column;
        const run_pair pair = find_pair(column, job.run, job.length);
        const long start = column - pair.start;
        const long end = min(pair.left + pair.right, start + last - at);
        merge(&job, out + job.first[0] + row_start, x + job.first[1] + row_start, pair, start, end,
              job.passes == 0);
        at += end - start;
    }
}

kernel GROUP_OF(1) void restore_rows(global PART *out, global const PART *x, sorting job) {
    const long first = get_group_id(0) * job.per_group;
    ROLLED for (long row = first; row < min(first + job.per_group, job.rows); row++) {
        const long start = row * job.length;
        restore_ties(&job.order, out + job.first[0] + start, x + job.first[1] + start, job.length);
    }
}
