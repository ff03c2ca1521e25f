/* Views of host memory, mappings, pinned buffers and placement. */
#include "check.h"

static galileo_context *context;

static void count_call(void *calls) { ++*(int *)calls; }

static void a_reversed_view_of_pinned_memory(void) {
    galileo_pinned *pinned;
    galileo_host_options options;
    galileo_tensor *view, *first;
    galileo_event *fetched;
    void *data;
    int calls = 0;
    const int64_t stride = -2;
    OK(galileo_pinned_new(context, 5 * sizeof(float), &pinned));
    OK(galileo_pinned_get_data(pinned, &data));
    float *values = memcpy(data, (const float[]){1, 2, 3, 4, 5}, 5 * sizeof(float));
    OK(galileo_host_options_init(&options, sizeof options));
    options.strides = &stride;
    options.release = count_call;
    options.user_data = &calls;
#define VIEW(data) \
    galileo_tensor_from_host(context, GALILEO_DTYPE_F32, 1, SIZES(3), data, &options, &view)
    REFUSED(VIEW(NULL), NULL, "data");
    REFUSED(VIEW((char *)data + 17), INVALID_ARGUMENT, "multiple of 4");
    OK(VIEW(values + 4));

    OK(galileo_tensor_copy_to_device(NULL, view, NULL));
    HOLDS(view, float, 5, 3, 1);
    OK(galileo_unary_into(NULL, GALILEO_UNARY_NEGATIVE, view, NULL, view));
    OK(galileo_tensor_copy_to_host(NULL, view, &fetched));
    OK(galileo_tensor_select(view, 0, 0, &first));
    galileo_tensor_release(view);
    EXPECT(calls == 0);
    galileo_tensor_release(first);
    EXPECT(calls == 1 && values[0] == -1 && values[1] == 2 && values[4] == -5);
    galileo_event_release(fetched);
    galileo_pinned_release(pinned);
}

/* C aligns a double complex to 8 bytes, so this is where a struct may well have one. */
static void complex_numbers_aligned_only_for_their_parts(void) {
    static double room[8];
    double *values = room + ((uintptr_t)room % 16 == 0);
    galileo_tensor *view, *negated, *parts;
    for (int i = 0; i < 6; i++) values[i] = i + 1;
    OK(galileo_tensor_from_host(context, GALILEO_DTYPE_COMPLEX128, 1, SIZES(3), values, NULL,
                                &view));
    OK(galileo_tensor_copy_to_device(NULL, view, NULL));
    OK(galileo_unary(NULL, GALILEO_UNARY_NEGATIVE, view, NULL, &negated));
    OK(galileo_tensor_reinterpret(negated, GALILEO_DTYPE_F64, &parts));
    HOLDS(parts, double, -1, -2, -3, -4, -5, -6);
    galileo_tensor_release(parts);
    galileo_tensor_release(negated);
    galileo_tensor_release(view);
}

static void a_mapping_outlives_its_tensors_handle(void) {
    galileo_tensor *x = counting(context, 2, 2), *row, *y;
    galileo_mapping *mapping;
    void *data;
    OK(galileo_tensor_select(x, 0, 1, &row));
    REFUSED(galileo_tensor_map(NULL, row, 0, &mapping), INVALID_ARGUMENT, "access");
    OK(galileo_tensor_map(NULL, row, GALILEO_MAP_READ_WRITE, &mapping));
    galileo_tensor_release(row);
    OK(galileo_mapping_get_data(mapping, &data));
    ((float *)data)[0] *= 10;
    REFUSED(galileo_unary(NULL, GALILEO_UNARY_ABS, x, NULL, &y), ACCESS, "unmap it first");
    galileo_mapping_release(mapping);
    HOLDS(x, float, 0, 1, 20, 3);
    galileo_tensor_release(x);
}

static void placement(void) {
    galileo_tensor_options options;
    galileo_tensor_info info;
    galileo_tensor *x;
#define NEW() galileo_tensor_new(context, GALILEO_DTYPE_F32, 1, SIZES(5), &options, &x)
    OK(galileo_tensor_options_init(&options, sizeof options));
    options.on_chip = 3;
    REFUSED(NEW(), INVALID_ARGUMENT, "on_chip");
    options.on_chip = GALILEO_ON_CHIP_REQUIRE;
    REFUSED(NEW(), NO_ON_CHIP_MEMORY, "has no on-chip");
    options.on_chip = GALILEO_ON_CHIP_PREFER;
    options.eager = 1;
    OK(NEW());
    OK(galileo_tensor_get_info(x, &info, sizeof info));
    EXPECT(info.location == GALILEO_LOCATION_DEVICE && !info.is_read_only);
    galileo_tensor_release(x);
}

int main(void) {
    OK(galileo_context_new(NULL, NULL, &context));
    a_reversed_view_of_pinned_memory();
    a_mapping_outlives_its_tensors_handle();
    complex_numbers_aligned_only_for_their_parts();
    placement();
    galileo_context_release(context);
    return 0;
}
