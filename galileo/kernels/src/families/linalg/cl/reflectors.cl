// The steps of QR, and of the reductions to two and three diagonals, for a large matrix on a GPU.

#include "groups.cl"
#include "reflections.cl"

// Replaces A, of at most PANEL columns, by R, and writes the reflections to B from its diagonal down.
// C gets the products u_k^H u_j below its diagonal. One pass over the rows finds all the products of
// a step, with the column in place of its reflection, which differs from it only by a factor and a head.
kernel void linalg_qr_panel(PARAMETERS) {
    local PART sizes[GPU_GROUP];
    local int places[GPU_GROUP];
    local entry cells[PANEL * GPU_GROUP];
    GROUP_TASK;
    const view a = MATRIX(a_base, 0), v = MATRIX(b_base, 1), products = MATRIX(c_base, 2);
    // This power of two keeps the norm of a scaled column near 1, so that its products do not overflow.
    const PART shrink = 1 / REAL(1 << (32 - clz(job->rows)) / 2);
    candidate own = NO_CANDIDATE;
    for (int i = 1 + rank; i < job->rows; i += job->team) own = better(own, largest_part(AT(a, i, 0)), i);

#define PARTNER(i, j) (j < k ? AT(v, i, j) : j < job->columns ? AT(a, i, j) : from_real(0))
    ROLLED for (int k = 0; k < job->columns; k++) {
        const PART largest = best_of(own, job->team, sizes, places).size;
        const entry head = AT(a, k, k);
        const PART scale = largest == 0 ? 1 : greater(largest, largest_part(head));
        entry weights[PANEL], sums[PANEL];
        EACH_COLUMN(j) weights[j] = PARTNER(k, j), sums[j] = from_real(0);
        ROLLED for (int i = k + 1 + rank; i < job->rows; i += job->team) {
            const entry x = scaled(divided(AT(a, i, k), scale), shrink);
            EACH_COLUMN(j) sums[j] = plus(sums[j], times(conjugate(x), j == k ? x : PARTNER(i, j)));
        }
        add_up(sums, job->team, cells);

        const entry unit = scaled(divided(head, scale), shrink), phase = phase_of(head);
        const PART norm = sqrt(real_part(cells[k * job->team]) + squared_size(unit));
        const PART sum = norm + size_of(unit), factor = largest == 0 ? 0 : 1 / sqrt(norm * sum);
        const entry lead = largest == 0 ? from_real(0) : scaled(phase, sum * factor);
        EACH_COLUMN(j) {
            weights[j] = plus(scaled(cells[j * job->team], factor), times(conjugate(lead), weights[j]));
            if (rank == j && j < k) AT(products, k, j) = weights[j];
        }

        own = NO_CANDIDATE;
        ROLLED for (int i = k + rank; i < job->rows; i += job->team) {
            entry x[PANEL];
            EACH_COLUMN(j) x[j] = j > k && j < job->columns ? AT(a, i, j) : from_real(0);
            const entry u = i == k ? lead : scaled(divided(AT(a, i, k), scale), shrink * factor);
            AT(v, i, k) = u;
            AT(a, i, k) = i > k ? from_real(0) : largest == 0 ? head : scaled(phase, -norm / shrink * scale);
            PART next = 0;
            EACH_COLUMN(j) {
                if (j <= k || j >= job->columns) continue;
                x[j] = less_product(x[j], u, weights[j]);
                AT(a, i, j) = x[j];
                if (j == k + 1) next = largest_part(x[j]);
            }
            if (i > k + 1) own = better(own, next, i);
        }
    }
}

// Applies the PANEL reflections of B, whose products C has, to one column of A.
kernel void linalg_qr_update(PARAMETERS) {
    local entry cells[PANEL * GPU_GROUP];
    GROUP_TASK;
    const line x = down_from(MATRIX(a_base, 0), 0, PIECE);
    const view v = MATRIX(b_base, 1), products = MATRIX(c_base, 2);
    entry weights[PANEL];
    EACH_COLUMN(j) weights[j] = from_real(0);
    ROLLED for (int i = rank; i < job->rows; i += job->team) {
        EACH_COLUMN(j) weights[j] = plus(weights[j], times(conjugate(AT(v, i, j)), NTH(x, i)));
    }
    add_up(weights, job->team, cells);
    EACH_COLUMN(k) {
        weights[k] = cells[k * job->team];
        UNROLL for (int j = 0; j < k; j++) weights[k] = less_product(weights[k], AT(products, k, j), weights[j]);
    }
    ROLLED for (int i = rank; i < job->rows; i += job->team) {
        entry sum = NTH(x, i);
        EACH_COLUMN(j) sum = less_product(sum, AT(v, i, j), weights[j]);
        NTH(x, i) = sum;
    }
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
