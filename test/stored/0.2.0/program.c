/* A user's program, written against the header beside it. Neither file changes. */
#include "galileo.h"

#include <stdio.h>
#include <stdlib.h>

#define TRY(call) ((call) ? puts(galileo_last_error()), exit(1) : (void)0)

static void print(const char *name, const galileo_tensor *matrix) {
    float entries[4];
    TRY(galileo_tensor_read(NULL, matrix, entries, sizeof entries));
    printf("%s:", name);
    for (int i = 0; i < 4; i++) printf(" %.4g", entries[i] + 0.0);
    puts("");
}

int main(void) {
    const int64_t shape[] = {2, 2};
    const float definite[] = {4, 2, 2, 5}, sides[] = {8, 20, 12, 26}, singular[] = {1, 2, 2, 4};
    galileo_context *context;
    galileo_tensor *a, *b, *factor, *solution, *sorted, *sums, *shares;

    TRY(galileo_context_new(NULL, NULL, &context));
    TRY(galileo_tensor_new(context, GALILEO_DTYPE_F32, 2, shape, NULL, &a));
    TRY(galileo_tensor_new(context, GALILEO_DTYPE_F32, 2, shape, NULL, &b));
    TRY(galileo_tensor_write(NULL, a, definite, sizeof definite));
    TRY(galileo_tensor_write(NULL, b, sides, sizeof sides));

    TRY(galileo_cholesky(NULL, a, 0, NULL, &factor));
    print("cholesky", factor);
    TRY(galileo_solve(NULL, a, b, NULL, &solution));
    print("solve", solution);
    TRY(galileo_sort(NULL, a, -1, GALILEO_SORT_DESCENDING, NULL, &sorted));
    print("sort", sorted);
    TRY(galileo_softmax(NULL, a, -1, NULL, &shares));
    print("softmax", shares);

    galileo_cumulative_options running;
    TRY(galileo_cumulative_options_init(&running, sizeof running));
    TRY(galileo_cumulative(NULL, GALILEO_CUMULATIVE_SUM, a, 0, &running, &sums));
    print("cumulative", sums);

    TRY(galileo_tensor_write(NULL, a, singular, sizeof singular));
    printf("refusal %d\n", galileo_solve(NULL, a, b, NULL, &solution));
    return 0;
}
