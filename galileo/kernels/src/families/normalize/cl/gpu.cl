// Softmax and the norms, for rows that fit the registers of a GPU's group. A team of work-items
// has each row, and reads and writes it once.

#include "defaults.cl"
#include "math/all.cl"
#include "registers.cl"
#include "teams.cl"

// Mirrors `RowOp` in mod.rs.
#define SOFTMAX 0
#define LOG_SOFTMAX 1
#define LOGSUMEXP 2
#define LAYER_NORM 3
#define RMS_NORM 4

// Mirrors `Normalizing` in mod.rs. The rows of the input and of the output lie side by side.
typedef struct {
    long out_first, x_first, weight_first, bias_first;
    long rows;
    number eps;
    int length, team_bits;
    int op, has_weight, has_bias;
    int unused;
} normalizing;

// A work-item's packets of its row. Those of unaligned rows have their lanes a team apart, so that
// single accesses coalesce.
typedef struct {
    int first, left;  // its first column, and the columns from there on
    int gap, spread;  // the columns between packets, and log2 of those between lanes
} share;

INLINE int count_in(share s, int i) { return min(((s.left - i * s.gap - 1) >> s.spread) + 1, LANES); }

#define EACH(i) UNROLL for (int i = 0; i < PACKETS_PER_THREAD; i++) if (i * s.gap < s.left)

INLINE bits fetch_packet(const bool is_aligned, global const void *base, long row, share s, int i) {
    const long at = row + s.first + i * s.gap;
    return is_aligned ? PASTE(fetch_whole_, BYTES)(base, at)
                      : fetch(base, at, 1 << s.spread, count_in(s, i));
}

// `x`, with `rest` in the lanes past the end of the row.
INLINE lanes inside(const bool is_aligned, share s, int i, lanes x, lanes rest) {
    return is_aligned ? x : TO(MASK_PART, lane_numbers()) < count_in(s, i) ? x : rest;
}

INLINE PART row_sum(lanes x, int team, local PART *cells) {
    return team_sum((x.s0 + x.s1) + (x.s2 + x.s3), team, cells);
}

// It ignores NaN, which reaches the results through their sum.
INLINE PART row_maximum(lanes x, int team, local PART *cells) {
    PART most = fmax(fmax(x.s0, x.s1), fmax(x.s2, x.s3));
    ROLLED for (int distance = 1; distance < team; distance *= 2) {
        most = fmax(most, from_partner(most, distance, cells));
    }
    return most;
}

INLINE void normalize_row(const bool is_aligned, const normalizing *j, global void *out,
                          global const void *x, global const void *weight, global const void *bias,
                          local PART *cells) {
    const int team = 1 << j->team_bits, rank = get_local_id(0) & (team - 1);
    const long row = ((long)get_group_id(0) * GROUP + get_local_id(0)) >> j->team_bits;
    const int first = is_aligned ? rank * LANES : rank;
    // Teams past the last row have no elements, but must still reach every barrier.
    const share s = {first, row < j->rows ? j->length - first : 0, team * LANES,
                     is_aligned ? 0 : j->team_bits};
    const long start = min(row, j->rows - 1) * j->length;
    bits stored[PACKETS_PER_THREAD];
    EACH(i) stored[i] = fetch_packet(is_aligned, x, j->x_first + start, s, i);
    lanes v[PACKETS_PER_THREAD], sum = ZERO, factor = ONE, offset = ZERO;
    EACH(i) v[i] = decode(stored[i]);

    if (j->op <= LOGSUMEXP) {
        lanes most = -INFINITE;
        EACH(i) v[i] = inside(is_aligned, s, i, v[i], -INFINITE), most = fmax(most, v[i]);
        PART shift = row_maximum(most, team, cells);
        shift = j->op == LOGSUMEXP && !isfinite(shift) ? 0 : shift;
        EACH(i) {
            const lanes shifted = v[i] - shift, power = real_exp(shifted);
            v[i] = j->op == SOFTMAX ? power : shifted;
            sum += power;
        }
        const lanes total = row_sum(sum, team, cells);
        if (j->op == SOFTMAX) factor = ONE / total;
        else offset = real_log(total);
        if (j->op == LOGSUMEXP && rank == 0 && s.left > 0) {
            PASTE(put_, BYTES)(out, j->out_first + row, 1, 1, encode(offset + shift));
        }
    } else {
        if (j->op == LAYER_NORM) {
            // Distances from one element keep the digits that a large mean would round away.
            const PART origin = decode(fetch(x, j->x_first + start, 1, 1)).s0;
            EACH(i) v[i] = inside(is_aligned, s, i, v[i] - origin, ZERO), sum += v[i];
            const PART mean = row_sum(sum, team, cells) / j->length;
            EACH(i) v[i] -= mean;
            sum = ZERO;
        }
        EACH(i) sum += inside(is_aligned, s, i, v[i] * v[i], ZERO);
        factor = 1 / sqrt(row_sum(sum, team, cells) / j->length + j->eps.part[0]);
    }

    if (j->op == LOGSUMEXP) return;
    EACH(i) {
        lanes y = v[i] * factor - offset;
        if (j->has_weight) y *= decode(fetch_packet(is_aligned, weight, j->weight_first, s, i));
        if (j->has_bias) y += decode(fetch_packet(is_aligned, bias, j->bias_first, s, i));
        const long at = j->out_first + start + s.first + i * s.gap;
        if (is_aligned) PASTE(put_whole_, BYTES)(out, at, encode(y));
        else PASTE(put_, BYTES)(out, at, 1 << s.spread, count_in(s, i), encode(y));
    }
}

#define NORMALIZE(name, is_aligned)                                                                \
    kernel GROUP_OF(GROUP) void name(global void *out, global const void *x,                       \
                                     global const void *restrict weight,                           \
                                     global const void *restrict bias, normalizing job) {          \
        AT_MOST_REGISTERS(REGISTERS);                                                              \
        local PART cells[GROUP];                                                                   \
        normalize_row(is_aligned, &job, out, x, weight, bias, cells);                              \
    }

NORMALIZE(aligned_rows, true)
NORMALIZE(unaligned_rows, false)
