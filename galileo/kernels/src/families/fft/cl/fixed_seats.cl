// A GPU kernel for one length holds its lines in registers, and local memory only carries them
// from one pass to the next. Each line belongs to a team of work-items.
//
// The program defines POINTS, TEAM, LINES (in a group), HELD (the most points of a work-item),
// PITCH (the cells of a line), and IS_SPLIT if a cell is one part rather than a whole point.

// A work-item's line in its group, and its rank in the team.
typedef struct {
    int line, rank;
} seat;

INLINE seat seat_of(const bool is_across) {
    const uint item = get_local_id(0);
    return is_across ? (seat){item % LINES, item / LINES} : (seat){item / TEAM, item % TEAM};
}

// In a pass of radix R, v[i] is point i % R of butterfly `rank + i / R * TEAM`. Its place in the
// line, before the pass and after the last one, is `rank + OFFSET`.
#define TURNS(R) ((POINTS / R + TEAM - 1) / TEAM)
#define OFFSET(R, i) ((i) / R * TEAM + (i) % R * (POINTS / R))
#define IS_HELD(R, i, rank)                                                                        \
    (((i) / R + 1) * TEAM <= POINTS / R || (rank) + (i) / R * TEAM < POINTS / R)
#define FOR_EACH_HELD(R, i, rank)                                                                  \
    UNROLL for (int i = 0; i < TURNS(R) * R; i++) if (IS_HELD(R, i, rank))

#if IS_SPLIT
typedef PART cell;
#define ROUNDS 2
#define PUT(cell, z, round) ((cell) = (round) ? (z).im : (z).re)
#define GET(cell, z, round) ((round) ? ((z).im = (cell)) : ((z).re = (cell)))
#else
typedef stored_pair cell;
#define ROUNDS 1
#define PUT(cell, z, round) ((cell) = (stored_pair)((z).re, (z).im))
#define GET(cell, z, round) ((z) = from_cell(cell))
INLINE pair from_cell(cell z) { return make_pair(z.x, z.y); }
#endif
