// Bitonic sorting networks over vectors of keys.
//
// Each merge first compares a run with the mirror image of the next one. All comparisons then put
// the lesser key first, so keys past the end count as the greatest and need no room.

#pragma once
#include "defaults/cpu.cl"
#include "keys.cl"

// The vectors that a network keeps in registers.
#define BLOCK_BITS 3
#define BLOCK (1 << BLOCK_BITS)

#if LANES == 16
#define LANE_BITS 4
#define LANE_NUMBERS (lanes)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SWAP_ONES(x) x.s1032547698badcfe
#define SWAP_TWOS(x) x.s23016745ab89efcd
#define SWAP_FOURS(x) x.s45670123cdef89ab
#elif LANES == 8
#define LANE_BITS 3
#define LANE_NUMBERS (lanes)(0, 1, 2, 3, 4, 5, 6, 7)
#define SWAP_ONES(x) x.s10325476
#define SWAP_TWOS(x) x.s23016745
#define SWAP_FOURS(x) x.s45670123
#else
#define LANE_BITS 2
#define LANE_NUMBERS (lanes)(0, 1, 2, 3)
#define SWAP_ONES(x) x.s1032
#define SWAP_TWOS(x) x.s2301
#define SWAP_FOURS(x) x
#endif

INLINE lanes lesser(lanes a, lanes b) { return a < b ? a : b; }
INLINE lanes greater(lanes a, lanes b) { return a > b ? a : b; }

// How many lanes of a comparison are true.
INLINE int true_lanes(mask m) {
#if __clang_major__ >= 15 && (defined(__x86_64__) || defined(__aarch64__))
    return -__builtin_reduce_add(m);
#else
    PART cells[LANES];
    STORE_RUN(private, PART, LANES, cells, m);
    int count = 0;
    UNROLL for (int lane = 0; lane < LANES; lane++) count -= cells[lane];
    return count;
#endif
}

// Lane i of the result is lane i ^ `pattern` of `x`.
INLINE lanes swapped(lanes x, const int pattern) {
    if (pattern & 1) x = SWAP_ONES(x);
    if (pattern & 2) x = SWAP_TWOS(x);
    if (pattern & 4) x = SWAP_FOURS(x);
    if (pattern & 8) x = (lanes)(x.hi, x.lo);
    return x;
}

INLINE lanes reversed(lanes x) { return swapped(x, LANES - 1); }

// Orders each lane with its partner in `pattern`, whose highest bit is `top`.
INLINE lanes order_lanes(lanes x, const int pattern, const int top) {
    const lanes partner = swapped(x, pattern);
    return (LANE_NUMBERS & (PART)top) != (PART)0 ? greater(x, partner) : lesser(x, partner);
}

// Sorts each run of 2^`bits` lanes, if it is bitonic.
INLINE lanes finish_lanes(lanes x, const int bits) {
    UNROLL for (int bit = LANE_BITS - 1; bit >= 0; bit--) {
        if (bit < bits) x = order_lanes(x, 1 << bit, 1 << bit);
    }
    return x;
}

INLINE lanes sort_lanes(lanes x) {
    UNROLL for (int bit = 0; bit < LANE_BITS; bit++) {
        x = finish_lanes(order_lanes(x, (2 << bit) - 1, 1 << bit), bit);
    }
    return x;
}

// Where `second` is the mirror image of `high`, the upper run stays mirrored within each vector.
// It is bitonic all the same.
#define ORDER_VECTORS(low, high, second)                                                           \
    {                                                                                              \
        const lanes a = low, b = second;                                                           \
        low = lesser(a, b);                                                                        \
        high = greater(a, b);                                                                      \
    }

#define EACH_VECTOR UNROLL for (int i = 0; i < BLOCK; i++) if (i < count)

// Sorts each run of 2^`bits` among `count` vectors, if it is bitonic.
INLINE void finish_vectors(lanes *v, const int count, const int bits) {
    UNROLL for (int bit = BLOCK_BITS - 1; bit >= 0; bit--) {
        EACH_VECTOR {
            const int partner = i ^ 1 << bit;
            if (bit < bits && i < partner) ORDER_VECTORS(v[i], v[partner], v[partner])
        }
    }
    EACH_VECTOR v[i] = finish_lanes(v[i], LANE_BITS);
}

// Sorts the keys of `count` vectors, which is a power of two up to BLOCK.
INLINE void sort_block(SCRATCH lanes *block, const int count) {
    lanes v[BLOCK];
    EACH_VECTOR v[i] = sort_lanes(block[i]);
    UNROLL for (int bit = 0; bit < BLOCK_BITS; bit++) {
        if (2 << bit > count) break;
        EACH_VECTOR {
            const int mirror = i ^ ((2 << bit) - 1);
            if (i < mirror) ORDER_VECTORS(v[i], v[mirror], reversed(v[mirror]))
        }
        finish_vectors(v, count, bit);
    }
    EACH_VECTOR block[i] = v[i];
}

INLINE void finish_block(SCRATCH lanes *block) {
    const int count = BLOCK;
    lanes v[BLOCK];
    EACH_VECTOR v[i] = block[i];
    finish_vectors(v, count, BLOCK_BITS);
    EACH_VECTOR block[i] = v[i];
}

// The vectors that `sort_vectors` needs for `keys` keys.
INLINE int padded_vectors(int keys) {
    const int vectors = (keys + LANES - 1) / LANES;
    return vectors <= 2 ? vectors : vectors <= 4 ? 4 : (vectors + BLOCK - 1) & -BLOCK;
}

INLINE void sort_vectors(SCRATCH lanes *v, int count) {
    if (count == 1) sort_block(v, 1);
    if (count == 2) sort_block(v, 2);
    if (count == 4) sort_block(v, 4);
    ROLLED for (int i = 0; i + BLOCK <= count; i += BLOCK) sort_block(v + i, BLOCK);

    ROLLED for (int run = BLOCK; run < count; run *= 2) {
        ROLLED for (int middle = run; middle < count; middle += 2 * run) {
            const int end = min(middle + run, count);
            for (int i = middle; i < end; i++) {
                ORDER_VECTORS(v[2 * middle - 1 - i], v[i], reversed(v[i]))
            }
            ROLLED for (int distance = run / 2; distance >= BLOCK; distance /= 2) {
                ROLLED for (int i = middle - run + distance; i < end; i += BLOCK) {
                    if ((i & distance) == 0) continue;
                    UNROLL for (int k = i; k < i + BLOCK; k++) {
                        ORDER_VECTORS(v[k - distance], v[k], v[k])
                    }
                }
            }
            ROLLED for (int i = middle - run; i < end; i += BLOCK) finish_block(v + i);
        }
    }
}
