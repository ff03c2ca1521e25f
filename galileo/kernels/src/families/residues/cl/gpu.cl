// Splits rows of doubles into int8 residues, and joins the products of those: see mod.rs. Both do
// nearly all their arithmetic in 32 bits, since many GPUs are slow in f64.

#pragma once
#include "defaults.cl"
#include "prelude.cl"

// Mirrors `Rows` in mod.rs: `count` rows that lie `stride` apart, with `step` between elements.
typedef struct {
    long first, stride, step, count;
} rows;

// Mirrors `Block`. The rows of `b` are the columns of B.
typedef struct {
    rows a, b, c;
    long depth;
    number alpha, beta;
} block;

INLINE double power_of_two(int exponent) { return as_double((long)(exponent + 1023) << 52); }

// The exponent may be three times as large as a double's.
INLINE double scaled_by(double x, int exponent) {
    const double third = power_of_two(exponent / 3);
    return x * third * third * power_of_two(exponent - exponent / 3 * 2);
}

// The largest e for which `norm * 2^e` is at most LARGEST_NORM. A subnormal norm may have been
// rounded down by half of its last place.
INLINE int exponent_for(double norm) {
    const bool is_tiny = norm < 0x1p-1000;
    const long bits = as_long(is_tiny ? (norm + 0x1p-1074) * 0x1p100 : norm);
    return (int)((as_long(LARGEST_NORM) - bits) >> 52) + (is_tiny ? 100 : 0);
}

// Adding this to a float under 2^22 rounds it to an integer, which is then in the lowest bits.
#define ROUNDER 0x1.8p23f

// The residue nearest to zero, in the lowest byte, of the number that has these digits of 14 bits.
INLINE uint residue_of(float4 digits, const int modulus) {
    float sum = digits.x;
    const float higher[] = {digits.y, digits.z, digits.w};
    UNROLL for (int i = 0; i < 3; i++) {
        const int power = (1L << 14 * (i + 1)) % modulus;
        sum = fma(higher[i], (float)(2 * power > modulus ? power - modulus : power), sum);
    }
    const float quotient = fma(sum, 1.0f / modulus, ROUNDER) - ROUNDER;
    return as_uint(fma(quotient, (float)-modulus, sum) + ROUNDER);
}

// Writes a matrix of residues of `job.a` for each modulus, with rows of whole tiles. A row that is
// not finite gives zeros.
kernel void residues_split(global uint *residues, global const double *x, global const double *norms,
                           block job) {
    local double tile[TILE_ROWS][TILE_DEPTH + 1];
    const rows a = job.a;
    const uint row_tiles = (a.count + TILE_ROWS - 1) / TILE_ROWS, group = get_group_id(0);
    const uint depth_tiles = (job.depth + TILE_DEPTH - 1) / TILE_DEPTH;
    const bool is_transposed = abs(a.stride) < abs(a.step);
    const uint top = (is_transposed ? group % row_tiles : group / depth_tiles) * TILE_ROWS;
    const uint left = (is_transposed ? group / row_tiles : group % depth_tiles) * TILE_DEPTH;
    const uint items = get_local_size(0), quads = TILE_ROWS * TILE_DEPTH / 4;

    for (uint item = get_local_id(0); item < quads; item += items) {
        double loaded[4];
        uint2 place[4];
        UNROLL for (int i = 0; i < 4; i++) {
            const uint e = item + i * quads;
            place[i] = is_transposed ? (uint2)(e % TILE_ROWS, e / TILE_ROWS)
                                     : (uint2)(e / TILE_DEPTH, e % TILE_DEPTH);
            const long row = top + place[i].x, k = left + place[i].y;
            loaded[i] = row < a.count && k < job.depth ? x[a.first + row * a.stride + k * a.step] : 0;
        }
        UNROLL for (int i = 0; i < 4; i++) tile[place[i].x][place[i].y] = loaded[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int moduli[] = {MODULI};
    const ulong pitch = depth_tiles * (TILE_DEPTH / 4);
    for (uint item = get_local_id(0); item < quads; item += items) {
        const uint row = item / (TILE_DEPTH / 4), quad = item % (TILE_DEPTH / 4);
        if (top + row >= a.count) break;
        const double norm = norms[top + row];
        const int exponent = exponent_for(norm);
        const double half_scale = power_of_two(exponent / 2), rest = power_of_two(exponent - exponent / 2);
        float4 digits[4];
        UNROLL for (int i = 0; i < 4; i++) {
            const long whole = isfinite(norm) ? (long)rint(tile[row][4 * quad + i] * half_scale * rest) : 0;
            const int low = whole & 0xfffffff, high = whole >> 28;
            digits[i] = convert_float4((int4)(low & 0x3fff, low >> 14, high & 0x3fff, high >> 14));
        }
        global uint *to = residues + (top + row) * pitch + left / 4 + quad;
        UNROLL for (int m = 0; m < MODULUS_COUNT; m++, to += a.count * pitch) {
            uint word = 0;
            UNROLL for (int i = 0; i < 4; i++) word |= (residue_of(digits[i], moduli[m]) & 255) << 8 * i;
            *to = word;
        }
    }
}

// The integer with the residues at `sums`, correctly rounded but for an error of P / 2^96.
INLINE double joined(global const int *sums, long apart) {
    const int weights[] = {WEIGHTS};
    int loaded[MODULUS_COUNT];
    UNROLL for (int m = 0; m < MODULUS_COUNT; m++) loaded[m] = sums[m * apart];

    // The fraction of the result over P, rounded to 96 bits.
    long digits[4] = {1L << 31, 0, 0, 0};
    UNROLL for (int d = 0; d < 4; d++) {
        if (d > 0) digits[d] = digits[d - 1] >> 32;
        UNROLL for (int m = 0; m < MODULUS_COUNT; m++) digits[d] += (long)loaded[m] * weights[4 * m + d];
    }
    const long upper = (ulong)digits[3] << 32 | (uint)digits[2];
    const double top = (double)(upper >> 16) * 0x1p-48;
    const double bottom = (double)((upper & 0xffff) << 32 | (uint)digits[1]) * 0x1p-96;
    const double sum = top + bottom, error = bottom - (sum - top);
    return fma(sum, PRODUCT_HIGH, fma(sum, PRODUCT_LOW, error * PRODUCT_HIGH));
}

// A work-item makes one element of C. That of a row with an infinity is an ordinary sum.
kernel void residues_join(global double *c, global const int *sums, global const double *a,
                          global const double *b, global const double *a_norms,
                          global const double *b_norms, block job) {
    const uint number = get_global_id(0), row = number / (uint)job.b.count;
    const uint column = number - row * (uint)job.b.count;
    if (row >= job.a.count) return;
    const double whole = joined(sums + number, job.a.count * job.b.count);
    const double a_norm = a_norms[row], b_norm = b_norms[column];
    double sum = 0;
    if (isfinite(a_norm) && isfinite(b_norm)) {
        sum = scaled_by(whole, -exponent_for(a_norm) - exponent_for(b_norm));
    } else if (isnan(a_norm) || isnan(b_norm)) {
        sum = a_norm + b_norm;
    } else {
        a += job.a.first + row * job.a.stride, b += job.b.first + column * job.b.stride;
        for (long k = 0; k < job.depth; k++) sum += a[k * job.a.step] * b[k * job.b.step];
    }
    c += job.c.first + row * job.c.stride + column * job.c.step;
    const double alpha = as_double(job.alpha.bits[0]), beta = as_double(job.beta.bits[0]);
    *c = beta == 0 ? alpha * sum : alpha * sum + beta * *c;
}
