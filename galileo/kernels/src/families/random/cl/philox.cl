// Philox4x32-10, from Salmon, Moraes, Dror and Shaw: "Parallel random numbers: as easy as 1, 2, 3".
// Ten rounds of two multiplications turn a 128-bit counter and a 64-bit key into a block of 128
// random bits. Each lane computes one block.
//
// The key is the seed, and the counter's halves are the position and the stream. A draw that is
// rejected tries again with another key, so it takes no block of any other element.

#pragma once
#include "defaults.cl"
#include "packets.cl"

// Mirrors `Draws` in arguments.rs.
typedef struct {
    ulong seed, stream, position;
    long offset, count;     // of the output, in elements
    long packets_per_item;  // of LANES blocks
    long first[2];          // where each parameter's tensor starts, or -1 if it is a number
    long stride[2];         // 0 or 1
    number parameter[2];
} draws;

#define BLOCK_BYTES 16
#define ROUNDS 10
#define MULTIPLIER_0 0xd2511f53u
#define MULTIPLIER_1 0xcd9e8d57u
#define KEY_STEP_0 0x9e3779b9u
#define KEY_STEP_1 0xbb67ae85u

// What each attempt adds to the key: the fraction of e, made odd. Nearby seeds share no key.
#define ATTEMPT_STEP 0xb7e151628aed2a6bUL

#define LOW_HALF 0xffffffffUL

// `words` has a 32-bit word in each lane.
#if IS_CPU
// A CPU multiplies the low halves of 64-bit lanes, so the words stay there, under any other bits.
typedef bits_8 words;
#define WORDS(x) (x)
#define EACH_WORD(x) ((bits_8)(ulong)(x))

INLINE words multiply(words a, words b, words *high) {
    const bits_8 product = (a & LOW_HALF) * (b & LOW_HALF);
    *high = product >> 32;
    return product;
}
#else
#include "high_product.cl"

typedef bits_4 words;
#define WORDS(x) TO(uint, x)
#define EACH_WORD(x) ((bits_4)(uint)(x))

INLINE words multiply(words a, words b, words *high) {
    *high = 0;
    high->s01 = (uint2)(high_product(a.s0, b.s0), high_product(a.s1, b.s1));
    return a * b;
}
#endif

INLINE bits_8 joined(words low, words high) {
    return (TO(ulong, low) & LOW_HALF) | TO(ulong, high) << 32;
}

// The blocks with these numbers, counted from the generator's position. `re` has the first 8 bytes.
INLINE bits_16 draw_block(const draws *d, bits_8 number, uint attempt) {
    const ulong key = d->seed + attempt * ATTEMPT_STEP;
    const bits_8 position = number + d->position;
    words x0 = WORDS(position), x1 = WORDS(position >> 32);
    words x2 = EACH_WORD(d->stream), x3 = EACH_WORD(d->stream >> 32);
    UNROLL for (uint step = 0; step < ROUNDS; step++) {
        words high_0, high_1;
        const words low_0 = multiply(x0, EACH_WORD(MULTIPLIER_0), &high_0);
        const words low_1 = multiply(x2, EACH_WORD(MULTIPLIER_1), &high_1);
        x0 = high_1 ^ x1 ^ EACH_WORD((uint)key + step * KEY_STEP_0);
        x2 = high_0 ^ x3 ^ EACH_WORD((uint)(key >> 32) + step * KEY_STEP_1);
        x1 = low_1, x3 = low_0;
    }
    return make_bits_16(joined(x0, x1), joined(x2, x3));
}

// A block as the elements of the program's type that it fills, and the reverse.
#define PER_BLOCK (BLOCK_BYTES / BYTES)
typedef PASTE(bits_, BYTES) element_bits;
typedef struct {
    element_bits at[PER_BLOCK];
} elements;

#if BYTES == 8
INLINE elements split(bits_16 x) { return (elements){{x.re, x.im}}; }
INLINE bits_16 merge(elements x) { return make_bits_16(x.at[0], x.at[1]); }
#else
INLINE elements split(bits_16 x) {
    return (elements){{TO(uint, x.re), TO(uint, x.re >> 32), TO(uint, x.im), TO(uint, x.im >> 32)}};
}

INLINE bits_16 merge(elements x) {
    return make_bits_16(join_8(x.at[0], x.at[1]), join_8(x.at[2], x.at[3]));
}
#endif

// Writes as much as fits the output of the block with this number, at any alignment.
INLINE void put_part(global void *out, const draws *d, long number, ulong first, ulong second) {
    UNROLL for (int i = 0; i < PER_BLOCK; i++) {
        const long at = number * PER_BLOCK + i;
        const ulong x = (i * BYTES < 8 ? first : second) >> i * BYTES % 8 * 8;
        if (at < d->count) ((global UNSIGNED(BYTES) *)out)[d->offset + at] = (UNSIGNED(BYTES))x;
    }
}
