// What the GPU's kernels for large matrices share. A group has each task, and its size is a power of
// two from 32 to GPU_GROUP unless its kernel says otherwise.

#pragma once
#include "defaults.cl"
#include "tasks.cl"

#define GROUP_TASK                                                                                 \
    TAKE(factoring, job);                                                                          \
    const long task = get_group_id(0);                                                             \
    const int rank = get_local_id(0)

#define PIECE ((int)(task / job->matrices))
#define EACH_COLUMN(j) UNROLL for (int j = 0; j < PANEL; j++)

// The values that a work-item joins between two barriers.
#define FAN 8

INLINE void meet_all(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

// An entry of a column, in a search for the first one of the greatest size.
typedef struct {
    PART size;
    int place;
} candidate;

#define NO_CANDIDATE ((candidate){-1, INT_MAX})

INLINE candidate better_of(candidate a, candidate b) {
    const bool wins = (b.size > a.size) | ((b.size == a.size) & (b.place < a.place));
    return (candidate){wins ? b.size : a.size, wins ? b.place : a.place};
}

// The same for an entry that comes after `a`. NaN counts as infinite.
INLINE candidate better(candidate a, PART size, int place) {
    size = fmin(size, REAL(INFINITY));
    return (candidate){size > a.size ? size : a.size, size > a.size ? place : a.place};
}

// The best of the group's candidates. A barrier must come before the next call.
INLINE candidate best_of(candidate own, int team, local PART *sizes, local int *places) {
    const int rank = get_local_id(0);
    sizes[rank] = own.size, places[rank] = own.place;
    meet_all();
    ROLLED for (int count = team; count > 1; count /= FAN) {
        const int span = max(count / FAN, 1);
        if (rank < span) {
            candidate best[FAN];
            UNROLL for (int i = 0; i < FAN; i++) {
                const int at = (rank + i * span) & (count - 1);
                best[i] = (candidate){sizes[at], places[at]};
            }
            UNROLL for (int gap = FAN / 2; gap > 0; gap /= 2) {
                UNROLL for (int i = 0; i < gap; i++) best[i] = better_of(best[i], best[i + gap]);
            }
            sizes[rank] = best[0].size, places[rank] = best[0].place;
        }
        meet_all();
    }
    return (candidate){sizes[0], places[0]};
}

// Leaves the sum of the group's `sums[j]` in `cells[j * team]`. A barrier must come before the next call.
INLINE void add_up(const entry *sums, int team, local entry *cells) {
    const int rank = get_local_id(0);
    EACH_COLUMN(j) cells[j * team + rank] = sums[j];
    meet_all();
    ROLLED for (int count = team; count > 1; count /= FAN) {
        const int span = max(count / FAN, 1);
        if (rank < PANEL * span) {
            local entry *first = cells + (rank >> (31 - clz(span))) * team + (rank & (span - 1));
            entry sum = first[0];
            UNROLL for (int i = 1; i < FAN; i++) {
                if (i < count) sum = plus(sum, first[i * span]);
            }
            first[0] = sum;
        }
        meet_all();
    }
}
