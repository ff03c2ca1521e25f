/* Latencies as a C caller sees them, printed as JSON. benchmark/latency.py builds and runs this.
 *
 *   latency first OP [N]   opening a context, then the first call of OP on rows of N, to its end
 *   latency small          a first add with opening the context; small calls with their waits
 *   latency enqueue        enqueueing a small add, through Galileo and by hand
 */
#define _POSIX_C_SOURCE 199309L
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <galileo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(call)                                                                  \
    do {                                                                             \
        int status = (call);                                                         \
        if (status != 0) {                                                           \
            fprintf(stderr, "%s gave %d: %s\n", #call, status, galileo_last_error()); \
            exit(1);                                                                 \
        }                                                                            \
    } while (0)

enum { SIDE = 256, SMALL = 1024, ROUNDS = 401, BURST = 100, FEW = 20 };

static galileo_context *context;
static galileo_queue *queue;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static galileo_tensor *matrix(galileo_dtype dtype, int64_t rows, int64_t columns) {
    static float values[2 * SIDE * SIDE];
    for (size_t i = 0; i < (size_t)(2 * rows * columns); i++) {
        values[i] = (float)rand() / (float)RAND_MAX;
    }
    const int64_t shape[] = {rows, columns};
    galileo_tensor *tensor;
    size_t size;
    CHECK(galileo_dtype_size(dtype, &size));
    CHECK(galileo_tensor_new(context, dtype, 2, shape, NULL, &tensor));
    CHECK(galileo_tensor_write(queue, tensor, values, rows * columns * size));
    return tensor;
}

/* From reading the file on. */
static galileo_status launch_from_module(galileo_tensor *x) {
    const int64_t count = SIDE * SIDE;
    const galileo_argument all = galileo_argument_tensor(x), arguments[] = {all, all, all};
    galileo_module *module;
    galileo_kernel *add;
    CHECK(galileo_module_load(context, "build/modules/sum.gmod", &module));
    CHECK(galileo_module_get_kernel(module, "add", GALILEO_DTYPE_F32, &add));
    return galileo_launch(queue, add, 1, &count, 3, arguments, NULL, NULL);
}

static void first_call(const char *op, int64_t columns, double opening) {
    const galileo_dtype dtype =
        strcmp(op, "fft") == 0 ? GALILEO_DTYPE_COMPLEX64 : GALILEO_DTYPE_F32;
    galileo_tensor *x = matrix(dtype, SIDE * SIDE / columns, columns), *y;
    CHECK(galileo_queue_synchronize(queue));

    const double start = now();
    CHECK(!strcmp(op, "add")      ? galileo_binary(queue, GALILEO_BINARY_ADD, x, x, NULL, &y)
          : !strcmp(op, "exp")    ? galileo_unary(queue, GALILEO_UNARY_EXP, x, NULL, &y)
          : !strcmp(op, "fft")    ? galileo_fft(queue, GALILEO_FFT_FORWARD, x, NULL, &y)
          : !strcmp(op, "module") ? launch_from_module(x)
                                  : galileo_matmul(queue, x, x, NULL, &y));
    CHECK(galileo_queue_synchronize(queue));
    const double seconds = now() - start;

    galileo_program_stats stats;
    CHECK(galileo_context_get_program_stats(context, &stats, sizeof stats));
    printf("{\"opening\": %g, \"call\": %g, \"compiled\": %d}\n", opening, seconds,
           (int)stats.kernels_compiled);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times) {
    qsort(times, ROUNDS, sizeof *times, ascending);
    return times[ROUNDS / 2];
}

static void small_calls(double start) {
    galileo_tensor *a = matrix(GALILEO_DTYPE_F32, 1, 1000), *b = matrix(GALILEO_DTYPE_F32, 1, 1000);
    galileo_tensor *sum;
    CHECK(galileo_binary(queue, GALILEO_BINARY_ADD, a, b, NULL, &sum));
    CHECK(galileo_queue_synchronize(queue));
    const double first = now() - start;
    galileo_program_stats stats;
    CHECK(galileo_context_get_program_stats(context, &stats, sizeof stats));

    galileo_tensor *z = matrix(GALILEO_DTYPE_COMPLEX64, 1, SMALL);
    galileo_tensor *spectrum = matrix(GALILEO_DTYPE_COMPLEX64, 1, SMALL);
    static double times[2][ROUNDS];
    for (int is_fft = 0; is_fft < 2; is_fft++) {
        for (int round = 0; round < ROUNDS; round++) {
            start = now();
            for (int i = 0; i < FEW; i++) {
                CHECK(is_fft ? galileo_fft_into(queue, GALILEO_FFT_FORWARD, z, NULL, spectrum)
                             : galileo_binary_into(queue, GALILEO_BINARY_ADD, a, b, NULL, sum));
                CHECK(galileo_queue_synchronize(queue));
            }
            times[is_fft][round] = (now() - start) / FEW;
        }
    }
    printf("{\"first\": %g, \"compiled\": %d, \"add\": %g, \"fft\": %g}\n", first,
           (int)stats.kernels_compiled, median(times[0]), median(times[1]));
}

static void enqueue(void) {
    galileo_device *ours;
    galileo_device_info info;
    CHECK(galileo_context_get_device(context, &ours));
    CHECK(galileo_device_get_info(ours, &info, sizeof info));
    galileo_tensor *tensors[3];
    for (int i = 0; i < 3; i++) tensors[i] = matrix(GALILEO_DTYPE_F32, 1, SMALL);

    const char *source =
        "kernel void add(global float *out, global const float *a, global const "
        "float *b, int n) { int i = get_global_id(0); if (i < n) out[i] = a[i] + b[i]; }";
    cl_int error;
    cl_device_id device;
    CHECK(galileo_device_get_cl(ours, &device));
    cl_context raw = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CHECK(error);
    cl_command_queue raw_queue = clCreateCommandQueue(raw, device, 0, &error);
    CHECK(error);
    cl_program program = clCreateProgramWithSource(raw, 1, &source, NULL, &error);
    CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "add", &error);
    CHECK(error);
    static float values[SMALL];
    cl_mem buffers[3];
    for (int i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(raw, CL_MEM_COPY_HOST_PTR, sizeof values, values, &error);
        CHECK(error);
    }

    /* Bursts alternate, and the device catches up outside the timed part. */
    static double library[ROUNDS], by_hand[ROUNDS];
    const cl_int count = SMALL;
    const size_t items = SMALL, group = info.kind == GALILEO_DEVICE_CPU ? SMALL : 256;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < BURST; i++) {
            CHECK(galileo_binary_into(queue, GALILEO_BINARY_ADD, tensors[1], tensors[2], NULL,
                                      tensors[0]));
        }
        library[round] = (now() - start) / BURST;
        CHECK(galileo_queue_synchronize(queue));

        start = now();
        for (int i = 0; i < BURST; i++) {
            for (cl_uint a = 0; a < 3; a++)
                CHECK(clSetKernelArg(kernel, a, sizeof(cl_mem), &buffers[a]));
            CHECK(clSetKernelArg(kernel, 3, sizeof count, &count));
            CHECK(
                clEnqueueNDRangeKernel(raw_queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
        }
        by_hand[round] = (now() - start) / BURST;
        CHECK(clFinish(raw_queue));
    }
    printf("{\"galileo\": %g, \"by_hand\": %g}\n", median(library), median(by_hand));
}

int main(int argc, char **argv) {
    /* Otherwise a burst of adds into one output would be a single launch. */
    galileo_context_options options;
    CHECK(galileo_context_options_init(&options, sizeof options));
    if (argc == 2 && strcmp(argv[1], "enqueue") == 0) options.fusion = GALILEO_FUSION_OFF;
    const double start = now();
    CHECK(galileo_context_new(NULL, &options, &context));
    CHECK(galileo_context_get_queue(context, &queue));
    if (argc >= 3 && strcmp(argv[1], "first") == 0) {
        first_call(argv[2], argc > 3 ? atoi(argv[3]) : SIDE, now() - start);
    } else if (argc == 2 && strcmp(argv[1], "small") == 0) {
        small_calls(start);
    } else {
        enqueue();
    }
    return 0;
}
