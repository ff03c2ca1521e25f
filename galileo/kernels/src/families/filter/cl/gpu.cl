// The direct filter on a GPU. A group copies the signal under its tile to local memory. Each
// work-item then slides RUN neighbouring windows along it, so that one load serves RUN products.

#pragma once
#include "job.cl"

// The part of a range of `count` from `first` on that lies inside a signal of `length`.
INLINE int2 inside(long first, int count, long length) {
    return (int2)(clamp(-first, 0L, (long)count), clamp(length - first, 0L, (long)count));
}

// `window` is a ring, whose oldest element is at `u`.
INLINE void add_tap(value *sums, value *window, local const element *line, local const element *taps,
                    int u) {
    window[(u + RUN - 1) % RUN] = value_of(line[u + RUN - 1]);
    const value tap = value_of(taps[u]);
    UNROLL for (int i = 0; i < RUN; i++) sums[i] = multiply_add(window[(u + i) % RUN], tap, sums[i]);
}

INLINE void add_row(value *sums, local const element *line, local const element *taps, int count) {
    value window[RUN];
    UNROLL for (int i = 0; i < RUN - 1; i++) window[i] = value_of(line[i]);
    ROLLED for (; count > 0; count -= RUN, line += RUN, taps += RUN) {
        UNROLLED(u, RUN, if (u >= count) return; else add_tap(sums, window, line, taps, u));
    }
}

kernel void filter_direct(global element *out, global const element *x, global const element *taps,
                          local element *cells, GIVEN(filtering, job)) {
    TAKE(filtering, job);
    const task t = task_of(job, get_group_id(0));
    const int item = get_local_id(0), across = 1 << job->across_bits;
    const int own_column = item & (across - 1), own_row = item >> job->across_bits;
    const int width = across * RUN, height = (int)get_local_size(0) >> job->across_bits;
    const int tap_columns = job->columns.taps, tap_rows = job->rows.taps;
    const int wide = width + tap_columns - 1, high = height + tap_rows - 1;
    const long left = t.column * width, top = t.row * height;

    const int2 columns = inside(left + job->columns.start, wide, job->columns.length);
    const int2 rows = inside(top + job->rows.start, high, job->rows.length);
    const long step = job->columns.dim.stride[1] * across;
    ROLLED for (int row = own_row; row < high; row += height) {
        const uint present = row >= rows.x && row < rows.y ? columns.y - columns.x : 0;
        long at = t.image.at[1] + (top + job->rows.start + row) * job->rows.dim.stride[1] +
                  (left + job->columns.start + own_column) * job->columns.dim.stride[1];
        ROLLED for (int first = own_column; first < wide; first += (RUN + 1) * across) {
            element loaded[RUN + 1];
            UNROLL for (int i = 0; i <= RUN; i++, at += step) {
                loaded[i] = (uint)(first + i * across - columns.x) < present ? x[at] : (element)0;
            }
            UNROLL for (int i = 0; i <= RUN; i++) {
                if (first + i * across < wide) cells[row * job->pitch + first + i * across] = loaded[i];
            }
        }
    }
    local element *weights = cells + high * job->pitch;
    ROLLED for (int row = own_row; row < tap_rows; row += height) {
        ROLLED for (int column = own_column; column < tap_columns; column += across) {
            weights[row * tap_columns + column] =
                taps[t.image.at[2] + row * job->rows.dim.stride[2] + column * job->columns.dim.stride[2]];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    value sums[RUN];
    UNROLL for (int i = 0; i < RUN; i++) sums[i] = ZERO;
    local element *line = cells + own_row * job->pitch;
    ROLLED for (int row = 0; row < tap_rows; row++) {
        add_row(sums, line + row * job->pitch + own_column * RUN, weights + row * tap_columns,
                tap_columns);
    }

    // Neighbouring work-items store neighbouring results.
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < RUN; i++) line[own_column * RUN + i] = element_of(sums[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + own_row >= job->rows.dim.size) return;
    const int results = min(job->columns.dim.size - left, (long)width);
    long at = t.image.at[0] + (top + own_row) * job->rows.dim.stride[0] +
              (left + own_column) * job->columns.dim.stride[0];
    UNROLL for (int i = 0; i < RUN; i++, at += job->columns.dim.stride[0] * across) {
        if (own_column + i * across < results) out[at] = line[own_column + i * across];
    }
}
