// The direct filter on a CPU. A task is a block of one row of results. For each row of taps, it
// copies the signal under the block to the stack, and slides several vectors of windows along that.

#pragma once
#include "defaults/cpu.cl"
#include "job.cl"
#include "access.cl"

// The vectors of sums that stay in registers.
#define HELD (8 / PARTS)

// The signal's real parts, and this much later its imaginary ones.
#define STAGED (BLOCK + MOST_TAPS + 2 * LANES)

INLINE value staged_at(SCRATCH const PART *p) {
#if PARTS == 2
    return make_pair(LOAD_RUN(SCRATCH, PART, LANES, p), LOAD_RUN(SCRATCH, PART, LANES, p + STAGED));
#else
    return LOAD_RUN(SCRATCH, PART, LANES, p);
#endif
}

INLINE void stage_at(SCRATCH PART *p, value x) {
#if PARTS == 2
    STORE_RUN(SCRATCH, PART, LANES, p, x.re);
    STORE_RUN(SCRATCH, PART, LANES, p + STAGED, x.im);
#else
    STORE_RUN(SCRATCH, PART, LANES, p, x);
#endif
}

// `count` elements of a row, from position `first` on.
INLINE void stage_row(SCRATCH PART *staged, global const PART *row, const filter_axis *axis,
                      long first, int count) {
    const int begin = min(max(-first, 0L), (long)count);
    const int end = max(min(axis->length - first, (long)count), (long)begin);
    const long stride = axis->dim.stride[1];
    for (int j = 0; j < begin; j += LANES) stage_at(staged + j, ZERO);
    for (int j = begin; j < end; j += LANES) {
        stage_at(staged + j, load_value(row + (first + j) * stride * PARTS, stride, min(end - j, LANES)));
    }
    for (int j = end; j < count; j += LANES) stage_at(staged + j, ZERO);
}

INLINE void add_row(SCRATCH value *sums, int vectors, SCRATCH const PART *staged,
                    global const element *taps, const filter_axis *axis) {
    const long count = axis->taps, stride = axis->dim.stride[2];
    for (int first = 0; first < vectors; first += HELD) {
        value held[HELD];
        UNROLL for (int i = 0; i < HELD; i++) held[i] = sums[first + i];
        ROLLED for (long q = 0; q < count; q++) {
            const value tap = value_of(taps[q * stride]);
            UNROLL for (int i = 0; i < HELD; i++) {
                held[i] = multiply_add(staged_at(staged + (first + i) * LANES + q), tap, held[i]);
            }
        }
        UNROLL for (int i = 0; i < HELD; i++) sums[first + i] = held[i];
    }
}

kernel GROUP_OF(1) void filter_direct(global PART *out, global const PART *x,
                                      global const PART *taps, filtering job) {
    SCRATCH PART staged[PARTS * STAGED];
    SCRATCH value sums[BLOCK / LANES];
    const long group = get_group_id(0), end = job.tasks * (group + 1) / job.groups;
    for (long number = job.tasks * group / job.groups; number < end; number++) {
        const task t = task_of(&job, number);
        const long left = t.column * BLOCK, stride = job.columns.dim.stride[0];
        const int count = min(job.columns.dim.size - left, (long)BLOCK);
        const int vectors = (count + HELD * LANES - 1) / (HELD * LANES) * HELD;
        for (int i = 0; i < vectors; i++) sums[i] = ZERO;
        for (long p = 0; p < job.rows.taps; p++) {
            const long row = t.row + job.rows.start + p;
            if (row < 0 || row >= job.rows.length) continue;
            stage_row(staged, x + (t.image.at[1] + row * job.rows.dim.stride[1]) * PARTS, &job.columns,
                      left + job.columns.start, vectors * LANES + job.columns.taps - 1);
            const long first_tap = t.image.at[2] + p * job.rows.dim.stride[2];
            add_row(sums, vectors, staged, (global const element *)taps + first_tap, &job.columns);
        }
        global PART *y = out + (t.image.at[0] + t.row * job.rows.dim.stride[0] + left * stride) * PARTS;
        for (int j = 0; j < count; j += LANES) {
            store_value(y + j * stride * PARTS, stride, min(count - j, LANES), sums[j / LANES]);
        }
    }
}
