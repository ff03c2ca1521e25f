/* Adds two vectors in the program's own memory, with a kernel that the build has embedded. */
#include <galileo.h>
#include <stdio.h>
#include <stdlib.h>

#include "sum_module.h"

enum { COUNT = 1 << 16 };

static void check(galileo_status status) {
    if (status != GALILEO_OK) {
        fprintf(stderr, "galileo: %s\n", galileo_last_error());
        exit(1);
    }
}

int main(void) {
    static float vectors[3][COUNT];
    for (int i = 0; i < COUNT; i++) {
        vectors[0][i] = (float)i;
        vectors[1][i] = 0.5f * (float)i;
    }

    galileo_context *context;
    galileo_module *module;
    galileo_kernel *add;
    check(galileo_context_new(NULL, NULL, &context));
    check(galileo_module_from_bytes(context, sum_module, sum_module_size, &module));
    check(galileo_module_get_kernel(module, "add", GALILEO_DTYPE_F32, &add));

    const int64_t count = COUNT;
    galileo_tensor *views[3];
    galileo_argument arguments[3];
    for (int i = 0; i < 3; i++) {
        check(galileo_tensor_from_host(context, GALILEO_DTYPE_F32, 1, &count, vectors[i], NULL,
                                       &views[i]));
        arguments[i] = galileo_argument_tensor(views[i]);
    }

    /* On a CPU device these copies move nothing. */
    galileo_event *done;
    check(galileo_tensor_copy_to_device(NULL, views[0], NULL));
    check(galileo_tensor_copy_to_device(NULL, views[1], NULL));
    check(galileo_launch(NULL, add, 1, &count, 3, arguments, NULL, NULL));
    check(galileo_tensor_copy_to_host(NULL, views[2], &done));
    check(galileo_event_wait(done));

    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += vectors[2][i] != 1.5f * (float)i;
    printf("%d sums, %d wrong; the last is %g\n", COUNT, wrong, vectors[2][COUNT - 1]);

    galileo_event_release(done);
    for (int i = 0; i < 3; i++) galileo_tensor_release(views[i]);
    galileo_kernel_release(add);
    galileo_module_release(module);
    galileo_context_release(context);
    return wrong != 0;
}
