// How the work of a launch is shared out. A task is one piece of one matrix of the batch.
//
// A team does each task, in global memory. It is one work-item, or on a GPU perhaps a whole group,
// so every member must make each call that takes a `member`.

#pragma once
#include "entries.cl"
#include "job.cl"

typedef struct {
    int rank, team;
#if !IS_CPU
    local PART *cells;
#endif
} member;

#define ALONE ((member){0, 1})
#define EACH(i, count) ROLLED for (int i = me.rank; i < (count); i += me.team)

#define PARAMETERS                                                                                 \
    global entry *a_base, global entry *b_base, global entry *c_base, global PART *values,         \
        global PART *scratch, global long *pivots, global int *codes, factoring job

// Declares `me`, and repeats the next statement for each `task` of this work-item.
#if IS_CPU
#define ROUTINE kernel GROUP_OF(1) void
#define EACH_TASK                                                                                  \
    const member me = ALONE;                                                                       \
    const long start = get_group_id(0) * job.tasks_per_group;                                      \
    const long end = min(start + job.tasks_per_group, job.matrices * job.pieces);                  \
    ROLLED for (long task = start; task < end; task++)
#else
#define ROUTINE kernel void
#define EACH_TASK                                                                                  \
    local PART cells[GPU_GROUP];                                                                   \
    const member me = {job.team > 1 ? (int)get_local_id(0) : 0, job.team, cells};                  \
    const long task = get_group_id(0) * job.tasks_per_group + (get_local_id(0) - me.rank);         \
    if (task < job.matrices * job.pieces)
#endif

#define MATRIX_NUMBER (job.pieces == 1 ? task : task % job.matrices)
#define PIECE_START (job.pieces == 1 ? 0 : (int)(task / job.matrices) * job.piece_size)

// The task's matrix A, B or C, by its pointer and its number.
#define MATRIX(base, i)                                                                            \
    ((view){base + job.first[i] + MATRIX_NUMBER * job.matrix_stride[i], job.row_stride[i],         \
            job.column_stride[i]})

typedef struct {
    global entry *at;
    long row_stride, column_stride;
} view;

typedef struct {
    global entry *at;
    long stride;
} line;

#define AT(m, i, j) (m).at[(i) * (m).row_stride + (j) * (m).column_stride]
#define NTH(x, i) (x).at[(i) * (x).stride]

// The part of a matrix, of a column and of a row from the place (i, j) on.
INLINE view corner(view m, int i, int j) { return (view){&AT(m, i, j), m.row_stride, m.column_stride}; }
INLINE line down_from(view m, int i, int j) { return (line){&AT(m, i, j), m.row_stride}; }
INLINE line right_from(view m, int i, int j) { return (line){&AT(m, i, j), m.column_stride}; }

INLINE view transposed(view m) { return (view){m.at, m.column_stride, m.row_stride}; }

// A code is 0, or the number from 1 of the first pivot that has failed. Earlier panels come first.
INLINE void report(global int *code, int offset, int failed) {
    if (offset == 0 || *code == 0) *code = failed ? offset + failed : 0;
}

// Lets each member see what the others have written.
INLINE void meet(member me) {
#if !IS_CPU
    if (me.team > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// The sum of the members' `x`, or the greatest.
INLINE PART joined(member me, PART x, bool is_greatest) {
#if !IS_CPU
    if (me.team > 1) {
        me.cells[me.rank] = x;
        meet(me);
        ROLLED for (int span = me.team / 2; span > 0; span /= 2) {
            if (me.rank < span) {
                const PART other = me.cells[me.rank + span];
                me.cells[me.rank] = x = is_greatest ? greater(x, other) : x + other;
            }
            meet(me);
        }
        x = me.cells[0];
        meet(me);
    }
#endif
    return x;
}

// The `x` of the first member or, if `is_least`, the least of all.
INLINE int agreed(member me, int x, bool is_least) {
#if !IS_CPU
    if (me.team > 1) {
        local int *cell = (local int *)me.cells;
        if (me.rank == 0) *cell = x;
        meet(me);
        if (is_least && x != INT_MAX) atomic_min(cell, x);
        meet(me);
        x = *cell;
        meet(me);
    }
#endif
    return x;
}
