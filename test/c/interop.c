/* OpenCL's own types go in and out without a cast, and still work once Galileo has let go. */
#include "check.h"
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int main(void) {
    galileo_device *chosen;
    cl_device_id device;
    cl_int error;
    float values[] = {1, 4, 9, 16};
    OK(galileo_device_choose(GALILEO_DEVICE_AUTO, &chosen));
    OK(galileo_device_get_cl(chosen, &device));
    cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    cl_command_queue own_queue = clCreateCommandQueue(own, device, 0, &error);
    cl_mem buffer = clCreateBuffer(own, CL_MEM_COPY_HOST_PTR, sizeof values, values, &error), lent;
    OK(error);

    galileo_context *context;
    galileo_tensor *x;
    REFUSED(galileo_context_adopt(NULL, NULL, NULL, NULL, &context), NULL, "context");
    OK(galileo_context_adopt(own, NULL, own_queue, NULL, &context));
    OK(galileo_tensor_adopt(context, buffer, GALILEO_DTYPE_F32, 1, SIZES(3), NULL, 1, &x));
    OK(galileo_unary_into(NULL, GALILEO_UNARY_SQRT, x, NULL, x));
    OK(galileo_tensor_get_cl(x, &lent));
    EXPECT(lent == buffer);
    galileo_tensor_release(x);
    galileo_context_release(context);
    galileo_device_release(chosen);

    OK(clEnqueueReadBuffer(own_queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    EXPECT(values[0] == 1 && values[1] == 2 && values[3] == 4);
    OK(clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(own_queue));
    OK(clReleaseContext(own));
    return 0;
}
