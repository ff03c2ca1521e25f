/* Handles keep alive what they need, and borrowed memory is given back once. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <semaphore.h>

#include "check.h"

static void post(void *semaphore) { sem_post(semaphore); }

static void asynchronous_transfers(galileo_context *context) {
    const float sent[] = {1, 2, 3, 4, 5, 6};
    float received[6];
    galileo_tensor *x = counting(context, 2, 3), *transposed;
    galileo_queue *queue;
    galileo_event *written, *read;
    sem_t released;
    int32_t is_done;
    sem_init(&released, 0, 0);
    OK(galileo_queue_new(context, NULL, &queue));
    OK(galileo_tensor_matrix_transpose(x, &transposed));

    REFUSED(galileo_tensor_write_async(NULL, x, sent, 4, post, &released, &written), SHAPE, "24");
    OK(galileo_tensor_write_async(NULL, transposed, sent, sizeof sent, post, &released, &written));
    OK(galileo_tensor_read_async(queue, x, received, sizeof received, post, &released, &read));
    galileo_tensor_release(transposed);
    galileo_tensor_release(x);
    galileo_queue_release(queue);

    OK(galileo_event_wait(read));
    OK(galileo_event_is_done(written, &is_done));
    EXPECT(is_done && received[1] == 3 && received[3] == 2 && received[5] == 6);
    EXPECT(sem_wait(&released) == 0 && sem_wait(&released) == 0 && sem_trywait(&released) != 0);
    galileo_event_release(written);
    galileo_event_release(read);
}

static void *fail_elsewhere(void *unused) {
    EXPECT(strcmp(galileo_last_error(), "") == 0);
    REFUSED(galileo_queue_flush(NULL), NULL, "queue");
    return unused;
}

int main(void) {
    galileo_context *context;
    galileo_tensor *row;
    pthread_t thread;
    OK(galileo_context_new(NULL, NULL, &context));
    asynchronous_transfers(context);

    EXPECT(pthread_create(&thread, NULL, fail_elsewhere, NULL) == 0);
    EXPECT(pthread_join(thread, NULL) == 0 && strstr(galileo_last_error(), "24") != NULL);

    galileo_tensor *x = counting(context, 2, 2);
    OK(galileo_tensor_select(x, 0, -1, &row));
    EXPECT(galileo_tensor_retain(row) == row);
    galileo_context_release(context);
    galileo_tensor_release(x);
    galileo_tensor_release(row);
    OK(galileo_unary_into(NULL, GALILEO_UNARY_NEGATIVE, row, NULL, row));
    HOLDS(row, float, -2, -3);
    galileo_tensor_release(row);
    return 0;
}
