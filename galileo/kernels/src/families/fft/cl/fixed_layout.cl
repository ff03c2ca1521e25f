// A GPU kernel for one length holds its lines in registers, and local memory only carries them
// from one pass to the next. Each line belongs to a team of work-items.

#pragma once
#include "job.cl"

// A work-item's line in its group, and its rank in the team.
typedef struct {
    int line, rank;
} thread_coordinate;

INLINE thread_coordinate coordinate_of(const bool is_columnar) {
    const uint item = get_local_id(0);
    return is_columnar ? (thread_coordinate){item % LINES, item / LINES}
                       : (thread_coordinate){item / TEAM, item % TEAM};
}

// In a pass of radix R, v[i] is point i % R of butterfly `rank + i / R * TEAM`. Its place in the
// line, before the pass and after the last one, is `rank + offset_of(R, i)`.
INLINE int offset_of(const int radix, int i) {
    return i / radix * TEAM + i % radix * (POINTS / radix);
}

// Whether the work-item of `rank` has a v[i]. The last butterflies may not go round the team.
INLINE bool has_point(const int radix, int i, int rank) {
    return (i / radix + 1) * TEAM <= POINTS / radix || rank + i / radix * TEAM < POINTS / radix;
}

// The most butterflies of a work-item.
#define TURNS(R) ((POINTS / R + TEAM - 1) / TEAM)
#define FOR_EACH_POINT(R, i, rank)                                                                 \
    UNROLL for (int i = 0; i < TURNS(R) * R; i++) if (has_point(R, i, rank))

// The cell of a line's point `index`, if `pad` cells are left out after every `period`.
INLINE uint padded(uint index, const uint period, const uint pad) {
    return index + index / period * pad;
}

// Points pass through the cells in ROUNDS rounds: whole, or one part at a time.
#if IS_SPLIT
typedef PART cell;
#define ROUNDS 2

INLINE void put_cell(local cell *to, pair z, int round) { *to = round ? z.im : z.re; }

INLINE void get_cell(local const cell *from, pair *z, int round) {
    if (round) z->im = *from;
    else z->re = *from;
}
#else
typedef stored_pair cell;
#define ROUNDS 1

INLINE void put_cell(local cell *to, pair z, int round) { *to = (cell)(z.re, z.im); }

INLINE void get_cell(local const cell *from, pair *z, int round) {
    const cell stored = *from;
    *z = make_pair(stored.x, stored.y);
}
#endif
