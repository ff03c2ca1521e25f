// A stable merge sort of rows for GPUs. A group sorts a tile in local memory, which holds several
// short rows or a piece of a long one. Each later pass merges the pieces in pairs.

#include "keys.cl"

#define OWN (TILE / GROUP)
#define EACH_OWN UNROLL for (int k = 0; k < OWN; k++)

// A gap after each 128 bytes keeps the work-items' runs in different banks.
#define CELL(i) ((i) + ((i) >> (PART_BYTES == 8 ? 4 : 5)))

// The OWN elements from place `diagonal` on, in the merge of the tile's sorted runs that lie from
// `start` up to `middle` and from there up to `end`.
INLINE void merge_own(const ordering *o, PART *own, local const PART *tile, int start, int middle,
                      int end, int diagonal) {
    int left = start + max(diagonal - (end - middle), 0), high = min(start + diagonal, middle);
    const int sum = start + middle + diagonal;
    while (left < high) {
        const int probe = (left + high) >> 1;
        const bool is_taken = key_of(o, tile[CELL(probe)]) <= key_of(o, tile[CELL(sum - 1 - probe)]);
        left = is_taken ? probe + 1 : left;
        high = is_taken ? high : probe;
    }
    int right = sum - left;
    PART a = left < middle ? tile[CELL(left)] : 0, b = right < end ? tile[CELL(right)] : 0;
    PART a_key = key_of(o, a), b_key = key_of(o, b);
    EACH_OWN {
        const bool takes_b = right < end && (left >= middle || b_key < a_key);
        own[k] = takes_b ? b : a;
        left += !takes_b;
        right += takes_b;
        const int place = takes_b ? right : left;
        const PART next = place < end ? tile[CELL(place)] : 0, key = key_of(o, next);
        a = takes_b ? a : next;
        a_key = takes_b ? a_key : key;
        b = takes_b ? next : b;
        b_key = takes_b ? key : b_key;
    }
}

// Only neighbours change places, so equal elements keep their order.
INLINE void sort_own(const ordering *o, PART *own) {
    PART keys[OWN];
    EACH_OWN keys[k] = key_of(o, own[k]);
    ROLLED for (int round = 0; round < OWN; round += 2) {
        UNROLL for (int parity = 0; parity < 2; parity++) {
            UNROLL for (int k = parity; k + 1 < OWN; k += 2) {
                const PART a = own[k], b = own[k + 1], a_key = keys[k], b_key = keys[k + 1];
                own[k] = b_key < a_key ? b : a;
                own[k + 1] = b_key < a_key ? a : b;
                keys[k] = min(a_key, b_key);
                keys[k + 1] = max(a_key, b_key);
            }
        }
    }
}

INLINE void share_own(local PART *tile, const PART *own) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_OWN tile[CELL((int)get_local_id(0) * OWN + k)] = own[k];
    barrier(CLK_LOCAL_MEM_FENCE);
}

// The row and the first column of a tile.
typedef struct {
    long row, column;
} tile_place;

INLINE tile_place find_tile(const sorting *job, uint number) {
    const uint tiles = (job->length + TILE - 1) / TILE, row = number / tiles;
    const tile_place place = {row, (long)(number - row * tiles) * TILE};
    return place;
}

INLINE PART kept_bits(const sorting *job) { return job->passes == 0 ? (PART)job->kept : -1; }

// Sorts each run of each row into `out` or `spare`, so that the last merge will write `out`.
kernel GROUP_OF(GROUP) void sort_runs(global PART *out, global PART *spare, global const PART *x,
                                      sorting job) {
    local PART tile[CELL(TILE)];
    const ordering *o = &job.order;
    const tile_place place = find_tile(&job, get_group_id(0));
    const long row = place.row * job.per_group, start = row * job.length + place.column;
    const int item = get_local_id(0), run = job.run, run_bits = 31 - clz(run);
    const int rows = min(job.per_group, job.rows - row);
    const int columns = min(job.run, job.length - place.column);

    // A run is filled up with an element that sorts last.
    const PART last = o->magnitude != 0 ? GREATEST : GREATEST ^ (PART)o->flip;
    global const PART *from = x + job.first[2] + start;
    EACH_OWN {
        const int i = item + k * GROUP, r = i >> run_bits, column = i & (run - 1);
        tile[CELL(i)] = r < rows && column < columns ? from[r * columns + column] : last;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    PART own[OWN];
    EACH_OWN own[k] = tile[CELL(item * OWN + k)];
    sort_own(o, own);
    ROLLED for (int sorted = OWN;; sorted *= 2) {
        share_own(tile, own);
        if (sorted >= run) break;
        const int pair = item * OWN & -(2 * sorted);
        merge_own(o, own, tile, pair, pair + sorted, pair + 2 * sorted, item * OWN - pair);
    }

    global PART *to = (job.passes & 1 ? spare + job.first[1] : out + job.first[0]) + start;
    EACH_OWN {
        const int i = item + k * GROUP, r = i >> run_bits, column = i & (run - 1);
        if (r < rows && column < columns) to[r * columns + column] = tile[CELL(i)] & kept_bits(&job);
    }
}

// For each tile of the output, how many elements before it in its pair come from the left run.
kernel GROUP_OF(GROUP) void split_runs(global long *splits, global const PART *x, sorting job) {
    const long number = (long)get_group_id(0) * GROUP + get_local_id(0);
    if (number >= job.rows * ((job.length + TILE - 1) / TILE)) return;
    const tile_place place = find_tile(&job, number);
    const run_pair pair = find_pair(place.column, job.run, job.length);
    global const PART *left = x + job.first[1] + place.row * job.length + pair.start;
    const long diagonal = place.column - pair.start;

    long low = max(diagonal - pair.right, 0L), high = min(diagonal, pair.left);
    while (low < high) {
        const long middle = (low + high) >> 1;
        const PART a = left[middle], b = left[pair.left + diagonal - 1 - middle];
        const bool is_taken = key_of(&job.order, a) <= key_of(&job.order, b);
        low = is_taken ? middle + 1 : low;
        high = is_taken ? high : middle;
    }
    splits[number] = low;
}

kernel GROUP_OF(GROUP) void merge_runs(global PART *out, global const PART *x,
                                       global const long *splits, sorting job) {
    local PART tile[CELL(TILE)];
    const uint number = get_group_id(0);
    const tile_place place = find_tile(&job, number);
    const run_pair pair = find_pair(place.column, job.run, job.length);
    const long diagonal = place.column - pair.start, rest = pair.left + pair.right - diagonal;
    const long taken = splits[number];
    const int item = get_local_id(0), count = min(rest, (long)TILE);
    const int middle = (rest > TILE ? splits[number + 1] : pair.left) - taken;

    global const PART *left = x + job.first[1] + place.row * job.length + pair.start + taken;
    const long gap = pair.left + diagonal - 2 * taken - middle;
    EACH_OWN {
        const int i = item + k * GROUP;
        if (i < count) tile[CELL(i)] = left[i < middle ? i : i + gap];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    PART own[OWN];
    merge_own(&job.order, own, tile, 0, middle, count, min(item * OWN, count));
    share_own(tile, own);
    global PART *to = out + job.first[0] + place.row * job.length + place.column;
    EACH_OWN {
        const int i = item + k * GROUP;
        if (i < count) to[i] = tile[CELL(i)] & kept_bits(&job);
    }
}
