// How the work of a launch is shared out. A task is one piece of one matrix of the batch.
//
// A team does each task, in global memory. It is one work-item, or on a GPU perhaps a whole group,
// so every member must make each call that takes a `member`.

#pragma once
#include "entries.cl"
#include "job.cl"

typedef struct {
    int rank, team;
    bool is_shared;  // a constant, so that no barrier stands under a condition of its own
#if !IS_CPU
    local PART *cells;
#endif
} member;

#define ALONE ((member){0, 1, false})
#define EACH(i, count) ROLLED for (int i = me.rank; i < (count); i += me.team)

#define POINTERS                                                                                   \
    global entry *a_base, global entry *b_base, global entry *c_base, global PART *values,         \
        global PART *scratch, global long *pivots, global int *codes
#define PARAMETERS POINTERS, GIVEN(factoring, job)

// ROUTINE(name) defines a kernel. The block that follows it is what a member `me` does for one `task`.
#define TASK_HEAD(name) INLINE void name##_task(member me, long task, POINTERS, const factoring *job)
#define DO_TASK(name, me, task)                                                                    \
    name##_task(me, task, a_base, b_base, c_base, values, scratch, pivots, codes, job)
#if IS_CPU
#define ROUTINE(name)                                                                              \
    TASK_HEAD(name);                                                                               \
kernel GROUP_OF(1) void name(PARAMETERS) {                                                         \
        TAKE(factoring, job);                                                                      \
        const long start = get_group_id(0) * job->tasks_per_group;                                 \
        const long end = min(start + job->tasks_per_group, job->matrices * job->pieces);           \
        ROLLED for (long task = start; task < end; task++) DO_TASK(name, ALONE, task);             \
    }                                                                                              \
    TASK_HEAD(name)
#define LONE_ROUTINE ROUTINE
#else
#define DO_OWN_TASK(name)                                                                          \
    const long task = get_group_id(0) * job->tasks_per_group + get_local_id(0);                    \
    if (task < job->matrices * job->pieces) DO_TASK(name, ALONE, task)
#define ROUTINE(name)                                                                              \
    TASK_HEAD(name);                                                                               \
kernel void name(PARAMETERS) {                                                                     \
        local PART cells[GPU_GROUP];                                                               \
        TAKE(factoring, job);                                                                      \
        if (job->team == 1) {                                                                      \
            DO_OWN_TASK(name);                                                                     \
        } else {                                                                                   \
            DO_TASK(name, ((member){get_local_id(0), job->team, true, cells}), get_group_id(0));   \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
        }                                                                                          \
    }                                                                                              \
    TASK_HEAD(name)

// The same for tasks that always have one work-item.
#define LONE_ROUTINE(name)                                                                         \
    TASK_HEAD(name);                                                                               \
kernel void name(PARAMETERS) {                                                                     \
        TAKE(factoring, job);                                                                      \
        DO_OWN_TASK(name);                                                                         \
    }                                                                                              \
    TASK_HEAD(name)
#endif

#define MATRIX_NUMBER (job->pieces == 1 ? task : task % job->matrices)
#define PIECE_START (job->pieces == 1 ? 0 : (int)(task / job->matrices) * job->piece_size)

// The task's matrix A, B or C, by its pointer and its number.
#define MATRIX(base, i)                                                                            \
    ((view){base + job->first[i] + MATRIX_NUMBER * job->matrix_stride[i], job->row_stride[i],         \
            job->column_stride[i]})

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
    if (me.is_shared) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// The members that first join a part of the team's numbers each. A team has at least twice as many.
#define JOINERS 16

INLINE PART joined_pair(PART a, PART b, bool is_greatest) { return is_greatest ? greater(a, b) : a + b; }

// The sum of the members' `x`, or the greatest.
INLINE PART joined(member me, PART x, bool is_greatest) {
#if !IS_CPU
    if (me.is_shared) {
        me.cells[me.rank] = x;
        meet(me);
        if (me.rank < JOINERS) {
            for (int i = me.rank + JOINERS; i < me.team; i += JOINERS) x = joined_pair(x, me.cells[i], is_greatest);
            me.cells[me.rank] = x;
        }
        meet(me);
        x = me.cells[0];
        UNROLL for (int i = 1; i < JOINERS; i++) x = joined_pair(x, me.cells[i], is_greatest);
        meet(me);
    }
#endif
    return x;
}

// The `x` of the first member or, if `is_least`, the least of all.
INLINE int agreed(member me, int x, bool is_least) {
#if !IS_CPU
    if (me.is_shared) {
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
