// Forward DFTs of 2, 4, 8 and 16 points held in registers, in natural order, and what the CPU
// and GPU transforms share. An inverse transform is the forward one between two conjugations.

// Mirrors `Transforms` in families/fft.rs. Offsets and strides count parts, not elements.
typedef struct {
    long in_offset, in_stride;
    long out_offset, out_stride;
    long rows, rows_per_item;
    number scale;         // of the output's real and imaginary parts
    number in_sign;       // of the input's imaginary part
    int points;           // complex points: half the length of a real transform
    int is_real;
    int lane_twiddles;    // where those tables start, in complex numbers
    int real_twiddles;
    int radix[MAX_PASSES];
} transforms;

#define ROOT_HALF LITERAL(0.70710678118654752440)
#define COS_PI_8 LITERAL(0.92387953251128675613)
#define SIN_PI_8 LITERAL(0.38268343236508977173)

INLINE pair times_minus_i(pair z) { return make_pair(z.im, -z.re); }

// z exp(-i pi / 4)
INLINE pair eighth_turn(pair z) {
    return make_pair((z.re + z.im) * ROOT_HALF, (z.im - z.re) * ROOT_HALF);
}

INLINE void dft2(pair *a, pair *b) {
    pair sum = pair_add(*a, *b);
    *b = pair_subtract(*a, *b);
    *a = sum;
}

// Transforms v[0], v[step], v[2 step] and v[3 step].
INLINE void dft4(pair *v, int step) {
    pair a = v[0], b = v[step], c = v[2 * step], d = v[3 * step];
    dft2(&a, &c);
    dft2(&b, &d);
    d = times_minus_i(d);
    v[0] = pair_add(a, b);
    v[step] = pair_add(c, d);
    v[2 * step] = pair_subtract(a, b);
    v[3 * step] = pair_subtract(c, d);
}

INLINE void dft8(pair *v) {
    dft4(v, 2);
    dft4(v + 1, 2);
    pair even[4] = {v[0], v[2], v[4], v[6]};
    pair odd[4] = {v[1], eighth_turn(v[3]), times_minus_i(v[5]), times_minus_i(eighth_turn(v[7]))};
    UNROLL for (int k = 0; k < 4; k++) {
        v[k] = pair_add(even[k], odd[k]);
        v[k + 4] = pair_subtract(even[k], odd[k]);
    }
}

// A 4 x 4 decomposition: columns, twiddles, rows, transpose.
INLINE void dft16(pair *v) {
    UNROLL for (int column = 0; column < 4; column++) dft4(v + column, 4);
    v[5] = pair_multiply(v[5], splat_pair(COS_PI_8, -SIN_PI_8));
    v[6] = eighth_turn(v[6]);
    v[7] = pair_multiply(v[7], splat_pair(SIN_PI_8, -COS_PI_8));
    v[9] = eighth_turn(v[9]);
    v[10] = times_minus_i(v[10]);
    v[11] = times_minus_i(eighth_turn(v[11]));
    v[13] = pair_multiply(v[13], splat_pair(SIN_PI_8, -COS_PI_8));
    v[14] = times_minus_i(eighth_turn(v[14]));
    v[15] = pair_multiply(v[15], splat_pair(-COS_PI_8, SIN_PI_8));
    pair rows[16];
    UNROLL for (int i = 0; i < 16; i++) rows[i] = v[i];
    UNROLL for (int row = 0; row < 4; row++) dft4(rows + 4 * row, 1);
    UNROLL for (int i = 0; i < 16; i++) v[i] = rows[i % 4 * 4 + i / 4];
}

// `radix` must be a constant.
INLINE void dft(pair *v, const int radix) {
    if (radix == 2) dft2(v, v + 1);
    if (radix == 4) dft4(v, 1);
    if (radix == 8) dft8(v);
    if (radix == 16) dft16(v);
}

INLINE pair scaled(pair z, number scale) {
    return make_pair(z.re * scale.part[0], z.im * scale.part[1]);
}

// A real transform of 2n points runs as a complex one of n, whose result is Z. Gives bin k from
// z = Z[k], mirror = Z[(n - k) mod n] and twiddle = exp(-i pi k / n).
INLINE pair real_bin(pair z, pair mirror, pair twiddle) {
    pair even = make_pair(z.re + mirror.re, z.im - mirror.im);
    pair odd = make_pair(z.im + mirror.im, mirror.re - z.re);
    pair sum = pair_add(even, pair_multiply(odd, twiddle));
    return make_pair(sum.re * LITERAL(0.5), sum.im * LITERAL(0.5));
}

// Bin n of the same transform, from Z[0].
INLINE pair last_real_bin(pair z) { return make_pair(z.re - z.im, (lanes)0); }
