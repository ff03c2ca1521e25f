// Roots of unity for transforms that are too long for a table of them.

#pragma once
#include "job.cl"

typedef VECTOR(int) positions;

// exp(-2 pi i k / n), for 0 <= k <= n <= 2^30. Integers take out whole quarter turns exactly, and
// Taylor series do the rest.
INLINE pair unit_root(positions k, int n) {
    const PART quarter = (PART)4 / (PART)n;
    const positions quarters = TO(int, TO(PART, k) * quarter + LITERAL(0.5));
    const positions rest = AS(int, AS(uint, k) * 4u - AS(uint, quarters) * (uint)n);
    const lanes x = TO(PART, rest) * (quarter * LITERAL(0.39269908169872415481)), square = x * x;

    lanes sine = 0, cosine = 0;
#if PART_BYTES == 8
    sine = 1.0 / 355687428096000, cosine = 1.0 / 20922789888000;
    sine = sine * square - 1.0 / 1307674368000, cosine = cosine * square - 1.0 / 87178291200;
    sine = sine * square + 1.0 / 6227020800, cosine = cosine * square + 1.0 / 479001600;
    sine = sine * square - 1.0 / 39916800, cosine = cosine * square - 1.0 / 3628800;
    sine = sine * square + 1.0 / 362880, cosine = cosine * square + 1.0 / 40320;
#else
    sine = 1.0f / 362880, cosine = 1.0f / 40320 - square * (1.0f / 3628800);
#endif
    sine = sine * square - LITERAL(1.0) / 5040, cosine = cosine * square - LITERAL(1.0) / 720;
    sine = sine * square + LITERAL(1.0) / 120, cosine = cosine * square + LITERAL(1.0) / 24;
    sine = sine * square - LITERAL(1.0) / 6, cosine = cosine * square - LITERAL(0.5);
    sine = sine * square * x + x, cosine = cosine * square + LITERAL(1.0);

    const mask turns = TO(MASK_PART, quarters);
    const mask is_odd = (turns & 1) != 0, is_opposite = (turns & 2) != 0;
    const lanes re = is_odd ? -sine : cosine, im = is_odd ? -cosine : -sine;
    return make_pair(is_opposite ? -re : re, is_opposite ? -im : im);
}
