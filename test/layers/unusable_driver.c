/* An OpenCL driver with one large GPU, on which no program builds.
 *
 *   DRIVER_FLAW   what it admits to: version, language, compiler, int64 or endian. With any other
 *                 value it claims all that Galileo needs.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch dispatch;
/* It serves as the platform, the device, and every context and program. */
static struct {
    cl_icd_dispatch *dispatch;
} object = {&dispatch};

static int has(const char *flaw) {
    return getenv("DRIVER_FLAW") && !strcmp(getenv("DRIVER_FLAW"), flaw);
}

static cl_int answer(const void *value, size_t size, size_t room, void *to, size_t *size_out) {
    if (to && room < size) return CL_INVALID_VALUE;
    if (to) memcpy(to, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

#define TEXT(text) answer(text, strlen(text) + 1, room, to, size)
#define NUMBER(type, value) answer(&(type){value}, sizeof(type), room, to, size)
#define VERSION (has("version") ? "OpenCL 1.1 Mesa 22.3.6" : "OpenCL 1.2 Mock")

static cl_int platform_info(cl_platform_id, cl_uint fact, size_t room, void *to, size_t *size) {
    if (fact == CL_PLATFORM_VERSION) return TEXT(VERSION);
    return TEXT(fact == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Mock");
}

static cl_int device_info(cl_device_id, cl_uint fact, size_t room, void *to, size_t *size) {
    switch (fact) {
    case CL_DEVICE_NAME: return TEXT("Mock GPU");
    case CL_DEVICE_VERSION: return TEXT(VERSION);
    case CL_DEVICE_OPENCL_C_VERSION: return TEXT(has("language") ? "OpenCL C 1.1" : "OpenCL C 1.2");
    case CL_DEVICE_PROFILE: return TEXT(has("int64") ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
    case CL_DEVICE_TYPE: return NUMBER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_AVAILABLE: return NUMBER(cl_bool, CL_TRUE);
    case CL_DEVICE_COMPILER_AVAILABLE: return NUMBER(cl_bool, !has("compiler"));
    case CL_DEVICE_ENDIAN_LITTLE: return NUMBER(cl_bool, !has("endian"));
    case CL_DEVICE_MAX_COMPUTE_UNITS: return NUMBER(cl_uint, 9999);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int devices(cl_platform_id, cl_device_type kinds, cl_uint room, cl_device_id *to,
                      cl_uint *count) {
    if (!(kinds & CL_DEVICE_TYPE_GPU)) return CL_DEVICE_NOT_FOUND;
    if (room) *to = (void *)&object;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_context new_context(const cl_context_properties *, cl_uint, const cl_device_id *,
                              void (*)(const char *, const void *, size_t, void *), void *,
                              cl_int *code) {
    return *code = CL_SUCCESS, (void *)&object;
}

static cl_program new_program(cl_context, cl_uint, const char **, const size_t *, cl_int *code) {
    return *code = CL_SUCCESS, (void *)&object;
}

static cl_int build(cl_program, cl_uint, const cl_device_id *, const char *,
                    void (*)(cl_program, void *), void *) {
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int build_info(cl_program, cl_device_id, cl_uint, size_t room, void *to, size_t *size) {
    return TEXT("fatal error:\ncannot open file 'mock.bc'");
}

static cl_int release_context(cl_context) { return CL_SUCCESS; }
static cl_int release_program(cl_program) { return CL_SUCCESS; }

static cl_int platforms(cl_uint room, cl_platform_id *to, cl_uint *count) {
    if (room) *to = (void *)&object;
    if (count) *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
    dispatch = (cl_icd_dispatch){
        .clGetPlatformInfo = platform_info,
        .clGetDeviceIDs = devices,
        .clGetDeviceInfo = device_info,
        .clCreateContext = new_context,
        .clReleaseContext = release_context,
        .clCreateProgramWithSource = new_program,
        .clBuildProgram = build,
        .clGetProgramBuildInfo = build_info,
        .clReleaseProgram = release_program,
    };
    if (!strcmp(name, "clGetPlatformInfo")) return platform_info;
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : platforms;
}
