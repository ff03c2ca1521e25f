// What ops take besides tensors and options. Part of galileo.hpp.
#ifndef GALILEO_ARGUMENTS_HPP
#define GALILEO_ARGUMENTS_HPP

#include <algorithm>
#include <array>

#include "tensor.hpp"

namespace galileo {
inline namespace v0_2 {

// A tensor, or a number that takes the type of the tensor that it meets.
struct Operand : GALILEO_HANDLE(tensor) {
    Operand(const Tensor &tensor) : Handle(tensor) {}
    // For a bound that `clip` does without.
    Operand(std::nullopt_t) {}
    template <class T, class = std::enable_if_t<detail::is_number<T>>>
    Operand(T number)
        : Handle(detail::result<Raw>(galileo_tensor_from_scalar, detail::scalar(number))) {}
};

// A transform of inputs of one type and shape, with its tables kept on the device.
struct FftPlan : GALILEO_HANDLE(fft_plan) {
    using Handle::Handle;
    FftPlan(const Context &context, galileo_fft_kind kind, galileo_dtype dtype, const Shape &shape,
            const FftOptions &options = {})
        : Handle(planned(context, kind, dtype, shape, options.to_c())) {}
    // Its shape lives as long as this object.
    galileo_fft_plan_info info() const & {
        return detail::filled<galileo_fft_plan_info>(galileo_fft_plan_get_info, get());
    }
    galileo_fft_plan_info info() const && = delete;

  private:
    static Raw planned(const Context &context, galileo_fft_kind kind, galileo_dtype dtype,
                       const Shape &shape, const galileo_fft_options &options) {
        return detail::result<Raw>(galileo_fft_plan_new, context.queue().get(), kind, dtype,
                                   shape.size(), shape.data(), &options);
    }
};

// A place in a sequence of random bits. A copy goes on to give the same numbers.
struct Generator : galileo_generator {
    explicit Generator(std::uint64_t own_seed = 0, std::uint64_t own_stream = 0)
        : galileo_generator{own_seed, own_stream, 0} {}
    // The start of an independent sequence.
    Generator spawn() {
        Generator child;
        check(galileo_generator_spawn(this, &child));
        return child;
    }
};

namespace detail {

inline void check_widths(const Tensor &x, const Shape &before, const Shape &after) {
    check_size("before", before, x.ndim());
    check_size("after", after, x.ndim());
}

// The `count` tensors that a C function stores through its last argument.
template <class F, class... A>
std::vector<Tensor> make_each(std::size_t count, F function, A... arguments) {
    std::vector<galileo_tensor *> handles(count);
    std::vector<Tensor> all(count);
    check(function(arguments..., handles.data()));
    for (std::size_t i = 0; i < count; i++) all[i] = Tensor(handles[i]);
    return all;
}

// The same, for a function that always stores N.
template <std::size_t N, class F, class... A>
std::array<Tensor, N> make_array(F function, A... arguments) {
    std::array<Tensor, N> all;
    std::copy_n(make_each(N, function, arguments...).begin(), N, all.begin());
    return all;
}

} // namespace detail

} // namespace v0_2
} // namespace galileo

#endif
