// galileo.hpp. It runs in the project's root.
#include <galileo.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <sstream>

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

static void composed_ops(const galileo::Context &context) {
    const Tensor m(context, Floats{1, 2, 3, 4}, {2, 2}), v(context, Floats{1, 2, 4});
    EXPECT(repeat(m, 2).to_vector<float>() == Floats{1, 1, 2, 2, 3, 3, 4, 4});
    EXPECT(tile(v, {2, 1}).shape() == galileo::Shape{2, 3});
    EXPECT((tril(m) - triu(m, 1)).to_vector<float>() == Floats{1, -2, 3, 4});
    EXPECT(diff(v).to_vector<float>() == Floats{1, 2} && trace(m).item<float>() == 5);
    EXPECT(outer(v, m[0])[2].to_vector<float>() == Floats{4, 8});
    EXPECT(cross(v, v.flip()).to_vector<float>() == Floats{-6, 15, -6});
    EXPECT(matrix_power(m, 3).to_vector<float>() == Floats{37, 54, 81, 118});
    EXPECT(matrix_rank(m).item<int64_t>() == 2 && lu(m)[1].to_vector<int64_t>()[0] == 1);
    EXPECT(matrix_norm(m, GALILEO_MATRIX_NORM_MAX_ROW_SUM).item<float>() == 7);
    EXPECT(galileo::meshgrid({m[0], v})[1].to_vector<float>() == Floats{1, 1, 2, 2, 4, 4});
    EXPECT(v.expand_dims({0, -1}).moveaxis({0}, {1}).shape() == galileo::Shape{3, 1, 1});
    EXPECT(v.expand_dims({0}).squeeze().ndim() == 1 && m.swapaxes(0, 1)[0][1].item<float>() == 3);
    EXPECT(m.unstack(1)[1].to_vector<float>() == Floats{2, 4});
    const Tensor places = galileo::arange(context, 0, 2);
    EXPECT(take_nd(m, {places, places.flip()}).to_vector<float>() == Floats{2, 3});
    EXPECT(!m.select(1, 0).may_share_memory(m.select(1, 1)) && m.may_share_memory(m[1]));
    using galileo::Subscript;
    const Tensor last = m.index({Subscript::ellipsis(), -1, Subscript::new_axis()});
    EXPECT(last.shape() == galileo::Shape{2, 1} && last.to_vector<float>() == Floats{2, 4});
    EXPECT(m.index({Subscript::slice(1), 0}).to_vector<float>() == Floats{3});
    EXPECT(throws(GALILEO_ERROR_SHAPE, "size 1", [&] { v.squeeze({0}); }));
}

static void outputs_and_plans(const galileo::Context &context) {
    const Tensor m(context, Floats{1, 2, 3, 4}, {2, 2}), out = copy(m);
    sum_into(m, out[0], {0});
    repeat_into(m[0].slice(0, 1), 2, out[1]);
    EXPECT(out.to_vector<float>() == Floats{4, 6, 2, 2});
    EXPECT(tensordot(m, m, {0, 1}, {0, 1}).item<float>() == 30);
    EXPECT(iq_to_complex(m, 1, 2)[1].item<std::complex<float>>() == 4.0f + 6if);
    EXPECT(clip(m, std::nullopt, 2).to_vector<float>() == Floats{1, 2, 2, 2});
    const auto clipped = galileo::fuse([](auto a) { return clip(a * 2, 3, 7); });
    EXPECT(clipped(m).to_vector<float>() == Floats{3, 4, 6, 7});
    EXPECT(clipped.output_info({m}).ndim == 2);
    const galileo::FftPlan plan(context, GALILEO_FFT_REAL_FORWARD, GALILEO_DTYPE_F32, {2, 2});
    EXPECT(plan.info().result_dtype == GALILEO_DTYPE_COMPLEX64);
    EXPECT(fft_planned(plan, m).real().to_vector<float>() == Floats{3, -1, 7, -1});
    EXPECT(galileo::next_fast_len(13) == 14 && galileo::dtype_size(GALILEO_DTYPE_F16) == 2);
    EXPECT(context.promote(GALILEO_DTYPE_I8, 0.5) == context.default_float());
    EXPECT(galileo::promote(GALILEO_DTYPE_I8, GALILEO_DTYPE_U8) == GALILEO_DTYPE_I16);
}

static void transfers_and_text(const galileo::Context &context) {
    const Tensor x(context, GALILEO_DTYPE_F32, {2, 2});
    const Floats given{1, 2.5, -3, 4};
    Floats back(4);
    const galileo::Queue queue = context.new_queue();
    queue.barrier({x.write_async(given.data(), 4), x.read_async(back.data(), 4, queue)}).wait();
    EXPECT(back == given);
    std::ostringstream text;
    text << x << ' ' << (galileo::arange(context, 0, 2000) << 1);
    EXPECT(text.str() == "[[ 1.0,  2.5],\n [-3.0,  4.0]] [   0,    2,    4, ..., 3994, 3996, 3998]");
    EXPECT(throws(GALILEO_ERROR_TYPE, "stop", [&] {
        context.precompile("copy", [](std::size_t, std::size_t, const char *) {
            throw galileo::Error(GALILEO_ERROR_TYPE, "stop");
        });
    }));
}

static void interop(const galileo::Context &context) {
    const Tensor x(context, Floats{1, 2, 3, 4});
    EXPECT(from_dlpack(context.queue(), to_dlpack(x)).to_vector<float>() == Floats{1, 2, 3, 4});
    EXPECT(dlpack_device(x)[0] == 1 || dlpack_device(x)[0] == 4);
    const auto own = galileo::adopt_context(get_cl(context), nullptr, get_cl(context.queue()));
    const Tensor odd = adopt_buffer(own, get_cl(x), GALILEO_DTYPE_F32, {2}, galileo::Shape{2}, 1);
    EXPECT(odd.to_vector<float>() == Floats{2, 4});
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
         {operators, families, memory_and_modules, vector_arguments, fusion, movement,
          composed_ops, outputs_and_plans, transfers_and_text, interop, errors})
        test(context);
    context.trim();
    EXPECT(context.memory_stats().used_bytes == 0 && !galileo::Device::all().empty());
}
