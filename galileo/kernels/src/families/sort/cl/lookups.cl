// The kernels that treat each element alone: the words of an argsort, and binary search.

#include "keys.cl"
#include "shares.cl"

// Mirrors `Packing` in arguments.rs.
typedef struct {
    long first[3];
    long count, length, per_group;
    int shift, digit_bits;  // which bits of each key, as an unsigned number
    int place_bits;
    int has_order;
    ordering order;
} packing;

INLINE ulong word_of(const packing *job, PART x, long column) {
    const ulong key = (UNSIGNED(PART_BYTES))(key_of(&job->order, x) ^ ~GREATEST);
    return (key >> job->shift & ~0UL >> (64 - job->digit_bits)) << job->place_bits | column;
}

// Each word holds a digit of an element's key above its place in the row. No two words of a row
// are equal, so any sort of them is a stable one. With `has_order`, the rows are read in `order`.
kernel GROUP_OF(SHARERS) void pack_words(global ulong *words, global const PART *x,
                                         global const long *order, packing job) {
    const share own = find_share(get_group_id(0), job.per_group, job.count);
    global ulong *out = words + job.first[0];
    ROLLED for (long at = own.first; at < own.end;) {
        const long row_start = at - (ulong)at % job.length;
        const long end = min(own.end, row_start + job.length);
        global const PART *row = x + job.first[1] + row_start;
        if (job.has_order) {
            for (; at < end; at += SHARERS) {
                out[at] = word_of(&job, row[order[job.first[2] + at]], at - row_start);
            }
        } else {
            for (; at < end; at += SHARERS) {
                out[at] = word_of(&job, row[at - row_start], at - row_start);
            }
        }
    }
}

// Mirrors `Search` in arguments.rs.
typedef struct {
    long first[3];
    long count, length, per_group;
    long is_right;  // whether a value goes after its equals
    ordering order;
} search;

// The searches that a work-item makes side by side, so that their loads overlap.
#define SEARCHES (IS_CPU ? 8 : 4)
#define EACH_SEARCH UNROLL for (int i = 0; i < SEARCHES; i++)

// Where each of `values` belongs among the `length` elements of `sorted`, which is at least one.
kernel GROUP_OF(SHARERS) void search_sorted(global long *out, global const PART *sorted,
                                            global const PART *values, search job) {
    const share own = find_share(get_group_id(0), job.per_group, job.count);
    global const PART *row = sorted + job.first[1];
    ROLLED for (long at = own.first; at < own.end; at += SEARCHES * SHARERS) {
        // The greatest key that a value goes after, unless it goes first whatever the row holds.
        PART bounds[SEARCHES];
        bool is_first[SEARCHES];
        long places[SEARCHES];
        EACH_SEARCH {
            const PART value = values[job.first[2] + min(at + i * SHARERS, own.end - 1)];
            const PART key = key_of(&job.order, value);
            is_first[i] = !job.is_right && key == ~GREATEST;
            bounds[i] = job.is_right || is_first[i] ? key : key - 1;
            places[i] = 0;
        }
        ROLLED for (long left = job.length; left > 1; left -= left / 2) {
            EACH_SEARCH {
                const bool is_after = key_of(&job.order, row[places[i] + left / 2]) <= bounds[i];
                places[i] += -(long)is_after & left / 2;
            }
        }
        EACH_SEARCH {
            const long place = places[i] + (key_of(&job.order, row[places[i]]) <= bounds[i]);
            const long to = at + i * SHARERS;
            if (to < own.end) out[job.first[0] + to] = is_first[i] ? 0 : place;
        }
    }
}
