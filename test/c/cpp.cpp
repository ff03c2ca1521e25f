// galileo.hpp. It runs in the project's root.
#include <galileo.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>

#define EXPECT(...)                                                                                \
    if (!(__VA_ARGS__)) std::fprintf(stderr, "%d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)

using galileo::Tensor;
using Floats = std::vector<float>;
using namespace std::complex_literals;

// `x[0] = y` would only rebind a temporary.
static_assert(std::is_assignable_v<Tensor &, Tensor> && !std::is_assignable_v<Tensor, Tensor>);

template <class F> static bool throws(galileo_status status, const char *words, F call) {
    try {
        call();
    } catch (const galileo::Error &error) {
        return error.status() == status &&
               std::string(error.what()).find(words) != std::string::npos;
    }
    return false;
}

static void operators(const galileo::Context &context) {
    const Tensor x(context, Floats{1, 2, 3, 4}, {2, 2});
    EXPECT((1 - x * x[0] / 2).to_vector<float>() == Floats{0.5, -1, -0.5, -3});
    EXPECT((!(x > 2)).to_vector<bool>() == std::vector<bool>{true, true, false, false});
    EXPECT((-x + 2if).select(1, 1)[1].item<std::complex<float>>() == -4.0f + 2if);
    x[1] += x[0];
    x.diagonal() *= 10;
    EXPECT(x.to_vector<float>() == Floats{10, 2, 4, 60});
    EXPECT(where(x < 5, 0, x.matrix_transpose()).to_vector<float>() == Floats{10, 0, 0, 60});
    EXPECT(((galileo::arange<long long>(context, -1, 2) % 3) << 1).to_vector<long>() ==
           std::vector<long>{4, 0, 2});
    EXPECT(Tensor(context, std::vector<bool>{true}).item<bool>());
    EXPECT(cast(galileo::full(context, {}, 1.0), GALILEO_DTYPE_F16).item<galileo::Float16>().bits ==
           0x3c00);
}

static void families(const galileo::Context &context) {
    const Tensor x(context, Floats{1, 2, 3, 4}, {2, 2}), out = copy(x);
    const galileo::Queue queue = context.new_queue();
    EXPECT(sum(x).item<float>() == 10 && max(x, {0}).to_vector<float>() == Floats{3, 4});
    EXPECT(abs(convolve(x, x, {1}, queue)[1][1] - 24).item<float>() < 1e-4f);
    EXPECT(galileo::arange(context, 1, 4, 2, queue).to_vector<int>() == std::vector<int>{1, 3});
    EXPECT(fft(x, {0, 1}, queue).to_vector<std::complex<float>>() ==
           std::vector<std::complex<float>>{10, -2, -4, 0});
    galileo::MatmulOptions accumulate;
    accumulate.beta = galileo_scalar_i64(1);
    matmul_into(x, x, out, accumulate, queue);
    queue.record().wait();
    EXPECT(galileo::concat({x[0], out[1]}).to_vector<float>() == Floats{1, 2, 18, 26});
}

static void memory_and_modules(const galileo::Context &context) {
    const galileo::Pinned<float> pinned(context, 12);
    const auto view = Tensor::from_host(context, pinned.data(), {3, 4});
    const auto module = galileo::Module::load(context, "build/modules/arguments.gmod");
    module.kernel("vectors")({1}, view, std::array<unsigned char, 2>{7, 8}, std::array<float, 4>{},
                             std::array<int, 4>{}, std::array<long, 16>{});
    view.copy_to_host().wait();
    EXPECT(pinned.data()[1] == 8);

    const Tensor x = galileo::arange(context, 0, 8), y = copy(x);
    galileo::Range range{8};
    range.group = {8};
    module.kernel("reverse_groups")(range, x, y, galileo::LocalMemory{32}).wait();
    galileo::Mapping<int>(y).data()[1] = -1;
    EXPECT(galileo::Mapping<const int>(y).data()[0] == 7 && y[1].item<int>() == -1);
}

static void vector_arguments(const galileo::Context &context) {
    const auto module = galileo::Module::load(context, "build/modules/arguments.gmod");
    const Tensor out(context, Floats(33), {33});
    const auto first_lanes = [&](const auto &pair) {
        const std::array<std::complex<double>, 2> four{{{6, 7}, {8, 9}}};
        module.kernel("vectors_of_float")({1}, out, pair, std::array<int, 3>{3, 4, 5}, four,
                                          std::array<float, 8>{}, std::array<std::byte, 64>{});
        const Floats all = out.to_vector<float>();
        return Floats(all.begin(), all.begin() + 9);
    };
    union LikeOpenCl {
        int s[2];
    };
    const double plain[] = {1, -2};
    const Floats expected{1, -2, 3, 4, 5, 6, 7, 8, 9};
    EXPECT(first_lanes(std::array<int, 2>{1, -2}) == expected && first_lanes(plain) == expected);
    EXPECT(first_lanes(std::complex<float>(1, -2)) == expected);
    EXPECT(first_lanes(LikeOpenCl{{1, -2}}) == expected);
    EXPECT(first_lanes(std::array<galileo::Float16, 2>{{{0x3C00}, {0xC000}}}) == expected);
    EXPECT(throws(GALILEO_ERROR_SHAPE, "2 numbers, not 1", [&] { first_lanes(std::array{1.0}); }));
}

static void fusion(const galileo::Context &context) {
    const Tensor x(context, Floats{1, -2, 3, 4}, {2, 2});
    const auto chain =
        galileo::fuse([](auto a, auto b) { return where(a > 0, a * b + 1, -abs(a)); });
    EXPECT(chain(x, 2).to_vector<float>() == Floats{3, -2, 7, 9} && chain.launches({x, x}) == 1);

    const auto step = galileo::fuse([](const galileo::Expr &a) {
        return std::array{0.5 * a, argmax(cast(!(a < 2), GALILEO_DTYPE_F32), {1})};
    });
    const auto [halved, places] = step.run({x}, {x, Tensor()});
    EXPECT(halved.get() == x.get() && x.to_vector<float>() == Floats{0.5, -1, 1.5, 2});
    EXPECT(places.to_vector<long>() == std::vector<long>{0, 0});
    EXPECT(throws(GALILEO_ERROR_SHAPE, "(2, 2) and (4,)", [&] { chain(x, x.reshape({4})); }));
}

static void movement(const galileo::Context &context) {
    const Tensor x = galileo::linspace(context, 1.0f, 3.0f, 3);
    const Tensor rows = galileo::stack({roll(x, 1, 0), ifftshift(x), fftshift(x, {-1})});
    EXPECT(rows.to_vector<float>() == Floats{3, 1, 2, 2, 3, 1, 3, 1, 2} && rows.ndim() == 2);
    EXPECT(pad(x, {1}, {0}).to_vector<float>() == Floats{0, 1, 2, 3});
    EXPECT(throws(GALILEO_ERROR_SHAPE, "after needs 1", [&] { pad(x, {1}, {1, 1}); }));
}

static void errors(const galileo::Context &context) {
    Tensor x(context, Floats{1, 2, 3});
    EXPECT(throws(GALILEO_ERROR_SHAPE, "(3,) and (2,)", [&] { x + x.slice(0, 1); }));
    EXPECT(throws(GALILEO_ERROR_TYPE, "f32, not f64", [&] { x.to_vector<double>(); }));
    EXPECT(throws(GALILEO_ERROR_SHAPE, "12 bytes, not 4", [&] { x.item<float>(); }));
    EXPECT(throws(GALILEO_ERROR_INVALID_ARGUMENT, "tpu", [] { galileo::Device::named("tpu"); }));
    const Tensor moved = std::move(x);
    EXPECT(throws(GALILEO_ERROR_NULL, "NULL", [] { exp(Tensor()); }) && moved.size() == 3);
}

int main() {
    const galileo::Context context;
    for (auto test :
         {operators, families, memory_and_modules, vector_arguments, fusion, movement, errors})
        test(context);
    context.trim();
    EXPECT(context.memory_stats().used_bytes == 0 && !galileo::Device::all().empty());
}
