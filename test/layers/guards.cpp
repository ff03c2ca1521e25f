// An OpenCL layer that puts guard bands around each buffer in the device's own memory, and ends the
// process if they have changed when it is released. They hold NaN, which a stray read passes on.
#include "layer.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

namespace {

constexpr size_t BAND = 64 << 10;
constexpr unsigned char POISON = 0xff;

struct Guarded {
    cl_context context;
    cl_command_queue queue;
    cl_mem whole;
    size_t bytes;
};

std::recursive_mutex mutex;
// Never destroyed, since buffers are released at exit too.
auto &buffers = *new std::map<cl_mem, Guarded>;
// An entry for each reference. A GPU has room for few contexts, so none is kept past its use.
auto &queues = *new std::multimap<cl_command_queue, cl_context>;
long checked;

void insist(bool holds, const char *what, size_t bytes) {
    if (holds) return;
    std::fprintf(stderr, "guard bands: %s a buffer of %zu bytes\n", what, bytes);
    std::abort();
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties, cl_int *code) {
    const cl_command_queue queue = next->clCreateCommandQueue(context, device, properties, code);
    const std::lock_guard lock(mutex);
    if (queue) queues.emplace(queue, context);
    return queue;
}

cl_int retain_queue(cl_command_queue queue) {
    const std::lock_guard lock(mutex);
    queues.insert(*queues.find(queue));
    return next->clRetainCommandQueue(queue);
}

cl_int release_queue(cl_command_queue queue) {
    const std::lock_guard lock(mutex);
    next->clFinish(queue);
    queues.erase(queues.find(queue));
    return next->clReleaseCommandQueue(queue);
}

// One of the context's queues, once all of them are idle.
cl_command_queue settle(cl_context context) {
    cl_command_queue any = nullptr;
    for (auto at = queues.begin(); at != queues.end(); at = queues.upper_bound(at->first)) {
        if (at->second == context) next->clFinish(any = at->first);
    }
    return any;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                     cl_int *code) {
    if (flags != CL_MEM_READ_WRITE) return next->clCreateBuffer(context, flags, bytes, host, code);
    const size_t all = bytes + 2 * BAND;
    const cl_mem whole = next->clCreateBuffer(context, flags, all, nullptr, code);
    if (!whole) return nullptr;
    const std::lock_guard lock(mutex);
    const cl_command_queue queue = settle(context);
    *code = next->clEnqueueFillBuffer(queue, whole, &POISON, 1, 0, all, 0, nullptr, nullptr);
    // NVIDIA's fills end short of 2^32 bytes, so the last band is written too.
    static const std::vector<unsigned char> band(BAND, POISON);
    *code |= next->clEnqueueWriteBuffer(queue, whole, CL_TRUE, BAND + bytes, BAND, band.data(), 0,
                                        nullptr, nullptr);
    insist(*code == CL_SUCCESS, "cannot fill", bytes);
    const cl_buffer_region inside{BAND, bytes};
    const cl_mem part =
        next->clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &inside, code);
    retain_queue(queue);
    buffers[part] = {context, queue, whole, bytes};
    return part;
}

cl_int release_buffer(cl_mem memory) {
    const std::lock_guard lock(mutex);
    if (const auto found = buffers.extract(memory)) {
        const auto [context, queue, whole, bytes] = found.mapped();
        settle(context);
        for (const size_t start : {size_t{0}, BAND + bytes}) {
            std::vector<unsigned char> band(BAND);
            next->clEnqueueReadBuffer(queue, whole, CL_TRUE, start, BAND, band.data(), 0, nullptr,
                                      nullptr);
            const bool is_whole = std::count(band.begin(), band.end(), POISON) == BAND;
            insist(is_whole, start ? "a write after" : "a write before", bytes);
        }
        checked++;
        next->clReleaseMemObject(whole);
        release_queue(queue);
    }
    return next->clReleaseMemObject(memory);
}

} // namespace

static void install() {
    own.clCreateCommandQueue = create_queue;
    own.clRetainCommandQueue = retain_queue;
    own.clReleaseCommandQueue = release_queue;
    own.clCreateBuffer = create_buffer;
    own.clReleaseMemObject = release_buffer;
}

extern "C" long buffers_checked() { return checked; }
