// Integers without bias, by Lemire's method: the high word of the product of random bits and the
// size of the range, unless the low word is under 2^BITS mod that size.

#pragma once
#include "defaults/integer.cl"
#include "philox.cl"

typedef element_bits integers;

// Gives the low word, and the high one in `high`.
INLINE integers whole_product(integers a, integers b, integers *high) {
#if BYTES == 8
    words carry[4];
    const words a0 = WORDS(a), a1 = WORDS(a >> 32), b0 = WORDS(b), b1 = WORDS(b >> 32);
    const words low[4] = {multiply(a0, b0, &carry[0]), multiply(a0, b1, &carry[1]),
                          multiply(a1, b0, &carry[2]), multiply(a1, b1, &carry[3])};
    const bits_8 middle =
        joined(low[1], carry[1]) + (TO(ulong, low[2]) & LOW_HALF) + TO(ulong, carry[0]);
    *high = joined(low[3], carry[3]) + TO(ulong, carry[2]) + (middle >> 32);
    return joined(low[0], WORDS(middle));
#else
    words upper;
    const words lower = multiply(WORDS(TO(ulong, a)), WORDS(TO(ulong, b)), &upper);
    *high = TO(uint, upper);
    return TO(uint, lower);
#endif
}

// Where `is_open`, sets `result` to an integer from 0 to `span`. Gives the lanes that must try again.
INLINE mask try_bits(integers random, integers span, integers surplus, mask is_open,
                     integers *result) {
    const integers size = span + 1;
    integers high;
    const integers low = whole_product(random, size, &high);
    *result = is_open ? (size == 0 ? random : high) : *result;
    return is_open & (low < surplus);
}

// 2^BITS mod (span + 1): how many values of the bits must be rejected.
#define SURPLUS(span) (~(span) % ((span) + 1 == 0 ? 1 : (span) + 1))

INLINE bits_16 draw_integers(const draws *d, bits_8 number) {
    typedef UNSIGNED(BYTES) integer;
    const integer least = d->parameter[0].bits[0], span = d->parameter[1].bits[0];
    const integer surplus = SURPLUS(span);
    elements results;
    mask is_open[PER_BLOCK], any_open = (mask)-1;
    UNROLL for (int i = 0; i < PER_BLOCK; i++) results.at[i] = 0, is_open[i] = any_open;
    ROLLED for (uint attempt = 0; any_lane(any_open); attempt++) {
        const elements random = split(draw_block(d, number, attempt));
        any_open = 0;
        UNROLL for (int i = 0; i < PER_BLOCK; i++) {
            is_open[i] = try_bits(random.at[i], (integers)span, (integers)surplus, is_open[i],
                                  &results.at[i]);
            any_open |= is_open[i];
        }
    }
    UNROLL for (int i = 0; i < PER_BLOCK; i++) results.at[i] += least;
    return merge(results);
}

#if BYTES == 8
INLINE bits_8 draw_integers_each(const draws *d, bits_8 number, bits_8 least, bits_8 span) {
    const bits_8 surplus = SURPLUS(span);
    bits_8 result = 0;
    mask is_open = (mask)-1;
    ROLLED for (uint attempt = 0; any_lane(is_open); attempt++) {
        is_open = try_bits(draw_block(d, number, attempt).re, span, surplus, is_open, &result);
    }
    return least + result;
}
#endif
