// The ops by their own names, operators, and shorter forms. Part of galileo.hpp.
#ifndef GALILEO_OPS_HPP
#define GALILEO_OPS_HPP

#include "calls.hpp"

namespace galileo {
inline namespace v0_2 {

// exp(x) and exp_into(x, out), add(a, b) and add_into(a, b, out), and so on for each op.
#define GALILEO_FUNCTIONS(name, op)                                                                \
    inline Tensor name(const Tensor &x, const Queue &queue = {}) { return unary(op, x, queue); }   \
    inline void name##_into(const Tensor &x, const Tensor &out, const Queue &queue = {}) {         \
        unary_into(op, x, out, queue);                                                             \
    }
GALILEO_EACH_UNARY_OP(GALILEO_FUNCTIONS)
#undef GALILEO_FUNCTIONS

#define GALILEO_FUNCTIONS(name, op)                                                                \
    inline Tensor name(const Operand &a, const Operand &b, const Queue &queue = {}) {              \
        return binary(op, a, b, queue);                                                            \
    }                                                                                              \
    inline void name##_into(const Operand &a, const Operand &b, const Tensor &out,                 \
                            const Queue &queue = {}) {                                             \
        binary_into(op, a, b, out, queue);                                                         \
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

// Broadcasts and casts `x` to `out`.
inline void assign(const Operand &x, const Tensor &out, const Queue &queue = {}) {
    cast_into(x, out, queue);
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
    return arange(detail::queue_of(context, queue), start, stop, step, dtype_of<T>());
}

template <class T>
Tensor linspace(const Context &context, T start, T stop, std::int64_t count, bool endpoint = true,
                const Queue &queue = {}) {
    return linspace(detail::queue_of(context, queue), start, stop, count, endpoint, dtype_of<T>());
}

inline Tensor roll(const Tensor &x, std::int64_t shift, std::int64_t axis,
                   const Queue &queue = {}) {
    return roll(x, Shape{shift}, Axes{axis}, queue);
}

// GALILEO_PAD_CONSTANT pads with zeros.
inline Tensor pad(const Tensor &x, const Shape &before, const Shape &after,
                  galileo_pad_mode mode = GALILEO_PAD_CONSTANT, const Queue &queue = {}) {
    return pad(x, before, after, mode, Scalar(false), queue);
}

// sum(x) is over all axes, and sum(x, {0, 2}) over those.
#define GALILEO_FUNCTIONS(name, op)                                                                \
    inline Tensor name(const Tensor &x, const ReduceOptions &options = {},                         \
                       const Queue &queue = {}) {                                                  \
        return reduce(op, x, options, queue);                                                      \
    }                                                                                              \
    inline void name##_into(const Tensor &x, const Tensor &out, const ReduceOptions &options = {}, \
                            const Queue &queue = {}) {                                             \
        reduce_into(op, x, out, options, queue);                                                   \
    }
GALILEO_EACH_REDUCE_OP(GALILEO_FUNCTIONS)
#undef GALILEO_FUNCTIONS

#define GALILEO_FUNCTIONS(name, kind)                                                              \
    inline Tensor name(const Tensor &x, const FftOptions &options = {}, const Queue &queue = {}) { \
        return fft(kind, x, options, queue);                                                       \
    }                                                                                              \
    inline void name##_into(const Tensor &x, const Tensor &out, const FftOptions &options = {},    \
                            const Queue &queue = {}) {                                             \
        fft_into(kind, x, out, options, queue);                                                    \
    }
GALILEO_FUNCTIONS(fft, GALILEO_FFT_FORWARD)
GALILEO_FUNCTIONS(ifft, GALILEO_FFT_INVERSE)
GALILEO_FUNCTIONS(rfft, GALILEO_FFT_REAL_FORWARD)
GALILEO_FUNCTIONS(irfft, GALILEO_FFT_REAL_INVERSE)
GALILEO_FUNCTIONS(hfft, GALILEO_FFT_HERMITIAN_FORWARD)
GALILEO_FUNCTIONS(ihfft, GALILEO_FFT_HERMITIAN_INVERSE)
#undef GALILEO_FUNCTIONS

#define GALILEO_FUNCTION(name, is_inverse)                                                         \
    inline Tensor name(const Tensor &x, const ShiftOptions &given = {}, const Queue &queue = {}) { \
        return fft_shift(x, given.axes ? Axes(*given.axes) : Axes(), is_inverse, queue);           \
    }
GALILEO_FUNCTION(fftshift, false)
GALILEO_FUNCTION(ifftshift, true)
#undef GALILEO_FUNCTION

// The least length from `target` on that transforms quickly.
inline std::int64_t next_fast_len(std::int64_t target, bool is_real = false) {
    return detail::result<std::int64_t>(galileo_fft_next_fast_len, target, is_real);
}

} // namespace v0_2
} // namespace galileo

#endif
