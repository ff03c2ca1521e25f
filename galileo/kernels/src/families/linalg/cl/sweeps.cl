// The implicit QR iterations, on a real symmetric tridiagonal matrix and on a real upper bidiagonal
// one. One work-item does them. The largest entry is 1, so the squares of those that count are normal.

#pragma once
#include "entries.cl"

// A task's vectors of reals in scratch memory. See `ITERATION_VECTORS` in mod.rs.
typedef struct {
    global PART *at;
    long stride;
    int size;
} reals;

#define REAL_AT(r, vector, i) (r).at[((long)(vector) * (r).size + (i)) * (r).stride]
#define DIAGONAL(i) REAL_AT(r, 0, i)
#define BESIDE(i) REAL_AT(r, 1, i)

// The rotations of a sweep, for the left vectors on side 0 and for the right ones on side 1.
#define COSINE(side, i) REAL_AT(r, 2 + 2 * (side), i)
#define SINE(side, i) REAL_AT(r, 3 + 2 * (side), i)

// The shift of a bidiagonal matrix is too coarse to part values that are only a rounding apart.
#define NEGLIGIBLE(is_bidiagonal) ((is_bidiagonal) ? 3 * EPSILON : EPSILON / 2)

typedef struct {
    PART c, s, length;
} rotation;

// The rotation that takes (f, g) to (length, 0).
INLINE rotation rotation_of(PART f, PART g) {
    PART scale = 1;
    if (f * f + g * g < REAL(0x1p-80f)) {
        scale = greater(fabs(f), fabs(g));
        if (scale == 0) return (rotation){1, 0, 0};
        f /= scale, g /= scale;
    }
    const PART length = sqrt(f * f + g * g);
    return (rotation){f / length, g / length, length * scale};
}

INLINE void keep(reals r, int side, int k, rotation turn) {
    COSINE(side, k) = turn.c;
    SINE(side, k) = turn.s;
}

// One step on the rows from `low` to `high`, with Wilkinson's shift.
INLINE void sweep_tridiagonal(reals r, int low, int high) {
    const PART gap = (DIAGONAL(high - 1) - DIAGONAL(high)) / 2, last = BESIDE(high - 1);
    const PART shift = DIAGONAL(high) - last * last / (gap + copysign(sqrt(gap * gap + last * last), gap));
    PART here = DIAGONAL(low), beside = BESIDE(low), x = here - shift, bulge = beside;
    ROLLED for (int k = low; k < high; k++) {
        const PART next = DIAGONAL(k + 1), further = BESIDE(k + 1);
        const rotation turn = rotation_of(x, bulge);
        const PART t = (next - here) * turn.s + 2 * turn.c * beside;
        keep(r, 0, k, turn);
        if (k > low) BESIDE(k - 1) = turn.length;
        DIAGONAL(k) = here + turn.s * t;
        here = next - turn.s * t;
        x = turn.c * t - beside;
        bulge = turn.s * further;
        beside = turn.c * further;
    }
    DIAGONAL(high) = here;
    BESIDE(high - 1) = x;
}

// Demmel and Kahan's step without a shift. It moves a zero on the diagonal to the end.
INLINE void sweep_without_shift(reals r, int low, int high) {
    rotation right = {1, 0, 0}, left = right;
    ROLLED for (int k = low; k < high; k++) {
        right = rotation_of(DIAGONAL(k) * right.c, BESIDE(k));
        if (k > low) BESIDE(k - 1) = left.s * right.length;
        left = rotation_of(left.c * right.length, DIAGONAL(k + 1) * right.s);
        DIAGONAL(k) = left.length;
        keep(r, 0, k, left);
        keep(r, 1, k, right);
    }
    const PART last = DIAGONAL(high) * right.c;
    DIAGONAL(high) = last * left.c;
    BESIDE(high - 1) = last * left.s;
}

// Golub and Kahan's step. Its shift is the lesser singular value of the last two rows.
INLINE void sweep_bidiagonal(reals r, int low, int high) {
    bool is_singular = false;
    ROLLED for (int k = low; k <= high; k++) {
        if (fabs(DIAGONAL(k)) <= EPSILON / 2) DIAGONAL(k) = 0, is_singular = true;
    }
    if (is_singular) {
        sweep_without_shift(r, low, high);
        return;
    }
    const PART p = fabs(DIAGONAL(high - 1)), q = fabs(DIAGONAL(high)), b = BESIDE(high - 1);
    const PART shift = 2 * p * q / (sqrt((p + q) * (p + q) + b * b) + sqrt((p - q) * (p - q) + b * b));
    PART here = DIAGONAL(low), beside = BESIDE(low);
    PART f = (fabs(here) - shift) * (copysign(REAL(1), here) + shift / here), g = beside;
    ROLLED for (int k = low; k < high; k++) {
        const PART next = DIAGONAL(k + 1), further = BESIDE(k + 1);
        const rotation right = rotation_of(f, g);
        if (k > low) BESIDE(k - 1) = right.length;
        const rotation left = rotation_of(right.c * here + right.s * beside, right.s * next);
        const PART upper = right.c * beside - right.s * here, lower = right.c * next;
        DIAGONAL(k) = left.length;
        f = left.c * upper + left.s * lower;
        here = left.c * lower - left.s * upper;
        g = left.s * further;
        beside = left.c * further;
        keep(r, 0, k, left);
        keep(r, 1, k, right);
    }
    DIAGONAL(high) = here;
    BESIDE(high - 1) = f;
}

// Divides the entries by the largest, and gives that. It is not finite if one of them is not.
INLINE PART normalize_entries(reals r) {
    PART largest = 0;
    ROLLED for (int k = 0; k < r.size; k++) {
        largest = greater(largest, greater(fabs(DIAGONAL(k)), BESIDE(k)));
    }
    ROLLED for (int k = 0; k < r.size && largest > 0; k++) DIAGONAL(k) /= largest, BESIDE(k) /= largest;
    return largest;
}

// Sorts the diagonal, of which a bidiagonal matrix keeps only the sizes and has the greatest first.
// Sine k becomes the sign that entry k had. Cosine k becomes the place that step k swaps it with.
INLINE void sort_diagonal(reals r, bool is_bidiagonal) {
    ROLLED for (int k = 0; k < r.size && is_bidiagonal; k++) {
        SINE(0, k) = copysign(REAL(1), DIAGONAL(k));
        DIAGONAL(k) = fabs(DIAGONAL(k));
    }
    ROLLED for (int k = 0; k < r.size; k++) {
        PART best = DIAGONAL(k);
        int place = k;
        ROLLED for (int i = k + 1; i < r.size; i++) {
            const PART x = DIAGONAL(i);
            if (is_bidiagonal ? x > best : x < best) best = x, place = i;
        }
        DIAGONAL(place) = DIAGONAL(k);
        DIAGONAL(k) = best;
        COSINE(0, k) = place;
    }
}
