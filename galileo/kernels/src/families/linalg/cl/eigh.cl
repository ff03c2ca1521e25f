// The eigenvalues of a small Hermitian matrix, and its vectors.

#include "spectra.cl"

// A is tridiagonal, and C has the product of the reflections that made it so, if it has columns.
// Or A is WHOLE, its lower triangle counts, and B has room for the reflections.
ROUTINE(linalg_eigh) {
    const view a = MATRIX(a_base, 0), v = MATRIX(b_base, 1), q = MATRIX(c_base, 2);
    const int n = job->rows;
    if (job->flags & WHOLE) {
        ROLLED for (int j = 0; j < n; j++) {
            EACH(i, j + 1) {
                AT(a, i, j) = i == j ? from_real(real_part(AT(a, j, j))) : conjugate(AT(a, j, i));
            }
        }
        meet(me);
        ROLLED for (int k = 1; k < n - 1; k++) {
            const line u = down_from(v, k, k - 1);
            annihilate(me, n - k, down_from(a, k, k - 1), u);
            reflect(me, corner(a, k, k), n - k, n - k, u, false);
            reflect(me, transposed(corner(a, k, k)), n - k, n - k, u, true);
        }
        if (job->others) accumulate(me, q, n, n, v, max(n - 2, 0), 1);
    }
    FINISH(false)
}
