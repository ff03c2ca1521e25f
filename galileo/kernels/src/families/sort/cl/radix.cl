// A pass of a GPU's radix sort, which puts long rows in the stable order of one byte of their keys.
//
// Three launches make it: count the digits of each tile, add the counts up, and move the elements.
// No group waits for another. A chunk is the tiles that one group counts. Each row has a table with
// a line of counts for each tile, then one for each chunk, and last its totals.

#include "keys.cl"
#include "registers.cl"
#include "subgroups.cl"

#define DIGITS 256
#if GROUP != DIGITS
#error "each work-item keeps the counts of one digit"
#endif

#define RADIX_OWN (RADIX_TILE / GROUP)
#define EACH_RADIX_OWN UNROLL for (int k = 0; k < RADIX_OWN; k++)

// Mirrors `Digits` in arguments.rs. A row has fewer than 2^32 elements.
typedef struct {
    long out_first, x_first;
    long length;
    long kept;  // the bits of each element that stay in the result
    uint tiles, chunks, tiles_per_chunk;
    int shift;  // of the digit, in the key as an unsigned number
    ordering order;
} digits;

INLINE uint digit_of(const digits *job, PART x) {
    return (UNSIGNED(PART_BYTES))(key_of(&job->order, x) ^ ~GREATEST) >> job->shift & (DIGITS - 1);
}

INLINE long line_at(const digits *job, uint row, uint line) {
    return ((long)row * (job->tiles + job->chunks + 1) + line) * DIGITS;
}

INLINE int count_of(const digits *job, uint tile) {
    return min(job->length - (long)tile * RADIX_TILE, (long)RADIX_TILE);
}

// A tile's line gets the counts of the tiles before it in its chunk, and the chunk's line them all.
kernel GROUP_OF(GROUP) void count_digits(global uint *tables, global const PART *x, digits job) {
    local uint counts[DIGITS];
    const uint item = get_local_id(0), row = (uint)get_group_id(0) / job.chunks;
    const uint chunk = (uint)get_group_id(0) - row * job.chunks;
    const uint end = min((chunk + 1) * job.tiles_per_chunk, job.tiles);
    counts[item] = 0;
    ROLLED for (uint tile = chunk * job.tiles_per_chunk; tile < end; tile++) {
        global const PART *from = x + job.x_first + row * job.length + (long)tile * RADIX_TILE + item;
        const int left = count_of(&job, tile) - item;
        PART own[RADIX_OWN];
        EACH_RADIX_OWN own[k] = k * GROUP < left ? from[k * GROUP] : 0;
        tables[line_at(&job, row, tile) + item] = counts[item];
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH_RADIX_OWN if (k * GROUP < left) atomic_inc(&counts[digit_of(&job, own[k])]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    tables[line_at(&job, row, job.tiles + chunk) + item] = counts[item];
}

// Replaces the counts of each chunk by those of the chunks before it, and writes the totals. A group
// takes SUMMED digits, and its work-items share the chunks of each.
kernel GROUP_OF(GROUP) void sum_digits(global uint *tables, digits job) {
    local uint sums[GROUP];
    const uint item = get_local_id(0), group = get_group_id(0), sharers = GROUP / SUMMED;
    const uint row = group / (DIGITS / SUMMED), digit = group % (DIGITS / SUMMED) * SUMMED + item % SUMMED;
    const uint each = (job.chunks + sharers - 1) / sharers, rank = item / SUMMED;
    const uint first = min(rank * each, job.chunks), end = min(first + each, job.chunks);
    global uint *column = tables + line_at(&job, row, job.tiles) + digit;
    uint sum = 0, before = 0;
    _Pragma("unroll 8") for (uint chunk = first; chunk < end; chunk++) sum += column[chunk * DIGITS];
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint earlier = 0; earlier < rank; earlier++) before += sums[earlier * SUMMED + item % SUMMED];
    ROLLED for (uint chunk = first; chunk < end; chunk += 8) {
        uint counts[8];
        UNROLL for (int i = 0; i < 8; i++) counts[i] = chunk + i < end ? column[(chunk + i) * DIGITS] : 0;
        UNROLL for (int i = 0; i < 8; i++) {
            if (chunk + i < end) column[(chunk + i) * DIGITS] = before;
            before += counts[i];
        }
    }
    if (rank == sharers - 1) column[job.chunks * DIGITS] = before;
}

// The sums of `own` over the digits before this work-item's.
INLINE uint2 sums_before(uint2 own, local uint2 *cells) {
    const int item = get_local_id(0), across = 16;
    uint2 before = 0;
    cells[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < across - 1; i++) {
        if (i < item % across) before += cells[(item & -across) + i];
    }
    if (item % across == across - 1) cells[GROUP + item / across] = before + own;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < GROUP / across - 1; i++) {
        if (i < item / across) before += cells[GROUP + i];
    }
    return before;
}

// A group orders its tile in local memory, so that each digit's elements are stored side by side.
// Each subgroup takes a run of the tile, and ranks its elements among those with the same digit.
kernel GROUP_OF(GROUP) void move_by_digits(global PART *out, global const PART *x,
                                           global const uint *tables, digits job) {
    AT_MOST_REGISTERS(64);
    local union {
        PART tile[RADIX_TILE];
        uint masks[GROUP / SUBGROUP][DIGITS];
        uint2 sums[2 * GROUP];
    } cells;
    local ushort counts[GROUP / SUBGROUP][DIGITS];
    local uint targets[DIGITS];
    const int item = get_local_id(0), lane = item % SUBGROUP, subgroup = item / SUBGROUP;
    const uint row = (uint)get_group_id(0) / job.tiles, tile = get_group_id(0) - row * job.tiles;
    const int count = count_of(&job, tile), first = subgroup * (SUBGROUP * RADIX_OWN) + lane;
    global const PART *from = x + job.x_first + row * job.length + (long)tile * RADIX_TILE + first;

    // The last tile is filled up with the greatest digit, which keeps those elements at its end.
    PART own[RADIX_OWN];
    EACH_RADIX_OWN own[k] = first + k * SUBGROUP < count ? from[k * SUBGROUP] : 0;
    UNROLL for (int i = 0; i < GROUP / SUBGROUP; i++) counts[i][item] = 0;
    const uint total = tables[line_at(&job, row, job.tiles + job.chunks) + item];
    const uint earlier = tables[line_at(&job, row, tile) + item] +
                         tables[line_at(&job, row, job.tiles + tile / job.tiles_per_chunk) + item];
    barrier(CLK_LOCAL_MEM_FENCE);

    uint ranks[RADIX_OWN];  // above the digit
    EACH_RADIX_OWN {
        const uint digit = first + k * SUBGROUP < count ? digit_of(&job, own[k]) : DIGITS - 1;
        const uint peers = subgroup_match(digit, cells.masks[subgroup]);
        const uint rank = counts[subgroup][digit] + popcount(peers & ((1u << lane) - 1));
        subgroup_barrier();
        if (peers >> lane == 1) counts[subgroup][digit] = rank + 1;
        subgroup_barrier();
        ranks[k] = rank * DIGITS + digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint starts[GROUP / SUBGROUP], in_tile = 0;
    UNROLL for (int i = 0; i < GROUP / SUBGROUP; i++) starts[i] = in_tile, in_tile += counts[i][item];
    const uint2 before = sums_before((uint2)(in_tile, total), cells.sums);
    UNROLL for (int i = 0; i < GROUP / SUBGROUP; i++) counts[i][item] = before.x + starts[i];
    targets[item] = before.y + earlier - before.x;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_RADIX_OWN cells.tile[counts[subgroup][ranks[k] % DIGITS] + ranks[k] / DIGITS] = own[k];
    barrier(CLK_LOCAL_MEM_FENCE);

    global PART *to = out + job.out_first + row * job.length;
    EACH_RADIX_OWN {
        const uint i = item + k * GROUP;
        const PART element = cells.tile[i];
        const uint column = targets[digit_of(&job, element)] + i;
        // Another thread may have changed the input since it was counted.
        if (i < count && column < (uint)job.length) to[column] = element & (PART)job.kept;
    }
}
