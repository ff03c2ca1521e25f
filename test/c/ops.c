/* Reductions, products, selection and data movement, each with a call that must be refused. The
 * Python tests cover their values in every type and layout. */
#include "check.h"

static void reductions(galileo_tensor *x) {
    galileo_tensor *total, *places, *running;
    OK(galileo_reduce(NULL, GALILEO_REDUCE_SUM, x, NULL, &total));
    HOLDS(total, float, 15);

    galileo_reduce_options options;
    OK(galileo_reduce_options_init(&options, sizeof options));
    options.correction = 1;
    OK(galileo_reduce_into(NULL, GALILEO_REDUCE_VAR, x, &options, total));
    HOLDS(total, float, 3.5f);

    options.axes = SIZES(0);
    options.axis_count = 1;
    OK(galileo_reduce(NULL, GALILEO_REDUCE_ARGMAX, x, &options, &places));
    HOLDS(places, int64_t, 1, 1, 1);
    REFUSED(galileo_reduce_into(NULL, GALILEO_REDUCE_MAX, x, &options, total), SHAPE, "(3,)");
    REFUSED(galileo_reduce_into(NULL, 99, x, NULL, total), INVALID_ARGUMENT, "99");
    HOLDS(total, float, 3.5f);

    OK(galileo_cumulative(NULL, GALILEO_CUMULATIVE_SUM, x, -1, NULL, &running));
    HOLDS(running, float, 0, 1, 3, 3, 7, 12);
    OK(galileo_cumulative_into(NULL, GALILEO_CUMULATIVE_PROD, running, 0, NULL, running));
    HOLDS(running, float, 0, 1, 3, 0, 7, 36);

    galileo_tensor_release(total);
    galileo_tensor_release(places);
    galileo_tensor_release(running);
}

static void selection(galileo_queue *queue, galileo_tensor *x) {
    galileo_tensor *two, *mask, *y, *indices, *taken;
    OK(galileo_tensor_from_scalar(galileo_scalar_i64(2), &two));
    OK(galileo_binary(NULL, GALILEO_BINARY_GREATER, x, two, NULL, &mask));
    OK(galileo_where(NULL, mask, two, x, NULL, &y));
    HOLDS(y, float, 0, 1, 2, 2, 2, 2);
    OK(galileo_clip_into(NULL, x, two, NULL, NULL, y));
    OK(galileo_masked_fill(NULL, mask, galileo_scalar_f64(-1), NULL, y));
    HOLDS(y, float, 2, 2, 2, -1, -1, -1);
    REFUSED(galileo_masked_fill(NULL, x, galileo_scalar_f64(0), NULL, y), TYPE, "f32");

    const galileo_scalar start = galileo_scalar_i64(-1), stop = galileo_scalar_i64(4);
    const galileo_scalar step = galileo_scalar_i64(2);
    OK(galileo_arange(queue, start, stop, step, GALILEO_DTYPE_I16, NULL, &indices));
    OK(galileo_take(NULL, x, indices, 1, NULL, &taken));
    HOLDS(taken, float, 2, 1, 0, 5, 4, 0);
    REFUSED(galileo_take_into(NULL, x, x, 1, NULL, taken), TYPE, "f32");

    galileo_tensor *const all[] = {two, mask, y, indices, taken};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) galileo_tensor_release(all[i]);
}

static void movement(galileo_tensor *x) {
    galileo_tensor *joined, *padded, *flipped;
    galileo_tensor *const parts[] = {x, x, NULL};
    OK(galileo_concat(NULL, 2, parts, 1, NULL, &joined));
    OK(galileo_roll_into(NULL, joined, 1, SIZES(1), SIZES(-1), NULL, joined));
    HOLDS(joined, float, 2, 0, 1, 2, 0, 1, 5, 3, 4, 5, 3, 4);
    REFUSED(galileo_stack(NULL, 3, parts, 0, NULL, &padded), NULL, "tensors");

    const galileo_scalar zero = galileo_scalar_i64(0);
    OK(galileo_tensor_flip(x, 1, SIZES(0), &flipped));
    OK(galileo_pad(NULL, flipped, SIZES(0, 1), SIZES(0, 1), GALILEO_PAD_REFLECT, zero, NULL,
                   &padded));
    HOLDS(padded, float, 4, 3, 4, 5, 4, 1, 0, 1, 2, 1);
    REFUSED(galileo_pad_into(NULL, x, SIZES(0, 1), SIZES(0, 1), 99, zero, NULL, padded),
            INVALID_ARGUMENT, "99");

    galileo_tensor_release(joined);
    galileo_tensor_release(padded);
    galileo_tensor_release(flipped);
}

static void samples(galileo_context *context) {
    const uint8_t bytes[] = {128, 192, 0, 255};
    galileo_tensor *raw, *signal, *imaginary, *parts;
    OK(galileo_tensor_new(context, GALILEO_DTYPE_U8, 1, SIZES(4), NULL, &raw));
    OK(galileo_tensor_write(NULL, raw, bytes, sizeof bytes));
    OK(galileo_iq_to_complex(NULL, raw, 128, 1.0 / 128, NULL, &signal));
    HOLDS(signal, float, 0, 0.5f, -1, 127.0f / 128);

    OK(galileo_tensor_imag(signal, &imaginary));
    OK(galileo_fill(NULL, galileo_scalar_i64(7), NULL, imaginary));
    OK(galileo_tensor_reinterpret(signal, GALILEO_DTYPE_F32, &parts));
    HOLDS(parts, float, 0, 7, -1, 7);

    galileo_tensor *const all[] = {raw, signal, imaginary, parts};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) galileo_tensor_release(all[i]);
}

static void products(galileo_tensor *x) {
    galileo_tensor *dots, *square, *total;
    OK(galileo_vecdot(NULL, x, x, -1, NULL, &dots));
    HOLDS(dots, float, 5, 50);

    galileo_matmul_options options;
    OK(galileo_matmul_options_init(&options, sizeof options));
    options.precision = GALILEO_PRECISION_SPLIT;
    options.dtype = GALILEO_DTYPE_F64;
    OK(galileo_tensordot(NULL, x, x, 1, SIZES(1), SIZES(-1), &options, &square));
    HOLDS(square, double, 5, 14, 14, 50);
    OK(galileo_tensordot(NULL, x, x, 2, SIZES(0, 1), SIZES(0, 1), NULL, &total));
    options.beta = galileo_scalar_i64(2);
    OK(galileo_tensordot_into(NULL, x, x, 2, SIZES(1, 0), SIZES(1, 0), &options, total));
    HOLDS(total, float, 165);
    OK(galileo_vecdot_into(NULL, x, x, 1, &options, dots));
    HOLDS(dots, float, 15, 150);

    REFUSED(galileo_tensordot_into(NULL, x, x, 1, NULL, SIZES(0), NULL, total), NULL, "a_axes");
    options.precision = 9;
    REFUSED(galileo_vecdot_into(NULL, x, x, 1, &options, dots), INVALID_ARGUMENT, "precision");

    galileo_tensor *const all[] = {dots, square, total};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) galileo_tensor_release(all[i]);
}

int main(void) {
    galileo_context *context;
    OK(galileo_context_new(NULL, NULL, &context));
    galileo_tensor *x = counting(context, 2, 3);
    reductions(x);
    products(x);
    galileo_queue *queue;
    OK(galileo_queue_new(context, NULL, &queue));
    selection(queue, x);
    galileo_queue_release(queue);
    movement(x);
    samples(context);
    galileo_tensor_release(x);
    galileo_context_release(context);
    return 0;
}
