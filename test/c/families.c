/* Each family of kernels against plain loops, on sizes that need threads and on odd tails. It uses
 * only f32 and complex64, and only standard C, so that it runs wherever the library does. */
#include "check.h"
#include <math.h>

static galileo_context *context;

static float *noise(size_t count) {
    float *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = (float)(rand() % 4001 - 2000) / 1000;
    return values;
}

static galileo_tensor *matrix(galileo_dtype dtype, int64_t rows, int64_t columns, const float *x) {
    const size_t parts = dtype == GALILEO_DTYPE_COMPLEX64 ? 2 : 1;
    galileo_tensor *tensor;
    OK(galileo_tensor_new(context, dtype, 2, SIZES(rows, columns), NULL, &tensor));
    OK(galileo_tensor_write(NULL, tensor, x, (size_t)(rows * columns) * parts * sizeof *x));
    return tensor;
}

/* The first `count` floats of `tensor`, which is released. They last until the next call. */
static const float *taken(galileo_tensor *tensor, size_t count) {
    static float values[1 << 20];
    OK(galileo_tensor_read(NULL, tensor, values, count * sizeof *values));
    galileo_tensor_release(tensor);
    return values;
}

static void elementwise_and_reductions(void) {
    enum { ROWS = 301, COLUMNS = 403, COUNT = ROWS * COLUMNS };
    float *x = noise(COUNT);
    galileo_tensor *tensor = matrix(GALILEO_DTYPE_F32, ROWS, COLUMNS, x), *out;
    OK(galileo_unary(NULL, GALILEO_UNARY_EXP, tensor, NULL, &out));
    const float *y = taken(out, COUNT);
    for (int i = 0; i < COUNT; i++) EXPECT(fabs(y[i] / exp(x[i]) - 1) < 2e-7);
    OK(galileo_unary(NULL, GALILEO_UNARY_SIN, tensor, NULL, &out));
    y = taken(out, COUNT);
    for (int i = 0; i < COUNT; i++) EXPECT(fabs(y[i] - sin(x[i])) < 2e-7);
    OK(galileo_cast(NULL, tensor, GALILEO_DTYPE_COMPLEX64, NULL, &out));
    y = taken(out, 2 * COUNT);
    for (int i = 0; i < COUNT; i++) EXPECT(y[2 * i] == x[i] && y[2 * i + 1] == 0);

    galileo_reduce_options columns;
    OK(galileo_reduce_options_init(&columns, sizeof columns));
    columns.axes = SIZES(0), columns.axis_count = 1;
    OK(galileo_reduce(NULL, GALILEO_REDUCE_SUM, tensor, &columns, &out));
    y = taken(out, COLUMNS);
    for (int j = 0; j < COLUMNS; j++) {
        double sum = 0;
        for (int i = 0; i < ROWS; i++) sum += x[i * COLUMNS + j];
        EXPECT(fabs(y[j] - sum) < 1e-5);
    }

    galileo_expression *e;
    galileo_node argument, node;
    galileo_fused *fused;
    OK(galileo_expression_new(&e));
    OK(galileo_expression_argument(e, 0, &argument));
    OK(galileo_expression_unary(e, GALILEO_UNARY_TANH, argument, &node));
    OK(galileo_expression_binary(e, GALILEO_BINARY_MULTIPLY, node, argument, &node));
    OK(galileo_fused_new(e, 1, &node, &fused));
    out = NULL;
    OK(galileo_fused_run(NULL, fused, 1, &tensor, NULL, 1, &out));
    y = taken(out, COUNT);
    for (int i = 0; i < COUNT; i++) EXPECT(fabs(y[i] - tanh(x[i]) * x[i]) < 1e-6);
    galileo_fused_release(fused);
    galileo_expression_release(e);
    galileo_tensor_release(tensor);
    free(x);
}

static void transform(int rows, int points) {
    const size_t count = 2 * (size_t)rows * (size_t)points;
    float *x = noise(count);
    galileo_tensor *tensor = matrix(GALILEO_DTYPE_COMPLEX64, rows, points, x), *out;
    OK(galileo_fft(NULL, GALILEO_FFT_FORWARD, tensor, NULL, &out));
    const float *y = taken(out, count);
    for (int trial = 0; trial < 12; trial++) {
        const int row = trial ? rand() % rows : rows - 1, k = rand() % points;
        const float *line = x + 2 * row * points, *bin = y + 2 * (row * points + k);
        double re = 0, im = 0;
        for (int j = 0; j < points; j++) {
            const double angle = -8 * atan(1.0) * (double)((int64_t)j * k % points) / points;
            re += line[2 * j] * cos(angle) - line[2 * j + 1] * sin(angle);
            im += line[2 * j] * sin(angle) + line[2 * j + 1] * cos(angle);
        }
        EXPECT(hypot(bin[0] - re, bin[1] - im) < 4e-6 * sqrt(points));
    }
    galileo_tensor_release(tensor);
    free(x);
}

static void product(int m, int n, int k) {
    float *a = noise((size_t)(m * k)), *b = noise((size_t)(k * n));
    galileo_tensor *left = matrix(GALILEO_DTYPE_F32, m, k, a), *out;
    galileo_tensor *right = matrix(GALILEO_DTYPE_F32, k, n, b);
    OK(galileo_matmul(NULL, left, right, NULL, &out));
    const float *c = taken(out, (size_t)(m * n));
    for (int at = m * n - 1; at >= 0; at -= 1 + m * n / 997) {
        double sum = 0;
        for (int i = 0; i < k; i++) sum += (double)a[at / n * k + i] * b[i * n + at % n];
        EXPECT(fabs(c[at] - sum) < 1e-5 * sqrt(k));
    }
    galileo_tensor_release(left);
    galileo_tensor_release(right);
    free(a);
    free(b);
}

int main(void) {
    OK(galileo_context_new(NULL, NULL, &context));
    elementwise_and_reductions();
    transform(1, 1024), transform(37, 1000), transform(9, 1009), transform(1, 1 << 17);
    product(3, 2, 4), product(1, 300, 500), product(131, 67, 300), product(420, 430, 440);
    galileo_context_release(context);
    return 0;
}
