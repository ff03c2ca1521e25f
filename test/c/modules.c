/* Modules, launches and futures. It runs in the project's root. */
#include "check.h"

typedef struct {
    int8_t tag;
    int64_t big;
    float weights[3];
    int16_t last;
} record;

static galileo_context *context;
static galileo_module *module;

static galileo_kernel *named(const char *name) {
    galileo_kernel *kernel;
    OK(galileo_module_get_kernel(module, name, 0, &kernel));
    return kernel;
}

static galileo_argument integer(int64_t value) {
    return galileo_argument_scalar(galileo_scalar_i64(value));
}

static void descriptions(void) {
    galileo_kernel *kernel = named("vectors");
    galileo_kernel_info info;
    galileo_parameter_info parameter;
    size_t count;
    OK(galileo_module_get_kernel_count(module, &count));
    OK(galileo_module_get_kernel_info(module, 0, &info, sizeof info));
    EXPECT(count == 12 && strcmp(info.name, "fixed") == 0 && info.required_group[1] == 2 &&
           info.dtype == 0);
    REFUSED(galileo_module_get_kernel_info(module, 12, &info, sizeof info), INDEX, "12 kernels");
    OK(galileo_kernel_get_parameter_info(kernel, 3, &parameter, sizeof parameter));
    EXPECT(parameter.kind == GALILEO_PARAMETER_VECTOR && strcmp(parameter.type_name, "int3") == 0);
    EXPECT(parameter.dtype == GALILEO_DTYPE_I32 && parameter.lanes == 3 && parameter.size == 16);
    galileo_kernel_release(kernel);
}

static void a_struct_with_an_offset_and_a_future(void) {
    const record given = {1, 100, {1, 2, 3}, 4};
    record got[3];
    galileo_kernel *kernel = named("structs");
    galileo_tensor *out;
    galileo_queue *queue;
    galileo_event *launch, *joined;
    galileo_queue_options timed;
    galileo_launch_options options;
    galileo_wait_options patiently;
    OK(galileo_queue_options_init(&timed, sizeof timed));
    timed.timing = 1;
    OK(galileo_queue_new(context, &timed, &queue));
    OK(galileo_tensor_new(context, GALILEO_DTYPE_U8, 1, SIZES(sizeof got), NULL, &out));
    OK(galileo_launch_options_init(&options, sizeof options));
    const int64_t one = 1;
    options.offset = options.group = &one;

    const galileo_argument arguments[] = {galileo_argument_tensor(out), integer(2),
                                          galileo_argument_bytes(&given, sizeof given)};
    OK(galileo_launch(queue, kernel, 1, SIZES(2), 3, arguments, &options, &launch));
    galileo_kernel_release(kernel);
    OK(galileo_queue_barrier(queue, 1, &launch, &joined));
    OK(galileo_wait_options_init(&patiently, sizeof patiently));
    patiently.sleep = 1;
    OK(galileo_event_wait_with(joined, &patiently));

    int32_t status;
    double seconds = -1;
    OK(galileo_event_get_status(launch, &status));
    OK(galileo_event_get_device_time(launch, &seconds));
    OK(galileo_tensor_read(NULL, out, got, sizeof got));
    EXPECT(status == GALILEO_EVENT_COMPLETE && seconds > 0);
    EXPECT(got[2].tag == 3 && got[2].big == 102 && got[1].weights[2] == 3 && got[1].last == 4);
    galileo_event_release(joined);
    galileo_event_release(launch);
    galileo_tensor_release(out);
    galileo_queue_release(queue);
}

static void vectors_and_bad_arguments(void) {
    const galileo_scalar pair[] = {galileo_scalar_i64(8), galileo_scalar_u64(9)};
    const float four[] = {1, 2, 3, 4};
    const int32_t three[] = {5, 6, 7, 0};
    const int64_t sixteen[16] = {-1};
    galileo_kernel *kernel = named("vectors");
    galileo_tensor *out = counting(context, 3, 4);
    galileo_argument all[] = {galileo_argument_tensor(out), galileo_argument_vector(pair, 2),
                              galileo_argument_bytes(four, 16), galileo_argument_bytes(three, 16),
                              galileo_argument_bytes(sixteen, sizeof sixteen)};
#define LAUNCH(kernel, count, arguments) \
    galileo_launch(NULL, kernel, 1, SIZES(1), count, arguments, NULL, NULL)
    OK(LAUNCH(kernel, 5, all));
    HOLDS(out, float, 8, 9, -1, 0, 1, 2, 3, 4, 5, 6, 7, 0);

    all[2] = galileo_argument_elements(GALILEO_DTYPE_I32, three, 4);
    OK(LAUNCH(kernel, 5, all));
    HOLDS(out, float, 8, 9, -1, 0, 5, 6, 7, 0, 5, 6, 7, 0);
    all[3] = galileo_argument_elements(GALILEO_DTYPE_F32, four, 4);
    REFUSED(LAUNCH(kernel, 5, all), TYPE, "higher kind than i32");
    all[3] = galileo_argument_elements(99, four, 4);
    REFUSED(LAUNCH(kernel, 5, all), INVALID_ARGUMENT, "arguments[3]: its dtype is 99");
    all[3] = galileo_argument_elements(GALILEO_DTYPE_I32, three, SIZE_MAX);
    REFUSED(LAUNCH(kernel, 5, all), OVERFLOW, "more than any memory holds");

    REFUSED(LAUNCH(NULL, 5, all), NULL, "kernel");
    REFUSED(LAUNCH(kernel, 5, NULL), NULL, "arguments");
    REFUSED(LAUNCH(kernel, SIZE_MAX, all), INVALID_ARGUMENT, "entries");
    all[2] = galileo_argument_bytes(NULL, 16);
    REFUSED(LAUNCH(kernel, 5, all), NULL, "arguments[2]");
    all[1].kind = 0;
    REFUSED(LAUNCH(kernel, 5, all), INVALID_ARGUMENT, "arguments[1]: its kind is 0");
    all[0] = galileo_argument_tensor(NULL);
    REFUSED(LAUNCH(kernel, 5, all), NULL, "arguments[0]");
    galileo_tensor_release(out);
    galileo_kernel_release(kernel);
}

static int32_t cancel(void *calls, size_t done, size_t total, const char *program) {
    EXPECT(done == 0 && total > 0 && *program == 0);
    return ++*(int *)calls;
}

static void a_cancelled_precompile(void) {
    galileo_context_options options;
    galileo_context *bare;
    int calls = 0;
    OK(galileo_context_options_init(&options, sizeof options));
    options.embedded = GALILEO_EMBEDDED_NONE;
    options.disk_cache = 1;
    options.cache_dir = "build/never-written";
    OK(galileo_context_new(NULL, &options, &bare));
    REFUSED(galileo_context_precompile(bare, NULL, cancel, &calls), CANCELLED, "after 0 of");
    EXPECT(calls == 1);
    galileo_context_release(bare);
}

int main(void) {
    OK(galileo_context_new(NULL, NULL, &context));
    REFUSED(galileo_module_load(context, "build/none.gmod", &module), IO, "none.gmod");
    REFUSED(galileo_module_load(context, "README.md", &module), INVALID_MODULE, "not a Galileo");
    REFUSED(galileo_module_from_bytes(context, NULL, 0, &module), INVALID_MODULE, "cut");
    OK(galileo_module_load(context, "build/modules/arguments.gmod", &module));
    descriptions();
    a_struct_with_an_offset_and_a_future();
    vectors_and_bad_arguments();
    a_cancelled_precompile();
    galileo_module_release(module);
    galileo_context_release(context);
    return 0;
}
