/* Multiplies a matrix by its own transposed view, and halves the result in place.
 *
 *   cc quickstart.c $(pkg-config --cflags --libs galileo)
 */
#include <galileo.h>
#include <stdio.h>
#include <stdlib.h>

static void check(galileo_status status) {
    if (status != GALILEO_OK) {
        fprintf(stderr, "galileo: %s\n", galileo_last_error());
        exit(1);
    }
}

int main(void) {
    const int64_t shape[] = {2, 3};
    const float values[] = {1, 2, 3, 4, 5, 6};
    float result[4];
    galileo_context *context;
    galileo_tensor *a, *transposed, *product, *half;

    check(galileo_context_new(NULL, NULL, &context));
    check(galileo_tensor_new(context, GALILEO_DTYPE_F32, 2, shape, NULL, &a));
    check(galileo_tensor_write(NULL, a, values, sizeof values));

    check(galileo_tensor_matrix_transpose(a, &transposed));
    check(galileo_matmul(NULL, a, transposed, NULL, &product));
    check(galileo_tensor_from_scalar(galileo_scalar_f64(0.5), &half));
    check(galileo_binary_into(NULL, GALILEO_BINARY_MULTIPLY, product, half, NULL, product));

    check(galileo_tensor_read(NULL, product, result, sizeof result));
    printf("%g %g\n%g %g\n", result[0], result[1], result[2], result[3]);

    galileo_tensor_release(half);
    galileo_tensor_release(product);
    galileo_tensor_release(transposed);
    galileo_tensor_release(a);
    galileo_context_release(context);
    return 0;
}
