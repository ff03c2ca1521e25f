/* Calls with random shapes, strides, axes, constants, expressions and addresses:
 * `fuzz [SEED [CALLS]]`.
 *
 * Each must succeed or blame its arguments, and no view may reach outside its buffer. All lent
 * memory must come back.
 */
#include "check.h"
#include "managed.h"
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>

enum { POOL = 24, ROOM = GALILEO_MAX_DIMS + 2, MOST_ELEMENTS = 4096, KINDS = 76 };

/* A tensor, and the size of the buffer that it lies in. */
typedef struct {
    galileo_tensor *tensor;
    int64_t bytes;
} entry;

static galileo_context *context;
static galileo_queue *queue;
static entry pool[POOL];
static uint64_t state;
static galileo_module *typed_kernels, *plain_kernels;
static galileo_tensor *made;
/* The size of the buffer that `made` lies in, or -1 if that is just its elements. */
static int64_t made_bytes;
static long loans;

static int64_t below(int64_t bound) {
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int64_t)(state >> 33) % bound;
}

/* Mostly from `least` to `most`. */
static int64_t number(int64_t least, int64_t most) {
    const int64_t one = 1,
                  wild[] = {-1,           0,         17,        -99,       INT32_MAX,     INT32_MIN,
                            one << 32,    one << 61, one << 62, INT64_MAX, INT64_MAX - 1, INT64_MIN,
                            INT64_MIN + 1};
    return below(12) ? least + below(most - least + 1) : wild[below(sizeof wild / sizeof *wild)];
}

static const int64_t *numbers(int64_t least, int64_t most) {
    static int64_t lists[4][ROOM];
    static int turn;
    int64_t *list = lists[turn++ % 4];
    for (int i = 0; i < ROOM; i++) list[i] = number(least, most);
    return list;
}

static size_t length(void) { return (size_t)below(below(20) ? 4 : ROOM + 1); }
static int64_t axis(void) { return number(-2, 1); }
static int32_t constant(int32_t most) { return (int32_t)number(1, most); }
static galileo_dtype dtype(void) { return below(2) ? GALILEO_DTYPE_F32 : constant(16); }
static galileo_tensor *any(void) { return pool[below(POOL)].tensor; }
static galileo_scalar scalar(void) {
    return below(2) ? galileo_scalar_i64(number(-9, 9)) : galileo_scalar_f64(number(-9, 9) / 2.0);
}

static galileo_tensor_info describe(const galileo_tensor *tensor) {
    galileo_tensor_info info;
    OK(galileo_tensor_get_info(tensor, &info, sizeof info));
    return info;
}

static int64_t size_of(galileo_dtype type) {
    size_t size;
    OK(galileo_dtype_size(type, &size));
    return (int64_t)size;
}

static galileo_status view(int kind, galileo_tensor *x) {
    switch (kind) {
    case 0:
        return galileo_tensor_slice(x, axis(), number(-3, 3), number(-3, 9), number(-2, 3), &made);
    case 1: {
        if (below(2)) return galileo_tensor_select(x, axis(), number(-3, 3), &made);
        galileo_subscript key[4] = {{0}};
        for (int i = 0; i < 4; i++) {
            key[i].kind = (int32_t)number(1, 4);
            key[i].start = number(-3, 3), key[i].stop = number(-3, 9), key[i].step = number(-2, 3);
        }
        return galileo_tensor_index(x, (size_t)below(5), key, &made);
    }
    case 2:
        return galileo_tensor_reshape(x, length(), numbers(-1, 2), &made);
    case 3:
        return galileo_tensor_permute(x, describe(x).ndim, numbers(-2, 1), &made);
    case 4:
        return galileo_tensor_broadcast_to(x, length(), numbers(1, 3), &made);
    case 5:
        return galileo_tensor_sliding_window(x, axis(), number(1, 3), number(1, 3), &made);
    case 6:
        return galileo_tensor_flip(x, length(), numbers(-2, 1), &made);
    case 7:
        return galileo_tensor_reinterpret(x, dtype(), &made);
    case 8:
        return galileo_tensor_diagonal(x, number(-3, 3), &made);
    case 9:
        return below(2) ? galileo_tensor_real(x, &made) : galileo_tensor_imag(x, &made);
    default: {
        cl_mem buffer;
        size_t bytes;
        /* Its cl_mem could outlive the host memory, which goes with the last view. */
        if (describe(x).location == GALILEO_LOCATION_HOST) return view(7, x);
        const galileo_status status = galileo_tensor_get_cl(x, &buffer);
        if (status) return status;
        /* It may be larger than its tensor, and is never empty. */
        EXPECT(!clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
        made_bytes = (int64_t)bytes;
        return galileo_tensor_adopt(context, buffer, dtype(), length(), numbers(1, 3),
                                    numbers(-2, 4), number(0, 9), &made);
    }
    }
}

static galileo_status expression(galileo_tensor *x) {
    galileo_expression *e;
    galileo_fused *fused;
    galileo_node last, next;
    galileo_reduce_options along;
    OK(galileo_reduce_options_init(&along, sizeof along));
    OK(galileo_expression_new(&e));
    OK(galileo_expression_argument(e, 0, &last));
    for (int64_t left = below(9); left > 0; left--) {
        const galileo_node a = (galileo_node)number(0, last), b = (galileo_node)number(0, last);
        galileo_status status;
        along.axes = below(2) ? numbers(-1, 0) : NULL, along.axis_count = along.axes ? length() : 0;
        switch (below(9)) {
        case 0:
            status = galileo_expression_argument(e, (size_t)number(0, 1), &next);
            break;
        case 1:
            status = galileo_expression_scalar(e, scalar(), &next);
            break;
        case 2:
            status = galileo_expression_where(e, a, b, last, &next);
            break;
        case 3:
            status = galileo_expression_cast(e, a, dtype(), &next);
            break;
        case 4:
            status = galileo_expression_reduce(e, constant(6), a, &along, &next);
            break;
        case 5:
            status = galileo_expression_unary(e, constant(48), a, &next);
            break;
        default:
            status = galileo_expression_binary(e, constant(35), a, last, &next);
        }
        EXPECT(status < GALILEO_ERROR_DRIVER);
        if (status == GALILEO_OK) last = next;
    }
    galileo_status status = galileo_fused_new(e, 1, &last, &fused);
    galileo_expression_release(e);
    if (status) return status;
    galileo_tensor *arguments[] = {x, any()}, *into = below(4) ? NULL : any(), *output = into;
    status = galileo_fused_run(queue, fused, 1 + (size_t)below(2), arguments, NULL, 1, &output);
    galileo_fused_release(fused);
    if (!into) made = output;
    return status;
}

/* Host memory at any address, and a layout in it. */
typedef struct {
    managed tensor;
    int64_t shape[ROOM], strides[ROOM];
    char *memory;
} loan;

static void end_loan(void *given) {
    free(((loan *)given)->memory), free(given);
    loans--;
}

static void delete_loan(managed *tensor) { end_loan(tensor); }

/* Its memory ends with its highest element. Any layout that does not fit it has to be refused. */
static loan *new_loan(int64_t size) {
    loan *l = calloc(1, sizeof *l);
    const int has_strides = (int)below(2), ndim = (int)below(4);
    int64_t lowest = 0, span = 1, count = 1;
    for (int d = ndim - 1; d >= 0; count *= l->shape[d--]) {
        l->shape[d] = below(20) ? 1 + below(5) : 0;
        l->strides[d] = has_strides ? below(12) - 4 : count;
        const int64_t reach = l->shape[d] ? (l->shape[d] - 1) * l->strides[d] : 0;
        lowest += reach < 0 ? reach : 0, span += llabs(reach);
    }
    const int64_t skipped = below(2) ? below(32) : below(4) * 8, bytes = skipped + span * size;
    l->memory = malloc((size_t)bytes);
    for (int64_t i = 0; i < bytes; i++) l->memory[i] = (char)below(256);
    l->tensor = (managed){.major = 1, .deleter = delete_loan, .flags = !below(8), .data = l->memory,
                          .device_type = 1, .ndim = ndim, .lanes = 1, .shape = l->shape,
                          .strides = has_strides ? l->strides : NULL,
                          .byte_offset = (uint64_t)(skipped - lowest * size)};
    made_bytes = (span > count ? span : count) * size;
    if (!below(20)) l->shape[0] = -1;
    if (!below(20)) l->shape[0] = l->shape[1] = INT64_MAX;
    if (!below(20)) l->shape[0] = 3, l->strides[0] = INT64_MIN, l->tensor.strides = l->strides;
    if (l->shape[0] == INT64_MAX) l->tensor.ndim = 2;
    if (!below(20)) l->tensor.ndim = ROOM;
    loans++;
    return l;
}

static galileo_status from_host(galileo_dtype type) {
    size_t size = 1;
    galileo_host_options options;
    galileo_dtype_size(type, &size);
    loan *l = new_loan((int64_t)size);
    OK(galileo_host_options_init(&options, sizeof options));
    options.strides = l->tensor.strides, options.read_only = (int32_t)l->tensor.flags;
    options.release = end_loan, options.user_data = l;
    const galileo_status status =
        galileo_tensor_from_host(context, type, (size_t)l->tensor.ndim, l->shape,
                                 l->memory + l->tensor.byte_offset, &options, &made);
    if (status) end_loan(l);
    else OK(galileo_tensor_copy_to_device(queue, made, NULL));
    return status;
}

static galileo_status from_dlpack(void) {
    const int64_t size = 1 << below(5);
    loan *l = new_loan(size);
    galileo_dlpack_options options;
    OK(galileo_dlpack_options_init(&options, sizeof options));
    options.copy = (int32_t)number(-1, 1);
    l->tensor.code = (uint8_t)(size == 16 ? 5 : below(7)), l->tensor.bits = (uint8_t)(8 * size);
    const galileo_status status = galileo_tensor_from_dlpack(queue, &l->tensor, &options, &made);
    if (status) end_loan(l);
    return status;
}

/* A kernel must stay inside its tensors, so a range that is not refused does. */
static galileo_status launch(galileo_tensor *x) {
    const galileo_scalar lanes[] = {scalar(), scalar(), scalar(), scalar()};
    galileo_scalar ones[16];
    galileo_launch_options options;
    galileo_kernel *kernel;
    galileo_status status;
    for (int i = 0; i < 16; i++) ones[i] = galileo_scalar_i64(1);
    galileo_tensor *y = below(2) ? x : any();
    const galileo_tensor_info of_x = describe(x), of_y = describe(y);
    galileo_argument arguments[] = {galileo_argument_tensor(x), galileo_argument_vector(ones, 2),
                                    galileo_argument_vector(lanes, 4),
                                    galileo_argument_vector(ones, 3),
                                    galileo_argument_vector(ones, 16)};
    int64_t range = of_x.count < of_y.count ? of_x.count : of_y.count;
    size_t count = 3;
    if (below(2)) {
        /* It stores three float4. */
        status = galileo_module_get_kernel(plain_kernels, "vectors", 0, &kernel);
        range = of_x.count * size_of(of_x.dtype) >= 48, count = 5;
    } else {
        status = galileo_module_get_kernel(typed_kernels, "axpy", below(9) ? of_x.dtype : dtype(),
                                           &kernel);
        arguments[0] = galileo_argument_scalar(scalar());
        arguments[1] = galileo_argument_tensor(y), arguments[2] = galileo_argument_tensor(x);
    }
    if (status) return status;
    OK(galileo_launch_options_init(&options, sizeof options));
    const int64_t group = number(1, 1), offset = -1 - below(9);
    options.group = below(2) ? &group : NULL, options.offset = below(20) ? NULL : &offset;
    if (!below(20)) range = -range;
    if (!below(20)) arguments[below(5)] = galileo_argument_local((size_t)number(0, 9));
    if (!below(20)) arguments[below(5)] = galileo_argument_bytes(ones, (size_t)below(17));
    if (!below(20)) count = (size_t)below(6);
    status = galileo_launch(queue, kernel, !!below(20), &range, count, arguments, &options, NULL);
    galileo_kernel_release(kernel);
    return status;
}

/* Keeps one of an op's results. */
static galileo_status one_of(galileo_status status, galileo_tensor **results, int count) {
    if (status) return status;
    made = results[below(count)];
    for (int i = 0; i < count; i++) {
        if (results[i] != made) galileo_tensor_release(results[i]);
    }
    return status;
}

/* Stores the nonzero elements of `x` where they are. */
static galileo_status put_back(galileo_tensor *x) {
    galileo_tensor *mask = NULL, *values = NULL;
    galileo_status status = galileo_cast(queue, x, GALILEO_DTYPE_BOOL, NULL, &mask);
    if (!status) status = galileo_compress(queue, x, mask, 0, NULL, &values);
    if (!status) status = galileo_put_masked(queue, mask, values, 0, NULL, x);
    galileo_tensor_release(mask), galileo_tensor_release(values);
    return status;
}

/* Sorts, masks, bins, random numbers and composed routines. */
static galileo_status routine(int kind, galileo_tensor *x) {
    static galileo_generator generator;
    static const char *const subscripts[] = {"ij,jk", "...i,...i->...", "ii,j->", "i,i->ii", "i-"};
    galileo_tensor *pair[] = {x, below(2) ? x : any()}, *y = pair[1], *results[4];
    galileo_tensor *weights = below(2) ? NULL : y;
    const double fractions[] = {number(0, 2) / 4.0, below(20) ? number(2, 4) / 4.0 : NAN};
    const int64_t *axes = below(2) ? numbers(-2, 1) : NULL;
    const int64_t along = below(3) ? axis() : GALILEO_AXIS_FLAT;
    const int32_t flag = (int32_t)number(0, 1);
    switch (kind) {
    case 48:
        return (below(2) ? galileo_sort : galileo_argsort)(queue, x, axis(), constant(2), NULL,
                                                           &made);
    case 49:
        return galileo_sort_into(queue, x, axis(), constant(2), NULL, y);
    case 50:
        return galileo_lexsort(queue, (size_t)below(3), pair, axis(), constant(2), NULL, &made);
    case 51:
        return one_of(galileo_top_k(queue, x, number(0, 3), axis(), constant(2), NULL, results),
                      results, 2);
    case 52:
        return galileo_searchsorted(queue, x, any(), constant(2), NULL, &made);
    case 53:
        return one_of(galileo_unique_all(queue, x, along, flag, NULL, results), results, 4);
    case 54:
        return galileo_isin(queue, below(20) ? x : NULL, y, NULL, &made);
    case 55:
        return galileo_quantile(queue, x, (size_t)below(3), fractions, axes ? length() : 0, axes,
                                constant(13), flag, below(2) ? 0 : dtype(), NULL, &made);
    case 56:
        return galileo_nonzero(queue, below(20) ? x : NULL, NULL, &made);
    case 57:
        return galileo_compress(queue, x, y, axis(), NULL, &made);
    case 58:
        /* Drawn tensors seldom agree, so half of the calls make their own mask and values. */
        if (below(2)) return galileo_put_masked(queue, y, any(), axis(), NULL, x);
        return put_back(x);
    case 59:
        return galileo_repeat_each(queue, x, any(), along, NULL, &made);
    case 60:
        return galileo_scatter(queue, constant(9), 1 + (size_t)below(2), pair, y, axis(), NULL,
                               any());
    case 61:
        return galileo_bincount(queue, x, weights, number(0, 9), NULL, &made);
    case 62:
        return galileo_histogram(queue, x, any(), weights, NULL, &made);
    case 63:
        return galileo_histogram_edges(queue, x, number(1, 9), (size_t)below(3), fractions, NULL,
                                       &made);
    case 64:
        return galileo_random(queue, &generator, constant(23), (size_t)below(3), pair, length(),
                              numbers(1, 3), below(4) ? dtype() : GALILEO_DTYPE_I64, NULL, &made);
    case 65:
        return galileo_random_shuffle_into(queue, &generator, x, axis(), flag, NULL, y);
    case 66:
        return galileo_random_choice(queue, &generator, number(0, 9), flag, weights, length(),
                                     numbers(1, 3), NULL, &made);
    case 67:
        return galileo_einsum(queue, subscripts[below(5)], 2, pair, NULL, &made);
    case 68:
        return galileo_interp(queue, any(), x, y, weights, NULL, NULL, &made);
    case 69:
        return galileo_convolve1d(queue, x, y, (int32_t)number(0, 2), NULL, &made);
    case 70:
        return galileo_reduce_where(queue, constant(13), x, y, NULL, &made);
    case 71:
        return galileo_cov(queue, x, (double)number(0, 2), NULL, weights, NULL, &made);
    case 72:
        return galileo_tile(queue, x, length(), numbers(0, 3), NULL, &made);
    case 73:
        return galileo_diff(queue, x, number(0, 3), axis(), NULL, &made);
    case 74:
        return galileo_softmax(queue, x, axis(), NULL, &made);
    default:
        return galileo_kron(queue, below(20) ? x : NULL, y, NULL, &made);
    }
}

static galileo_status op(int kind, galileo_tensor *x) {
    galileo_tensor *pair[] = {x, below(2) ? x : any()}, *y = pair[1];
    galileo_reduce_options reduce;
    galileo_fft_options fft;
    galileo_matmul_options product;
    galileo_convolve_options convolve;
    OK(galileo_reduce_options_init(&reduce, sizeof reduce));
    OK(galileo_fft_options_init(&fft, sizeof fft));
    OK(galileo_matmul_options_init(&product, sizeof product));
    OK(galileo_convolve_options_init(&convolve, sizeof convolve));
    if (below(2)) {
        reduce.axes = fft.axes = convolve.axes = numbers(-2, 1);
        reduce.axis_count = fft.axis_count = convolve.axis_count = (uint32_t)length();
        reduce.order = (double)number(0, 3), fft.lengths = numbers(1, 20);
        fft.norm = convolve.mode = product.precision = (int32_t)number(0, 2);
    }
    switch (kind) {
    case 11:
        return galileo_unary(queue, constant(48), x, NULL, &made);
    case 12:
        return galileo_binary(queue, constant(35), x, y, NULL, &made);
    case 13:
        return galileo_binary_into(queue, constant(35), x, y, NULL, any());
    case 14:
        return galileo_cast(queue, x, dtype(), NULL, &made);
    case 15:
        return galileo_reduce(queue, constant(13), x, &reduce, &made);
    case 16:
        return galileo_cumulative(queue, constant(2), x, axis(), NULL, &made);
    case 17:
        return galileo_fft(queue, constant(6), x, &fft, &made);
    case 18:
        return galileo_convolve(queue, x, y, &convolve, &made);
    case 19:
        return galileo_matmul(queue, x, y, &product, &made);
    case 20:
        return galileo_vecdot(queue, x, y, axis(), &product, &made);
    case 21:
        return galileo_tensordot(queue, x, y, length(), numbers(-2, 1), numbers(-2, 1), NULL,
                                 &made);
    case 22:
        return (below(2) ? galileo_concat : galileo_stack)(queue, 2, pair, axis(), NULL, &made);
    case 23:
        return galileo_roll(queue, x, length(), numbers(-9, 9), numbers(-2, 1), NULL, &made);
    case 24:
        return galileo_pad(queue, x, numbers(0, 3), numbers(0, 3), constant(3), scalar(), NULL,
                           &made);
    case 25:
        return galileo_take(queue, x, any(), axis(), NULL, &made);
    case 26:
        return galileo_take_along_axis(queue, x, y, axis(), NULL, &made);
    case 27:
        return galileo_put(queue, y, y, axis(), NULL, x);
    case 28:
        return galileo_fft_shift(queue, x, length(), numbers(-2, 1), constant(1), NULL, &made);
    case 29:
        return galileo_eye(queue, number(0, 5), number(0, 5), number(-5, 5), dtype(), NULL, &made);
    case 30:
        return galileo_arange(queue, scalar(), scalar(), scalar(), dtype(), NULL, &made);
    case 31:
        return galileo_linspace(queue, scalar(), scalar(), number(0, 9), 1, dtype(), NULL, &made);
    case 32:
        return galileo_fft_frequencies(queue, number(1, 9), 1, (int32_t)below(2), dtype(), NULL,
                                       &made);
    case 33:
        return expression(x);
    case 34:
        return galileo_fill(queue, scalar(), NULL, x);
    case 35:
        return galileo_where(queue, x, y, any(), NULL, &made);
    case 36:
        return galileo_clip(queue, x, y, any(), NULL, &made);
    case 37:
        return galileo_masked_fill(queue, y, scalar(), NULL, x);
    case 38:
        return galileo_correlate(queue, x, y, &convolve, &made);
    case 39: {
        /* Half of the outputs have the right shape and type. */
        const int32_t transform = constant(6);
        galileo_tensor *fitting = NULL;
        if (below(2)) galileo_fft(queue, transform, x, &fft, &fitting);
        const galileo_status status =
            galileo_fft_into(queue, transform, x, &fft, fitting ? fitting : y);
        galileo_tensor_release(fitting);
        return status;
    }
    case 40:
        return galileo_matmul_into(queue, x, y, &product, below(2) ? x : any());
    case 41:
        return galileo_reduce_into(queue, constant(13), x, &reduce, any());
    case 42: {
        galileo_fft_plan *plan;
        const galileo_tensor_info info = describe(x);
        galileo_status status =
            below(2) ? galileo_fft_plan_new(queue, constant(6), info.dtype, info.ndim, info.shape,
                                            &fft, &plan)
                     : galileo_fft_plan_new(queue, constant(6), dtype(), length(), numbers(1, 5),
                                            &fft, &plan);
        if (status) return status;
        status = galileo_fft_planned(queue, plan, y, &made);
        galileo_fft_plan_release(plan);
        return status;
    }
    case 43:
        return from_host(below(2) ? GALILEO_DTYPE_COMPLEX128 : dtype());
    case 44:
        return from_dlpack();
    case 45:
        return launch(x);
    case 46: {
        galileo_status status = from_host(GALILEO_DTYPE_F32);
        if (status) return status;
        status = launch(made);
        galileo_tensor_release(made), made = NULL;
        return status;
    }
    default: {
        const galileo_status status =
            galileo_tensor_new(context, dtype(), length(), numbers(1, 5), NULL, &made);
        /* Some shapes depend on elements, and a seed must repeat its run. */
        if (!status) OK(galileo_fill(queue, galileo_scalar_i64(1), NULL, made));
        return status;
    }
    }
}

/* Checks `made`, and puts it in the pool unless ops on it would be slow. */
static void keep(void) {
    const galileo_tensor_info info = describe(made);
    /* It holds every 64-bit integer, and does not wrap. */
    long double first = info.offset, last = info.offset;
    for (size_t d = 0; d < info.ndim; d++) {
        *(info.strides[d] < 0 ? &first : &last) +=
            (long double)info.strides[d] * (info.shape[d] - 1);
    }
    const int64_t bytes = made_bytes < 0 ? info.count * size_of(info.dtype) : made_bytes;
    EXPECT(info.count == 0 || (first >= 0 && (last + 1) * size_of(info.dtype) <= bytes));
    if (info.count > MOST_ELEMENTS || (info.count < 2 && below(4))) {
        galileo_tensor_release(made);
        return;
    }
    entry *place = &pool[below(POOL)];
    galileo_tensor_release(place->tensor);
    *place = (entry){made, bytes};
}

int main(int count, char **arguments) {
    long successes[KINDS] = {0}, failures[KINDS] = {0};
    galileo_context_options options;
    state = count > 1 ? strtoull(arguments[1], NULL, 10) : 1;
    OK(galileo_context_options_init(&options, sizeof options));
    /* Without a pool, each buffer has just the size that was asked for. */
    options.memory_limit = 16 << 20, options.pool_limit = 0;
    OK(galileo_context_new(NULL, &options, &context));
    OK(galileo_context_get_queue(context, &queue));
    OK(galileo_module_load(context, "build/modules/template.gmod", &typed_kernels));
    OK(galileo_module_load(context, "build/modules/arguments.gmod", &plain_kernels));
    for (int i = 0; i < POOL; i++) pool[i] = (entry){counting(context, 3, 3), 36};
    for (long left = count > 2 ? atol(arguments[2]) : 30000; left > 0; left--) {
        const int kind = (int)below(KINDS), is_view = kind <= 10;
        const entry x = pool[below(POOL)];
        made = NULL, made_bytes = is_view ? x.bytes : -1;
        const galileo_status status = (is_view ? view : kind < 48 ? op : routine)(kind, x.tensor);
        EXPECT(status < GALILEO_ERROR_DRIVER && (status == GALILEO_OK || !made));
        (status ? failures : successes)[kind]++;
        if (made) keep();
    }
    OK(galileo_queue_synchronize(queue));
    for (int kind = 0; kind < KINDS; kind++) EXPECT(successes[kind] && failures[kind]);
    for (int i = 0; i < POOL; i++) galileo_tensor_release(pool[i].tensor);
    EXPECT(loans == 0);
    galileo_module_release(typed_kernels);
    galileo_module_release(plain_kernels);
    galileo_queue_release(queue);
    galileo_context_release(context);
    return 0;
}
