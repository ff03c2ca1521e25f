/* A million mixed calls, after which the host and the device hold no more than after the first
 * quarter of them. */
#include <malloc.h>

#include "check.h"

static long calls;
#define CALL(call)                                                                                 \
    do {                                                                                           \
        OK(call);                                                                                  \
        calls++;                                                                                   \
    } while (0)

static void mixed_calls(galileo_context *context, galileo_queue *other, long round) {
    const int64_t length = 2 + round % 23;
    galileo_tensor *t[8];
    galileo_expression *expression;
    galileo_fused *fused;
    galileo_event *event;
    galileo_node x, square;
    float total;
    CALL(galileo_tensor_new(context, GALILEO_DTYPE_F32, 2, SIZES(3, length), NULL, &t[0]));
    CALL(galileo_fill(NULL, galileo_scalar_i64(2), NULL, t[0]));
    CALL(galileo_tensor_matrix_transpose(t[0], &t[1]));
    CALL(galileo_matmul(other, t[0], t[1], NULL, &t[2]));
    CALL(galileo_fft(NULL, GALILEO_FFT_REAL_FORWARD, t[0], NULL, &t[3]));
    CALL(galileo_tensor_from_scalar(galileo_scalar_i64(round), &t[4]));
    CALL(galileo_binary(other, GALILEO_BINARY_ADD, t[3], t[4], NULL, &t[5]));
    CALL(galileo_expression_new(&expression));
    CALL(galileo_expression_argument(expression, 0, &x));
    CALL(galileo_expression_unary(expression, GALILEO_UNARY_SQUARE, x, &square));
    CALL(galileo_fused_new(expression, 1, &square, &fused));
    t[6] = NULL;
    CALL(galileo_fused_run(NULL, fused, 1, &t[2], NULL, 1, &t[6]));
    CALL(galileo_reduce(NULL, GALILEO_REDUCE_SUM, t[6], NULL, &t[7]));
    CALL(galileo_queue_record(other, &event));
    CALL(galileo_queue_wait_for(other, event));
    REFUSED(galileo_matmul_into(NULL, t[0], t[1], NULL, t[7]), SHAPE, "(3, 3)");
    CALL(galileo_tensor_read(NULL, t[7], &total, sizeof total));
    EXPECT(total == (float)(9 * 16 * length * length));
    CALL(galileo_event_wait(event));
    galileo_event_release(event);
    galileo_fused_release(fused);
    galileo_expression_release(expression);
    for (int i = 0; i < 8; i++) galileo_tensor_release(t[i]);
}

static void rarer_calls(galileo_context *context) {
    galileo_queue *queue;
    galileo_pinned *pinned;
    galileo_tensor *view;
    galileo_mapping *mapping;
    galileo_event *event;
    void *data;
    CALL(galileo_queue_new(context, NULL, &queue));
    CALL(galileo_pinned_new(context, 64, &pinned));
    CALL(galileo_pinned_get_data(pinned, &data));
    CALL(galileo_tensor_from_host(context, GALILEO_DTYPE_I32, 1, SIZES(16), data, NULL, &view));
    CALL(galileo_fill(queue, galileo_scalar_i64(5), NULL, view));
    CALL(galileo_tensor_map(queue, view, GALILEO_MAP_READ, &mapping));
    galileo_mapping_release(mapping);
    CALL(galileo_tensor_copy_to_host(queue, view, &event));
    CALL(galileo_event_wait(event));
    EXPECT(((int32_t *)data)[15] == 5);
    galileo_event_release(event);
    galileo_tensor_release(view);
    galileo_pinned_release(pinned);
    galileo_queue_release(queue);
}

int main(void) {
    galileo_context *context;
    galileo_queue *other;
    galileo_memory_stats device[2];
    size_t host[2];
    long round = 0;
    OK(galileo_context_new(NULL, NULL, &context));
    OK(galileo_queue_new(context, NULL, &other));
    for (int part = 0; part < 2; part++) {
        while (calls < (part ? 1000000 : 250000)) {
            mixed_calls(context, other, round++);
            if (round % 16 == 0) rarer_calls(context);
        }
        OK(galileo_context_get_memory_stats(context, &device[part], sizeof *device));
        host[part] = mallinfo2().uordblks + mallinfo2().hblkhd;
    }
    /* Less than the smallest allocation in each round. */
    EXPECT(host[1] < host[0] + (256 << 10));
    EXPECT(device[1].used_bytes == device[0].used_bytes);
    EXPECT(device[1].pooled_bytes <= 2 * device[0].pooled_bytes);
    galileo_queue_release(other);
    galileo_context_release(context);
    return 0;
}
