// Cholesky's and Gauss's elimination, and triangular systems.

#include "updates.cl"

// Solves a x = b in place, by one work-item.
INLINE void substitute(view a, int size, int flags, view b, int columns) {
    const bool is_lower = flags & LOWER, conjugates = PARTS == 2 && flags & CONJUGATED;
    ROLLED for (int done = 0; done < size; done++) {
        const int k = is_lower ? done : size - 1 - done, rest = is_lower ? k + 1 : 0;
        const line solved = right_from(b, k, 0);
        if (!(flags & UNIT)) divide_line(ALONE, columns, solved, conjugate_if(AT(a, k, k), conjugates));
        subtract_outer(ALONE, corner(b, rest, 0), size - 1 - done, columns, down_from(a, rest, k),
                       conjugates, solved, false);
    }
}

// Swaps each of `count` rows in turn with that of its pivot, which counts from `offset`.
INLINE void swap_rows(view b, int columns, global const long *pivots, int count, int offset) {
    ROLLED for (int j = 0; j < columns; j++) {
        ROLLED for (int k = 0; k < count; k++) swap_entries(&AT(b, k, j), &AT(b, pivots[k] - offset, j));
    }
}

// Replaces A, of which the lower triangle counts, by its lower factor.
ROUTINE(linalg_cholesky) {
    const view a = MATRIX(a_base, 0);
    int failed = 0;
    ROLLED for (int k = 0; k < job->rows; k++) {
        const int rest = job->rows - 1 - k;
        const PART pivot = real_part(AT(a, k, k)), root = sqrt(pivot);
        const line column = down_from(a, k + 1, k);
        if (!failed && !(pivot > 0)) failed = k + 1;
        EACH(i, rest) NTH(column, i) = divided(NTH(column, i), root);
        meet(me);
        EACH(i, k + 1) AT(a, i, k) = from_real(i == k ? root : 0);
        subtract_outer(me, corner(a, k + 1, k + 1), rest, rest, column, false, column, true);
        meet(me);
    }
    if (me.rank == 0) report(codes + task, job->offset, failed);
}

// The place of the first entry of the greatest size.
INLINE int find_pivot(member me, int count, line x) {
    PART best = -1;
    int place = me.rank == 0 ? 0 : INT_MAX;
    for (int i = me.rank; i < count; i += me.team) {
        const PART size = rough_size(NTH(x, i));
        if (size > best) best = size, place = i;
    }
    return agreed(me, best == joined(me, best, true) ? place : INT_MAX, true);
}

// Replaces A, which is not wide, by its factors L and U. If B has columns, it then solves A X = B.
ROUTINE(linalg_lu) {
    const view a = MATRIX(a_base, 0);
    global long *own = pivots + task * job->pivot_count + job->offset;
    int failed = 0;
    ROLLED for (int k = 0; k < job->columns; k++) {
        const int row = k + find_pivot(me, job->rows - k, down_from(a, k, k));
        if (me.rank == 0) own[k] = job->offset + row;
        EACH(j, job->columns) swap_entries(&AT(a, k, j), &AT(a, row, j));
        meet(me);
        const entry pivot = AT(a, k, k);
        const line column = down_from(a, k + 1, k);
        if (largest_part(pivot) != 0) {
            divide_line(me, job->rows - 1 - k, column, pivot);
        } else if (!failed) {
            failed = k + 1;
        }
        meet(me);
        subtract_outer(me, corner(a, k + 1, k + 1), job->rows - 1 - k, job->columns - 1 - k, column,
                       false, right_from(a, k, k + 1), false);
        meet(me);
    }
    if (me.rank == 0) report(codes + task, job->offset, failed);

    const int share = me.is_shared ? 1 : max(job->others, 1);
    ROLLED for (int j = me.rank; j < job->others; j += share * me.team) {
        const view b = corner(MATRIX(b_base, 1), 0, j);
        swap_rows(b, share, own, job->rows, 0);
        ROLLED for (int turn = 0; turn < 2; turn++) {
            substitute(a, job->rows, turn ? 0 : LOWER | UNIT, b, share);
        }
    }
}

// Applies `others` pivots to a piece of the columns of A.
LONE_ROUTINE(linalg_swap_rows) {
    const int first = PIECE_START, columns = min(job->piece_size, job->columns - first);
    global const long *own = pivots + MATRIX_NUMBER * job->pivot_count + job->offset;
    swap_rows(corner(MATRIX(a_base, 0), 0, first), columns, own, job->others, job->offset);
}

// Solves A X = B in place, for a triangular A and a piece of the columns of B.
LONE_ROUTINE(linalg_substitute) {
    const int first = PIECE_START, columns = min(job->piece_size, job->others - first);
    substitute(MATRIX(a_base, 0), job->rows, job->flags, corner(MATRIX(b_base, 1), 0, first), columns);
}
