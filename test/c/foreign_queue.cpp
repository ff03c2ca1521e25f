// Each call that takes a queue works with one of its context, and refuses that of another.
#include <galileo.hpp>

#include <cstdio>

using namespace galileo;

static int failures;

template <class F> static galileo_status status_of(F call, const Queue &queue) {
    try {
        call(queue);
    } catch (const Error &error) {
        return error.status();
    }
    return GALILEO_OK;
}

#define REFUSES(...)                                                                               \
    do {                                                                                           \
        const auto call = [&](const Queue &q) { __VA_ARGS__; };                                    \
        const galileo_status with_own = status_of(call, own), with_other = status_of(call, other); \
        if (with_own != GALILEO_OK || with_other != GALILEO_ERROR_WRONG_CONTEXT)                   \
            failures++, std::fprintf(stderr, "%s: %d, %d\n", #__VA_ARGS__, with_own, with_other);  \
    } while (0)

int main() {
    const Context context, another;
    const Queue own = context.new_queue(), other = another.queue();
    const auto twice = fuse([](const Expr &a) { return a * 2; });
    const galileo_scalar zero = galileo_scalar_i64(0), one = galileo_scalar_i64(1);
    for (const int n : {4, 0}) {
        const Tensor x = arange(context, 0.0f, static_cast<float>(n)), out = copy(x);
        const Tensor square = full(context, {n, n}, 1.0f), indices = arange(context, 0, n);
        const Tensor rows = full(context, {n, 4}, 1.0f);
        std::vector<float> host(static_cast<std::size_t>(n));
        const Tensor view = Tensor::from_host(context, host.data(), {n});

        REFUSES(arange(context, 0, n, 1, q));
        REFUSES(linspace(context, 0.0f, 1.0f, n, true, q));
        REFUSES(full(context, {n}, 1, q));
        REFUSES(check(
            galileo_arange_into(q.get(), zero, galileo_scalar_i64(n), one, nullptr, out.get())));
        REFUSES(check(galileo_linspace_into(q.get(), zero, one, 1, nullptr, out.get())));
        REFUSES(check(galileo_eye_into(q.get(), 0, nullptr, square.get())));
        REFUSES(check(galileo_fill(q.get(), one, nullptr, out.get())));
        REFUSES(exp(x, q));
        REFUSES(add(1, x, q));
        REFUSES(add_into(x, 1, out, q));
        REFUSES(copy(x, q));
        REFUSES(cast(x, GALILEO_DTYPE_I32, q));
        REFUSES(where(x > 1, 1, 2, q));
        REFUSES(clip(x, 1, 2, q));
        REFUSES(take(x, indices, 0, q));
        REFUSES(concat({x, x}, 0, q));
        REFUSES(stack({x}, 0, q));
        REFUSES(roll(x, 0, 0, q));
        REFUSES(pad(x, {1}, {0}, GALILEO_PAD_CONSTANT, q));
        REFUSES(sum(x, {}, q));
        REFUSES(cumulative(GALILEO_CUMULATIVE_SUM, x, 0, {}, q));
        REFUSES(fft(rows, {}, q));
        REFUSES(fftshift(x, {}, q));
        REFUSES(convolve(rows, rows, {1}, q));
        REFUSES(matmul(square, square, {}, q));
        REFUSES(vecdot(x, x, -1, q));
        REFUSES(twice.run({x}, {}, q));
        REFUSES(out.write(host, q));
        REFUSES(x.to_vector<float>(q));
        REFUSES(view.copy_to_device(q).wait());
        REFUSES(view.copy_to_host(q).wait());
        REFUSES(Mapping<const float>(x, q).data());
        REFUSES(q.wait_for(own.record()));
    }
    return failures;
}
