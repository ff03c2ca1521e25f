/* The expression builder and what it refuses, the queue's own fusion, and the row ops. */
#include "check.h"

/* x - rate * (x - 1), and the sums of its rows. */
static galileo_fused *descent(void) {
    galileo_expression *e;
    galileo_node x, rate, one, n, outputs[2];
    galileo_reduce_options rows;
    galileo_fused *fused;
    OK(galileo_reduce_options_init(&rows, sizeof rows));
    rows.axes = SIZES(-1), rows.axis_count = 1;
    OK(galileo_expression_new(&e));
    OK(galileo_expression_argument(e, 0, &x));
    OK(galileo_expression_argument(e, 1, &rate));
    OK(galileo_expression_scalar(e, galileo_scalar_i64(1), &one));
    OK(galileo_expression_binary(e, GALILEO_BINARY_SUBTRACT, x, one, &n));
    OK(galileo_expression_binary(e, GALILEO_BINARY_MULTIPLY, rate, n, &n));
    OK(galileo_expression_binary(e, GALILEO_BINARY_SUBTRACT, x, n, &outputs[0]));
    OK(galileo_expression_reduce(e, GALILEO_REDUCE_SUM, outputs[0], &rows, &outputs[1]));
    OK(galileo_fused_new(e, 2, outputs, &fused));
    galileo_expression_release(e);
    return fused;
}

static void runs(galileo_context *context) {
    galileo_fused *fused = descent();
    galileo_tensor *arguments[2] = {counting(context, 2, 3)}, *outputs[2] = {arguments[0], NULL};
    galileo_fused_output_info info;
    size_t launches;
    OK(galileo_tensor_from_scalar(galileo_scalar_f64(0.5), &arguments[1]));
    OK(galileo_fused_get_output_info(fused, 2, arguments, 1, &info, sizeof info));
    EXPECT(info.dtype == GALILEO_DTYPE_F32 && info.ndim == 1 && info.shape[0] == 2);
    OK(galileo_fused_count_launches(NULL, fused, 2, arguments, NULL, 2, outputs, &launches));
    EXPECT(launches == 1);

    REFUSED(galileo_fused_run(NULL, fused, 1, arguments, NULL, 2, outputs), INVALID_ARGUMENT,
            "takes 2");
    REFUSED(galileo_fused_run(NULL, fused, 2, arguments, NULL, 1, outputs), INVALID_ARGUMENT,
            "2 outputs");
    REFUSED(galileo_fused_run(NULL, fused, 2, NULL, NULL, 2, outputs), NULL, "arguments");
    REFUSED(galileo_fused_run(NULL, NULL, 2, arguments, NULL, 2, outputs), NULL, "fused");
    REFUSED(galileo_fused_get_output_info(fused, 2, arguments, 2, &info, sizeof info), INDEX, "2");
    HOLDS(arguments[0], float, 0, 1, 2, 3, 4, 5);

    OK(galileo_fused_run(NULL, fused, 2, arguments, NULL, 2, outputs));
    galileo_fused_release(fused);
    HOLDS(arguments[0], float, 0.5, 1, 1.5, 2, 2.5, 3);
    HOLDS(outputs[1], float, 3, 7.5);
    galileo_tensor_release(arguments[0]);
    galileo_tensor_release(arguments[1]);
    galileo_tensor_release(outputs[1]);
}

static void malformed(void) {
    galileo_expression *e;
    galileo_fused *fused;
    galileo_node x, n = 7;
    OK(galileo_expression_new(&e));
    OK(galileo_expression_argument(e, 0, &x));
    REFUSED(galileo_expression_unary(e, GALILEO_UNARY_EXP, 1, &n), INVALID_ARGUMENT, "x is 1");
    REFUSED(galileo_expression_where(e, x, -1, x, &n), INVALID_ARGUMENT, "a is -1");
    REFUSED(galileo_expression_binary(e, 999, x, x, &n), INVALID_ARGUMENT, "999");
    REFUSED(galileo_expression_cast(e, x, 99, &n), INVALID_ARGUMENT, "99");
    REFUSED(galileo_fused_new(e, 0, &x, &fused), INVALID_ARGUMENT, "outputs");
    OK(galileo_expression_argument(e, (size_t)-1, &n));
    REFUSED(galileo_fused_new(e, 1, &n, &fused), INVALID_ARGUMENT, "1024 arguments");
    for (n = x; n < GALILEO_MAX_NODES - 1;)
        OK(galileo_expression_binary(e, GALILEO_BINARY_ADD, n, n, &n));
    REFUSED(galileo_expression_unary(e, GALILEO_UNARY_EXP, n, &x), INVALID_ARGUMENT, "1024 nodes");
    OK(galileo_fused_new(e, 1, &n, &fused));
    galileo_fused_release(fused);
    galileo_expression_release(e);
}

/* The launches of 2 * x * x, whose first product is released. */
static uint64_t launches_with(int32_t fusion) {
    galileo_context_options options;
    galileo_context *context;
    galileo_launch_stats stats;
    galileo_tensor *square, *sum;
    OK(galileo_context_options_init(&options, sizeof options));
    options.fusion = fusion;
    OK(galileo_context_new(NULL, &options, &context));
    galileo_tensor *x = counting(context, 1, 4);
    OK(galileo_binary(NULL, GALILEO_BINARY_MULTIPLY, x, x, NULL, &square));
    OK(galileo_binary(NULL, GALILEO_BINARY_ADD, square, square, NULL, &sum));
    galileo_tensor_release(square);
    galileo_tensor_release(x);
    HOLDS(sum, float, 0, 2, 8, 18);
    OK(galileo_context_get_launch_stats(context, &stats, sizeof stats));
    EXPECT(stats.calls == 2);
    galileo_tensor_release(sum);
    galileo_context_release(context);
    return stats.launches;
}

static void row_ops(galileo_context *context) {
    galileo_tensor *x = counting(context, 2, 2), *y;
    OK(galileo_layer_norm(NULL, x, NULL, NULL, 0, NULL, &y));
    OK(galileo_unary_into(NULL, GALILEO_UNARY_ROUND, y, NULL, y));
    HOLDS(y, float, -1, 1, -1, 1);
    OK(galileo_unary_into(NULL, GALILEO_UNARY_ABS, y, NULL, y));
    OK(galileo_softmax_into(NULL, y, -1, NULL, y));
    HOLDS(y, float, 0.5, 0.5, 0.5, 0.5);
    REFUSED(galileo_layer_norm_into(NULL, x, x, NULL, 0, NULL, y), SHAPE, "weight");
    galileo_tensor_release(x);
    galileo_tensor_release(y);
}

int main(void) {
    galileo_context *context;
    OK(galileo_context_new(NULL, NULL, &context));
    runs(context);
    malformed();
    row_ops(context);
    EXPECT(launches_with(GALILEO_FUSION_OFF) == 2 && launches_with(GALILEO_FUSION_ALWAYS) == 1);
    galileo_context_release(context);
    return 0;
}
