/* A user's program, written against the header beside it. Neither file changes. */
#include "galileo.h"

#include <stdio.h>
#include <stdlib.h>

#define TRY(call) ((call) ? puts(galileo_last_error()), exit(1) : (void)0)

static void print(const galileo_tensor *tensor) {
    galileo_tensor_info info;
    float parts[16];
    size_t size;
    TRY(galileo_tensor_get_info(tensor, &info, sizeof info));
    TRY(galileo_dtype_size(info.dtype, &size));
    TRY(galileo_tensor_read(NULL, tensor, parts, size *= (size_t)info.count));
    printf("type %d, %zu dimensions:", info.dtype, info.ndim);
    for (size_t i = 0; i < size / sizeof *parts; i++) printf(" %g", parts[i] + 0.0);
    puts("");
}

int main(void) {
    const int64_t shape[] = {2, 2}, first_axis = 0;
    const float values[] = {1, 4, 9, 16};
    galileo_context *context;
    galileo_tensor *x, *y, *sums, *bins;

    galileo_context_options settings;
    TRY(galileo_context_options_init(&settings, sizeof settings));
    settings.memory_limit = 1 << 20;
    TRY(galileo_context_new(NULL, &settings, &context));
    TRY(galileo_tensor_new(context, GALILEO_DTYPE_F32, 2, shape, NULL, &x));
    TRY(galileo_tensor_write(NULL, x, values, sizeof values));
    TRY(galileo_unary(NULL, GALILEO_UNARY_SQRT, x, NULL, &y));
    print(y);

    galileo_matmul_options product;
    TRY(galileo_matmul_options_init(&product, sizeof product));
    product.alpha = galileo_scalar_f64(2), product.beta = galileo_scalar_i64(-1);
    TRY(galileo_matmul_into(NULL, y, y, &product, x));
    print(x);

    galileo_reduce_options along;
    TRY(galileo_reduce_options_init(&along, sizeof along));
    along.axes = &first_axis, along.axis_count = 1, along.keep_dims = 1;
    TRY(galileo_reduce(NULL, GALILEO_REDUCE_SUM, y, &along, &sums));
    print(sums);

    galileo_fft_options scaled;
    TRY(galileo_fft_options_init(&scaled, sizeof scaled));
    scaled.norm = GALILEO_NORM_FORWARD;
    TRY(galileo_fft(NULL, GALILEO_FFT_REAL_FORWARD, sums, &scaled, &bins));
    print(bins);

    galileo_expression *expression;
    galileo_node argument, square;
    galileo_fused *fused;
    TRY(galileo_expression_new(&expression));
    TRY(galileo_expression_argument(expression, 0, &argument));
    TRY(galileo_expression_binary(expression, GALILEO_BINARY_MULTIPLY, argument, argument,
                                  &square));
    TRY(galileo_fused_new(expression, 1, &square, &fused));
    TRY(galileo_fused_run(NULL, fused, 1, &y, NULL, 1, &x));
    print(x);

    galileo_memory_stats stats;
    TRY(galileo_context_get_memory_stats(context, &stats, sizeof stats));
    const galileo_status refusal = galileo_cast_into(NULL, x, NULL, sums);
    printf("limit %d, refusal %d\n", (int)stats.memory_limit, refusal);
    return 0;
}
