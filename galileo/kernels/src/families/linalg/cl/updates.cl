// The loops that do most of the work.

#pragma once
#include "tasks.cl"

#if IS_CPU && defined(__clang__)
#define VECTORIZED _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#else
#define VECTORIZED
#endif

// The entries that a GPU's work-item loads before it stores one, to overlap their latencies.
#define IN_FLIGHT 4

// y -= factor x, by one work-item.
INLINE void subtract_multiple(int count, line y, line x, bool conjugates, entry factor) {
#if IS_CPU
    if (y.stride == 1 && x.stride == 1) {
        VECTORIZED for (int i = 0; i < count; i++) {
            y.at[i] = less_product(y.at[i], conjugate_if(x.at[i], conjugates), factor);
        }
        return;
    }
#endif
    ROLLED for (int i = 0; i < count; i++) {
        NTH(y, i) = less_product(NTH(y, i), conjugate_if(NTH(x, i), conjugates), factor);
    }
}

// c -= x y^T, with either vector conjugated. The members must meet before they read c.
INLINE void subtract_outer(member me, view c, int rows, int columns, line x, bool conjugates_x, line y,
                           bool conjugates_y) {
#if IS_CPU
    if (c.column_stride == 1 && columns > 1) {
        ROLLED for (int i = 0; i < rows; i++) {
            const entry factor = conjugate_if(NTH(x, i), conjugates_x);
            subtract_multiple(columns, right_from(c, i, 0), y, conjugates_y, factor);
        }
        return;
    }
    ROLLED for (int j = 0; j < columns; j++) {
        const entry factor = conjugate_if(NTH(y, j), conjugates_y);
        subtract_multiple(rows, down_from(c, 0, j), x, conjugates_x, factor);
    }
#else
    if (rows == 0) return;
    const int down = me.team % rows, across = me.team / rows;
    ROLLED for (int i = me.rank % rows, j = me.rank / rows; j < columns;) {
        global entry *places[IN_FLIGHT];
        entry results[IN_FLIGHT];
        bool exists[IN_FLIGHT];
        UNROLL for (int k = 0; k < IN_FLIGHT; k++) {
            const int column = min(j, columns - 1);
            exists[k] = j < columns;
            places[k] = &AT(c, i, column);
            results[k] = from_real(0);
            if (exists[k]) {
                results[k] = less_product(*places[k], conjugate_if(NTH(x, i), conjugates_x),
                                          conjugate_if(NTH(y, column), conjugates_y));
            }
            i += down;
            j += across + (i >= rows);
            i -= i >= rows ? rows : 0;
        }
        UNROLL for (int k = 0; k < IN_FLIGHT; k++) {
            if (exists[k]) *places[k] = results[k];
        }
    }
#endif
}

// The sum of x y, with x perhaps conjugated.
INLINE entry inner_product(member me, int count, line x, bool conjugates, line y) {
    entry sum = from_real(0);
#if IS_CPU
    if (x.stride == 1 && y.stride == 1 && count >= 16) {
        VECTORIZED for (int i = 0; i < count; i++) {
            sum = plus(sum, times(conjugate_if(x.at[i], conjugates), y.at[i]));
        }
        return sum;
    }
#endif
    for (int i = me.rank; i < count; i += me.team) {
        sum = plus(sum, times(conjugate_if(NTH(x, i), conjugates), NTH(y, i)));
    }
#if PARTS == 2
    const PART re = joined(me, sum.re, false);
    return make_pair(re, joined(me, sum.im, false));
#else
    return joined(me, sum, false);
#endif
}

// x /= divisor
INLINE void divide_line(member me, int count, line x, entry divisor) {
#if IS_CPU && PARTS == 1
    if (x.stride == 1) {
        VECTORIZED for (int i = 0; i < count; i++) x.at[i] /= divisor;
        return;
    }
#endif
    EACH(i, count) NTH(x, i) = quotient(NTH(x, i), divisor);
}

INLINE void swap_entries(global entry *a, global entry *b) {
    global PART *x = (global PART *)a, *y = (global PART *)b;
    UNROLL for (int part = 0; part < PARTS; part++) {
        const PART kept = x[part];
        x[part] = y[part];
        y[part] = kept;
    }
}
