/* The reductions that leave elements out, and the routines that are composed of other ops. */
#include "check.h"
#include <math.h>
#include <stddef.h>

static galileo_context *context;
static galileo_queue *queue;
static galileo_tensor *out;

static galileo_tensor *vector_of(galileo_dtype dtype, size_t bytes, const void *values) {
    const int64_t length = (int64_t)(bytes / (dtype == GALILEO_DTYPE_BOOL ? 1 : 4));
    galileo_tensor *tensor;
    OK(galileo_tensor_new(context, dtype, 1, &length, NULL, &tensor));
    OK(galileo_tensor_write(NULL, tensor, values, bytes));
    return tensor;
}

#define VECTOR(dtype, type, ...) \
    vector_of(GALILEO_DTYPE_##dtype, sizeof((type[]){__VA_ARGS__}), (type[]){__VA_ARGS__})

/* Checks a call that stores its result in `out`, and releases that. */
#define GIVES(call, ...)             \
    do {                             \
        OK(call);                    \
        HOLDS(out, __VA_ARGS__);     \
        galileo_tensor_release(out); \
    } while (0)

static galileo_tensor *number(double value) {
    galileo_tensor *wrapped;
    OK(galileo_tensor_from_scalar(galileo_scalar_f64(value), &wrapped));
    return wrapped;
}

static void reductions(void) {
    galileo_tensor *x = VECTOR(F32, float, 1, NAN, 3, 8), *none = VECTOR(F32, float, NAN, NAN);
    galileo_tensor *mask = VECTOR(BOOL, char, 1, 1, 1, 0);
    galileo_reduce_options options;
    OK(galileo_reduce_options_init(&options, sizeof options));
    options.skip_nan = 1;
    GIVES(galileo_reduce(NULL, GALILEO_REDUCE_MEAN, x, &options, &out), float, 4);
    GIVES(galileo_reduce(NULL, GALILEO_REDUCE_ARGMAX, x, &options, &out), int64_t, 3);
    GIVES(galileo_reduce(NULL, GALILEO_REDUCE_ARGMIN, none, &options, &out), int64_t, -1);
    GIVES(galileo_reduce_where(NULL, GALILEO_REDUCE_VAR, x, mask, &options, &out), float, 1);
    REFUSED(galileo_reduce_where(NULL, GALILEO_REDUCE_MAX, x, mask, &options, &out),
            INVALID_ARGUMENT, "initial");
    REFUSED(galileo_reduce(NULL, GALILEO_REDUCE_VECTOR_NORM, x, &options, &out), INVALID_ARGUMENT,
            "cannot skip");
    options.has_initial = 1, options.initial = galileo_scalar_i64(2);
    GIVES(galileo_reduce_where(NULL, GALILEO_REDUCE_MAX, x, mask, &options, &out), float, 3);
    GIVES(galileo_reduce(NULL, GALILEO_REDUCE_PROD, x, &options, &out), float, 48);
    REFUSED(galileo_reduce(NULL, GALILEO_REDUCE_MEAN, x, &options, &out), INVALID_ARGUMENT,
            "no initial");
    REFUSED(galileo_ptp(NULL, x, &options, &out), INVALID_ARGUMENT, "only the options");
    /* The struct of a caller that does not know those fields. */
    options.struct_size = offsetof(galileo_reduce_options, skip_nan);
    GIVES(galileo_reduce(NULL, GALILEO_REDUCE_ARGMAX, x, &options, &out), int64_t, 1);

    galileo_cumulative_options running;
    OK(galileo_cumulative_options_init(&running, sizeof running));
    running.skip_nan = 1;
    GIVES(galileo_cumulative(NULL, GALILEO_CUMULATIVE_SUM, x, 0, &running, &out), float, 1, 1, 4,
          12);
    galileo_tensor_release(x), galileo_tensor_release(none), galileo_tensor_release(mask);
}

static void of_a_matrix(void) {
    galileo_tensor *m = counting(context, 2, 3), *weights = VECTOR(F32, float, 1, 1, 2), *both[2];
    galileo_tensor *operands[] = {m, m, weights}, *one = number(1);
    GIVES(galileo_einsum(NULL, "ij,kj,j->ik", 3, operands, NULL, &out), float, 9, 24, 24, 75);
    REFUSED(galileo_einsum(NULL, "ij,jk", 2, operands, NULL, &out), SHAPE, "'j'");
    REFUSED(galileo_einsum(NULL, NULL, 2, operands, NULL, &out), NULL, "subscripts");
    GIVES(galileo_tensor_einsum_view(m, "ij->ji", &out), float, 0, 3, 1, 4, 2, 5);
    REFUSED(galileo_tensor_einsum_view(m, "ij->i", &out), UNSUPPORTED, "sum");
    GIVES(galileo_ptp(NULL, m, NULL, &out), float, 5);
    GIVES(galileo_cov(NULL, m, 1, NULL, NULL, NULL, &out), float, 1, 1, 1, 1);
    GIVES(galileo_cov(NULL, m, 0, weights, NULL, NULL, &out), float, .6875, .6875, .6875, .6875);
    GIVES(galileo_trapezoid(NULL, m, NULL, one, -1, NULL, &out), float, 2, 8);
    GIVES(galileo_gradient(NULL, m, one, 0, 1, NULL, &out), float, 3, 3, 3, 3, 3, 3);
    GIVES(galileo_polyval(NULL, weights, m, NULL, &out), float, 2, 4, 8, 14, 22, 32);
    OK(galileo_average(NULL, m, weights, NULL, both));
    HOLDS(both[0], float, 2.75);
    HOLDS(both[1], float, 8);
    galileo_tensor *all[] = {m, weights, one, both[0], both[1]};
    for (int i = 0; i < 5; i++) galileo_tensor_release(all[i]);
}

static void of_vectors(void) {
    galileo_tensor *x = VECTOR(I32, int32_t, 1, 2, 15), *taps = VECTOR(I32, int32_t, 1, -1);
    GIVES(galileo_convolve1d(NULL, x, taps, GALILEO_CONVOLVE_FULL, NULL, &out), int32_t, 1, 1, 13,
          -15);
    GIVES(galileo_correlate1d(NULL, x, taps, GALILEO_CONVOLVE_VALID, NULL, &out), int32_t, -1, -13);
    REFUSED(galileo_convolve1d(NULL, x, taps, 3, NULL, &out), INVALID_ARGUMENT, "mode");
    GIVES(galileo_kron(NULL, taps, x, NULL, &out), int32_t, 1, 2, 15, -1, -2, -15);
    GIVES(galileo_vander(NULL, x, 2, 0, NULL, &out), int64_t, 1, 1, 2, 1, 15, 1);
    GIVES(galileo_unwrap(NULL, x, galileo_scalar_i64(6), 0, 0, NULL, &out), int32_t, 1, 2, 3);
    GIVES(galileo_round_decimals(NULL, x, -1, NULL, &out), int32_t, 0, 0, 20);
    const galileo_scalar ends[] = {galileo_scalar_i64(5), galileo_scalar_i64(0)};
    GIVES(galileo_pad_sides(NULL, x, SIZES(2), SIZES(3), GALILEO_PAD_LINEAR_RAMP, ends, NULL, &out),
          int32_t, 5, 3, 1, 2, 15, 10, 5, 0);
    GIVES(galileo_pad(NULL, x, SIZES(1), SIZES(1), GALILEO_PAD_MAXIMUM, galileo_scalar_i64(2), NULL,
                      &out),
          int32_t, 2, 1, 2, 15, 15);
    REFUSED(galileo_pad(NULL, x, SIZES(1), SIZES(1), GALILEO_PAD_MEAN, galileo_scalar_i64(-1), NULL,
                        &out),
            INVALID_ARGUMENT, "-1 elements");
    galileo_tensor_release(x), galileo_tensor_release(taps);
}

static void of_numbers(void) {
    galileo_tensor *x = VECTOR(F32, float, NAN, INFINITY, 1.25), *one = number(1), *two = number(2);
    GIVES(galileo_nan_to_num(NULL, x, one, two, NULL, NULL, &out), float, 1, 2, 1.25);
    GIVES(galileo_isclose(NULL, x, two, one, one, 0, NULL, &out), char, 0, 0, 1);
    GIVES(galileo_window_function(queue, GALILEO_WINDOW_BARTLETT, 5, 0, GALILEO_DTYPE_F32, NULL,
                                  &out),
          float, 0, .5, 1, .5, 0);
    GIVES(galileo_logspace(queue, one, two, 2, 1, two, GALILEO_DTYPE_F32, NULL, &out), float, 2, 4);
    GIVES(galileo_geomspace(queue, two, one, 2, 1, GALILEO_DTYPE_I32, NULL, &out), int32_t, 2, 1);
    galileo_tensor_release(x), galileo_tensor_release(one), galileo_tensor_release(two);
}

int main(void) {
    OK(galileo_context_new(NULL, NULL, &context));
    OK(galileo_context_get_queue(context, &queue));
    reductions();
    of_a_matrix();
    of_vectors();
    of_numbers();
    galileo_queue_release(queue);
    galileo_context_release(context);
    return 0;
}
