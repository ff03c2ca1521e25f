/* Bad input gets a status and a message that names the cause, and leaves outputs untouched. */
#include "check.h"

static galileo_context *context;
static galileo_tensor *x, *out, *result;

static void null_pointers(void) {
    float data[4];
    REFUSED(galileo_context_new(NULL, NULL, NULL), NULL, "out");
    REFUSED(galileo_queue_synchronize(NULL), NULL, "queue");
    REFUSED(galileo_event_wait(NULL), NULL, "event");
    REFUSED(galileo_tensor_new(NULL, GALILEO_DTYPE_F32, 0, NULL, NULL, &result), NULL, "context");
    REFUSED(galileo_tensor_new(context, GALILEO_DTYPE_F32, 1, NULL, NULL, &result), NULL, "shape");
    REFUSED(galileo_tensor_write(NULL, out, NULL, sizeof data), NULL, "data");
    REFUSED(galileo_tensor_read(NULL, NULL, data, sizeof data), NULL, "tensor");
    REFUSED(galileo_unary(NULL, GALILEO_UNARY_EXP, NULL, NULL, &result), NULL, "x");
    REFUSED(galileo_unary(NULL, GALILEO_UNARY_EXP, x, NULL, NULL), NULL, "out");
    REFUSED(galileo_binary_into(NULL, GALILEO_BINARY_ADD, x, NULL, NULL, out), NULL, "b");
    REFUSED(galileo_fft_into(NULL, GALILEO_FFT_FORWARD, x, NULL, NULL), NULL, "out");
    REFUSED(galileo_matmul(NULL, NULL, x, NULL, &result), NULL, "a");
    galileo_tensor_release(NULL);
    galileo_context_release(NULL);
}

static void unknown_constants(void) {
    galileo_scalar scalar = galileo_scalar_f64(1);
    galileo_device *device = NULL;
    scalar.kind = 77;
    REFUSED(galileo_unary_into(NULL, 9999, x, NULL, out), INVALID_ARGUMENT, "op is 9999");
    REFUSED(galileo_binary(NULL, 0, x, x, NULL, &result), INVALID_ARGUMENT, "op is 0");
    REFUSED(galileo_cast(NULL, x, -1, NULL, &result), INVALID_ARGUMENT, "dtype is -1");
    REFUSED(galileo_fft(NULL, 99, x, NULL, &result), INVALID_ARGUMENT, "kind is 99");
    REFUSED(galileo_tensor_from_scalar(scalar, &result), INVALID_ARGUMENT, "77");
    REFUSED(galileo_device_choose(42, &device), INVALID_ARGUMENT, "42");
    EXPECT(device == NULL);
}

static void shapes_and_byte_counts(void) {
    float data[5] = {7, 7, 7, 7, 7};
    const int64_t huge = INT64_C(1) << 40, billion = 1000000000;
    const galileo_dtype f32 = GALILEO_DTYPE_F32;
    galileo_tensor *other = counting(context, 3, 3);
    REFUSED(galileo_tensor_write(NULL, out, data, sizeof data), SHAPE, "16 bytes, not 20");
    REFUSED(galileo_tensor_read(NULL, x, data, 12), SHAPE, "16 bytes, not 12");
    EXPECT(data[0] == 7);
    REFUSED(galileo_binary_into(NULL, GALILEO_BINARY_ADD, x, other, NULL, out), SHAPE, "(3, 3)");
    REFUSED(galileo_matmul_into(NULL, other, other, NULL, out), SHAPE, "(2, 2)");
    REFUSED(galileo_tensor_new(context, f32, 1, SIZES(-3), NULL, &result), SHAPE, "-3");
    REFUSED(galileo_tensor_new(context, f32, SIZE_MAX, SIZES(1), NULL, &result), SHAPE, "16");
    REFUSED(galileo_tensor_new(context, f32, 2, SIZES(huge, huge), NULL, &result), OVERFLOW,
            "2^63");
    REFUSED(galileo_tensor_new(context, f32, 2, SIZES(billion, billion), NULL, &result),
            OUT_OF_MEMORY, "bytes");
    REFUSED(galileo_tensor_select(x, 0, INT64_MIN, &result), INDEX, "out of range");
    const galileo_subscript unknown = {0}, still = {.kind = GALILEO_SUBSCRIPT_SLICE, .stop = 1};
    REFUSED(galileo_tensor_index(x, 1, &unknown, &result), INVALID_ARGUMENT, "kind");
    REFUSED(galileo_tensor_index(x, 1, &still, &result), INVALID_ARGUMENT, "step");
    REFUSED(galileo_tensor_index(x, 1, NULL, &result), NULL, "subscripts");
    REFUSED(galileo_tensor_slice(x, INT64_MIN, 0, 1, 1, &result), SHAPE, "axis");
    galileo_tensor_release(other);
}

static void types_and_contexts(void) {
    galileo_context *second;
    galileo_queue *queue;
    galileo_tensor *i;
    OK(galileo_context_new(NULL, NULL, &second));
    OK(galileo_queue_new(second, NULL, &queue));
    OK(galileo_tensor_from_scalar(galileo_scalar_complex(0, 1), &i));
    REFUSED(galileo_unary_into(queue, GALILEO_UNARY_EXP, x, NULL, out), WRONG_CONTEXT, "x belongs");
    REFUSED(galileo_binary_into(NULL, GALILEO_BINARY_ADD, x, i, NULL, out), TYPE, "complex64");
    REFUSED(galileo_binary(NULL, GALILEO_BINARY_ADD, i, i, NULL, &result), TYPE, "scalars");
    REFUSED(galileo_matmul(NULL, x, i, NULL, &result), TYPE, "scalar");
    galileo_tensor_release(i);
    galileo_queue_release(queue);
    galileo_context_release(second);
}

int main(void) {
    EXPECT(strcmp(galileo_last_error(), "") == 0);
    OK(galileo_context_new(NULL, NULL, &context));
    x = counting(context, 2, 2);
    result = out = counting(context, 2, 2);

    null_pointers();
    unknown_constants();
    shapes_and_byte_counts();
    types_and_contexts();

    EXPECT(result == out);
    HOLDS(out, float, 0, 1, 2, 3);
    galileo_tensor_release(out);
    galileo_tensor_release(x);
    galileo_context_release(context);
    return 0;
}
