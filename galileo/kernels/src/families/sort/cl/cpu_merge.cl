// Merges sorted runs of keys, a vector at a time.
//
// The CPU's keys are not those of `key_of`: each keeps all bits of its element, so that no element
// needs to travel beside it. -0 and 0 are then neighbours, and the NaNs come last in some order.

#pragma once
#include "cpu_networks.cl"
#include "vectors.cl"

// Each step of a merge waits for the one before it, so several parts of the output are made in
// turn. A power of two would put them all in the same sets of the cache.
#define PARTS_AT_ONCE 3

// Between a sign and a size, and two's complement. It is its own inverse.
INLINE lanes complemented(const ordering *o, lanes x) {
    return x ^ ((x >> (8 * PART_BYTES - 1)) & (PART)o->magnitude);
}

INLINE lanes wrapping_add(lanes x, long term) {
    return AS_LANES(AS(UNSIGNED(PART_BYTES), x) + (UNSIGNED(PART_BYTES))term);
}

// The subtraction wraps the NaNs at the low end round to the high end.
INLINE lanes to_keys(const ordering *o, lanes x) {
    return wrapping_add(complemented(o, x) ^ (PART)o->flip, o->infinity - o->magnitude);
}

INLINE lanes from_keys(const sorting *job, lanes keys) {
    const ordering *o = &job->order;
    const lanes x = complemented(o, wrapping_add(keys, o->magnitude - o->infinity) ^ (PART)o->flip);
    return x & (PART)job->kept;
}

// Stores as many lanes as there is `room` for.
INLINE void store_some(global PART *p, long room, lanes x) {
    if (room >= LANES) {
        STORE_VECTOR(PART, p, x);
        return;
    }
    PART cells[LANES];
    STORE_RUN(private, PART, LANES, cells, x);
    ROLLED for (int lane = 0; lane < room; lane++) p[lane] = cells[lane];
}

// A copy of the last vector of a run, and then a vector of the greatest key.
INLINE void copy_tail(PART *tail, global const PART *keys, long count) {
    ROLLED for (int i = 0; i < 2 * LANES; i++) {
        tail[i] = i < LANES && count + i >= LANES ? keys[count - LANES + i] : GREATEST;
    }
}

INLINE lanes keys_from(global const PART *keys, long count, const PART *tail, long at) {
    if (at + LANES <= count) return LOAD_VECTOR(PART, keys + at);
    return LOAD_RUN(private, PART, LANES, tail + min(at + LANES - count, (long)LANES));
}

// How many of the first `diagonal` keys of the merge come from the left run.
INLINE long taken_from_left(global const PART *keys, run_pair pair, long diagonal) {
    long low = max(diagonal - pair.right, 0L), high = min(diagonal, pair.left);
    while (low < high) {
        const long middle = (low + high) >> 1;
        const bool is_taken = keys[middle] <= keys[pair.left + diagonal - 1 - middle];
        low = is_taken ? middle + 1 : low;
        high = is_taken ? high : middle;
    }
    return low;
}

// The vector of the merge at `at`. The least keys of two sorted vectors are the lesser lanes of one
// and the mirror image of the other.
INLINE lanes merge_step(global const PART *keys, run_pair pair, const PART *tails, long at,
                        long *taken) {
    const lanes left = keys_from(keys, pair.left, tails, *taken);
    const lanes right =
        reversed(keys_from(keys + pair.left, pair.right, tails + 2 * LANES, at - *taken));
    *taken += true_lanes(left <= right);
    return finish_lanes(lesser(left, right), LANE_BITS);
}

// Writes the places from `start` up to `end` of the merge of `pair`. The last merge gives elements.
OUTLINE void merge(const sorting *given, global PART *row_out, global const PART *row, run_pair pair,
                   long start, long end, bool is_last) {
    // No store can change this copy, so its fields stay in registers.
    const sorting job = *given;
    global PART *out = row_out + pair.start;
    global const PART *keys = row + pair.start;
    PART tails[4 * LANES];
    copy_tail(tails, keys, pair.left);
    copy_tail(tails + 2 * LANES, keys + pair.left, pair.right);

    const long part = (end - start) / (PARTS_AT_ONCE * LANES) * LANES;
    long taken[PARTS_AT_ONCE];
    UNROLL for (int i = 0; i < PARTS_AT_ONCE; i++) {
        taken[i] = taken_from_left(keys, pair, start + i * part);
    }
    ROLLED for (long at = start; at < start + part; at += LANES) {
        UNROLL for (int i = 0; i < PARTS_AT_ONCE; i++) {
            const lanes next = merge_step(keys, pair, tails, at + i * part, &taken[i]);
            STORE_VECTOR(PART, out + at + i * part, is_last ? from_keys(&job, next) : next);
        }
    }
    ROLLED for (long at = start + PARTS_AT_ONCE * part; at < end; at += LANES) {
        const lanes next = merge_step(keys, pair, tails, at, &taken[PARTS_AT_ONCE - 1]);
        store_some(out + at, end - at, is_last ? from_keys(&job, next) : next);
    }
}
