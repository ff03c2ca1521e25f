/* Sorting, masks, scatter and histograms. */
#include "check.h"

static galileo_context *context;
static galileo_tensor *out, *several[4];

static galileo_tensor *vector_of(galileo_dtype dtype, size_t bytes, const void *values) {
    const int64_t length = (int64_t)(bytes / 4);
    galileo_tensor *tensor;
    OK(galileo_tensor_new(context, dtype, 1, &length, NULL, &tensor));
    OK(galileo_tensor_write(NULL, tensor, values, bytes));
    return tensor;
}

#define VECTOR(dtype, type, ...) \
    vector_of(GALILEO_DTYPE_##dtype, sizeof((type[]){__VA_ARGS__}), (type[]){__VA_ARGS__})

/* Checks a result, and releases it. */
#define WAS(tensor, ...)                \
    do {                                \
        HOLDS(tensor, __VA_ARGS__);     \
        galileo_tensor_release(tensor); \
    } while (0)

static void sorts(galileo_tensor *x) {
    const double fractions[] = {0, 0.375, 1.5};
    OK(galileo_sort(NULL, x, 0, GALILEO_SORT_DESCENDING, NULL, &out));
    WAS(out, float, 5, 3, 1, 1, 0);
    OK(galileo_argsort(NULL, x, -1, GALILEO_SORT_ASCENDING, NULL, &out));
    WAS(out, int64_t, 2, 1, 4, 0, 3);
    OK(galileo_top_k(NULL, x, 2, 0, GALILEO_SORT_DESCENDING, NULL, several));
    WAS(several[0], float, 5, 3);
    WAS(several[1], int64_t, 3, 0);
    OK(galileo_unique_all(NULL, x, GALILEO_AXIS_FLAT, 1, NULL, several));
    OK(galileo_searchsorted(NULL, several[0], x, GALILEO_SEARCH_RIGHT, NULL, &out));
    WAS(out, int64_t, 3, 2, 1, 4, 2);
    WAS(several[0], float, 0, 1, 3, 5);
    WAS(several[1], int64_t, 2, 1, 0, 3);
    WAS(several[2], int64_t, 2, 1, 0, 3, 1);
    WAS(several[3], int64_t, 1, 2, 1, 1);
    OK(galileo_quantile(NULL, x, 2, fractions, 0, NULL, GALILEO_QUANTILE_LINEAR, 0, 0, NULL, &out));
    WAS(out, float, 0, 1);
    REFUSED(galileo_quantile(NULL, x, 3, fractions, 0, NULL, GALILEO_QUANTILE_LOWER, 0, 0, NULL, &out),
            INVALID_ARGUMENT, "from 0 to 1");
    REFUSED(galileo_sort(NULL, x, 0, 7, NULL, &out), INVALID_ARGUMENT, "order");
}

static void masks(galileo_tensor *x) {
    OK(galileo_nonzero(NULL, x, NULL, &out));
    WAS(out, int64_t, 0, 1, 3, 4);
    OK(galileo_compress(NULL, x, x, 0, NULL, &out));
    WAS(out, float, 3, 1, 5, 1);
}

static void bins(galileo_tensor *x) {
    galileo_tensor *i = VECTOR(I32, int32_t, 2, 0, 2, 2, 0), *sums = VECTOR(F32, float, 1, 1, 1);
    galileo_tensor *edges;
    OK(galileo_scatter(NULL, GALILEO_BINARY_ADD, 1, &i, x, 0, NULL, sums));
    WAS(sums, float, 3, 1, 9);
    OK(galileo_bincount(NULL, i, NULL, 4, NULL, &out));
    WAS(out, int64_t, 2, 0, 3, 0);
    OK(galileo_repeat_each(NULL, x, i, 0, NULL, &out));
    WAS(out, float, 3, 3, 0, 0, 5, 5);
    OK(galileo_histogram_edges(NULL, x, 2, 0, NULL, NULL, &edges));
    OK(galileo_histogram(NULL, x, edges, NULL, NULL, &out));
    WAS(out, int64_t, 3, 2);
    WAS(edges, float, 0, 2.5f, 5);
    galileo_tensor_release(i);
}

static void checked_indices(galileo_tensor *x) {
    galileo_tensor *i = VECTOR(I32, int32_t, 0, 5);
    galileo_queue *queue;
    OK(galileo_context_get_queue(context, &queue));
    OK(galileo_take(NULL, x, i, 0, NULL, &out));
    REFUSED(galileo_queue_synchronize(queue), INDEX, "the index 5 for an axis of size 5");
    WAS(out, float, 3, 0);
    galileo_tensor_release(i);
    galileo_queue_release(queue);
}

int main(void) {
    galileo_context_options options;
    galileo_tensor *x;
    OK(galileo_context_options_init(&options, sizeof options));
    options.check_indices = 1;
    OK(galileo_context_new(NULL, &options, &context));
    x = VECTOR(F32, float, 3, 1, 0, 5, 1);
    sorts(x), masks(x), bins(x), checked_indices(x);
    galileo_tensor_release(x);
    galileo_context_release(context);
    return 0;
}
