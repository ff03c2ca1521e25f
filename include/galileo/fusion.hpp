// Fused expressions. Part of galileo.hpp.
#ifndef GALILEO_FUSION_HPP
#define GALILEO_FUSION_HPP

#include "ops.hpp"

#include <array>

namespace galileo {
inline namespace v0_2 {

namespace detail {
using Expression = GALILEO_HANDLE(expression);
}

// A value in the function that `fuse` traces. It takes the elementwise ops and their operators,
// `where`, `clip`, `cast` and the reductions.
class Expr {
  public:
    // A number, which takes the type of the value that it meets.
    template <class T, class = std::enable_if_t<detail::is_number<T>>>
    Expr(T number) : number_(detail::scalar(number)) {}
    Expr(detail::Expression expression, galileo_node node)
        : expression_(std::move(expression)), node_(node) {}

    // The node that `add` makes of `operands`, given the expression and their nodes.
    template <class F, class... E> static Expr of(F add, const E &...operands) {
        for (const Expr *operand : {&operands...}) {
            const detail::Expression &whole = operand->expression_;
            if (whole.get()) return {whole, add(whole.get(), operands.node_in(whole)...)};
        }
        throw Error(GALILEO_ERROR_TYPE, "an op needs a tensor, not only scalars");
    }

    galileo_node node_in(const detail::Expression &whole) const {
        if (expression_.get() == whole.get()) return node_;
        if (expression_.get())
            throw Error(GALILEO_ERROR_INVALID_ARGUMENT, "an Expr is from another fused function");
        return detail::result<galileo_node>(galileo_expression_scalar, whole.get(), number_);
    }

  private:
    detail::Expression expression_;
    galileo_node node_ = 0;
    galileo_scalar number_{};
};

namespace detail {

// For Expr::of: calls `function` with the expression, `op` and the operands' nodes.
template <class F, class... Op> auto adding(F function, Op... op) {
    return [=](galileo_expression *whole, auto... nodes) {
        return result<galileo_node>(function, whole, op..., nodes...);
    };
}

} // namespace detail

#define GALILEO_FUNCTION(name, op)                                                                 \
    inline Expr name(const Expr &x) {                                                              \
        return Expr::of(detail::adding(galileo_expression_unary, op), x);                          \
    }
GALILEO_EACH_UNARY_OP(GALILEO_FUNCTION)
#undef GALILEO_FUNCTION

#define GALILEO_FUNCTION(name, op)                                                                 \
    inline Expr name(const Expr &a, const Expr &b) {                                               \
        return Expr::of(detail::adding(galileo_expression_binary, op), a, b);                      \
    }
GALILEO_EACH_BINARY_OP(GALILEO_FUNCTION)
#undef GALILEO_FUNCTION

#define GALILEO_OPERATOR(symbol, name)                                                             \
    inline Expr operator symbol(const Expr &a, const Expr &b) { return name(a, b); }
GALILEO_EACH_OPERATOR(GALILEO_OPERATOR, GALILEO_OPERATOR)
#undef GALILEO_OPERATOR
inline Expr operator-(const Expr &x) { return negative(x); }
inline Expr operator~(const Expr &x) { return bitwise_invert(x); }
inline Expr operator!(const Expr &x) { return logical_not(x); }

inline Expr where(const Expr &condition, const Expr &a, const Expr &b) {
    return Expr::of(detail::adding(galileo_expression_where), condition, a, b);
}

// `x` raised to at least `min` and then lowered to at most `max`, in their promoted type.
inline Expr clip(const Expr &x, const Expr &min, const Expr &max) {
    return minimum(maximum(x, min), max);
}

inline Expr cast(const Expr &x, galileo_dtype dtype) {
    const auto add = [=](galileo_expression *whole, galileo_node node) {
        return detail::result<galileo_node>(galileo_expression_cast, whole, node, dtype);
    };
    return Expr::of(add, x);
}

inline Expr reduce(galileo_reduce_op op, const Expr &x, const ReduceOptions &given = {}) {
    const galileo_reduce_options options = given.to_c();
    const auto add = [&](galileo_expression *whole, galileo_node node) {
        return detail::result<galileo_node>(galileo_expression_reduce, whole, op, node, &options);
    };
    return Expr::of(add, x);
}

#define GALILEO_FUNCTION(name, op)                                                                 \
    inline Expr name(const Expr &x, const ReduceOptions &options = {}) {                           \
        return reduce(op, x, options);                                                             \
    }
GALILEO_EACH_REDUCE_OP(GALILEO_FUNCTION)
#undef GALILEO_FUNCTION

// A function of INPUTS tensors or numbers, with OUTPUTS results.
template <std::size_t INPUTS, std::size_t OUTPUTS> struct Fused : GALILEO_HANDLE(fused) {
    using Handle::Handle;
    using Arguments = std::array<Operand, INPUTS>;
    // One that is default-constructed stands for a new tensor.
    using Outputs = std::array<Tensor, OUTPUTS>;

    // `outputs` may overlap the arguments, which are read first.
    Outputs run(const Arguments &arguments, Outputs outputs = {}, const Queue &queue = {}) const {
        auto made = raw(outputs);
        check(galileo_fused_run(queue.get(), get(), INPUTS, raw(arguments).data(), nullptr, OUTPUTS,
                                made.data()));
        for (std::size_t i = 0; i < OUTPUTS; i++)
            if (!outputs[i].get()) outputs[i] = Tensor(made[i]);
        return outputs;
    }
    // A new Tensor, or an array of them if there are several.
    template <class... A> auto operator()(const A &...arguments) const {
        if constexpr (OUTPUTS == 1) return run({arguments...})[0];
        else return run({arguments...});
    }
    // How many kernels `run` would launch.
    std::size_t launches(const Arguments &arguments, const Outputs &outputs = {}) const {
        return detail::result<std::size_t>(galileo_fused_count_launches, nullptr, get(), INPUTS,
                                           raw(arguments).data(), nullptr, OUTPUTS,
                                           raw(outputs).data());
    }
    // The type and shape that output `index` would have.
    galileo_fused_output_info output_info(const Arguments &arguments, std::size_t index = 0) const {
        return detail::filled<galileo_fused_output_info>(galileo_fused_get_output_info, get(),
                                                         INPUTS, raw(arguments).data(), index);
    }

  private:
    template <class T, std::size_t N> static auto raw(const std::array<T, N> &tensors) {
        std::array<galileo_tensor *, N> handles{};
        for (std::size_t i = 0; i < N; i++) handles[i] = tensors[i].get();
        return handles;
    }
};

namespace detail {

inline std::array<Expr, 1> listed(const Expr &x) { return {x}; }
template <std::size_t N> std::array<Expr, N> listed(const std::array<Expr, N> &all) { return all; }

// Adds arguments until `function` takes them.
template <class F, class... E> auto trace(const Expression &whole, F &function, const E &...given) {
    if constexpr (std::is_invocable_v<F &, const E &...>) {
        const auto outputs = listed(function(given...));
        std::array<galileo_node, std::tuple_size_v<decltype(outputs)>> nodes{};
        for (std::size_t i = 0; i < nodes.size(); i++) nodes[i] = outputs[i].node_in(whole);
        return make<Fused<sizeof...(E), std::tuple_size_v<decltype(outputs)>>>(
            galileo_fused_new, whole.get(), nodes.size(), nodes.data());
    } else if constexpr (sizeof...(E) < 64) {
        const auto node =
            result<galileo_node>(galileo_expression_argument, whole.get(), sizeof...(E));
        return trace(whole, function, given..., Expr(whole, node));
    } else {
        static_assert(sizeof...(E) < 64, "the function must take at most 64 galileo::Expr");
    }
}

} // namespace detail

// Calls `function` once, with an Expr for each parameter. It returns an Expr or a std::array of
// them.
template <class F> auto fuse(F function) {
    return detail::trace(detail::make<detail::Expression>(galileo_expression_new), function);
}

} // namespace v0_2
} // namespace galileo

#endif
