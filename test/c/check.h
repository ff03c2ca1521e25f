/* What the C tests share. A failed check prints its line and ends the process. */
#include <galileo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                        \
    do {                                                                         \
        if (!(condition)) {                                                      \
            fprintf(stderr, "%s:%d: %s\n  last error: %s\n", __FILE__, __LINE__, \
                    #condition, galileo_last_error());                           \
            exit(1);                                                             \
        }                                                                        \
    } while (0)

#define OK(call) EXPECT((call) == GALILEO_OK)

#define REFUSED(call, status, words)                      \
    do {                                                  \
        EXPECT((call) == GALILEO_ERROR_##status);         \
        EXPECT(strstr(galileo_last_error(), words) != 0); \
    } while (0)

#define SIZES(...) ((const int64_t[]){__VA_ARGS__})

/* An f32 matrix that holds 0, 1, 2, ... */
static inline galileo_tensor *counting(galileo_context *context, int64_t rows, int64_t columns) {
    const size_t count = (size_t)(rows * columns);
    float *values = malloc(count * sizeof *values);
    galileo_tensor *tensor;
    for (size_t i = 0; i < count; i++) values[i] = (float)i;
    OK(galileo_tensor_new(context, GALILEO_DTYPE_F32, 2, SIZES(rows, columns), NULL, &tensor));
    OK(galileo_tensor_write(NULL, tensor, values, count * sizeof *values));
    free(values);
    return tensor;
}

/* Checks the bytes of a tensor's elements. */
#define HOLDS(tensor, type, ...)                                 \
    do {                                                         \
        const type expected[] = {__VA_ARGS__};                   \
        type got[sizeof expected / sizeof *expected];            \
        OK(galileo_tensor_read(NULL, tensor, got, sizeof got));  \
        for (size_t i = 0; i < sizeof got / sizeof *got; i++) {  \
            EXPECT(got[i] == expected[i]);                       \
        }                                                        \
    } while (0)
