// Moves tiles whose lines are rows in memory, by transposing blocks. A tile is LANES lines, and a
// cell one point of each. The last block of a row overlaps the one before it.

#pragma once
#include "defaults/cpu.cl"
#include "ports.cl"
#include "schedule.cl"

// Transposes the LANES x LANES matrix whose rows are v, with the shuffles that CPUs do in one
// step: trading blocks of 16 bytes or more, then interleaving within them.
INLINE void transpose(lanes *v) {
    const int block = 16 / PART_BYTES;
    UNROLL for (int bit = LANES / 2; bit > 0; bit /= 2) {
        UNROLL for (int row = 0; row < LANES; row++) {
            if (row & bit) continue;
            const lane_array a = {v[row]}, b = {v[row + bit]};
            lane_array low, high;
            UNROLL for (int i = 0; i < LANES; i++) {
                const bool is_b = bit >= block ? i & bit : i & 1;
                const int from = bit >= block ? i & ~bit : i - i % block + i % block / 2;
                const int other = from + (bit >= block ? bit : block / 2);
                low.lane[i] = is_b ? b.lane[from] : a.lane[from];
                high.lane[i] = is_b ? b.lane[other] : a.lane[other];
            }
            v[row] = low.all;
            v[row + bit] = high.all;
        }
    }
}

#define FOR_EACH_BLOCK(j, points, size)                                                            \
    for (int next = 0, last = (points) - (size), j = 0; next < last + (size);                      \
         next += (size), j = min(next, last))

// Lanes that have no line repeat the last one.
INLINE void read_block(lanes *v, global const PART *x, long line_stride, int count) {
    UNROLL for (int i = 0; i < LANES; i++) {
        v[i] = LOAD_VECTOR(PART, x);
        x += i + 1 < count ? line_stride : 0;
    }
    transpose(v);
}

INLINE void write_block(lanes *v, global PART *y, long line_stride, int count) {
    transpose(v);
    UNROLL for (int i = 0; i < LANES; i++) {
        if (i < count) STORE_VECTOR(PART, y + i * line_stride, v[i]);
    }
}

// The first `row_points` of each line, as read_point would give them.
OUTLINE void read_rows(const port *p, global const PART *in, global const PART *factors, run r,
                       local pair *restrict cells, global const ushort *restrict entries) {
    const PART sign = p->scale.part[1];
    const bool has_factors = p->has_factors;
    global const PART *x = in + r.at;
    lanes v[LANES];
    if (p->imaginary_count == 0) {
        FOR_EACH_BLOCK(j, p->row_points, LANES) {
            read_block(v, x + j, r.line_stride, r.count);
            UNROLL for (int i = 0; i < LANES; i++) cells[entries[j + i]] = make_pair(v[i], 0);
        }
    } else {
        FOR_EACH_BLOCK(j, p->row_points, LANES / 2) {
            read_block(v, x + 2 * j, r.line_stride, r.count);
            UNROLL for (int i = 0; i < LANES / 2; i++) {
                cells[entries[j + i]] = make_pair(v[2 * i], v[2 * i + 1] * sign);
            }
        }
    }
    for (int j = 0; has_factors && j < p->row_points; j++) {
        cells[entries[j]] = pair_multiply(cells[entries[j]], pair_at(factors, j));
    }
}

// The first `row_points` results of each line, as write_point would write them.
OUTLINE void write_rows(const port *p, global PART *out, global const PART *factors, run r,
                        local const pair *restrict cells, global const ushort *restrict exits) {
    const number scale = p->scale;
    const bool has_factors = p->has_factors;
    global PART *y = out + r.at;
    lanes v[LANES];
    if (p->form == HARTLEY) {
        FOR_EACH_BLOCK(k, p->row_points, LANES) {
            UNROLL for (int i = 0; i < LANES; i++) {
                const pair z = scaled(result_at(cells, exits[k + i]), scale);
                v[i] = z.re - z.im;
            }
            write_block(v, y + k, r.line_stride, r.count);
        }
        return;
    }
    FOR_EACH_BLOCK(k, p->row_points, LANES / 2) {
        UNROLL for (int i = 0; i < LANES / 2; i++) {
            pair z = result_at(cells, exits[k + i]);
            if (has_factors) z = pair_multiply(conjugate(z), pair_at(factors, k + i));
            z = scaled(z, scale);
            v[2 * i] = z.re, v[2 * i + 1] = z.im;
        }
        write_block(v, y + 2 * k, r.line_stride, r.count);
    }
}
