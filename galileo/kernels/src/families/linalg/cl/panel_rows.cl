// The rows of a panel of LU or QR, which one group factors. A work-item has every `job->team`th row. It
// keeps the first HELD_ROWS of them in `held`, and any others stay in memory.
//
// Each step rotates a row by one place, so that the step's column is always the first and no index
// into registers depends on the step. The finished columns gather at the end.

#pragma once
#include "groups.cl"

// The column in place j of a row, after so many steps.
#define COLUMN_AT(j, steps) (((j) + (steps)) & (PANEL - 1))

INLINE void load_row(entry *x, view m, int i, int steps, int columns) {
    EACH_COLUMN(j) x[j] = COLUMN_AT(j, steps) < columns ? AT(m, i, COLUMN_AT(j, steps)) : from_real(0);
}

// Stores the columns from `first` on.
INLINE void store_row(const entry *x, view m, int i, int steps, int first, int columns) {
    EACH_COLUMN(j) {
        const int column = COLUMN_AT(j, steps);
        if (column >= first && column < columns) AT(m, i, column) = x[j];
    }
}

// Takes `factor` times `weights` from the row, and rotates it so that `factor` comes last.
INLINE void step_row(entry *x, entry factor, const entry *weights) {
    UNROLL for (int j = 1; j < PANEL; j++) x[j - 1] = less_product(x[j], factor, weights[j]);
    x[PANEL - 1] = factor;
}

// These run over the work-item's rows i. Held rows past the end of the panel are zero. They are skipped
// only in whole bunches, within which the rows' instructions can overlap.
#define BUNCH (HELD_ROWS < 4 ? HELD_ROWS : 4)
#define EACH_HELD_ROW(n, i)                                                                        \
    UNROLL for (int first = 0; first < HELD_ROWS; first += BUNCH) if (first * job->team < job->rows) \
        UNROLL for (int n = first, i = rank + first * job->team; n < first + BUNCH; n++, i += job->team)
#define EACH_OTHER_ROW(i) for (int i = HELD_ROWS * job->team + rank; i < job->rows; i += job->team)

#define HOLD_ROWS(m)                                                                               \
    entry held[HELD_ROWS][PANEL];                                                                  \
    UNROLL for (int n = 0, i = rank; n < HELD_ROWS; n++, i += job->team)                           \
        load_row(held[n], m, i, 0, i < job->rows ? job->columns : 0)

// The rows that a work-item asks for before it stores the first.
#define ROWS_IN_FLIGHT (HELD_ROWS < 8 ? 1 : 4)

// Subtracts the panel times `weights` from the column x, in the rows from `start` on.
INLINE void subtract_panel(const factoring *job, line x, view panel, const entry *weights, int start) {
    ROLLED for (int first = start + get_local_id(0); first < job->rows; first += ROWS_IN_FLIGHT * job->team) {
        entry sums[ROWS_IN_FLIGHT];
        UNROLL for (int n = 0; n < ROWS_IN_FLIGHT; n++) {
            const int i = min(first + n * job->team, job->rows - 1);
            sums[n] = first + n * job->team < job->rows ? NTH(x, i) : from_real(0);
            EACH_COLUMN(j) sums[n] = less_product(sums[n], AT(panel, i, j), weights[j]);
        }
        UNROLL for (int n = 0; n < ROWS_IN_FLIGHT; n++) {
            if (first + n * job->team < job->rows) NTH(x, first + n * job->team) = sums[n];
        }
    }
}
