// Errors, element types and the ownership of handles. Part of galileo.hpp.
#ifndef GALILEO_CORE_HPP
#define GALILEO_CORE_HPP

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
inline namespace v0_2 {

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

// The C handle of each object.
template <class T> std::vector<typename T::Raw> handles(const std::vector<T> &objects) {
    std::vector<typename T::Raw> all;
    for (const T &each : objects) all.push_back(each.get());
    return all;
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

// The library's version, such as "0.2.0".
inline std::string version() { return galileo_version(); }

// The bytes in one element.
inline std::size_t dtype_size(galileo_dtype dtype) {
    return detail::result<std::size_t>(galileo_dtype_size, dtype);
}

// The type in which tensors of `a` and `b` meet.
inline galileo_dtype promote(galileo_dtype a, galileo_dtype b) {
    return detail::result<galileo_dtype>(galileo_dtype_promote, a, b);
}

// A number that has a kind but no width.
struct Scalar : galileo_scalar {
    template <class T, class = std::enable_if_t<detail::is_number<T>>>
    Scalar(T number) : galileo_scalar(detail::scalar(number)) {}
};

// Some axes, as in `{0, 2}`. By default all.
struct Axes : std::optional<Shape> {
    Axes() = default;
    Axes(const Shape &named) : optional(named) {}
    Axes(std::initializer_list<std::int64_t> named) : optional(named) {}
    std::size_t size() const { return has_value() ? value().size() : 0; }
    const std::int64_t *data() const { return detail::data(*this); }
};

#define GALILEO_HANDLE(name)                                                                       \
    detail::Handle<galileo_##name, galileo_##name##_retain, galileo_##name##_release>

} // namespace v0_2
} // namespace galileo

#endif
