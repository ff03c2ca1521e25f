// Users' own kernels. Part of galileo.hpp.
#ifndef GALILEO_MODULES_HPP
#define GALILEO_MODULES_HPP

#include "tensor.hpp"

#include <array>

namespace galileo {
inline namespace v0_2 {

namespace detail {

// The type of the numbers that T consists of, where that can be known; otherwise T.
template <class T, class = void> struct Numbers {
    using Type = T;
};
template <class T, std::size_t N> struct Numbers<T[N]> : Numbers<std::remove_cv_t<T>> {};
template <class T, std::size_t N> struct Numbers<std::array<T, N>> : Numbers<T[N]> {};
template <class T> struct Numbers<T, std::enable_if_t<std::is_enum_v<T>>> {
    using Type = std::underlying_type_t<T>;
};
// OpenCL's vectors, such as cl_float2.
template <class T>
struct Numbers<T, std::enable_if_t<std::is_union_v<T> && sizeof(T::s) == sizeof(T)>>
    : Numbers<decltype(T::s)> {};

} // namespace detail

// The argument for a `local` pointer.
struct LocalMemory {
    std::size_t bytes;
};

struct Range {
    Shape size;
    std::optional<Shape> group, offset;

    Range(std::initializer_list<std::int64_t> items) : size(items) {}
    // One work-item for each element of a shape of 1 to 3 dimensions.
    Range(Shape items) : size(std::move(items)) {}
};

struct Kernel : GALILEO_HANDLE(kernel) {
    using Handle::Handle;
    // An argument is a Tensor, a number, an array of numbers for a vector, LocalMemory, or a struct
    // that mirrors the kernel's. Numbers keep their values, and take the parameter's type.
    template <class... A>
    Event launch(const Queue &queue, const Range &range, const A &...arguments) const {
        detail::check_size("the group", range.group, range.size.size());
        detail::check_size("the offset", range.offset, range.size.size());
        auto options = detail::filled<galileo_launch_options>(galileo_launch_options_init);
        options.group = detail::data(range.group), options.offset = detail::data(range.offset);
        const std::vector<galileo_argument> all{argument(arguments)...};
        return detail::make<Event>(galileo_launch, queue.get(), get(), range.size.size(),
                                   range.size.data(), all.size(), all.data(), &options);
    }
    template <class... A> Event operator()(const Range &range, const A &...arguments) const {
        return launch({}, range, arguments...);
    }
    // The strings of these two live as long as this object.
    galileo_kernel_info info() const & {
        return detail::filled<galileo_kernel_info>(galileo_kernel_get_info, get());
    }
    galileo_kernel_info info() const && = delete;
    galileo_parameter_info parameter(std::size_t index) const & {
        return detail::filled<galileo_parameter_info>(galileo_kernel_get_parameter_info, get(),
                                                      index);
    }
    galileo_parameter_info parameter(std::size_t index) const && = delete;

  private:
    static galileo_argument argument(const Tensor &tensor) {
        return galileo_argument_tensor(tensor.get());
    }
    static galileo_argument argument(const LocalMemory &local) {
        return galileo_argument_local(local.bytes);
    }
    template <class T> static galileo_argument argument(const T &value) {
        static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                      "it must be plain data");
        using Number = typename detail::Numbers<T>::Type;
        constexpr galileo_dtype dtype = detail::dtype_or_0<Number>();
        constexpr std::size_t count = sizeof(T) / sizeof(Number);
        if constexpr (detail::is_number<T>) return galileo_argument_scalar(detail::scalar(value));
        else if constexpr (dtype != 0) return galileo_argument_elements(dtype, &value, count);
        else return galileo_argument_bytes(&value, sizeof value);
    }
};

struct Module : GALILEO_HANDLE(module) {
    using Handle::Handle;
    static Module load(const Context &context, const std::string &path) {
        return detail::make<Module>(galileo_module_load, context.get(), path.c_str());
    }
    static Module from_bytes(const Context &context, const void *data, std::size_t size) {
        return detail::make<Module>(galileo_module_from_bytes, context.get(), data, size);
    }
    Kernel kernel(const std::string &name, galileo_dtype dtype = 0) const {
        return detail::make<Kernel>(galileo_module_get_kernel, get(), name.c_str(), dtype);
    }
    // Its kernels, once for each type of a template. Their strings live as long as this object.
    std::vector<galileo_kernel_info> kernels() const & {
        std::vector<galileo_kernel_info> all(
            detail::result<std::size_t>(galileo_module_get_kernel_count, get()));
        for (std::size_t i = 0; i < all.size(); i++)
            all[i] = detail::filled<galileo_kernel_info>(galileo_module_get_kernel_info, get(), i);
        return all;
    }
    std::vector<galileo_kernel_info> kernels() const && = delete;
};

} // namespace v0_2
} // namespace galileo

#endif
