// The singular values of a small square matrix, and its vectors.

#include "spectra.cl"

// As `linalg_eigh`, for an upper bidiagonal A. B and C have the left side's columns, and then the right's.
// The whole matrix is U S W^T, where U and W are those of C.
ROUTINE(linalg_svd) {
    const view a = MATRIX(a_base, 0), v = MATRIX(b_base, 1), q = MATRIX(c_base, 2);
    const int n = job->rows;
    if (job->flags & WHOLE) {
        // Steps alternate between a column, and a row as a column of the transpose.
        ROLLED for (int turn = 0; turn < 2 * n - 2; turn++) {
            const int side = turn % 2, k = turn / 2, top = k + side;
            const view m = side ? transposed(a) : a;
            const line u = down_from(v, top, side * n + k);
            annihilate(me, n - top, down_from(m, top, k), u);
            reflect(me, corner(m, top, k + 1), n - top, n - 1 - k, u, false);
        }
        ROLLED for (int side = 0; side < 2 && job->others; side++) {
            accumulate(me, corner(q, 0, side * n), n, n, corner(v, 0, side * n), n - 1, side);
        }
    }
    FINISH(true)
}
