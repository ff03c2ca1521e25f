// The C++ forms of the composed routines: their defaults, and their optional arguments.
#undef NDEBUG
#include <cassert>
#include <cmath>
#include <galileo.hpp>

using Floats = std::vector<float>;

static Floats values(const galileo::Tensor &x) {
    return galileo::cast(x, GALILEO_DTYPE_F32).to_vector<float>();
}

int main() {
    const galileo::Context context;
    const auto vector = [&](const Floats &given) { return galileo::Tensor(context, given); };
    const auto x = vector({1, 2, 4}), gaps = vector({1, NAN, INFINITY});

    galileo::ReduceOptions options;
    options.skip_nan = true, options.initial = 10;
    assert(values(min(gaps, options)) == Floats{1});
    assert(values(reduce_where(GALILEO_REDUCE_SUM, x, isfinite(gaps), options)) == Floats{11});
    const auto [mean, total] = average(x, x);
    assert(values(mean) == Floats{3} && values(total) == Floats{7});

    assert(values(galileo::einsum("i,i", {x, x})) == Floats{21});
    assert(values(convolve1d(x, x)) == (Floats{1, 4, 12, 16, 16}));
    assert(values(correlate1d(x, x)) == Floats{21});
    assert(values(gradient(x)) == (Floats{1, 1.5, 2}));
    assert(values(gradient(x, x)) == (Floats{1, 1, 1}));
    assert(values(trapezoid(x)) == Floats{4.5});
    assert(values(trapezoid(x, x)) == Floats{7.5});
    assert(values(unwrap(x)) == values(x));
    assert(values(nan_to_num(gaps, 0, 5.0)) == (Floats{1, 0, 5}));
    assert(values(isclose(x, 2.000001)) == (Floats{0, 1, 0}));
    assert(values(pad_sides(x, {1}, {1}, GALILEO_PAD_CONSTANT, {7, 8})) == (Floats{7, 1, 2, 4, 8}));
    assert(values(i0(x - x)) == (Floats{1, 1, 1}));
    logspace_into(2, 4, x, true, 2);
    assert(values(x) == (Floats{4, 8, 16}));
}
