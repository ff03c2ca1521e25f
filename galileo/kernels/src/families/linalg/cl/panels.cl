// The steps of elimination for a large matrix on a GPU. Each work-item asks for a whole row of a
// panel at once, so that it waits for memory once for each row.

#include "groups.cl"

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

// Replaces A, of at most PANEL columns, by its factors L and U.
kernel void linalg_lu_panel(PARAMETERS) {
    local PART sizes[GPU_GROUP];
    local int places[GPU_GROUP];
    local entry top[PANEL];
    GROUP_TASK;
    const view a = MATRIX(a_base, 0);
    candidate own = NO_CANDIDATE;
    for (int i = rank; i < job->rows; i += job->team) own = better(own, rough_size(AT(a, i, 0)), i);

    int failed = 0;
    ROLLED for (int k = 0; k < job->columns; k++) {
        const int row = best_of(own, job->team, sizes, places).place;
        if (rank == 0) pivots[task * job->pivot_count + job->offset + k] = job->offset + row;
        if (rank < job->columns) {
            const entry chosen = AT(a, row, rank), other = AT(a, k, rank);
            AT(a, row, rank) = other;
            AT(a, k, rank) = chosen;
            top[rank] = chosen;
        }
        meet_all();
        const entry pivot = top[k];
        const bool is_zero = largest_part(pivot) == 0;
        if (is_zero && !failed) failed = k + 1;
        own = NO_CANDIDATE;
        ROLLED for (int i = k + 1 + rank; i < job->rows; i += job->team) {
            entry x[PANEL], factor = AT(a, i, k);
            EACH_COLUMN(j) x[j] = j > k && j < job->columns ? AT(a, i, j) : from_real(0);
            if (!is_zero) factor = quotient(factor, pivot);
            AT(a, i, k) = factor;
            PART next = 0;
            EACH_COLUMN(j) {
                if (j <= k || j >= job->columns) continue;
                x[j] = less_product(x[j], factor, top[j]);
                AT(a, i, j) = x[j];
                if (j == k + 1) next = rough_size(x[j]);
            }
            own = better(own, next, i);
        }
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
    ROLLED for (int i = end + rank; i < job->rows; i += job->team) {
        entry sum = NTH(x, i);
        EACH_COLUMN(j) sum = less_product(sum, AT(lower, i, j), solved[j]);
        NTH(x, i) = sum;
    }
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
    // The reciprocal of a subnormal number would overflow.
    const PART boost = largest_part(diagonal) < REAL(0x1p-100f) ? REAL(0x1p64f) : 1;
    const entry inverse = quotient(from_real(1), scaled(diagonal, boost));

    entry x[PANEL], factors[AHEAD], next[AHEAD];
    EACH_COLUMN(j) x[j] = j < columns ? AT(b, row, j) : from_real(0);
    fetch_factors(next, right_from(a, row, 0), 0, row);
    ROLLED for (int first = 0; first < job->rows - 1; first += AHEAD) {
        UNROLL for (int u = 0; u < AHEAD; u++) factors[u] = conjugate_if(next[u], conjugates);
        fetch_factors(next, right_from(a, row, 0), first + AHEAD, row);
        UNROLL for (int u = 0; u < AHEAD; u++) {
            // With the factors in the other order, Intel's compiler for CPUs gets complex128 wrong.
            if (rank == first + u) EACH_COLUMN(j) solved[u % 2][j] = times(inverse, scaled(x[j], boost));
            barrier(CLK_LOCAL_MEM_FENCE);
            if (row > first + u) EACH_COLUMN(j) x[j] = less_product(x[j], factors[u], solved[u % 2][j]);
        }
    }
    EACH_COLUMN(j) if (j < columns) AT(b, row, j) = quotient(x[j], diagonal);
}
