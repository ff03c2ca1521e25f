// The C++ forms of the numerical routines: their defaults, and their optional arguments.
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
    const auto mixed = vector({3, 0, 3, 1});
    assert(values(sort(mixed)) == (Floats{0, 1, 3, 3}));
    assert(values(top_k(mixed, 2)[1]) == (Floats{0, 2}));
    assert(values(unique_counts(mixed)[1]) == (Floats{1, 1, 2}));
    assert(values(quantile(mixed, {0.5, 1})) == (Floats{2, 3}));
    assert(values(compress(mixed, mixed < 2)) == (Floats{0, 1}));
    assert(values(histogram(mixed, histogram_edges(mixed, 2), mixed)) == (Floats{1, 6}));

    galileo::Generator generator{7}, twin = generator;
    const auto draw = [&](galileo::Generator &from) {
        return values(random(context.queue(), from, GALILEO_DISTRIBUTION_UNIFORM, {2, 3.0}, {9},
                             GALILEO_DTYPE_F32));
    };
    const Floats first = draw(generator);
    assert(first == draw(twin) && first != draw(generator) && first[0] >= 2 && first[0] < 3);
    assert(values(sort(random_shuffle(generator, x))) == values(x));

    logspace_into(2, 4, x, true, 2);
    assert(values(x) == (Floats{4, 8, 16}));
}
