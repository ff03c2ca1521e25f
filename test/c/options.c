/* Option structs: defaults, zero as a real value, and the sizes of older and newer versions. */
#include "check.h"

int main(void) {
    galileo_context *context;
    OK(galileo_context_new(NULL, NULL, &context));
    galileo_tensor *x = counting(context, 2, 2), *out = counting(context, 2, 2), *spectrum;

    struct {
        galileo_matmul_options known;
        int64_t future;
    } newer;
    galileo_matmul_options *options = &newer.known;
    memset(&newer, 0xff, sizeof newer);
    OK(galileo_matmul_options_init(options, sizeof newer));
    OK(galileo_matmul_into(NULL, x, x, options, out));
    HOLDS(out, float, 2, 3, 6, 11);

    options->alpha = galileo_scalar_f64(0);
    options->beta = galileo_scalar_i64(2);
    OK(galileo_matmul_into(NULL, x, x, options, out));
    HOLDS(out, float, 4, 6, 12, 22);

    newer.future = 1;
    REFUSED(galileo_matmul_into(NULL, x, x, options, out), INVALID_ARGUMENT, "does not know");

    /* An older program's struct has nothing after it, which AddressSanitizer holds us to. */
    struct older_options {
        size_t struct_size;
        galileo_scalar alpha;
    } *older = malloc(sizeof *older);
    EXPECT(sizeof *older == offsetof(galileo_matmul_options, beta));
    OK(galileo_matmul_options_init((void *)older, sizeof *older));
    older->alpha = galileo_scalar_i64(-1);
    OK(galileo_matmul_into(NULL, x, x, (void *)older, out));
    free(older);
    HOLDS(out, float, -2, -3, -6, -11);

    options->struct_size = 0;
    REFUSED(galileo_matmul_into(NULL, x, x, options, out), INVALID_ARGUMENT, "struct_size is 0");

    galileo_fft_options down_columns;
    OK(galileo_fft_options_init(&down_columns, sizeof down_columns));
    down_columns.axes = SIZES(0);
    OK(galileo_fft(NULL, GALILEO_FFT_FORWARD, x, &down_columns, &spectrum));
    HOLDS(spectrum, float, 2, 0, 4, 0, -2, 0, -2, 0);

    galileo_tensor_info info;
    info.count = -5;
    OK(galileo_tensor_get_info(spectrum, &info, offsetof(galileo_tensor_info, count)));
    EXPECT(info.dtype == GALILEO_DTYPE_COMPLEX64 && info.shape[1] == 2 && info.count == -5);

    struct {
        galileo_tensor_info known;
        int64_t future;
    } longer = {.future = 7};
    OK(galileo_tensor_get_info(spectrum, &longer.known, sizeof longer));
    EXPECT(longer.known.count == 4 && longer.future == 0);

    galileo_tensor_release(spectrum);
    galileo_tensor_release(out);
    galileo_tensor_release(x);
    galileo_context_release(context);
    return 0;
}
