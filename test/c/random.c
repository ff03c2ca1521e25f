/* Random numbers, whose bits are the same on every device. */
#include "check.h"

int main(void) {
    galileo_context *context;
    galileo_queue *queue;
    galileo_tensor *low, *high, *out, *sorted;
    galileo_generator generator = {0, 0, 0};
    float normal[4096];
    double sum = 0, squares = 0;
    OK(galileo_context_new(NULL, NULL, &context));
    OK(galileo_context_get_queue(context, &queue));
    OK(galileo_tensor_from_scalar(galileo_scalar_i64(0), &low));
    OK(galileo_tensor_from_scalar(galileo_scalar_i64(1LL << 32), &high));

    /* The first known answer that Philox's authors publish. */
    OK(galileo_random_integers(queue, &generator, low, high, 0, 1, SIZES(4), GALILEO_DTYPE_U32,
                               NULL, &out));
    HOLDS(out, uint32_t, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8);
    galileo_tensor_release(out);
    REFUSED(galileo_random_integers(queue, &generator, low, low, 0, 1, SIZES(4), GALILEO_DTYPE_U32,
                                    NULL, &out),
            INVALID_ARGUMENT, "empty");
    EXPECT(generator.position == 1);

    OK(galileo_random(queue, &generator, GALILEO_DISTRIBUTION_NORMAL, 0, NULL, 1, SIZES(4096),
                      GALILEO_DTYPE_F32, NULL, &out));
    OK(galileo_tensor_read(NULL, out, normal, sizeof normal));
    for (int i = 0; i < 4096; i++) sum += normal[i], squares += normal[i] * normal[i];
    EXPECT(sum * sum < 16 * 4096 && squares > 3700 && squares < 4500);
    galileo_tensor_release(out);

    OK(galileo_random_choice(queue, &generator, 5, 0, NULL, 1, SIZES(5), NULL, &out));
    OK(galileo_random_shuffle_into(NULL, &generator, out, 0, 0, NULL, out));
    OK(galileo_sort(NULL, out, 0, GALILEO_SORT_ASCENDING, NULL, &sorted));
    HOLDS(sorted, int64_t, 0, 1, 2, 3, 4);

    galileo_tensor_release(sorted), galileo_tensor_release(out);
    galileo_tensor_release(low), galileo_tensor_release(high);
    galileo_queue_release(queue);
    galileo_context_release(context);
    return 0;
}
