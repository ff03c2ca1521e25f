// Errors, devices, queues, tensors and host memory. Part of galileo.hpp.
#ifndef GALILEO_HANDLES_HPP
#define GALILEO_HANDLES_HPP

#include <galileo.h>

#include <complex>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace galileo {

// A failed call, with its GALILEO_ERROR constant.
class Error : public std::runtime_error {
  public:
    Error(galileo_status status, const std::string &what) : runtime_error(what), status_(status) {}
    galileo_status status() const noexcept { return status_; }

  private:
    galileo_status status_;
};

// Inline code knows the sizes of structs, so that of two releases must not share symbols.
inline namespace v0_1 {

using Shape = std::vector<std::int64_t>;

// Throws unless a call of the C API has succeeded.
inline void check(galileo_status status) {
    if (status != GALILEO_OK) throw Error(status, galileo_last_error());
}

// The stored forms of the types that C++17 lacks.
struct Float16 {
    std::uint16_t bits;
};
struct BFloat16 {
    std::uint16_t bits;
};
struct Complex32 {
    Float16 re, im;
};

namespace detail {

template <class T> constexpr galileo_dtype dtype_or_0() {
    constexpr int width = (sizeof(T) >= 2) + (sizeof(T) >= 4) + (sizeof(T) >= 8);
    if (std::is_same_v<T, bool>) return GALILEO_DTYPE_BOOL;
    if (std::is_integral_v<T> && sizeof(T) <= 8)
        return (std::is_signed_v<T> ? GALILEO_DTYPE_I8 : GALILEO_DTYPE_U8) + width;
    if (std::is_same_v<T, Float16>) return GALILEO_DTYPE_F16;
    if (std::is_same_v<T, BFloat16>) return GALILEO_DTYPE_BF16;
    if (std::is_same_v<T, float>) return GALILEO_DTYPE_F32;
    if (std::is_same_v<T, double>) return GALILEO_DTYPE_F64;
    if (std::is_same_v<T, Complex32>) return GALILEO_DTYPE_COMPLEX32;
    if (std::is_same_v<T, std::complex<float>>) return GALILEO_DTYPE_COMPLEX64;
    return std::is_same_v<T, std::complex<double>> ? GALILEO_DTYPE_COMPLEX128 : 0;
}

template <class T> constexpr bool is_number = std::is_arithmetic_v<T>;
template <class T> constexpr bool is_number<std::complex<T>> = true;

template <class T> galileo_scalar scalar(T x) {
    if constexpr (std::is_floating_point_v<T>) {
        return galileo_scalar_f64(static_cast<double>(x));
    } else if constexpr (!std::is_integral_v<T>) {
        return galileo_scalar_complex(static_cast<double>(x.real()), static_cast<double>(x.imag()));
    } else if constexpr (std::is_signed_v<T>) {
        return galileo_scalar_i64(x);
    } else {
        return std::is_same_v<T, bool> ? galileo_scalar_bool(x != 0) : galileo_scalar_u64(x);
    }
}

// What a C function stores through its last argument.
template <class T, class F, class... A> T result(F function, A... arguments) {
    T value;
    check(function(arguments..., &value));
    return value;
}

// What one fills in, given the struct and its size.
template <class T, class F, class... A> T filled(F function, A... arguments) {
    T value;
    check(function(arguments..., &value, sizeof value));
    return value;
}

// NULL means "all" or "the default" in C, so an empty list needs another address.
inline const std::int64_t *data(const Shape &list) {
    static const std::int64_t none = 0;
    return list.empty() ? &none : list.data();
}

inline const std::int64_t *data(const std::optional<Shape> &list) {
    return list ? data(*list) : nullptr;
}

inline void check_size(const char *name, const std::optional<Shape> &list, std::size_t size) {
    if (list && list->size() != size)
        throw Error(GALILEO_ERROR_SHAPE, name + (" needs " + std::to_string(size)) + " entries");
}

// One reference to a C handle, or none.
template <class C, C *(*retain)(C *), void (*release)(C *)> class Handle {
  public:
    using Raw = C *;
    Handle() = default;
    // Takes over the caller's reference.
    explicit Handle(C *owned) noexcept : raw_(owned) {}
    Handle(const Handle &other) noexcept : raw_(retain(other.raw_)) {}
    Handle(Handle &&other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
    Handle &operator=(Handle other) noexcept { return std::swap(raw_, other.raw_), *this; }
    ~Handle() { release(raw_); }
    C *get() const noexcept { return raw_; }

  private:
    C *raw_ = nullptr;
};

template <class T, class F, class... A> T make(F function, A... arguments) {
    return T(result<typename T::Raw>(function, arguments...));
}

} // namespace detail

// The GALILEO_DTYPE constant of an element type.
template <class T> constexpr galileo_dtype dtype_of() {
    static_assert(detail::dtype_or_0<T>() != 0, "this is no element type of Galileo's");
    return detail::dtype_or_0<T>();
}

#define GALILEO_HANDLE(name)                                                                       \
    detail::Handle<galileo_##name, galileo_##name##_retain, galileo_##name##_release>

// A C options struct that starts with its defaults.
#define GALILEO_OPTIONS(Name, name)                                                                \
    struct Name : galileo_##name##_options {                                                       \
        Name() { check(galileo_##name##_options_init(this, sizeof(*this))); }                      \
    }
GALILEO_OPTIONS(ContextOptions, context);
GALILEO_OPTIONS(QueueOptions, queue);
GALILEO_OPTIONS(TensorOptions, tensor);
GALILEO_OPTIONS(WaitOptions, wait);
GALILEO_OPTIONS(MatmulOptions, matmul);
GALILEO_OPTIONS(CumulativeOptions, cumulative);
#undef GALILEO_OPTIONS

struct Device : GALILEO_HANDLE(device) {
    using Handle::Handle;
    // "cpu", "gpu", "gpu:N", or "auto", which GALILEO_DEVICE overrides.
    static Device named(const std::string &name) {
        return detail::make<Device>(galileo_device_named, name.c_str());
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
};

// One that is default-constructed stands for the default queue, in ops and transfers.
struct Queue : GALILEO_HANDLE(queue) {
    using Handle::Handle;
    void flush() const { check(galileo_queue_flush(get())); }
    void synchronize() const { check(galileo_queue_synchronize(get())); }
    Event record() const { return detail::make<Event>(galileo_queue_record, get()); }
    void wait_for(const Event &event) const { check(galileo_queue_wait_for(get(), event.get())); }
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
    void trim() const { check(galileo_context_trim(get())); }
    galileo_program_stats program_stats() const {
        return detail::filled<galileo_program_stats>(galileo_context_get_program_stats, get());
    }
    galileo_memory_stats memory_stats() const {
        return detail::filled<galileo_memory_stats>(galileo_context_get_memory_stats, get());
    }
};

class Tensor : public GALILEO_HANDLE(tensor) {
  public:
    using Handle::Handle;
    Tensor() = default;
    Tensor(const Tensor &) = default;
    Tensor(Tensor &&) = default;
    // This rebinds a variable. `x[0] = y` does not compile: `assign(y, x[0])` writes elements.
    Tensor &operator=(Tensor other) & noexcept {
        return Handle::operator=(std::move(other)), *this;
    }
    // Row-major, with unspecified contents.
    Tensor(const Context &context, galileo_dtype dtype, const Shape &shape,
           const TensorOptions &options = {})
        : Handle(detail::result<Raw>(galileo_tensor_new, context.get(), dtype, shape.size(),
                                     shape.data(), &options)) {}
    // Row-major, with a copy of `values`.
    template <class T>
    Tensor(const Context &context, const std::vector<T> &values, const Shape &shape)
        : Tensor(context, dtype_of<T>(), shape) {
        write(values);
    }
    template <class T>
    Tensor(const Context &context, const std::vector<T> &values)
        : Tensor(context, values, {static_cast<std::int64_t>(values.size())}) {}

    // A view of row-major host memory, which must outlive it and its views. Const memory gives a
    // read-only one.
    template <class T>
    static Tensor from_host(const Context &context, T *values, const Shape &shape) {
        using Element = std::remove_const_t<T>;
        auto options = detail::filled<galileo_host_options>(galileo_host_options_init);
        options.read_only = std::is_const_v<T>;
        return detail::make<Tensor>(galileo_tensor_from_host, context.get(), dtype_of<Element>(),
                                    shape.size(), shape.data(), const_cast<Element *>(values),
                                    &options);
    }
    Event copy_to_device(const Queue &queue = {}) const {
        return detail::make<Event>(galileo_tensor_copy_to_device, queue.get(), get());
    }
    Event copy_to_host(const Queue &queue = {}) const {
        return detail::make<Event>(galileo_tensor_copy_to_host, queue.get(), get());
    }

    galileo_tensor_info info() const {
        return detail::filled<galileo_tensor_info>(galileo_tensor_get_info, get());
    }
    Context context() const { return detail::make<Context>(galileo_tensor_get_context, get()); }
    galileo_dtype dtype() const { return info().dtype; }
    std::size_t ndim() const { return info().ndim; }
    std::size_t size() const { return static_cast<std::size_t>(info().count); }
    Shape shape() const { return {info().shape, info().shape + ndim()}; }
    Shape strides() const { return {info().strides, info().strides + ndim()}; }

    // Transfers take all elements, in row-major order. T must be their type.
    template <class T>
    void write(const T *values, std::size_t count, const Queue &queue = {}) const {
        check(galileo_tensor_write(queue.get(), holding<T>(), values, count * sizeof(T)));
    }
    template <class T> void read(T *values, std::size_t count, const Queue &queue = {}) const {
        if constexpr (std::is_same_v<T, bool>) {
            const auto flags = to_vector<bool>(queue);
            if (count != flags.size())
                throw Error(GALILEO_ERROR_SHAPE, "count is not the tensor's size");
            for (const bool flag : flags) *values++ = flag;
        } else {
            check(galileo_tensor_read(queue.get(), holding<T>(), values, count * sizeof(T)));
        }
    }
    template <class T> void write(const std::vector<T> &values, const Queue &queue = {}) const {
        if constexpr (std::is_same_v<T, bool>) {
            const std::vector<unsigned char> bytes(values.begin(), values.end());
            check(galileo_tensor_write(queue.get(), holding<T>(), bytes.data(), bytes.size()));
        } else {
            write(values.data(), values.size(), queue);
        }
    }
    template <class T> std::vector<T> to_vector(const Queue &queue = {}) const {
        // Any byte but 0 is true in a tensor, and only 1 in C++.
        std::vector<std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>> values(size());
        check(galileo_tensor_read(queue.get(), holding<T>(), values.data(), size() * sizeof(T)));
        if constexpr (std::is_same_v<T, bool>) return {values.begin(), values.end()};
        else return values;
    }
    // Its only element.
    template <class T> T item(const Queue &queue = {}) const {
        T value;
        read(&value, 1, queue);
        return value;
    }

    // Views, which share its buffer.
    Tensor slice(std::int64_t axis, std::int64_t start, std::int64_t stop = INT64_MAX,
                 std::int64_t step = 1) const {
        return view(galileo_tensor_slice, axis, start, stop, step);
    }
    Tensor select(std::int64_t axis, std::int64_t index) const {
        return view(galileo_tensor_select, axis, index);
    }
    Tensor operator[](std::int64_t index) const { return select(0, index); }
    Tensor reshape(const Shape &to) const {
        return view(galileo_tensor_reshape, to.size(), to.data());
    }
    Tensor permute(const Shape &axes) const {
        return view(galileo_tensor_permute, axes.size(), axes.data());
    }
    Tensor matrix_transpose() const { return view(galileo_tensor_matrix_transpose); }
    Tensor diagonal(std::int64_t offset = 0) const { return view(galileo_tensor_diagonal, offset); }
    Tensor broadcast_to(const Shape &to) const {
        return view(galileo_tensor_broadcast_to, to.size(), to.data());
    }
    Tensor sliding_window(std::int64_t axis, std::int64_t length, std::int64_t step = 1) const {
        return view(galileo_tensor_sliding_window, axis, length, step);
    }
    Tensor flip(const Shape &axes) const {
        return view(galileo_tensor_flip, axes.size(), detail::data(axes));
    }
    Tensor real() const { return view(galileo_tensor_real); }
    Tensor imag() const { return view(galileo_tensor_imag); }
    Tensor reinterpret(galileo_dtype to) const { return view(galileo_tensor_reinterpret, to); }

  private:
    template <class F, class... A> Tensor view(F function, A... arguments) const {
        return detail::make<Tensor>(function, get(), arguments...);
    }
    template <class T> Raw holding() const {
        if (dtype() == dtype_of<T>()) return get();
        throw Error(GALILEO_ERROR_TYPE, std::string("the tensor holds ") +
                                            galileo_dtype_name(dtype()) + ", not " +
                                            galileo_dtype_name(dtype_of<T>()));
    }
};

// A tensor's elements in host memory, at its strides, for as long as this or a copy lives.
template <class T> struct Mapping : GALILEO_HANDLE(mapping) {
    // A const T maps it for reading, and any other for reading and writing.
    explicit Mapping(const Tensor &tensor, const Queue &queue = {})
        : Handle(
              detail::result<Raw>(galileo_tensor_map, queue.get(), tensor.get(),
                                  std::is_const_v<T> ? GALILEO_MAP_READ : GALILEO_MAP_READ_WRITE)) {
        if (tensor.dtype() != dtype_of<std::remove_const_t<T>>())
            throw Error(GALILEO_ERROR_TYPE, "the tensor has another type");
    }
    T *data() const {
        return static_cast<T *>(detail::result<void *>(galileo_mapping_get_data, get()));
    }
};

// Page-locked host memory for `count` elements.
template <class T> struct Pinned : GALILEO_HANDLE(pinned) {
    Pinned(const Context &context, std::size_t count)
        : Handle(detail::result<Raw>(galileo_pinned_new, context.get(),
                                     count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T))) {
    }
    T *data() const {
        return static_cast<T *>(detail::result<void *>(galileo_pinned_get_data, get()));
    }
};

} // namespace v0_1
} // namespace galileo

#endif
