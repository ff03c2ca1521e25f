/* An OpenCL layer that gives any device what no device here has. OPENCL_LAYERS names its library.
 *
 *   LAYER_ON_CHIP   advertise cl_ti_msmc_buffers, with so many bytes
 *   LAYER_GRANTED   grant only so many of those, as if other programs held the rest
 *   LAYER_DISCRETE  say that the device has its own memory
 *
 * It prints a line to standard error for each call that a test wants to see.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CL_MEM_USE_MSMC_TI (1 << 20)
#define CL_DEVICE_MSMC_MEM_SIZE_TI 0x4060

static cl_icd_dispatch own;
static const cl_icd_dispatch *next;
static _Atomic size_t held;

static cl_ulong setting(const char *name) { return getenv(name) ? atoll(getenv(name)) : 0; }

static cl_int answer(const void *value, size_t size, size_t room, void *to, size_t *size_out) {
    if (to && room < size) return CL_INVALID_VALUE;
    if (to) memcpy(to, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id id, cl_device_info fact, size_t room, void *to, size_t *size) {
    const cl_ulong on_chip = setting("LAYER_ON_CHIP");
    if (fact == CL_DEVICE_EXTENSIONS && on_chip) {
        char names[8192] = "";
        next->clGetDeviceInfo(id, fact, sizeof names - 32, names, NULL);
        strcat(names, " cl_ti_msmc_buffers");
        return answer(names, strlen(names) + 1, room, to, size);
    }
    if (fact == CL_DEVICE_MSMC_MEM_SIZE_TI && on_chip) {
        return answer(&on_chip, sizeof on_chip, room, to, size);
    }
    if (fact == CL_DEVICE_HOST_UNIFIED_MEMORY && setting("LAYER_DISCRETE")) {
        return answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), room, to, size);
    }
    return next->clGetDeviceInfo(id, fact, room, to, size);
}

static void freed(cl_mem memory, void *bytes) {
    (void)memory;
    held -= (size_t)bytes;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *code) {
    if (!(flags & CL_MEM_USE_MSMC_TI)) return next->clCreateBuffer(context, flags, bytes, host, code);
    const size_t granted = setting(getenv("LAYER_GRANTED") ? "LAYER_GRANTED" : "LAYER_ON_CHIP");
    if (host || held + bytes > granted) {
        *code = host ? CL_INVALID_VALUE : CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    cl_mem memory = next->clCreateBuffer(context, flags ^ CL_MEM_USE_MSMC_TI, bytes, NULL, code);
    next->clSetMemObjectDestructorCallback(memory, freed, (void *)bytes);
    held += bytes;
    fprintf(stderr, "on chip %zu\n", bytes);
    return memory;
}

static cl_int fill(cl_command_queue queue, cl_mem memory, const void *pattern, size_t pattern_bytes,
                   size_t offset, size_t bytes, cl_uint count, const cl_event *waits, cl_event *out) {
    fprintf(stderr, "fill %zu\n", bytes);
    return next->clEnqueueFillBuffer(queue, memory, pattern, pattern_bytes, offset, bytes, count,
                                     waits, out);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data) {
    fputs("build\n", stderr);
    return next->clBuildProgram(program, count, devices, options, notify, data);
}

cl_int clGetLayerInfo(cl_layer_info fact, size_t room, void *to, size_t *size) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (fact != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return answer(&version, sizeof version, room, to, size);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries,
                   const cl_icd_dispatch **dispatch) {
    (void)entries;
    next = target;
    own.clGetDeviceInfo = device_info;
    own.clCreateBuffer = create_buffer;
    own.clEnqueueFillBuffer = fill;
    own.clBuildProgram = build;
    *own_entries = sizeof own / sizeof(void *);
    *dispatch = &own;
    return CL_SUCCESS;
}
