/* Plans, real inverses, convolution and frequencies, each with a call that must be refused. */
#include "check.h"

static void plans(galileo_queue *queue, galileo_tensor *x) {
    galileo_fft_options both;
    OK(galileo_fft_options_init(&both, sizeof both));
    both.axis_count = 2;
    both.lengths = SIZES(-1, 4);
    galileo_fft_plan *plan;
    OK(galileo_fft_plan_new(queue, GALILEO_FFT_REAL_FORWARD, GALILEO_DTYPE_F32, 2, SIZES(2, 4),
                            &both, &plan));
    galileo_fft_plan_release(galileo_fft_plan_retain(plan));

    galileo_fft_plan_info info;
    OK(galileo_fft_plan_get_info(plan, &info, sizeof info));
    EXPECT(info.result_dtype == GALILEO_DTYPE_COMPLEX64 && info.result_ndim == 2 &&
           info.result_shape[1] == 3);
    EXPECT(info.scratch_bytes == 0 && info.in_place_scratch_bytes == 8 * sizeof(float));

    galileo_tensor *bins, *back;
    OK(galileo_fft_planned(NULL, plan, x, &bins));
    REFUSED(galileo_fft_planned_into(NULL, plan, bins, bins), TYPE, "the plan is for f32");
    REFUSED(galileo_fft_planned_into(NULL, NULL, x, bins), NULL, "plan");
    galileo_fft_plan_release(plan);
    OK(galileo_fft(NULL, GALILEO_FFT_REAL_INVERSE, bins, &both, &back));
    OK(galileo_unary_into(NULL, GALILEO_UNARY_ROUND, back, NULL, back));
    HOLDS(back, float, 0, 1, 2, 3, 4, 5, 6, 7);

    both.lengths = SIZES(2, -2);
    REFUSED(galileo_fft_into(NULL, GALILEO_FFT_REAL_INVERSE, bins, &both, back), SHAPE, "-2");
    galileo_tensor_release(bins);
    galileo_tensor_release(back);
}

static void convolution(galileo_tensor *x) {
    galileo_convolve_options options;
    OK(galileo_convolve_options_init(&options, sizeof options));
    options.mode = GALILEO_CONVOLVE_VALID;
    options.axis_count = 1;
    options.axes = SIZES(1);
    galileo_tensor *y;
    OK(galileo_convolve(NULL, x, x, &options, &y));
    OK(galileo_unary_into(NULL, GALILEO_UNARY_ROUND, y, NULL, y));
    HOLDS(y, float, 4, 116);
    OK(galileo_correlate_into(NULL, x, x, &options, y));
    OK(galileo_unary_into(NULL, GALILEO_UNARY_ROUND, y, NULL, y));
    HOLDS(y, float, 14, 126);
    options.mode = 7;
    REFUSED(galileo_convolve_into(NULL, x, x, &options, y), INVALID_ARGUMENT, "mode is 7");
    galileo_tensor_release(y);
}

static void frequencies(galileo_queue *queue) {
    galileo_tensor *hertz;
    OK(galileo_fft_frequencies(queue, 4, 0.125, 0, GALILEO_DTYPE_F32, NULL, &hertz));
    OK(galileo_fft_shift_into(NULL, hertz, 0, NULL, 0, NULL, hertz));
    HOLDS(hertz, float, -4, -2, 0, 2);
    OK(galileo_fft_frequencies_into(NULL, 6, 1.0 / 6, 1, NULL, hertz));
    HOLDS(hertz, float, 0, 1, 2, 3);
    REFUSED(galileo_fft_frequencies_into(NULL, 4, 0, 0, NULL, hertz), INVALID_ARGUMENT, "spacing");
    galileo_tensor_release(hertz);

    int64_t length;
    OK(galileo_fft_next_fast_len(13, 0, &length));
    EXPECT(length == 14);
}

int main(void) {
    galileo_context *context;
    galileo_queue *queue;
    OK(galileo_context_new(NULL, NULL, &context));
    OK(galileo_context_get_queue(context, &queue));
    galileo_tensor *x = counting(context, 2, 4);
    plans(queue, x);
    convolution(x);
    frequencies(queue);
    galileo_tensor_release(x);
    galileo_queue_release(queue);
    galileo_context_release(context);
    return 0;
}
