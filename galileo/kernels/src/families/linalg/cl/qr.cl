// Householder's QR factorization.

#include "reflections.cl"

// Replaces A by R, and writes the reflections to B from its diagonal down. If C has columns, they
// become those of Q.
ROUTINE(linalg_qr) {
    const view a = MATRIX(a_base, 0), v = MATRIX(b_base, 1);
    const int count = min(job->rows, job->columns);
    ROLLED for (int k = 0; k < count; k++) {
        annihilate(me, job->rows - k, down_from(a, k, k), down_from(v, k, k));
        reflect(me, corner(a, k, k + 1), job->rows - k, job->columns - 1 - k, down_from(v, k, k), false);
    }
    if (job->others > 0) accumulate(me, MATRIX(c_base, 2), job->rows, job->others, v, count, 0);
}
