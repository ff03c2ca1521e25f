// Devices, contexts, queues and events. Part of galileo.hpp.
#ifndef GALILEO_HANDLES_HPP
#define GALILEO_HANDLES_HPP

#include "options.hpp"

#include <exception>

namespace galileo {
inline namespace v0_2 {

namespace detail {

// Carries what `function` throws past the C call that calls it back.
template <class F> struct Callback {
    F &function;
    std::exception_ptr thrown;

    template <class... A> std::int32_t has_thrown(A... arguments) noexcept {
        try {
            function(arguments...);
        } catch (...) {
            thrown = std::current_exception();
        }
        return thrown != nullptr;
    }
    void finish(galileo_status status) const {
        if (thrown) std::rethrow_exception(thrown);
        check(status);
    }
};

} // namespace detail

struct Device : GALILEO_HANDLE(device) {
    using Handle::Handle;
    // "cpu", "gpu", "gpu:N", or "auto", which GALILEO_DEVICE overrides.
    static Device named(const std::string &name) {
        return detail::make<Device>(galileo_device_named, name.c_str());
    }
    // The best device of a GALILEO_DEVICE kind.
    static Device choose(galileo_device_kind kind) {
        return detail::make<Device>(galileo_device_choose, kind);
    }
    static std::vector<Device> all() {
        std::vector<Device> devices(detail::result<std::size_t>(galileo_device_count));
        for (std::size_t i = 0; i < devices.size(); i++)
            devices[i] = detail::make<Device>(galileo_device_get, i);
        return devices;
    }
    // Its strings live as long as this object.
    galileo_device_info info() const & {
        return detail::filled<galileo_device_info>(galileo_device_get_info, get());
    }
    galileo_device_info info() const && = delete;
    std::string name() const { return info().name; }
};

struct Event : GALILEO_HANDLE(event) {
    using Handle::Handle;
    bool is_done() const { return detail::result<std::int32_t>(galileo_event_is_done, get()) != 0; }
    // A GALILEO_EVENT constant.
    std::int32_t status() const {
        return detail::result<std::int32_t>(galileo_event_get_status, get());
    }
    void wait(const WaitOptions &options = {}) const {
        check(galileo_event_wait_with(get(), &options));
    }
    // In seconds.
    double device_time() const {
        return detail::result<double>(galileo_event_get_device_time, get());
    }
    // The device's seconds from `start` to here. Both need a queue with timing.
    double elapsed_since(const Event &start) const {
        return detail::result<double>(galileo_event_elapsed, start.get(), get());
    }
};

// One that is default-constructed stands for the default queue, in ops and transfers.
struct Queue : GALILEO_HANDLE(queue) {
    using Handle::Handle;
    void flush() const { check(galileo_queue_flush(get())); }
    void synchronize() const { check(galileo_queue_synchronize(get())); }
    Event record() const { return detail::make<Event>(galileo_queue_record, get()); }
    void wait_for(const Event &event) const { check(galileo_queue_wait_for(get(), event.get())); }
    // Makes later work wait for earlier work and for `events`, with which the result completes.
    Event barrier(const std::vector<Event> &events = {}) const {
        return detail::make<Event>(galileo_queue_barrier, get(), events.size(),
                                   detail::handles(events).data());
    }
};

struct Context : GALILEO_HANDLE(context) {
    using Handle::Handle;
    // By default what GALILEO_DEVICE names, else the best GPU, else the CPU.
    explicit Context(const Device &device = Device(), const ContextOptions &options = {})
        : Handle(detail::result<Raw>(galileo_context_new, device.get(), &options)) {}
    Device device() const { return detail::make<Device>(galileo_context_get_device, get()); }
    // Its default queue.
    Queue queue() const { return detail::make<Queue>(galileo_context_get_queue, get()); }
    Queue new_queue(const QueueOptions &options = {}) const {
        return detail::make<Queue>(galileo_queue_new, get(), &options);
    }
    void warm(const std::string &selection = "") const {
        check(galileo_context_warm(get(), selection.c_str()));
    }
    // Compiles into the disk cache the selected programs that are neither there nor embedded.
    // `progress(done, total, program)` is called along the way. What it throws ends the call.
    template <class F> void precompile(const std::string &selection, F progress) const {
        detail::Callback<F> callback{progress, nullptr};
        const auto report = [](void *own, std::size_t done, std::size_t total, const char *name) {
            return static_cast<detail::Callback<F> *>(own)->has_thrown(done, total, name);
        };
        callback.finish(galileo_context_precompile(get(), selection.c_str(), report, &callback));
    }
    void precompile(const std::string &selection = "") const {
        precompile(selection, [](std::size_t, std::size_t, const char *) {});
    }
    // GALILEO_BACKEND_NATIVE or GALILEO_BACKEND_OPENCL.
    std::int32_t backend() const {
        return detail::result<std::int32_t>(galileo_context_get_backend, get());
    }
    // The type that integers become where an op needs floats.
    galileo_dtype default_float() const {
        return detail::result<galileo_dtype>(galileo_context_get_default_float, get());
    }
    // The type in which a tensor of `dtype` meets `number` here.
    galileo_dtype promote(galileo_dtype dtype, const Scalar &number) const {
        return detail::result<galileo_dtype>(galileo_dtype_promote_scalar, dtype, number,
                                             default_float());
    }
    void set_pool_limit(std::uint64_t bytes) const {
        check(galileo_context_set_pool_limit(get(), bytes));
    }
    void trim() const { check(galileo_context_trim(get())); }
    galileo_program_stats program_stats() const {
        return detail::filled<galileo_program_stats>(galileo_context_get_program_stats, get());
    }
    galileo_launch_stats launch_stats() const {
        return detail::filled<galileo_launch_stats>(galileo_context_get_launch_stats, get());
    }
    galileo_memory_stats memory_stats() const {
        return detail::filled<galileo_memory_stats>(galileo_context_get_memory_stats, get());
    }
};

} // namespace v0_2
} // namespace galileo

#endif
