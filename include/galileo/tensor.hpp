// Tensors, their views and transfers, and host memory. Part of galileo.hpp.
#ifndef GALILEO_TENSOR_HPP
#define GALILEO_TENSOR_HPP

#include "handles.hpp"

#include <ostream>

namespace galileo {
inline namespace v0_2 {

// One entry of `Tensor::index`. Python's `x[1, 2:, None]` is
// `x.index({1, Subscript::slice(2), Subscript::new_axis()})`.
struct Subscript : galileo_subscript {
    Subscript(std::int64_t index) : galileo_subscript{GALILEO_SUBSCRIPT_AT, 0, index, 0, 0} {}
    static Subscript slice(std::int64_t start = 0, std::int64_t stop = INT64_MAX,
                           std::int64_t step = 1) {
        return {GALILEO_SUBSCRIPT_SLICE, start, stop, step};
    }
    static Subscript new_axis() { return {GALILEO_SUBSCRIPT_NEW_AXIS, 0, 0, 0}; }
    static Subscript ellipsis() { return {GALILEO_SUBSCRIPT_ELLIPSIS, 0, 0, 0}; }

  private:
    Subscript(std::int32_t which, std::int64_t from, std::int64_t to, std::int64_t by)
        : galileo_subscript{which, 0, from, to, by} {}
};
static_assert(sizeof(Subscript) == sizeof(galileo_subscript), "C takes an array of them");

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

    // Each starts a transfer. `values` must stay valid, and be left alone, until its event
    // completes. A bool may hold only 0 or 1, so bools cannot be read this way.
    template <class T>
    Event write_async(const T *values, std::size_t count, const Queue &queue = {}) const {
        return detail::make<Event>(galileo_tensor_write_async, queue.get(), holding<T>(), values,
                                   count * sizeof(T), nullptr, nullptr);
    }
    template <class T>
    Event read_async(T *values, std::size_t count, const Queue &queue = {}) const {
        static_assert(!std::is_same_v<T, bool>, "read bools with `read`, or reinterpret them");
        return detail::make<Event>(galileo_tensor_read_async, queue.get(), holding<T>(), values,
                                   count * sizeof(T), nullptr, nullptr);
    }
    // After this event a read, or with `writes` a write, has nothing to wait for.
    Event record_ready(bool writes, const Queue &queue = {}) const {
        return detail::make<Event>(galileo_tensor_record_ready, queue.get(), get(), writes);
    }

    // False only if no byte lies in both tensors.
    bool may_share_memory(const Tensor &other) const {
        const Raw both[] = {get(), other.get()};
        return detail::result<std::int32_t>(galileo_tensors_may_share_memory, std::size_t{2}, both);
    }

#include "views.inc"

    Tensor operator[](std::int64_t index) const { return select(0, index); }
    // The view that runs backwards along all axes.
    Tensor flip() const {
        return detail::make<Tensor>(galileo_tensor_flip, get(), std::size_t{0}, nullptr);
    }
    // The views at each index along `axis`.
    std::vector<Tensor> unstack(std::int64_t axis = 0) const {
        const Tensor rows = moveaxis({axis}, {0});
        std::vector<Tensor> all;
        for (std::int64_t i = 0, count = rows.shape()[0]; i < count; i++) all.push_back(rows[i]);
        return all;
    }

  private:
    template <class T> Raw holding() const {
        if (dtype() == dtype_of<T>()) return get();
        throw Error(GALILEO_ERROR_TYPE, std::string("the tensor holds ") +
                                            galileo_dtype_name(dtype()) + ", not " +
                                            galileo_dtype_name(dtype_of<T>()));
    }
};

// Waits for `x`, and prints its elements: of a large tensor, those at the edges.
inline std::ostream &operator<<(std::ostream &stream, const Tensor &x) {
    auto write = [&](const char *text) { stream << text; };
    detail::Callback<decltype(write)> callback{write, nullptr};
    const auto receive = [](void *own, const char *text) {
        static_cast<decltype(callback) *>(own)->has_thrown(text);
    };
    return callback.finish(galileo_tensor_print(nullptr, x.get(), receive, &callback)), stream;
}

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

} // namespace v0_2
} // namespace galileo

#endif
