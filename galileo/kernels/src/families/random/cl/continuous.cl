// Blocks of uniform, exponential and normal numbers, scaled and shifted.

#pragma once
#include "transforms.cl"

// It rounds twice, as separate calls with tensors of parameters do.
INLINE element_bits placed(const draws *d, lanes x) {
    return encode(rounded_product(x, splat(d->parameter[1].part)) + splat(d->parameter[0].part));
}

INLINE bits_16 draw_uniform(const draws *d, bits_8 number) {
    elements x = split(draw_block(d, number, 0));
    UNROLL for (int i = 0; i < PER_BLOCK; i++) x.at[i] = placed(d, uniform(x.at[i]));
    return merge(x);
}

INLINE bits_16 draw_exponential(const draws *d, bits_8 number) {
    elements x = split(draw_block(d, number, 0));
    UNROLL for (int i = 0; i < PER_BLOCK; i++) x.at[i] = placed(d, exponential(x.at[i]));
    return merge(x);
}

INLINE bits_16 draw_normal(const draws *d, bits_8 number) {
    elements x = split(draw_block(d, number, 0));
    UNROLL for (int i = 0; i < PER_BLOCK; i += 2) {
        const pair z = normal_pair(x.at[i], x.at[i + 1]);
        x.at[i] = placed(d, z.re), x.at[i + 1] = placed(d, z.im);
    }
    return merge(x);
}
