// The options of calls. Part of galileo.hpp.
#ifndef GALILEO_OPTIONS_HPP
#define GALILEO_OPTIONS_HPP

#include "core.hpp"

namespace galileo {
inline namespace v0_2 {

// A C options struct that starts with its defaults.
#define GALILEO_OPTIONS(Name, name)                                                                \
    struct Name : galileo_##name##_options {                                                       \
        Name() { check(galileo_##name##_options_init(this, sizeof(*this))); }                      \
        galileo_##name##_options to_c() const { return *this; }                                    \
    }
GALILEO_OPTIONS(ContextOptions, context);
GALILEO_OPTIONS(QueueOptions, queue);
GALILEO_OPTIONS(TensorOptions, tensor);
GALILEO_OPTIONS(WaitOptions, wait);
GALILEO_OPTIONS(MatmulOptions, matmul);
GALILEO_OPTIONS(CumulativeOptions, cumulative);
GALILEO_OPTIONS(MeshgridOptions, meshgrid);
GALILEO_OPTIONS(DlpackOptions, dlpack);
#undef GALILEO_OPTIONS

struct ReduceOptions {
    // By default all.
    std::optional<Shape> axes;
    bool keep_dims = false;
    // The other fields of galileo_reduce_options.
    galileo_dtype dtype = 0;
    double correction = 0, order = 2;
    bool skip_nan = false;
    std::optional<Scalar> initial;

    ReduceOptions() = default;
    ReduceOptions(std::initializer_list<std::int64_t> named) : axes(named) {}

    // It points into this object.
    galileo_reduce_options to_c() const {
        auto options = detail::filled<galileo_reduce_options>(galileo_reduce_options_init);
        options.axes = detail::data(axes), options.axis_count = axes ? axes->size() : 0;
        options.keep_dims = keep_dims, options.dtype = dtype;
        options.correction = correction, options.order = order;
        options.skip_nan = skip_nan, options.has_initial = initial.has_value();
        if (initial) options.initial = *initial;
        return options;
    }
};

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

struct ShiftOptions {
    // By default all.
    std::optional<Shape> axes;

    ShiftOptions() = default;
    ShiftOptions(std::initializer_list<std::int64_t> named) : axes(named) {}
};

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

} // namespace v0_2
} // namespace galileo

#endif
