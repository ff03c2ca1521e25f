/* What makes a library an OpenCL layer. It defines `install`, which fills in `own`. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <string.h>

static cl_icd_dispatch own;
static const cl_icd_dispatch *next;
static void install(void);

static cl_int answer(const void *value, size_t size, size_t room, void *to, size_t *size_out) {
    if (to && room < size) return CL_INVALID_VALUE;
    if (to) memcpy(to, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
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
    install();
    *own_entries = sizeof own / sizeof(void *);
    *dispatch = &own;
    return CL_SUCCESS;
}
