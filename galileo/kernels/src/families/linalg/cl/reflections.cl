// Householder's reflections, in the form I - u u^H. So u has the norm sqrt(2), or is 0.

#pragma once
#include "updates.cl"

// Makes the reflection that leaves only the first entry of x, and applies it to x.
INLINE void annihilate(member me, int count, line x, line u) {
    PART largest = 0;
    for (int i = 1 + me.rank; i < count; i += me.team) largest = greater(largest, largest_part(NTH(x, i)));
    const entry head = NTH(x, 0);
    largest = joined(me, largest, true);

    const PART scale = largest == 0 ? 1 : greater(largest, largest_part(head));
    EACH(i, count) NTH(u, i) = largest == 0 ? from_real(0) : divided(NTH(x, i), scale);
    const PART norm = sqrt(real_part(inner_product(me, count, u, true, u)));
    if (largest != 0) {
        const PART sum = norm + size_of(divided(head, scale)), factor = 1 / sqrt(norm * sum);
        const entry phase = phase_of(head);
        EACH(i, count) {
            NTH(u, i) = scaled(i ? NTH(u, i) : scaled(phase, sum), factor);
            NTH(x, i) = i ? from_real(0) : scaled(phase, -norm * scale);
        }
    }
    meet(me);
}

// Applies the reflection of u, or of its conjugate, to each column of c.
INLINE void reflect(member me, view c, int rows, int columns, line u, bool conjugates) {
    EACH(j, columns) {
        const line column = down_from(c, 0, j);
        const entry sum = inner_product(ALONE, rows, u, !conjugates, column);
        subtract_multiple(rows, column, u, conjugates, sum);
    }
    meet(me);
}

// Writes the first columns of the product of `count` reflections. The vector of the kth is in
// column k of v, from row k + shift on.
INLINE void accumulate(member me, view q, int rows, int columns, view v, int count, int shift) {
    ROLLED for (int j = 0; j < columns; j++) {
        EACH(i, rows) AT(q, i, j) = from_real(i == j);
    }
    meet(me);
    ROLLED for (int k = count - 1 + shift; k >= shift; k--) {
        reflect(me, corner(q, k, k), rows - k, columns - k, down_from(v, k, k - shift), false);
    }
}
