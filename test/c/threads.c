/* Eight threads from a cold start. They pass tensors round, and release them while in use. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>

#include "check.h"

enum { THREADS = 8, ROUNDS = 60, ROWS = 6, COLUMNS = 149, COUNT = ROWS * COLUMNS };

static pthread_barrier_t together;
static galileo_context *shared;
static galileo_tensor *letters[2][THREADS];

/* Puts the result of `call` in the place of `x`, which the device may still be reading. */
#define REPLACE(x, call)                                                                           \
    do {                                                                                           \
        galileo_tensor *result;                                                                    \
        OK(call);                                                                                  \
        galileo_tensor_release(x);                                                                 \
        x = result;                                                                                \
    } while (0)

/* Adds 1, by way of several families of kernels. */
static galileo_tensor *add_one(galileo_queue *queue, galileo_tensor *x) {
    galileo_tensor *one, *identity;
    OK(galileo_tensor_from_scalar(galileo_scalar_i64(1), &one));
    OK(galileo_eye(queue, ROWS, ROWS, 0, GALILEO_DTYPE_F32, NULL, &identity));
    REPLACE(x, galileo_fft(queue, GALILEO_FFT_FORWARD, x, NULL, &result));
    REPLACE(x, galileo_fft(queue, GALILEO_FFT_INVERSE, x, NULL, &result));
    REPLACE(x, galileo_tensor_real(x, &result));
    REPLACE(x, galileo_unary(queue, GALILEO_UNARY_ROUND, x, NULL, &result));
    REPLACE(x, galileo_matmul(queue, identity, x, NULL, &result));
    OK(galileo_binary_into(queue, GALILEO_BINARY_ADD, x, one, NULL, x));
    galileo_tensor_release(identity);
    galileo_tensor_release(one);
    return x;
}

static void expect_counting_from(int first, galileo_tensor *x) {
    float got[COUNT];
    OK(galileo_tensor_read(NULL, x, got, sizeof got));
    for (int i = 0; i < COUNT; i++) EXPECT(got[i] == (float)(first + i));
    galileo_tensor_release(x);
}

static void *work(void *number) {
    const int own = *(const int *)number;
    galileo_context *context;
    galileo_queue *queue;
    pthread_barrier_wait(&together);
    OK(galileo_context_new(NULL, NULL, &context));
    OK(galileo_context_get_queue(context, &queue));
    expect_counting_from(1, add_one(queue, counting(context, ROWS, COLUMNS)));
    galileo_queue_release(queue);
    galileo_context_release(context);

    if (own == 0) OK(galileo_context_new(NULL, NULL, &shared));
    pthread_barrier_wait(&together);
    OK(own % 2 ? galileo_queue_new(shared, NULL, &queue)
               : galileo_context_get_queue(shared, &queue));
    galileo_tensor *x = counting(shared, ROWS, COLUMNS);
    for (int i = 0; i < own; i++) x = add_one(queue, x);
    for (int round = 0; round < ROUNDS; round++) {
        letters[round % 2][(own + 1) % THREADS] = add_one(queue, x);
        pthread_barrier_wait(&together);
        x = letters[round % 2][own];
    }
    galileo_queue_release(queue);
    expect_counting_from(ROUNDS + (own + ROUNDS * (THREADS - 1)) % THREADS, x);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    galileo_memory_stats stats;
    pthread_barrier_init(&together, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        EXPECT(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) EXPECT(pthread_join(threads[i], NULL) == 0);
    OK(galileo_context_trim(shared));
    OK(galileo_context_get_memory_stats(shared, &stats, sizeof stats));
    EXPECT(stats.used_bytes == 0);
    galileo_context_release(shared);
    return 0;
}
