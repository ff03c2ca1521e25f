// What the kernels for eigenvalues and for singular values share.
//
// Reflections reduce A to three or two diagonals, and rotations then make it diagonal.

#pragma once
#include "reflections.cl"
#include "sweeps.cl"

// An iteration that takes more sweeps for each value has failed. It usually takes two.
#define MOST_SWEEPS 30

INLINE void scale_column(member me, view q, int rows, int column, entry factor) {
    EACH(i, rows) AT(q, i, column) = times(AT(q, i, column), factor);
}

// Applies the rotations of a sweep to neighbouring columns.
INLINE void rotate(member me, view q, int rows, reals r, int side, int low, int high) {
#if IS_CPU
    // The rows are dense there.
    ROLLED for (int k = low; k < high; k++) {
        const PART c = COSINE(side, k), s = SINE(side, k);
        global PART *x = (global PART *)&AT(q, 0, k), *y = (global PART *)&AT(q, 0, k + 1);
        VECTORIZED for (int i = 0; i < rows * PARTS; i++) {
            const PART left = x[i], right = y[i];
            x[i] = c * left + s * right;
            y[i] = c * right - s * left;
        }
    }
#else
    EACH(i, rows) {
        entry left = AT(q, i, low);
        ROLLED for (int k = low; k < high; k += IN_FLIGHT) {
            entry right[IN_FLIGHT];
            PART c[IN_FLIGHT], s[IN_FLIGHT];
            UNROLL for (int n = 0; n < IN_FLIGHT; n++) {
                const int at = min(k + n, high - 1);
                right[n] = AT(q, i, at + 1), c[n] = COSINE(side, at), s[n] = SINE(side, at);
            }
            UNROLL for (int n = 0; n < IN_FLIGHT; n++) {
                if (k + n < high) {
                    AT(q, i, k + n) = plus(scaled(left, c[n]), scaled(right[n], s[n]));
                    left = minus(scaled(right[n], c[n]), scaled(left, s[n]));
                }
            }
        }
        AT(q, i, high) = left;
    }
#endif
}

// Copies the sizes of the diagonals of `a`, and moves their phases to the vectors.
INLINE void take_diagonals(member me, view a, reals r, bool is_bidiagonal, view q, int rows) {
    entry phase = from_real(1);
    ROLLED for (int k = 0; k < r.size; k++) {
        const entry diagonal = AT(a, k, k);
        entry beside = from_real(0);
        if (k + 1 < r.size) beside = is_bidiagonal ? AT(a, k, k + 1) : AT(a, k + 1, k);
        if (me.rank == 0) {
            DIAGONAL(k) = is_bidiagonal ? size_of(diagonal) : real_part(diagonal);
            BESIDE(k) = size_of(beside);
        }
        if (is_bidiagonal) {
            scale_column(me, q, rows, r.size + k, phase);
            phase = phase_of(times(phase_of(diagonal), conjugate(phase)));
        }
        scale_column(me, q, rows, k, phase);
        phase = phase_of(times(phase_of(beside), conjugate_if(phase, is_bidiagonal)));
    }
}

// Leaves the sorted values on the diagonal, and tells the first member whether they have converged.
// The right vectors are in the columns of `q` after the left ones.
INLINE bool diagonalize(member me, view a, reals r, bool is_bidiagonal, view q, int rows) {
    // After barriers under a condition, PoCL 3.1 would send all work-items down the first one's branches.
    meet(me);
    take_diagonals(me, a, r, is_bidiagonal, q, rows);
    const PART scale = me.rank == 0 ? normalize_entries(r) : 0;
    int high = r.size - 1, sweeps = scale - scale == 0 ? MOST_SWEEPS * r.size : 0;
    ROLLED for (;;) {
        int low = -1;
        if (me.rank == 0 && sweeps > 0) {
            while (high > 0 && fabs(BESIDE(high - 1)) <= NEGLIGIBLE(is_bidiagonal)) BESIDE(--high) = 0;
            low = high - 1;
            while (low > 0 && fabs(BESIDE(low - 1)) > NEGLIGIBLE(is_bidiagonal)) low--;
            if (low > 0) BESIDE(low - 1) = 0;
            if (low >= 0 && is_bidiagonal) sweep_bidiagonal(r, low, high);
            if (low >= 0 && !is_bidiagonal) sweep_tridiagonal(r, low, high);
            sweeps -= low >= 0;
        }
        low = agreed(me, low, false);
        high = agreed(me, high, false);
        if (low < 0) break;
        ROLLED for (int side = 0; side <= is_bidiagonal && rows > 0; side++) {
            rotate(me, corner(q, 0, side * r.size), rows, r, side, low, high);
        }
        meet(me);
    }

    if (me.rank == 0) {
        sort_diagonal(r, is_bidiagonal);
        ROLLED for (int k = 0; k < r.size; k++) DIAGONAL(k) *= sweeps > 0 ? scale : REAL(NAN);
    }
    meet(me);
    ROLLED for (int k = 0; k < r.size && is_bidiagonal; k++) {
        if (SINE(0, k) < 0) scale_column(me, q, rows, k, from_real(-1));
    }
    ROLLED for (int side = 0; side <= is_bidiagonal; side++) {
        const view own = corner(q, 0, side * r.size);
        ROLLED for (int k = 0; k < r.size; k++) {
            const int place = (int)COSINE(0, k);
            EACH(i, rows) swap_entries(&AT(own, i, k), &AT(own, i, place));
        }
    }
    return sweeps > 0;
}

// Ends either kernel. The work-items of a GPU that each have a task interleave their reals.
#define FINISH(is_bidiagonal)                                                                      \
    const bool interleaves = !IS_CPU && !me.is_shared;                                             \
    const reals r = {scratch + task * (interleaves ? 1 : 6L * n), interleaves ? job->matrices : 1, n}; \
    const bool has_converged = diagonalize(me, a, r, is_bidiagonal, q, job->others ? n : 0);        \
    EACH(k, n) values[task * n + k] = DIAGONAL(k);                                                 \
    if (me.rank == 0) codes[task] = !has_converged;
