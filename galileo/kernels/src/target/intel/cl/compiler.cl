// For Intel's compilers, which get this macro and OpenCL C 2.0 from their build options.

#pragma once

#ifdef IS_FOR_INTEL
// They copy a struct to private memory to index it. One copy in local memory serves a whole group,
// and a pointer without an address space can point there.
#define TAKE(type, name)                                                                           \
    local type name##_shared;                                                                      \
    if (get_local_id(0) == 0) name##_shared = name##_given;                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    const type *const name = &name##_shared

// Past a size that no option sets they unroll only in part, which leaves the loop's arrays in memory.
#define TURN(i, count, statement, n)                                                               \
    if ((n) < (count)) {                                                                           \
        const int i = (n);                                                                         \
        statement;                                                                                 \
    }
#define TWO_TURNS(i, count, statement, n) TURN(i, count, statement, n) TURN(i, count, statement, n + 1)
#define EIGHT_TURNS(i, count, statement, n)                                                        \
    TWO_TURNS(i, count, statement, n) TWO_TURNS(i, count, statement, n + 2)                        \
    TWO_TURNS(i, count, statement, n + 4) TWO_TURNS(i, count, statement, n + 6)
#define UNROLLED(i, count, statement)                                                              \
    do {                                                                                           \
        _Static_assert((count) <= 32, "UNROLLED has too few turns");                               \
        EIGHT_TURNS(i, count, statement, 0) EIGHT_TURNS(i, count, statement, 8)                    \
        EIGHT_TURNS(i, count, statement, 16) EIGHT_TURNS(i, count, statement, 24)                  \
    } while (0)

#define UNPADDED __attribute__((packed, aligned(4)))

// The compiler chooses a width from 8 to 32 for each kernel.
#define SHUFFLE_WIDTH ((int)get_max_sub_group_size())

static inline __attribute__((always_inline)) uint subgroup_word(uint x, int distance) {
    return intel_sub_group_shuffle_xor(x, (uint)distance);
}
#endif
