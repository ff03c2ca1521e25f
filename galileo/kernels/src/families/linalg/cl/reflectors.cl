// The steps of QR, and of the reductions to two and three diagonals, for a large matrix on a GPU.

#include "panel_rows.cl"
#include "reflections.cl"

// The least size whose reciprocal, like itself, is a normal number.
#if PART_BYTES == 8
#define LEAST_NORMAL DBL_MIN
#else
#define LEAST_NORMAL FLT_MIN
#endif

// Adds the products of a row with the conjugate of its first entry, which is scaled. In the first
// product both factors are.
INLINE void add_products(entry *sums, const entry *x, entry first) {
    EACH_COLUMN(j) sums[j] = plus(sums[j], times(conjugate(first), j ? x[j] : first));
}

// Replaces A, of at most PANEL columns, by R, and writes the reflections to B. C gets the products
// u_k^H u_j below its diagonal. One pass over the rows finds all the products of a step, with the
// column in place of its reflection, which differs from it only by a factor and a head.
//
// The rows turn into those of B. Each step moves one row of R out, and leaves zeros in its place.
kernel void linalg_qr_panel(PARAMETERS) {
    local PART sizes[GPU_GROUP];
    local int places[GPU_GROUP];
    local entry cells[PANEL * GPU_GROUP], tops[2][PANEL];
    GROUP_TASK;
    const view a = MATRIX(a_base, 0), v = MATRIX(b_base, 1), products = MATRIX(c_base, 2);
    // This power of two keeps the norm of a scaled column near 1, so that its products do not overflow.
    const PART shrink = 1 / REAL(1 << (32 - clz(job->rows)) / 2);
    HOLD_ROWS(a);
    candidate own = NO_CANDIDATE;
    ROLLED EACH_OTHER_ROW(i) {
        entry x[PANEL];
        load_row(x, a, i, 0, job->columns);
        store_row(x, v, i, 0, 0, job->columns);
        own = better(own, largest_part(x[0]), 0);
    }
    ROLLED for (int i = rank; i < job->rows; i += job->team) {
        EACH_COLUMN(j) if (j < job->columns) AT(a, i, j) = from_real(0);
    }

    ROLLED for (int k = 0; k < job->columns; k++) {
        local entry *const top = tops[k & 1];
        if (rank == k) EACH_COLUMN(j) {
            top[j] = held[0][j];
            if (j < PANEL - k) held[0][j] = from_real(0);
        }
        EACH_HELD_ROW(n, i) own = better(own, largest_part(held[n][0]), 0);
        const PART largest = best_of(own, job->team, sizes, places).size;
        const entry head = top[0];
        const PART inverse = 1 / clamp(greater(largest, largest_part(head)), LEAST_NORMAL, 1 / LEAST_NORMAL);
#define SCALED(x) scaled(scaled(x, inverse), shrink)

        entry weights[PANEL] = {0};
        EACH_HELD_ROW(n, i) add_products(weights, held[n], SCALED(held[n][0]));
        ROLLED EACH_OTHER_ROW(i) {
            entry x[PANEL];
            load_row(x, v, i, k, job->columns);
            add_products(weights, x, SCALED(x[0]));
        }
        add_up(weights, job->team, cells);

        const entry unit = SCALED(head), phase = phase_of(head);
        const PART norm = sqrt(real_part(cells[0]) + squared_size(unit));
        const PART sum = norm + size_of(unit), factor = largest == 0 ? 0 : 1 / sqrt(norm * sum);
        const entry lead = largest == 0 ? from_real(0) : scaled(phase, sum * factor);
#define WEIGHT(j) plus(scaled(cells[(j) * job->team], factor), times(conjugate(lead), top[j]))
        if (rank < PANEL && COLUMN_AT(rank, k) < job->columns) {
            const int column = COLUMN_AT(rank, k);
            if (column < k) AT(products, k, column) = WEIGHT(rank);
            else if (column > k) AT(a, k, column) = less_product(top[rank], lead, WEIGHT(rank));
            else AT(a, k, k) = largest == 0 ? head : scaled(phase, -norm / shrink / inverse);
        }
        EACH_COLUMN(j) weights[j] = j < PANEL - k ? WEIGHT(j) : from_real(0);

        EACH_HELD_ROW(n, i) step_row(held[n], scaled(SCALED(held[n][0]), factor), weights);
        if (rank == k) held[0][PANEL - 1] = lead;
        own = NO_CANDIDATE;
        ROLLED EACH_OTHER_ROW(i) {
            entry x[PANEL];
            load_row(x, v, i, k, job->columns);
            step_row(x, scaled(SCALED(x[0]), factor), weights);
            store_row(x, v, i, k + 1, k, job->columns);
            own = better(own, largest_part(x[0]), 0);
        }
    }
    EACH_HELD_ROW(n, i) if (i < job->rows) store_row(held[n], v, i, job->columns, 0, job->columns);
}

// Applies the PANEL reflections of B, whose products C has, to one column of A.
kernel void linalg_qr_update(PARAMETERS) {
    local entry cells[PANEL * GPU_GROUP];
    GROUP_TASK;
    const line x = down_from(MATRIX(a_base, 0), 0, PIECE);
    const view v = MATRIX(b_base, 1), products = MATRIX(c_base, 2);
    entry weights[PANEL] = {0};
    ROLLED for (int first = rank; first < job->rows; first += ROWS_IN_FLIGHT * job->team) {
        UNROLL for (int n = 0; n < ROWS_IN_FLIGHT; n++) {
            const int i = min(first + n * job->team, job->rows - 1);
            const entry own = first + n * job->team < job->rows ? NTH(x, i) : from_real(0);
            EACH_COLUMN(j) weights[j] = plus(weights[j], times(conjugate(AT(v, i, j)), own));
        }
    }
    add_up(weights, job->team, cells);
    EACH_COLUMN(k) {
        weights[k] = cells[k * job->team];
        UNROLL for (int j = 0; j < k; j++) weights[k] = less_product(weights[k], AT(products, k, j), weights[j]);
    }
    subtract_panel(job, x, v, weights, 0);
}

// A step of a reduction takes the next two kernels. A is the rest of the matrix, which the last step's
// reflection has yet to change. That is in C, as its vector u and then y = A^T conj(u), and `offset` is
// the column of the two. This step's go to the other two columns.
#define STEP_VECTORS(first)                                                                        \
    down_from(MATRIX(c_base, 2), 0, first), down_from(MATRIX(c_base, 2), 0, (first) + 1)

typedef struct {
    line u, y;
} pending;

// An entry after that reflection, from the vectors' entries for its row and for its column.
INLINE entry reflected(entry x, bool is_hermitian, entry row_u, entry row_y, entry column_u, entry column_y) {
    if (!is_hermitian) return less_product(x, row_y, column_u);
    return less_product(less_product(x, row_u, column_y), conjugate(row_y), conjugate(column_u));
}

// Brings the first column up to date. If B is there, it gets the reflection that annihilates that
// column, below its first entry or in a HERMITIAN matrix below its second.
kernel void linalg_begin_step(PARAMETERS) {
    local PART cells[GPU_GROUP];
    GROUP_TASK;
    const member me = {rank, job->team, true, cells};
    const line x = down_from(MATRIX(a_base, 0), 0, 0);
    const pending last = {STEP_VECTORS(job->offset)}, next = {STEP_VECTORS(2 - job->offset)};
    const bool is_hermitian = job->flags & HERMITIAN;
    // A reflection from both sides takes half of u^H A u times u from each of its two terms.
    const int count = is_hermitian ? job->rows : 0;
    const PART share = real_part(inner_product(me, count, last.u, false, last.y)) / 2;
    EACH(i, count) NTH(last.y, i) = minus(NTH(last.y, i), scaled(conjugate(NTH(last.u, i)), share));
    meet(me);
    EACH(i, job->rows) {
        NTH(x, i) = reflected(NTH(x, i), is_hermitian, NTH(last.u, i), NTH(last.y, i), NTH(last.u, 0),
                              NTH(last.y, 0));
    }
    meet(me);
    if (job->others) {
        const line rest = {&NTH(x, is_hermitian), x.stride}, kept = down_from(MATRIX(b_base, 1), 0, 0);
        annihilate(me, job->rows - is_hermitian, rest, next.u);
        EACH(i, job->rows - is_hermitian) NTH(kept, i) = NTH(next.u, i);
    }
}

// Brings STEP_COLUMNS of the other columns up to date, and finds their entries of this step's y.
kernel void linalg_end_step(PARAMETERS) {
    local entry cells[GPU_GROUP];
    GROUP_TASK;
    const view a = MATRIX(a_base, 0);
    const pending last = {STEP_VECTORS(job->offset)}, next = {STEP_VECTORS(2 - job->offset)};
    const bool is_hermitian = job->flags & HERMITIAN;

    // Neighbouring work-items take entries that are neighbours in memory.
    const int share = job->team / STEP_COLUMNS;
    const int across = a.row_stride == 1 ? rank / share : rank % STEP_COLUMNS;
    const int down = a.row_stride == 1 ? rank % share : rank / STEP_COLUMNS;
    const int j = 1 + PIECE_START + across;
    entry sum = from_real(0);
    if (j < job->columns) {
        const entry column_u = NTH(last.u, j), column_y = NTH(last.y, j);
        ROLLED for (int first = is_hermitian + down; first < job->rows; first += IN_FLIGHT * share) {
            entry x[IN_FLIGHT];
            UNROLL for (int n = 0; n < IN_FLIGHT; n++) {
                const int i = first + n * share;
                x[n] = from_real(0);
                if (i >= job->rows) continue;
                x[n] = reflected(AT(a, i, j), is_hermitian, NTH(last.u, i), NTH(last.y, i), column_u, column_y);
                sum = plus(sum, times(conjugate(NTH(next.u, i - is_hermitian)), x[n]));
            }
            UNROLL for (int n = 0; n < IN_FLIGHT; n++) {
                if (first + n * share < job->rows) AT(a, first + n * share, j) = x[n];
            }
        }
    }
    cells[down * STEP_COLUMNS + across] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank < STEP_COLUMNS && 1 + PIECE_START + rank < job->columns) {
        entry total = cells[rank];
        for (int i = 1; i < share; i++) total = plus(total, cells[i * STEP_COLUMNS + rank]);
        NTH(next.y, PIECE_START + rank) = total;
    }
}
