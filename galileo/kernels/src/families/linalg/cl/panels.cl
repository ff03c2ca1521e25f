// The steps of elimination for a large matrix on a GPU.

#include "panel_rows.cl"

// B becomes the columns of the lower factor that A has, of which there are at most CHOLESKY_PANEL.
// A work-item keeps a row in registers, and shifts it at each step. Each group repeats the block on
// the diagonal, and has its own rows below that.
kernel GROUP_OF(GPU_GROUP) void linalg_cholesky_panel(PARAMETERS) {
    local entry cells[2][CHOLESKY_PANEL] __attribute__((aligned(16)));
    GROUP_TASK;
    const bool is_diagonal = rank < CHOLESKY_PANEL;
    const int row = rank + (is_diagonal ? 0 : PIECE_START);
    const int present = row < job->rows ? min(row + 1, job->columns) : 0;
    const line from = right_from(MATRIX(a_base, 0), min(row, job->rows - 1), 0);
    const line to = right_from(MATRIX(b_base, 1), min(row, job->rows - 1), 0);
    const int written = is_diagonal && PIECE > 0 ? 0 : present;

    entry x[CHOLESKY_PANEL];
    UNROLL for (int j = 0; j < CHOLESKY_PANEL; j++) x[j] = j < present ? NTH(from, j) : from_real(0);
    int failed = 0;
    ROLLED for (int k = 0; k < job->columns; k++) {
        local entry *const column = cells[k & 1];
        if (is_diagonal) column[(rank - k) & (CHOLESKY_PANEL - 1)] = rank >= k ? x[0] : from_real(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        const PART pivot = real_part(column[0]), root = sqrt(pivot);
        const entry factor = divided(x[0], pivot);
        if (!failed && !(pivot > 0)) failed = k + 1;
        if (k < written) NTH(to, k) = row == k ? from_real(root) : divided(x[0], root);
        UNROLL for (int j = 1; j < CHOLESKY_PANEL; j++) {
            x[j - 1] = less_product(x[j], factor, conjugate(column[j]));
        }
    }
    if (rank == 0 && PIECE == 0) report(codes + task, job->offset, failed);
}

// A number that many are divided by. The power of two `boost` keeps its reciprocal normal.
typedef struct {
    entry boosted, inverse;
    PART boost;
} divisor;

INLINE divisor divisor_of(entry x) {
    const PART size = largest_part(x);
    const PART boost = size < REAL(0x1p-100f) ? REAL(0x1p64f) : size > REAL(0x1p100f) ? REAL(0x1p-8f) : 1;
    return (divisor){scaled(x, boost), quotient(from_real(1), scaled(x, boost)), boost};
}

// With the factors in the other order, Intel's compiler for CPUs gets complex128 wrong.
INLINE entry roughly_over(entry x, divisor d) { return times(d.inverse, scaled(x, d.boost)); }

// The correction makes a real quotient exact where it can be, so that equal rows leave a zero pivot.
INLINE entry over(entry x, divisor d) {
    const entry rough = roughly_over(x, d);
    return plus(rough, times(d.inverse, less_product(scaled(x, d.boost), rough, d.boosted)));
}

// Replaces A, of at most PANEL columns, by its factors L and U.
kernel void linalg_lu_panel(PARAMETERS) {
    local PART sizes[GPU_GROUP];
    local int places[GPU_GROUP];
    local entry top[PANEL], displaced[PANEL];
    GROUP_TASK;
    const view a = MATRIX(a_base, 0);
    HOLD_ROWS(a);
    candidate own = NO_CANDIDATE;
    EACH_HELD_ROW(n, i) own = better(own, rough_size(held[n][0]), i);
    EACH_OTHER_ROW(i) own = better(own, rough_size(AT(a, i, 0)), i);

    int failed = 0;
    ROLLED for (int k = 0; k < job->columns; k++) {
        // Row k is finished once it has the pivot. It goes to memory, and its registers are free.
        if (rank == k) EACH_COLUMN(j) displaced[j] = held[0][j];
        const int row = best_of(own, job->team, sizes, places).place;
        if (rank == (row & (job->team - 1))) {
            EACH_HELD_ROW(n, i) {
                if (i == row) EACH_COLUMN(j) top[j] = held[n][j], held[n][j] = displaced[j];
            }
            ROLLED for (int j = 0; j < PANEL && row >= HELD_ROWS * job->team; j++) {
                const bool is_present = COLUMN_AT(j, k) < job->columns;
                top[j] = is_present ? AT(a, row, COLUMN_AT(j, k)) : from_real(0);
                if (is_present) AT(a, row, COLUMN_AT(j, k)) = displaced[j];
            }
            pivots[task * job->pivot_count + job->offset + k] = job->offset + row;
        }
        meet_all();
        if (rank < PANEL && COLUMN_AT(rank, k) < job->columns) AT(a, k, COLUMN_AT(rank, k)) = top[rank];
        entry weights[PANEL];
        EACH_COLUMN(j) weights[j] = j < PANEL - k ? top[j] : from_real(0);
        const bool is_zero = largest_part(weights[0]) == 0;
        if (is_zero && !failed) failed = k + 1;
        const divisor pivot = divisor_of(is_zero ? from_real(1) : weights[0]);

        own = NO_CANDIDATE;
        EACH_HELD_ROW(n, i) {
            step_row(held[n], over(held[n][0], pivot), weights);
            own = better(own, i > k && i < job->rows ? rough_size(held[n][0]) : -1, i);
        }
        ROLLED EACH_OTHER_ROW(i) {
            entry x[PANEL];
            load_row(x, a, i, k, job->columns);
            step_row(x, over(x[0], pivot), weights);
            store_row(x, a, i, k + 1, k, job->columns);
            own = better(own, rough_size(x[0]), i);
        }
    }
    EACH_HELD_ROW(n, i) {
        if (i >= job->columns && i < job->rows) store_row(held[n], a, i, job->columns, 0, job->columns);
    }
    if (rank == 0) report(codes + task, job->offset, failed);
}

// Applies the steps of the panel at `offset` to the rest of the whole matrix A, and its swaps to B.
// The `piece_size` columns after the panel have a group each, and get the elimination too.
kernel void linalg_lu_update(PARAMETERS) {
    local entry top[PANEL];
    GROUP_TASK;
    const view a = MATRIX(a_base, 0);
    global const long *own = pivots + MATRIX_NUMBER * job->pivot_count + job->offset;
    const int width = min(PANEL, (int)job->pivot_count - job->offset), end = job->offset + width;

    // The swaps touch the panel's first rows and those of its pivots. A work-item moves one of them.
    const int step = rank % PANEL, number = rank / (2 * PANEL);
    const bool eliminates = PIECE < job->piece_size, is_top = rank % (2 * PANEL) < PANEL;
    const int column =
        eliminates ? end + PIECE : (PIECE - job->piece_size) * (job->team / (2 * PANEL)) + number;
    const bool is_other =
        column < job->offset || (column >= end + job->piece_size && column < job->columns + job->others);
    const int to = is_top || step >= width ? job->offset + step : (int)own[step];
    const bool moves = step < width && (is_top || to >= end) && (eliminates ? number == 0 : is_other);
    const line x = column < job->columns ? down_from(a, 0, column)
                                        : down_from(MATRIX(b_base, 1), 0, column - job->columns);
    entry moved = from_real(0);
    if (moves) {
        int from = to;
        UNROLL for (int k = PANEL - 1; k >= 0; k--) {
            const int row = job->offset + k, pivot = k < width ? (int)own[k] : row;
            from = from == row ? pivot : from == pivot ? row : from;
        }
        moved = NTH(x, from);
    }
    meet_all();
    if (moves && eliminates && is_top) top[step] = moved;
    else if (moves) NTH(x, to) = moved;
    meet_all();
    if (!eliminates) return;

    const view lower = corner(a, 0, job->offset);
    entry solved[PANEL];
    EACH_COLUMN(j) {
        solved[j] = top[j];
        UNROLL for (int k = 0; k < j; k++) {
            solved[j] = less_product(solved[j], AT(lower, job->offset + j, k), solved[k]);
        }
    }
    EACH_COLUMN(j) if (rank == j) NTH(x, job->offset + j) = solved[j];
    subtract_panel(job, x, lower, solved, end);
}

// The entries of a row that a work-item asks for before it needs the first.
#define AHEAD 4

// Those of the steps from `first` on that come before its own.
INLINE void fetch_factors(entry *factors, line row, int first, int own) {
    UNROLL for (int u = 0; u < AHEAD; u++) factors[u] = first + u < own ? NTH(row, first + u) : from_real(0);
}

// Solves A X = B in place, for a triangular A and PANEL columns of B. The group has a work-item for
// each row, or more.
kernel void linalg_substitute_rows(PARAMETERS) {
    local entry solved[2][PANEL] __attribute__((aligned(16)));
    GROUP_TASK;
    view a = MATRIX(a_base, 0), b = corner(MATRIX(b_base, 1), 0, PIECE_START);
    // An upper triangle is a lower one from its end.
    if (!(job->flags & LOWER)) {
        a = (view){&AT(a, job->rows - 1, job->rows - 1), -a.row_stride, -a.column_stride};
        b = (view){&AT(b, job->rows - 1, 0), -b.row_stride, b.column_stride};
    }
    const bool conjugates = PARTS == 2 && job->flags & CONJUGATED, is_active = rank < job->rows;
    const int row = is_active ? rank : 0, columns = is_active ? job->others - PIECE_START : 0;
    const entry diagonal = job->flags & UNIT ? from_real(1) : conjugate_if(AT(a, row, row), conjugates);
    const divisor own = divisor_of(diagonal);

    entry x[PANEL], factors[AHEAD], next[AHEAD];
    EACH_COLUMN(j) x[j] = j < columns ? AT(b, row, j) : from_real(0);
    fetch_factors(next, right_from(a, row, 0), 0, row);
    ROLLED for (int first = 0; first < job->rows - 1; first += AHEAD) {
        UNROLL for (int u = 0; u < AHEAD; u++) factors[u] = conjugate_if(next[u], conjugates);
        fetch_factors(next, right_from(a, row, 0), first + AHEAD, row);
        UNROLL for (int u = 0; u < AHEAD; u++) {
            if (rank == first + u) EACH_COLUMN(j) solved[u % 2][j] = roughly_over(x[j], own);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (row > first + u) EACH_COLUMN(j) x[j] = less_product(x[j], factors[u], solved[u % 2][j]);
        }
    }
    EACH_COLUMN(j) if (j < columns) AT(b, row, j) = quotient(x[j], diagonal);
}
