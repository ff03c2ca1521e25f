/* An OpenCL layer that gives any device what no device here has. OPENCL_LAYERS names its library.
 *
 *   LAYER_ON_CHIP    advertise cl_ti_msmc_buffers, with so many bytes
 *   LAYER_GRANTED    grant only so many of those, as if other programs held the rest
 *   LAYER_DISCRETE   say that the device has its own memory
 *   LAYER_NO_FP64    hide cl_khr_fp64
 *   LAYER_GROUP      allow only so many work-items in a group
 *   LAYER_KERNEL     allow each kernel only so many, while the device reports its own limit
 *   LAYER_LOCAL      allow only so many bytes of local memory
 *   LAYER_BUFFER     allow only so many bytes in a buffer
 *   LAYER_VERSION    give this text as the version of the platform, the device and the driver
 *   LAYER_NO_BINARY  refuse every program binary
 *   LAYER_GPU        say that the device is a GPU with this name
 *   LAYER_VENDOR     give this number as its vendor's, and hide NVIDIA's attributes
 *   LAYER_FLUSHES    say that it flushes subnormal numbers
 *   LAYER_PROBE      compile this file in place of the probe's code object
 *   LAYER_PARTS      make two launches of each, of which the second has an offset
 *   LAYER_CORRUPT    change the first output of each kernel whose name starts with this text
 *
 * It prints a line to standard error for each call that a test wants to see.
 */
#define _GNU_SOURCE
#include "layer.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

#define CL_MEM_USE_MSMC_TI (1 << 20)
#define CL_DEVICE_MSMC_MEM_SIZE_TI 0x4060

/* The buffers on the chip. A free entry has no memory. */
enum { MOST_PLACED = 4096 };
static struct placed {
    cl_mem memory;
    size_t bytes;
} placed[MOST_PLACED];
static _Atomic size_t held;

static cl_ulong setting(const char *name) { return getenv(name) ? atoll(getenv(name)) : 0; }

static int exceeds(size_t value, const char *limit) {
    return setting(limit) && value > setting(limit);
}

static cl_int platform_info(cl_platform_id id, cl_platform_info fact, size_t room, void *to,
                            size_t *size) {
    const char *version = getenv("LAYER_VERSION");
    if (fact != CL_PLATFORM_VERSION || !version) {
        return next->clGetPlatformInfo(id, fact, room, to, size);
    }
    return answer(version, strlen(version) + 1, room, to, size);
}

static cl_int device_info(cl_device_id id, cl_device_info fact, size_t room, void *to,
                          size_t *size) {
    const cl_ulong on_chip = setting("LAYER_ON_CHIP");
    const char *version = getenv("LAYER_VERSION");
    if (fact == CL_DEVICE_EXTENSIONS) {
        char names[8192] = "";
        next->clGetDeviceInfo(id, fact, sizeof names - 32, names, NULL);
        if (on_chip) strcat(names, " cl_ti_msmc_buffers");
        if (setting("LAYER_NO_FP64")) memset(strstr(names, "cl_khr_fp64"), ' ', 11);
        char *attributes = strstr(names, "cl_nv_device_attribute_query");
        if (attributes && setting("LAYER_VENDOR")) memset(attributes, ' ', 28);
        return answer(names, strlen(names) + 1, room, to, size);
    }
    if ((fact == CL_DEVICE_VERSION || fact == CL_DRIVER_VERSION) && version) {
        return answer(version, strlen(version) + 1, room, to, size);
    }
    const char *gpu = getenv("LAYER_GPU");
    if (fact == CL_DEVICE_NAME && gpu) return answer(gpu, strlen(gpu) + 1, room, to, size);
    if (fact == CL_DEVICE_TYPE && gpu) {
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), room, to, size);
    }
    if (fact == CL_DEVICE_VENDOR_ID && setting("LAYER_VENDOR")) {
        return answer(&(cl_uint){setting("LAYER_VENDOR")}, sizeof(cl_uint), room, to, size);
    }
    if (fact == CL_DEVICE_SINGLE_FP_CONFIG && setting("LAYER_FLUSHES")) {
        const cl_device_fp_config least = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
        return answer(&least, sizeof least, room, to, size);
    }
    const cl_ulong limit = fact == CL_DEVICE_MAX_WORK_GROUP_SIZE  ? setting("LAYER_GROUP")
                           : fact == CL_DEVICE_LOCAL_MEM_SIZE     ? setting("LAYER_LOCAL")
                           : fact == CL_DEVICE_MAX_MEM_ALLOC_SIZE ? setting("LAYER_BUFFER")
                                                                  : 0;
    if (limit) return answer(&limit, sizeof limit, room, to, size);
    if (fact == CL_DEVICE_MSMC_MEM_SIZE_TI && on_chip) {
        return answer(&on_chip, sizeof on_chip, room, to, size);
    }
    if (fact == CL_DEVICE_HOST_UNIFIED_MEMORY && setting("LAYER_DISCRETE")) {
        return answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), room, to, size);
    }
    return next->clGetDeviceInfo(id, fact, room, to, size);
}

static struct placed *find(cl_mem memory) {
    for (int i = 0; i < MOST_PLACED; i++) {
        if (placed[i].memory == memory) return &placed[i];
    }
    return NULL;
}

/* A destructor callback would come too late: PoCL 7's workers let go some time after clFinish. */
static cl_int release_buffer(cl_mem memory) {
    struct placed *entry = held ? find(memory) : NULL;
    if (entry) {
        held -= entry->bytes;
        entry->memory = NULL;
    }
    return next->clReleaseMemObject(memory);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *code) {
    if (exceeds(bytes, "LAYER_BUFFER")) return *code = CL_INVALID_BUFFER_SIZE, NULL;
    if (!(flags & CL_MEM_USE_MSMC_TI)) {
        return next->clCreateBuffer(context, flags, bytes, host, code);
    }
    const size_t granted = setting(getenv("LAYER_GRANTED") ? "LAYER_GRANTED" : "LAYER_ON_CHIP");
    if (host || held + bytes > granted || !find(NULL)) {
        *code = host ? CL_INVALID_VALUE : CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    cl_mem memory = next->clCreateBuffer(context, flags ^ CL_MEM_USE_MSMC_TI, bytes, NULL, code);
    *find(NULL) = (struct placed){memory, bytes};
    held += bytes;
    fprintf(stderr, "on chip %zu\n", bytes);
    return memory;
}

static cl_int fill(cl_command_queue queue, cl_mem memory, const void *pattern, size_t pattern_bytes,
                   size_t offset, size_t bytes, cl_uint count, const cl_event *waits,
                   cl_event *out) {
    fprintf(stderr, "fill %zu\n", bytes);
    return next->clEnqueueFillBuffer(queue, memory, pattern, pattern_bytes, offset, bytes, count,
                                     waits, out);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data) {
    fputs("build\n", stderr);
    return next->clBuildProgram(program, count, devices, options, notify, data);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                              cl_int *code) {
    if (setting("LAYER_NO_BINARY")) return *code = CL_INVALID_BINARY, NULL;
    const Elf64_Ehdr *header = (const void *)binaries[0];
    if (!memcmp(header, ELFMAG, SELFMAG) && header->e_machine == EM_AMDGPU) {
        fputs("code object\n", stderr);
        if (!getenv("LAYER_PROBE") || !memmem(header, sizes[0], "known_answer", 12)) {
            return *code = CL_INVALID_BINARY, NULL;
        }
        char text[4096];
        snprintf(text, sizeof text, "#include \"%s\"", getenv("LAYER_PROBE"));
        if (statuses) statuses[0] = CL_SUCCESS;
        return next->clCreateProgramWithSource(context, 1, &(const char *){text}, NULL, code);
    }
    return next->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses,
                                           code);
}

static cl_int kernel_info(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info fact,
                          size_t room, void *to, size_t *size) {
    const size_t group = setting(getenv("LAYER_KERNEL") ? "LAYER_KERNEL" : "LAYER_GROUP");
    if (fact == CL_KERNEL_WORK_GROUP_SIZE && group) {
        return answer(&group, sizeof group, room, to, size);
    }
    return next->clGetKernelWorkGroupInfo(kernel, id, fact, room, to, size);
}

static int is_corrupted(cl_kernel kernel) {
    const char *start = getenv("LAYER_CORRUPT");
    char name[256] = "";
    if (start) next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return start && !strncmp(name, start, strlen(start));
}

static cl_mem corrupted_output;

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    if (index == 0 && is_corrupted(kernel)) corrupted_output = *(const cl_mem *)value;
    if (!value && exceeds(bytes, "LAYER_LOCAL")) return CL_OUT_OF_RESOURCES;
    return next->clSetKernelArg(kernel, index, bytes, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset,
                     const size_t *range, const size_t *group, cl_uint count, const cl_event *waits,
                     cl_event *out) {
    size_t items = 1;
    for (cl_uint d = 0; group && d < dims; d++) items *= group[d];
    if (exceeds(items, "LAYER_GROUP") || exceeds(items, "LAYER_KERNEL")) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (range[0] >> 32) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (setting("LAYER_PARTS") && range[0] > items) {
        const size_t rest = range[0] - items;
        next->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, group, group, count, waits, NULL);
        return next->clEnqueueNDRangeKernel(queue, kernel, 1, group, &rest, group, 0, NULL, out);
    }
    const cl_int code =
        next->clEnqueueNDRangeKernel(queue, kernel, dims, offset, range, group, count, waits, out);
    if (is_corrupted(kernel)) {
        next->clEnqueueFillBuffer(queue, corrupted_output, &(float){77}, 4, 0, 4, 0, NULL, NULL);
    }
    return code;
}

static void install(void) {
    own.clGetPlatformInfo = platform_info;
    own.clGetDeviceInfo = device_info;
    own.clCreateBuffer = create_buffer;
    own.clReleaseMemObject = release_buffer;
    own.clEnqueueFillBuffer = fill;
    own.clBuildProgram = build;
    own.clCreateProgramWithBinary = from_binary;
    own.clGetKernelWorkGroupInfo = kernel_info;
    own.clSetKernelArg = set_argument;
    own.clEnqueueNDRangeKernel = launch;
}
