/* Draws the Mandelbrot set with serial C, the CPU device and the GPU, and times each.
 *
 *   galileo compile mandelbrot.cl
 *   cc -std=c99 -O3 -march=native main.c $(pkg-config --cflags --libs galileo)
 *   ./a.out mandelbrot.gmod picture.ppm
 */
#define _POSIX_C_SOURCE 199309L
#include <galileo.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 1536, HEIGHT = 1024, PIXELS = WIDTH * HEIGHT, LIMIT = 500, ROUNDS = 3 };

static const float corner[2] = {-2.25f, -1.125f}, pitch = 2.25f / HEIGHT;
static int32_t serial[PIXELS], drawn[PIXELS];

static void check(galileo_status status) {
    if (status != GALILEO_OK) {
        fprintf(stderr, "galileo: %s\n", galileo_last_error());
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static double least(double a, double b) { return a < b ? a : b; }

static double draw_serially(void) {
    const double start = now();
    for (int i = 0; i < PIXELS; i++) {
        const float re = corner[0] + pitch * (i % WIDTH), im = corner[1] + pitch * (i / WIDTH);
        float x = 0, y = 0;
        int n = 0;
        for (; n < LIMIT && x * x + y * y <= 4; n++) {
            const float next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
        }
        serial[i] = n;
    }
    return now() - start;
}

/* Fills `drawn`, and returns the best time from a launch to its end. */
static double draw_on(const galileo_device *device, int is_cpu, const char *module_path) {
    const int64_t shape[] = {HEIGHT, WIDTH}, range[] = {is_cpu ? WIDTH / 16 : WIDTH, HEIGHT};
    galileo_context *context;
    galileo_module *module;
    galileo_kernel *kernel;
    galileo_tensor *steps;
    check(galileo_context_new(device, NULL, &context));
    check(galileo_module_load(context, module_path, &module));
    check(galileo_module_get_kernel(module, is_cpu ? "strips" : "pixels", 0, &kernel));
    check(galileo_tensor_new(context, GALILEO_DTYPE_I32, 2, shape, NULL, &steps));

    const galileo_argument arguments[] = {
        galileo_argument_tensor(steps),
        galileo_argument_bytes(corner, sizeof corner),
        galileo_argument_scalar(galileo_scalar_f64(pitch)),
        galileo_argument_scalar(galileo_scalar_i64(LIMIT)),
    };
    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        galileo_event *launch;
        check(galileo_launch(NULL, kernel, 2, range, 4, arguments, NULL, &launch));
        check(galileo_event_wait(launch));
        best = least(best, now() - start);
        galileo_event_release(launch);
    }
    check(galileo_tensor_read(NULL, steps, drawn, sizeof drawn));

    galileo_tensor_release(steps);
    galileo_kernel_release(kernel);
    galileo_module_release(module);
    galileo_context_release(context);
    return best;
}

static void compare(const char *name, const char *module_path, double serial_seconds) {
    galileo_device *device;
    galileo_device_info info;
    if (galileo_device_named(name, &device) == GALILEO_ERROR_NO_DEVICE) {
        printf("%-8s none here\n", name);
        return;
    }
    check(galileo_device_get_info(device, &info, sizeof info));
    const int is_cpu = info.kind == GALILEO_DEVICE_CPU;
    const double seconds = draw_on(device, is_cpu, module_path), gain = serial_seconds / seconds;
    int differing = 0;
    for (int i = 0; i < PIXELS; i++) differing += drawn[i] != serial[i];
    printf("%-8s %8.2f ms, %.1f x serial", name, seconds * 1e3, gain);
    if (is_cpu) printf(", %.1f x per core", gain / info.compute_units);
    printf(", %d pixels differ (%s)\n", differing, info.name);
    galileo_device_release(device);
}

/* Saves the last device's picture. */
static int save(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return 0;
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int i = 0; i < PIXELS; i++) {
        const int glow = drawn[i] == LIMIT ? 0 : 255 * drawn[i] / (drawn[i] + 24);
        fprintf(file, "%c%c%c", glow * glow / 255, glow, glow ? 96 + glow * 5 / 8 : 0);
    }
    return fclose(file) == 0;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MODULE PICTURE.ppm\n", argv[0]);
        return 2;
    }
    galileo_device *any;
    check(galileo_device_named("auto", &any));
    galileo_device_release(any);

    double seconds = 1e9;
    for (int round = 0; round < ROUNDS; round++) seconds = least(seconds, draw_serially());
    printf("%-8s %8.2f ms\n", "serial C", seconds * 1e3);
    compare("cpu", argv[1], seconds);
    compare("gpu", argv[1], seconds);
    if (!save(argv[2])) {
        perror(argv[2]);
        return 1;
    }
    return 0;
}
