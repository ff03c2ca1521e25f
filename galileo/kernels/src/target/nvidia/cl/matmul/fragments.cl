// Multiplies 16 rows by 8 columns, 64 bytes deep, with a warp's mma.sync instructions.
//
// Lane 4g + t holds a quarter of row g of each input, and of row g + 8 of A. Their order along
// K is not the one that the instruction names, but both inputs share it, so the sum is the same.

#pragma once
#include "tf32.cl"

// What a lane gives one instruction from one row.
typedef uint2 fragment;

// A chunk is two fragments: its two halves, or its real and its imaginary parts.
typedef struct {
    fragment high[2], low[2];
} operand;

INLINE fragment negated(fragment x, bool does) {
    const uint sign = does ? 0x80000000u : 0;
    return (fragment)(PART_BYTES == 8 ? x.x : x.x ^ sign, x.y ^ sign);
}

INLINE operand operand_of(uint4 bits, bool conjugates) {
    const bool is_interleaved = PARTS == 2 && PART_BYTES == 4;
    operand x = {{is_interleaved ? bits.even : bits.lo, is_interleaved ? bits.odd : bits.hi}};
    if (PARTS == 2) x.high[1] = negated(x.high[1], conjugates);
    UNROLL for (int i = 0; i < 2; i++) {
#if IS_SPLIT
        const uint2 first = split_tf32(x.high[i].x), second = split_tf32(x.high[i].y);
        x.high[i] = (fragment)(first.x, second.x);
        x.low[i] = (fragment)(first.y, second.y);
#elif IS_TF32
        x.high[i] = (fragment)(rounded_to_tf32(x.high[i].x), rounded_to_tf32(x.high[i].y));
#endif
    }
    return x;
}

// Adds the products of both fragments of the rows with those of the columns.
INLINE void mma(PART s[4], const fragment top[2], const fragment bottom[2], fragment b0,
                fragment b1) {
#if PART_BYTES == 4
    UNROLL for (int i = 0; i < 2; i++) {
        const fragment b = i ? b1 : b0;
        __asm__ volatile(INSTRUCTION " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
                                     " {%0, %1, %2, %3};"
                         : SUM(s[0]), SUM(s[1]), SUM(s[2]), SUM(s[3])
                         : "r"(top[i].x), "r"(bottom[i].x), "r"(top[i].y), "r"(bottom[i].y),
                           "r"(b.x), "r"(b.y));
    }
#elif __CUDA_ARCH__ >= 900
    // Hopper runs the shape that Ampere has at half the rate.
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+d"(s[0]), "+d"(s[1]), "+d"(s[2]), "+d"(s[3])
                     : "d"(as_double(top[0])), "d"(as_double(bottom[0])), "d"(as_double(top[1])),
                       "d"(as_double(bottom[1])), "d"(as_double(b0)), "d"(as_double(b1)));
#else
    UNROLL for (int i = 0; i < 4; i++) {
        __asm__ volatile(INSTRUCTION " {%0, %1}, {%2}, {%3}, {%0, %1};"
                         : "+d"(s[i % 2 * 2]), "+d"(s[i % 2 * 2 + 1])
                         : "d"(as_double(i % 2 ? bottom[i / 2] : top[i / 2])),
                           "d"(as_double(i / 2 ? b1 : b0)));
    }
#endif
}

// Adds the term of a product that has this half of A and that of B, for each block of columns.
INLINE void multiply_halves(PART (*sum)[PARTS][4], const fragment top[2], const fragment bottom[2],
                            const operand *b, const bool takes_low) {
    UNROLL for (int j = 0; j < WARP_N / 8; j++) {
        const fragment *y = takes_low ? b[j].low : b[j].high;
        mma(sum[j][0], top, bottom, y[0], negated(y[1], PARTS == 2));
#if PARTS == 2
        mma(sum[j][1], top, bottom, y[1], y[0]);
#endif
    }
}

INLINE void multiply_blocks(PART (*sum)[PARTS][4], operand top, operand bottom, const operand *b) {
#if IS_SPLIT
    // Tensor cores round their sums towards zero, so they are trusted with only a few steps.
    PART fresh[WARP_N / 8][PARTS][4] = {0};
    multiply_halves(fresh, top.low, bottom.low, b, false);
    multiply_halves(fresh, top.high, bottom.high, b, true);
    multiply_halves(fresh, top.high, bottom.high, b, false);
    UNROLL for (int i = 0; i < WARP_N / 8 * PARTS * 4; i++) ((PART *)sum)[i] += ((PART *)fresh)[i];
#else
    multiply_halves(sum, top.high, bottom.high, b, false);
#endif
}
