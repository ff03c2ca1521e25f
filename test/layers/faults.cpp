// An OpenCL layer that counts the driver's objects, and fails the calls that a test names.
#include "layer.h"

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <type_traits>

namespace {

// Once: one call is refused. Always: so are all later ones. Late: a command is accepted and left
// out, and only its event tells. Scarce: the function is refused until a buffer is released.
enum class Way { Once, Always, Late, Scarce };

std::recursive_mutex mutex;
long countdown = -1, references;
cl_int error;
Way way;
const char *struck = "";
// The names of the calls so far, each followed by a space, and the one that the countdown counts.
std::string seen, counted;
std::map<cl_event, cl_int> failed;

bool strikes(const char *name, bool is_command) {
    const std::lock_guard lock(mutex);
    if (seen.find(name + std::string(" ")) == seen.npos) seen += name + std::string(" ");
    if ((!*struck || way == Way::Scarce) && counted != name) return false;
    if (countdown < 0 || (way == Way::Late && !is_command) || countdown-- > 0) return false;
    if (!*struck) struck = name;
    countdown = way == Way::Always || way == Way::Scarce ? 0 : -1;
    return true;
}

void count(long change) {
    const std::lock_guard lock(mutex);
    references += change;
}

template <class T, class... A> constexpr bool has = (std::is_same_v<T, A> || ...);

cl_int leave_out(cl_command_queue queue, const cl_event *waits, cl_uint wait_count, cl_event *out) {
    const cl_int code = next->clEnqueueMarkerWithWaitList(queue, wait_count, waits, out);
    if (!out) return code;
    // It is never freed, so no other event gets its address.
    next->clRetainEvent(*out);
    const std::lock_guard lock(mutex);
    failed[*out] = error, references++;
    return code;
}

template <auto slot> struct Hook;
template <class R, class... A, R (*cl_icd_dispatch::*slot)(A...)> struct Hook<slot> {
    static inline const char *name;

    static R fallible(A... given) {
        constexpr bool makes = std::is_pointer_v<R>, enqueues = has<cl_event *, A...>;
        constexpr size_t last = sizeof...(A) - 1;
        const std::tuple all{given...};
        if (strikes(name, enqueues && has<size_t, A...> + has<cl_kernel, A...> && !makes)) {
            if constexpr (makes) return *std::get<last>(all) = error, nullptr;
            else if constexpr (enqueues) {
                if (way != Way::Late) return error;
                const auto [queue, waits] = std::pair{std::get<0>(all), std::get<last - 1>(all)};
                return leave_out(queue, waits, std::get<last - 2>(all), std::get<last>(all));
            } else return error;
        }
        const R result = (next->*slot)(given...);
        const bool succeeded = makes ? result != R{} : result == R{};
        if constexpr (enqueues) count(succeeded && std::get<cl_event *>(all));
        else count(succeeded && makes);
        return result;
    }

    template <int change> static R counting(A... given) {
        return count(change), (next->*slot)(given...);
    }
};

cl_int event_info(cl_event event, cl_event_info fact, size_t room, void *to, size_t *size) {
    const cl_int code =
        Hook<&cl_icd_dispatch::clGetEventInfo>::fallible(event, fact, room, to, size);
    const std::lock_guard lock(mutex);
    if (code != CL_SUCCESS || fact != CL_EVENT_COMMAND_EXECUTION_STATUS) return code;
    cl_int &status = *static_cast<cl_int *>(to);
    if (status == CL_COMPLETE && failed.count(event)) status = failed[event];
    return code;
}

cl_int wait(cl_uint event_count, const cl_event *events) {
    // A device that is gone for good does no more work.
    if (way == Way::Always) next->clWaitForEvents(event_count, events);
    return Hook<&cl_icd_dispatch::clWaitForEvents>::fallible(event_count, events);
}

cl_int release_buffer(cl_mem buffer) {
    count(-1);
    if (const std::lock_guard lock(mutex); way == Way::Scarce && *struck) countdown = -1;
    return next->clReleaseMemObject(buffer);
}

} // namespace

#define FALLIBLE(call)                                                                             \
    own.call = Hook<&cl_icd_dispatch::call>::fallible, Hook<&cl_icd_dispatch::call>::name = #call
#define COUNTED(object)                                                                            \
    own.clRetain##object = Hook<&cl_icd_dispatch::clRetain##object>::counting<1>,                  \
    own.clRelease##object = Hook<&cl_icd_dispatch::clRelease##object>::counting<-1>

static void install() {
    COUNTED(Context), COUNTED(CommandQueue), COUNTED(MemObject);
    COUNTED(Program), COUNTED(Kernel), COUNTED(Event);
    FALLIBLE(clCreateContext), FALLIBLE(clCreateCommandQueue), FALLIBLE(clCreateBuffer);
    FALLIBLE(clCreateSubBuffer), FALLIBLE(clSetMemObjectDestructorCallback);
    FALLIBLE(clGetMemObjectInfo);
    FALLIBLE(clCreateProgramWithBinary), FALLIBLE(clCreateProgramWithSource);
    FALLIBLE(clBuildProgram), FALLIBLE(clGetProgramInfo), FALLIBLE(clCreateKernel);
    FALLIBLE(clGetKernelWorkGroupInfo), FALLIBLE(clSetKernelArg), FALLIBLE(clEnqueueNDRangeKernel);
    FALLIBLE(clEnqueueReadBuffer), FALLIBLE(clEnqueueWriteBuffer), FALLIBLE(clEnqueueFillBuffer);
    FALLIBLE(clEnqueueMapBuffer), FALLIBLE(clEnqueueUnmapMemObject);
    FALLIBLE(clEnqueueMarkerWithWaitList), FALLIBLE(clEnqueueBarrierWithWaitList);
    FALLIBLE(clFlush), FALLIBLE(clFinish), FALLIBLE(clSetEventCallback);
    FALLIBLE(clGetEventProfilingInfo), FALLIBLE(clGetEventInfo), FALLIBLE(clWaitForEvents);
    own.clGetEventInfo = event_info, own.clWaitForEvents = wait;
    own.clReleaseMemObject = release_buffer;
}

extern "C" {

// Lets so many `calls` of the function `name` pass, and then fails with `code` in the Way numbered
// `how`. Counting all functions would miss some, as the number of polls varies from run to run.
void fail_after(int calls, const char *name, cl_int code, int how) {
    const std::lock_guard lock(mutex);
    countdown = calls, counted = name, error = code, way = Way(how), struck = "";
}

const char *calls_seen() { return seen.c_str(); }

// Ends that, and names the first call that has failed, if any.
const char *mend() {
    const std::lock_guard lock(mutex);
    return countdown = -1, struck;
}

// The references to the driver's objects that the process holds.
long held() {
    const std::lock_guard lock(mutex);
    return references;
}
}
