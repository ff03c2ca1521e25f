/* DLPack. */
#include "check.h"
#include "managed.h"

static void count_deletion(managed *self) { ++*(int *)self->manager; }

static void imports(galileo_queue *queue) {
    float values[] = {9, 1, 2, 3};
    int64_t shape = 3;
    int deletions = 0;
    const managed good = {1, 0,  &deletions, count_deletion, 0, values, 1, 0, 1,
                          2, 32, 1,          &shape,         0, 4};
    managed given = good;
    galileo_tensor *x;
#define REFUSED_WITH(change, status, words)                                                        \
    given = good, given.change;                                                                    \
    REFUSED(galileo_tensor_from_dlpack(queue, &given, NULL, &x), status, words)
    REFUSED_WITH(major = 2, UNSUPPORTED, "DLPack 2");
    REFUSED_WITH(device_type = 2, UNSUPPORTED, "type 2");
    REFUSED_WITH(lanes = 4, TYPE, "lanes: 4");
    REFUSED_WITH(ndim = -1, SHAPE, "not -1");
    REFUSED_WITH(shape = NULL, INVALID_ARGUMENT, "shape");
    REFUSED_WITH(data = NULL, INVALID_ARGUMENT, "null");
    EXPECT(deletions == 0);

    given = good;
    OK(galileo_tensor_from_dlpack(queue, &given, NULL, &x));
    HOLDS(x, float, 1, 2, 3);
    galileo_tensor_release(x);
    EXPECT(deletions == 1);
}

static void unaligned_and_reversed(galileo_queue *queue) {
    static float room[6];
    int64_t shape = 3, stride = -2;
    int deletions = 0;
    managed given = {1, 0,  &deletions, count_deletion, 0,       room, 1, 0, 1,
                     2, 32, 1,          &shape,         &stride, 17};
    galileo_dlpack_options options;
    galileo_tensor *x;
    memcpy((char *)room + 1, (const float[]){1, 2, 3, 4, 5}, 5 * sizeof(float));
    OK(galileo_dlpack_options_init(&options, sizeof options));
    options.copy = 0;
    REFUSED(galileo_tensor_from_dlpack(queue, &given, &options, &x), UNSUPPORTED, "without a copy");
    OK(galileo_tensor_from_dlpack(queue, &given, NULL, &x));
    EXPECT(deletions == 1);
    HOLDS(x, float, 5, 3, 1);
    galileo_tensor_release(x);
}

static void exports(galileo_context *context, galileo_queue *queue) {
    galileo_tensor *x = counting(context, 2, 3), *column, *back;
    galileo_dlpack_options options;
    managed *own, *on_host;
    int32_t device[2];
    OK(galileo_tensor_select(x, 1, 2, &column));
    OK(galileo_tensor_get_dlpack_device(column, device));
    OK(galileo_tensor_to_dlpack(NULL, column, NULL, &own));
    OK(galileo_dlpack_options_init(&options, sizeof options));
    options.to_host = 1;
    OK(galileo_tensor_to_dlpack(NULL, column, &options, &on_host));
    galileo_tensor_release(column);
    EXPECT(own->device_type == device[0] && own->shape[0] == 2 && own->strides[0] == 3);
    EXPECT(on_host->device_type == 1 && ((float *)on_host->data)[on_host->strides[0]] == 5);
    on_host->deleter(on_host);

    options.copy = 0;
    OK(galileo_tensor_from_dlpack(queue, own, &options, &back));
    OK(galileo_fill(NULL, galileo_scalar_i64(-1), NULL, back));
    HOLDS(x, float, 0, 1, -1, 3, 4, -1);
    galileo_tensor_release(x);
    galileo_tensor_release(back);
}

int main(void) {
    galileo_context *context;
    galileo_queue *queue;
    galileo_memory_stats stats;
    OK(galileo_context_new(NULL, NULL, &context));
    OK(galileo_context_get_queue(context, &queue));
    imports(queue);
    unaligned_and_reversed(queue);
    exports(context, queue);
    OK(galileo_context_get_memory_stats(context, &stats, sizeof stats));
    EXPECT(stats.used_bytes == 0);
    galileo_queue_release(queue);
    galileo_context_release(context);
    return 0;
}
