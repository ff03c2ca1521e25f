// Exchanges within a team: a power of two of neighbouring work-items of a GPU's group. The whole
// group must make each call, and `cells` has one for each of its work-items.

#pragma once
#include "subgroups.cl"

// Replaces `x`, of any type that is whole words, by that of a work-item in the same subgroup.
#define SHUFFLE(type, x, distance)                                                                 \
    {                                                                                              \
        union {                                                                                    \
            type whole;                                                                            \
            uint words[(sizeof(type) + 3) / 4];                                                    \
        } own = {x};                                                                               \
        UNROLL for (int i = 0; 4 * i < sizeof(type); i++) {                                        \
            own.words[i] = subgroup_word(own.words[i], distance);                                  \
        }                                                                                          \
        x = own.whole;                                                                             \
    }

// The `x` of the work-item whose number differs in the bits of `distance`.
INLINE PART from_partner(PART x, int distance, local PART *cells) {
    if (distance < SHUFFLE_WIDTH) {
        SHUFFLE(PART, x, distance)
        return x;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    return cells[get_local_id(0) ^ distance];
}

// The sum over the team, with the same bits in each member.
INLINE PART team_sum(PART x, int team, local PART *cells) {
    ROLLED for (int distance = 1; distance < team; distance *= 2) {
        x += from_partner(x, distance, cells);
    }
    return x;
}
