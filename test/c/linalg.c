/* Solvers and decompositions, with statuses and with codes. */
#include "check.h"

static galileo_context *context;

static galileo_tensor *two_matrices(const float *values) {
    galileo_tensor *tensor;
    OK(galileo_tensor_new(context, GALILEO_DTYPE_F32, 3, SIZES(2, 2, 2), NULL, &tensor));
    OK(galileo_tensor_write(NULL, tensor, values, 8 * sizeof *values));
    return tensor;
}

static void release(galileo_tensor **tensors, int count) {
    while (count--) galileo_tensor_release(tensors[count]);
}

int main(void) {
    galileo_tensor *x, *out, *several[4];
    float values[4];
    OK(galileo_context_new(0, 0, &context));

    x = two_matrices((float[]){4, 2, 2, 5, 1, 0, 0, 16});
    OK(galileo_cholesky(NULL, x, 0, NULL, &several[0]));
    OK(galileo_inv(NULL, x, NULL, &several[1]));
    OK(galileo_det(NULL, x, NULL, &several[2]));
    HOLDS(several[0], float, 2, 0, 1, 2, 1, 0, 0, 4);
    HOLDS(several[1], float, 0.3125, -0.125, -0.125, 0.25, 1, 0, 0, 0.0625);
    HOLDS(several[2], float, 16, 16);
    release(several, 3);
    release(&x, 1);

    /* The second matrix is singular. */
    x = two_matrices((float[]){0, 2, 2, 0, 1, 1, 1, 1});
    REFUSED(galileo_solve(NULL, x, x, NULL, &out), LINALG, "at index (1,) is singular");
    REFUSED(galileo_cholesky(NULL, x, 0, NULL, &out), LINALG, "(0,) is not positive definite");
    OK(galileo_solve_with_codes(NULL, x, x, NULL, several));
    OK(galileo_cholesky_with_codes(NULL, x, 1, NULL, several + 2));
    HOLDS(several[1], int32_t, 0, 2);
    HOLDS(several[3], int32_t, 1, 2);
    release(several, 4);
    OK(galileo_lu(NULL, x, NULL, several));
    OK(galileo_matrix_rank(NULL, x, NULL, NULL, &several[3]));
    HOLDS(several[0], float, 2, 0, 0, 2, 1, 1, 1, 0);
    HOLDS(several[1], int64_t, 1, 1, 0, 1);
    HOLDS(several[3], int64_t, 2, 1);
    release(several, 4);
    OK(galileo_eigh_with_codes(NULL, x, 0, NULL, several));
    HOLDS(several[2], int32_t, 0, 0);
    OK(galileo_tensor_read(NULL, several[0], values, sizeof values));
    for (int i = 0; i < 4; i++) {
        const float error = values[i] - (float[]){-2, 2, 0, 2}[i];
        EXPECT(error * error < 1e-12f);
    }
    release(several, 3);
    release(&x, 1);

    x = counting(context, 3, 2);
    REFUSED(galileo_inv(NULL, x, NULL, &out), SHAPE, "square matrices, not those of 3 x 2");
    release(&x, 1);
    galileo_context_release(context);
    return 0;
}
