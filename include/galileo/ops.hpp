// The ops as functions and operators. Part of galileo.hpp.
#ifndef GALILEO_OPS_HPP
#define GALILEO_OPS_HPP

#include "handles.hpp"

namespace galileo {
inline namespace v0_1 {

// A tensor, or a number that takes the type of the tensor that it meets.
struct Operand : GALILEO_HANDLE(tensor) {
    Operand(const Tensor &tensor) : Handle(tensor) {}
    template <class T, class = std::enable_if_t<detail::is_number<T>>>
    Operand(T number)
        : Handle(detail::result<Raw>(galileo_tensor_from_scalar, detail::scalar(number))) {}
};

// exp(x) and exp_into(x, out), add(a, b) and add_into(a, b, out), and so on for each op.
#define GALILEO_FUNCTIONS(name, op)                                                                \
    inline Tensor name(const Tensor &x, const Queue &queue = {}) {                                 \
        return detail::make<Tensor>(galileo_unary, queue.get(), op, x.get(), nullptr);             \
    }                                                                                              \
    inline void name##_into(const Tensor &x, const Tensor &out, const Queue &queue = {}) {         \
        check(galileo_unary_into(queue.get(), op, x.get(), nullptr, out.get()));                   \
    }
GALILEO_EACH_UNARY_OP(GALILEO_FUNCTIONS)
#undef GALILEO_FUNCTIONS

#define GALILEO_FUNCTIONS(name, op)                                                                \
    inline Tensor name(const Operand &a, const Operand &b, const Queue &queue = {}) {              \
        return detail::make<Tensor>(galileo_binary, queue.get(), op, a.get(), b.get(), nullptr);   \
    }                                                                                              \
    inline void name##_into(const Operand &a, const Operand &b, const Tensor &out,                 \
                            const Queue &queue = {}) {                                             \
        check(galileo_binary_into(queue.get(), op, a.get(), b.get(), nullptr, out.get()));         \
    }
GALILEO_EACH_BINARY_OP(GALILEO_FUNCTIONS)
#undef GALILEO_FUNCTIONS

// The operators follow NumPy: `/` of integers gives floats, and `%` takes the sign of the divisor.
// clang-format off
#define GALILEO_EACH_OPERATOR(UPDATING, COMPARING) \
    UPDATING(+, add) \
    UPDATING(-, subtract) \
    UPDATING(*, multiply) \
    UPDATING(/, divide) \
    UPDATING(%, remainder) \
    UPDATING(&, bitwise_and) \
    UPDATING(|, bitwise_or) \
    UPDATING(^, bitwise_xor) \
    UPDATING(<<, bitwise_left_shift) \
    UPDATING(>>, bitwise_right_shift) \
    COMPARING(==, equal) \
    COMPARING(!=, not_equal) \
    COMPARING(<, less) \
    COMPARING(<=, less_equal) \
    COMPARING(>, greater) \
    COMPARING(>=, greater_equal)
// clang-format on
#define GALILEO_OPERATOR(symbol, name)                                                             \
    inline Tensor operator symbol(const Operand &a, const Operand &b) { return name(a, b); }
#define GALILEO_OPERATORS(symbol, name)                                                            \
    GALILEO_OPERATOR(symbol, name)                                                                 \
    inline const Tensor &operator symbol## = (const Tensor &a, const Operand &b) {                 \
        return name##_into(a, b, a), a;                                                            \
    }
GALILEO_EACH_OPERATOR(GALILEO_OPERATORS, GALILEO_OPERATOR)
#undef GALILEO_OPERATORS
#undef GALILEO_OPERATOR
inline Tensor operator-(const Tensor &x) { return negative(x); }
inline Tensor operator~(const Tensor &x) { return bitwise_invert(x); }
inline Tensor operator!(const Tensor &x) { return logical_not(x); }

inline Tensor copy(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_copy, queue.get(), x.get(), nullptr);
}
inline Tensor cast(const Tensor &x, galileo_dtype dtype, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_cast, queue.get(), x.get(), dtype, nullptr);
}
// Broadcasts and casts `x` to `out`.
inline void assign(const Operand &x, const Tensor &out, const Queue &queue = {}) {
    check(galileo_cast_into(queue.get(), x.get(), nullptr, out.get()));
}
inline Tensor where(const Tensor &condition, const Operand &a, const Operand &b,
                    const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_where, queue.get(), condition.get(), a.get(), b.get(),
                                nullptr);
}
inline Tensor clip(const Tensor &x, const Operand &low, const Operand &high,
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_clip, queue.get(), x.get(), low.get(), high.get(), nullptr);
}
inline Tensor take(const Tensor &x, const Tensor &indices, std::int64_t axis = 0,
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_take, queue.get(), x.get(), indices.get(), axis, nullptr);
}

namespace detail {
// `given`, which must be a queue of `context`, or else the default one. A C call that creates a
// tensor sees only the queue, so the library checks it here against a tensor with no elements.
inline Queue queue_of(const Context &context, const Queue &given) {
    if (!given.get()) return context.queue();
    return assign(false, Tensor(context, GALILEO_DTYPE_BOOL, {0}), given), given;
}
} // namespace detail

template <class T>
Tensor full(const Context &context, const Shape &shape, T value, const Queue &queue = {}) {
    const Tensor out(context, dtype_of<T>(), shape);
    return assign(value, out, queue), out;
}

template <class T>
Tensor arange(const Context &context, T start, T stop, T step = 1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_arange, detail::queue_of(context, queue).get(),
                                detail::scalar(start), detail::scalar(stop), detail::scalar(step),
                                dtype_of<T>(), nullptr);
}

template <class T>
Tensor linspace(const Context &context, T start, T stop, std::int64_t count, bool endpoint = true,
                const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_linspace, detail::queue_of(context, queue).get(),
                                detail::scalar(start), detail::scalar(stop), count, endpoint,
                                dtype_of<T>(), nullptr);
}

#define GALILEO_FUNCTION(name)                                                                     \
    inline Tensor name(const std::vector<Tensor> &pieces, std::int64_t axis = 0,                   \
                       const Queue &queue = {}) {                                                  \
        std::vector<galileo_tensor *> all;                                                         \
        for (const Tensor &piece : pieces) all.push_back(piece.get());                             \
        return detail::make<Tensor>(galileo_##name, queue.get(), all.size(), all.data(), axis,     \
                                    nullptr);                                                      \
    }
GALILEO_FUNCTION(concat)
GALILEO_FUNCTION(stack)
#undef GALILEO_FUNCTION

inline Tensor roll(const Tensor &x, std::int64_t shift, std::int64_t axis,
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_roll, queue.get(), x.get(), std::size_t{1}, &shift, &axis,
                                nullptr);
}

// GALILEO_PAD_CONSTANT pads with zeros.
inline Tensor pad(const Tensor &x, const Shape &before, const Shape &after,
                  galileo_pad_mode mode = GALILEO_PAD_CONSTANT, const Queue &queue = {}) {
    detail::check_size("before", before, x.ndim());
    detail::check_size("after", after, x.ndim());
    return detail::make<Tensor>(galileo_pad, queue.get(), x.get(), before.data(), after.data(),
                                mode, galileo_scalar_bool(0), nullptr);
}

struct ReduceOptions {
    // By default all.
    std::optional<Shape> axes;
    bool keep_dims = false;
    // The other fields of galileo_reduce_options.
    galileo_dtype dtype = 0;
    double correction = 0, order = 2;

    ReduceOptions() = default;
    ReduceOptions(std::initializer_list<std::int64_t> named) : axes(named) {}

    // It points into this object.
    galileo_reduce_options to_c() const {
        auto options = detail::filled<galileo_reduce_options>(galileo_reduce_options_init);
        options.axes = detail::data(axes), options.axis_count = axes ? axes->size() : 0;
        options.keep_dims = keep_dims, options.dtype = dtype;
        options.correction = correction, options.order = order;
        return options;
    }
};

inline Tensor reduce(galileo_reduce_op op, const Tensor &x, const ReduceOptions &given = {},
                     const Queue &queue = {}) {
    const galileo_reduce_options options = given.to_c();
    return detail::make<Tensor>(galileo_reduce, queue.get(), op, x.get(), &options);
}

// sum(x) is over all axes, and sum(x, {0, 2}) over those.
#define GALILEO_FUNCTION(name, op)                                                                 \
    inline Tensor name(const Tensor &x, const ReduceOptions &options = {},                         \
                       const Queue &queue = {}) {                                                  \
        return reduce(op, x, options, queue);                                                      \
    }
GALILEO_EACH_REDUCE_OP(GALILEO_FUNCTION)
#undef GALILEO_FUNCTION

inline Tensor cumulative(galileo_cumulative_op op, const Tensor &x, std::int64_t axis,
                         const CumulativeOptions &options = {}, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_cumulative, queue.get(), op, x.get(), axis, &options);
}

struct FftOptions {
    // By default the last, or as many last ones as there are lengths.
    std::optional<Shape> axes;
    // To which the input is cut or padded with zeros.
    std::optional<Shape> lengths;
    std::int32_t norm = GALILEO_NORM_BACKWARD;

    FftOptions() = default;
    FftOptions(std::initializer_list<std::int64_t> named) : axes(named) {}

    // It points into this object.
    galileo_fft_options to_c() const {
        auto options = detail::filled<galileo_fft_options>(galileo_fft_options_init);
        const std::size_t count = axes ? axes->size() : lengths ? lengths->size() : 1;
        detail::check_size("lengths", lengths, count);
        options.axis_count = static_cast<std::uint32_t>(count);
        options.axes = detail::data(axes), options.lengths = detail::data(lengths),
        options.norm = norm;
        return options;
    }
};

#define GALILEO_FUNCTIONS(name, kind)                                                              \
    inline Tensor name(const Tensor &x, const FftOptions &given = {}, const Queue &queue = {}) {   \
        const galileo_fft_options options = given.to_c();                                          \
        return detail::make<Tensor>(galileo_fft, queue.get(), kind, x.get(), &options);            \
    }                                                                                              \
    inline void name##_into(const Tensor &x, const Tensor &out, const FftOptions &given = {},      \
                            const Queue &queue = {}) {                                             \
        const galileo_fft_options options = given.to_c();                                          \
        check(galileo_fft_into(queue.get(), kind, x.get(), &options, out.get()));                  \
    }
GALILEO_FUNCTIONS(fft, GALILEO_FFT_FORWARD)
GALILEO_FUNCTIONS(ifft, GALILEO_FFT_INVERSE)
GALILEO_FUNCTIONS(rfft, GALILEO_FFT_REAL_FORWARD)
GALILEO_FUNCTIONS(irfft, GALILEO_FFT_REAL_INVERSE)
GALILEO_FUNCTIONS(hfft, GALILEO_FFT_HERMITIAN_FORWARD)
GALILEO_FUNCTIONS(ihfft, GALILEO_FFT_HERMITIAN_INVERSE)
#undef GALILEO_FUNCTIONS

struct ShiftOptions {
    // By default all.
    std::optional<Shape> axes;

    ShiftOptions() = default;
    ShiftOptions(std::initializer_list<std::int64_t> named) : axes(named) {}
};

#define GALILEO_FUNCTION(name, is_inverse)                                                         \
    inline Tensor name(const Tensor &x, const ShiftOptions &given = {}, const Queue &queue = {}) { \
        return detail::make<Tensor>(galileo_fft_shift, queue.get(), x.get(),                       \
                                    given.axes ? given.axes->size() : 0, detail::data(given.axes), \
                                    is_inverse, nullptr);                                          \
    }
GALILEO_FUNCTION(fftshift, 0)
GALILEO_FUNCTION(ifftshift, 1)
#undef GALILEO_FUNCTION

struct ConvolveOptions {
    // By default all.
    std::optional<Shape> axes;
    std::int32_t mode = GALILEO_CONVOLVE_FULL;

    ConvolveOptions() = default;
    ConvolveOptions(std::initializer_list<std::int64_t> named) : axes(named) {}

    // It points into this object.
    galileo_convolve_options to_c() const {
        auto options = detail::filled<galileo_convolve_options>(galileo_convolve_options_init);
        options.axis_count = static_cast<std::uint32_t>(axes ? axes->size() : 0);
        options.axes = detail::data(axes), options.mode = mode;
        return options;
    }
};

#define GALILEO_FUNCTION(name)                                                                     \
    inline Tensor name(const Tensor &a, const Tensor &b, const ConvolveOptions &given = {},        \
                       const Queue &queue = {}) {                                                  \
        const galileo_convolve_options options = given.to_c();                                     \
        return detail::make<Tensor>(galileo_##name, queue.get(), a.get(), b.get(), &options);      \
    }
GALILEO_FUNCTION(convolve)
GALILEO_FUNCTION(correlate)
#undef GALILEO_FUNCTION

inline Tensor matmul(const Tensor &a, const Tensor &b, const MatmulOptions &options = {},
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_matmul, queue.get(), a.get(), b.get(), &options);
}
inline void matmul_into(const Tensor &a, const Tensor &b, const Tensor &out,
                        const MatmulOptions &options = {}, const Queue &queue = {}) {
    check(galileo_matmul_into(queue.get(), a.get(), b.get(), &options, out.get()));
}
inline Tensor vecdot(const Tensor &a, const Tensor &b, std::int64_t axis = -1,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_vecdot, queue.get(), a.get(), b.get(), axis, nullptr);
}

} // namespace v0_1
} // namespace galileo

#endif
