// One function for each op of galileo.h. Part of galileo.hpp.
// Generated from galileo-capi/ops by `make generate`.
#ifndef GALILEO_CALLS_HPP
#define GALILEO_CALLS_HPP

#include "arguments.hpp"

namespace galileo {
inline namespace v0_2 {

// start, start + step and so on, up to but not including `stop`. For an integer type all three
// must be integers, and each result must fit. `queue` names the context, so it cannot be NULL.
inline Tensor arange(const Queue &queue, const Scalar &start, const Scalar &stop,
                     const Scalar &step, galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_arange, queue.get(), start, stop, step, dtype, nullptr);
}

// As galileo_arange, in the type of `out`.
inline void arange_into(const Scalar &start, const Scalar &stop, const Scalar &step,
                        const Tensor &out, const Queue &queue = {}) {
    check(galileo_arange_into(queue.get(), start, stop, step, nullptr, out.get()));
}

// `count` evenly spaced floats from `start`. The last is `stop` if `endpoint` is 1, and one step
// short of it if that is 0. `queue` cannot be NULL.
inline Tensor linspace(const Queue &queue, const Scalar &start, const Scalar &stop,
                       std::int64_t count, bool endpoint, galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_linspace, queue.get(), start, stop, count, endpoint, dtype,
                                nullptr);
}

// As galileo_linspace, with the type and length of `out`.
inline void linspace_into(const Scalar &start, const Scalar &stop, const Tensor &out,
                          bool endpoint = true, const Queue &queue = {}) {
    check(galileo_linspace_into(queue.get(), start, stop, endpoint, nullptr, out.get()));
}

// A matrix of zeros, with ones on the diagonal that starts `k` columns to the right. `queue`
// cannot be NULL.
inline Tensor eye(const Queue &queue, std::int64_t rows, std::int64_t columns, std::int64_t k,
                  galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_eye, queue.get(), rows, columns, k, dtype, nullptr);
}

// As galileo_eye, with the type and shape of `out`.
inline void eye_into(const Tensor &out, std::int64_t k = 0, const Queue &queue = {}) {
    check(galileo_eye_into(queue.get(), k, nullptr, out.get()));
}

// Each of the `vectors` spread over the grid that they span. `out` has room for as many
// handles. A tensor of more dimensions counts as its elements in row-major order.
inline std::vector<Tensor> meshgrid(const std::vector<Tensor> &vectors,
                                    const MeshgridOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make_each(vectors.size(), galileo_meshgrid, queue.get(), vectors.size(),
                             detail::handles(vectors).data(), &c_options);
}

// `op` of each element of `x`.
inline Tensor unary(galileo_unary_op op, const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_unary, queue.get(), op, x.get(), nullptr);
}
inline void unary_into(galileo_unary_op op, const Tensor &x, const Tensor &out,
                       const Queue &queue = {}) {
    check(galileo_unary_into(queue.get(), op, x.get(), nullptr, out.get()));
}

// `op` of each pair of elements, with NumPy's broadcasting and promotion. One operand may be a
// wrapped scalar.
inline Tensor binary(galileo_binary_op op, const Operand &a, const Operand &b,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_binary, queue.get(), op, a.get(), b.get(), nullptr);
}
inline void binary_into(galileo_binary_op op, const Operand &a, const Operand &b, const Tensor &out,
                        const Queue &queue = {}) {
    check(galileo_binary_into(queue.get(), op, a.get(), b.get(), nullptr, out.get()));
}

// A row-major copy of `x`.
inline Tensor copy(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_copy, queue.get(), x.get(), nullptr);
}

// A row-major copy of `x` in `dtype`. Floats become integers by truncating, saturate at the ends
// of the range, and give 0 for NaN. Integers wrap. A complex number becomes a real one by losing
// its imaginary part.
inline Tensor cast(const Tensor &x, galileo_dtype dtype, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_cast, queue.get(), x.get(), dtype, nullptr);
}

// Copies `x` to `out`, broadcasting it and making any cast that galileo_cast makes. A wrapped
// scalar fills `out`.
inline void cast_into(const Operand &x, const Tensor &out, const Queue &queue = {}) {
    check(galileo_cast_into(queue.get(), x.get(), nullptr, out.get()));
}

// `x` raised to at least `min` and then lowered to at most `max`. Each bound may be a wrapped
// scalar, or NULL for none. The result has the type of `x`, unless a bound is of a higher kind.
inline Tensor clip(const Tensor &x, const Operand &min, const Operand &max,
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_clip, queue.get(), x.get(), min.get(), max.get(), nullptr);
}
inline void clip_into(const Tensor &x, const Operand &min, const Operand &max, const Tensor &out,
                      const Queue &queue = {}) {
    check(galileo_clip_into(queue.get(), x.get(), min.get(), max.get(), nullptr, out.get()));
}

// Complex64 numbers, in one launch, from I/Q samples of any real type that alternate along the
// last axis. Each part is (sample - offset) * scale.
inline Tensor iq_to_complex(const Tensor &x, double offset = 0, double scale = 1,
                            const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_iq_to_complex, queue.get(), x.get(), offset, scale,
                                nullptr);
}
inline void iq_to_complex_into(const Tensor &x, const Tensor &out, double offset = 0,
                               double scale = 1, const Queue &queue = {}) {
    check(galileo_iq_to_complex_into(queue.get(), x.get(), offset, scale, nullptr, out.get()));
}

// Sets every element of `out` to `value`. A bool takes whether it is not zero, and an integer
// takes a float without its fraction. One that then does not fit the type is an error.
inline void fill(const Scalar &value, const Tensor &out, const Queue &queue = {}) {
    check(galileo_fill(queue.get(), value, nullptr, out.get()));
}

// The discrete Fourier transform of `x` along some axes; the others are a batch. The result has
// the precision of `x`. Integers become the default float, and bf16 f32.
inline Tensor fft(galileo_fft_kind kind, const Tensor &x, const FftOptions &options = {},
                  const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_fft, queue.get(), kind, x.get(), &c_options);
}
inline void fft_into(galileo_fft_kind kind, const Tensor &x, const Tensor &out,
                     const FftOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_fft_into(queue.get(), kind, x.get(), &c_options, out.get()));
}

// The transform of `x`, which has the type and shape that `plan` was made for, and any strides.
inline Tensor fft_planned(const FftPlan &plan, const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_fft_planned, queue.get(), plan.get(), x.get());
}
inline void fft_planned_into(const FftPlan &plan, const Tensor &x, const Tensor &out,
                             const Queue &queue = {}) {
    check(galileo_fft_planned_into(queue.get(), plan.get(), x.get(), out.get()));
}

// `x` rolled so that frequency 0 is in the middle of `axes`, or of all if that is NULL. If
// `is_inverse` is 1, rolled back.
inline Tensor fft_shift(const Tensor &x, const Axes &axes = {}, bool is_inverse = false,
                        const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_fft_shift, queue.get(), x.get(), axes.size(), axes.data(),
                                is_inverse, nullptr);
}
inline void fft_shift_into(const Tensor &x, const Tensor &out, const Axes &axes = {},
                           bool is_inverse = false, const Queue &queue = {}) {
    check(galileo_fft_shift_into(queue.get(), x.get(), axes.size(), axes.data(), is_inverse,
                                 nullptr, out.get()));
}

// The frequency of each bin of a transform of `length` samples that lie `spacing` apart. If
// `is_real` is 1, of the length / 2 + 1 bins of a real one. `queue` cannot be NULL.
inline Tensor fft_frequencies(const Queue &queue, std::int64_t length, double spacing, bool is_real,
                              galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_fft_frequencies, queue.get(), length, spacing, is_real,
                                dtype, nullptr);
}

// As galileo_fft_frequencies, in the type of `out`.
inline void fft_frequencies_into(std::int64_t length, double spacing, bool is_real,
                                 const Tensor &out, const Queue &queue = {}) {
    check(galileo_fft_frequencies_into(queue.get(), length, spacing, is_real, nullptr, out.get()));
}

// The convolution of `a` and `b`, which have the same number of dimensions.
inline Tensor convolve(const Tensor &a, const Tensor &b, const ConvolveOptions &options = {},
                       const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_convolve, queue.get(), a.get(), b.get(), &c_options);
}
inline void convolve_into(const Tensor &a, const Tensor &b, const Tensor &out,
                          const ConvolveOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_convolve_into(queue.get(), a.get(), b.get(), &c_options, out.get()));
}

// As galileo_convolve, with `b` reversed and conjugated.
inline Tensor correlate(const Tensor &a, const Tensor &b, const ConvolveOptions &options = {},
                        const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_correlate, queue.get(), a.get(), b.get(), &c_options);
}
inline void correlate_into(const Tensor &a, const Tensor &b, const Tensor &out,
                           const ConvolveOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_correlate_into(queue.get(), a.get(), b.get(), &c_options, out.get()));
}

// Puts `up` - 1 zeros between the elements of `x` along `axis`, convolves that with the vector
// `taps`, and keeps every `down`th result, as scipy.signal.upfirdn.
inline Tensor upfirdn(const Tensor &taps, const Tensor &x, std::int64_t up = 1,
                      std::int64_t down = 1, std::int64_t axis = -1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_upfirdn, queue.get(), taps.get(), x.get(), up, down, axis,
                                nullptr);
}
inline void upfirdn_into(const Tensor &taps, const Tensor &x, const Tensor &out,
                         std::int64_t up = 1, std::int64_t down = 1, std::int64_t axis = -1,
                         const Queue &queue = {}) {
    check(galileo_upfirdn_into(queue.get(), taps.get(), x.get(), up, down, axis, nullptr,
                               out.get()));
}

// The discrete cosine transform of type `kind`, from 1 to 4, or its inverse, as in SciPy.
// GALILEO_NORM_ORTHO makes its matrix orthogonal. The parts of complex numbers are transformed apart.
inline Tensor dct(const Tensor &x, std::int64_t kind = 2, bool is_inverse = false,
                  const FftOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_dct, queue.get(), x.get(), kind, is_inverse, &c_options);
}
inline void dct_into(const Tensor &x, const Tensor &out, std::int64_t kind = 2,
                     bool is_inverse = false, const FftOptions &options = {},
                     const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_dct_into(queue.get(), x.get(), kind, is_inverse, &c_options, out.get()));
}

// As galileo_dct, with sines.
inline Tensor dst(const Tensor &x, std::int64_t kind = 2, bool is_inverse = false,
                  const FftOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_dst, queue.get(), x.get(), kind, is_inverse, &c_options);
}
inline void dst_into(const Tensor &x, const Tensor &out, std::int64_t kind = 2,
                     bool is_inverse = false, const FftOptions &options = {},
                     const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_dst_into(queue.get(), x.get(), kind, is_inverse, &c_options, out.get()));
}

// `x` times 2 to the power `exponent`, which is an integer and broadcasts with it. Here and in its
// kin, an integer `x` is first cast to the narrowest float that holds it.
inline Tensor ldexp(const Tensor &x, const Tensor &exponent, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_ldexp, queue.get(), x.get(), exponent.get(), nullptr);
}
inline void ldexp_into(const Tensor &x, const Tensor &exponent, const Tensor &out,
                       const Queue &queue = {}) {
    check(galileo_ldexp_into(queue.get(), x.get(), exponent.get(), nullptr, out.get()));
}

// Two tensors: the mantissas, whose size is at least 1/2 and under 1, and the i32 exponents. A
// zero, an infinity or NaN is its own mantissa, with exponent 0.
inline std::array<Tensor, 2> frexp(const Tensor &x, const Queue &queue = {}) {
    return detail::make_array<2>(galileo_frexp, queue.get(), x.get(), nullptr);
}

// Two tensors: the fractional and the whole parts of `x`, each with its sign.
inline std::array<Tensor, 2> modf(const Tensor &x, const Queue &queue = {}) {
    return detail::make_array<2>(galileo_modf, queue.get(), x.get(), nullptr);
}

// The step from `x` to the next value of its type away from zero, or for f16 upwards.
inline Tensor spacing(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_spacing, queue.get(), x.get(), nullptr);
}
inline void spacing_into(const Tensor &x, const Tensor &out, const Queue &queue = {}) {
    check(galileo_spacing_into(queue.get(), x.get(), nullptr, out.get()));
}

// How often each number from 0 on occurs in the vector of integers `x`, or the sum of the
// `weights` of those elements, which may be NULL. The result has at least `least` elements.
// Counts and sums of integers are i64, and other sums have at least the default float type. It
// waits once.
inline Tensor bincount(const Tensor &x, const std::optional<Tensor> &weights = {},
                       std::int64_t least = 0, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_bincount, queue.get(), x.get(),
                                weights ? weights->get() : nullptr, least, nullptr);
}

// How many elements of `x` lie between each two of the ascending `edges`, or the sum of their
// `weights`, as in galileo_bincount. A bin includes its lower edge, and the last one both.
inline Tensor histogram(const Tensor &x, const Tensor &edges,
                        const std::optional<Tensor> &weights = {}, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_histogram, queue.get(), x.get(), edges.get(),
                                weights ? weights->get() : nullptr, nullptr);
}

// As galileo_histogram for a matrix of `points`, with a vector of `edges` for each of its
// columns. The result has a dimension for each.
inline Tensor histogram_nd(const Tensor &points, const std::vector<Tensor> &edges,
                           const std::optional<Tensor> &weights = {}, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_histogram_nd, queue.get(), points.get(), edges.size(),
                                detail::handles(edges).data(), weights ? weights->get() : nullptr,
                                nullptr);
}

// The edges of `bins` even bins, in the float type of `x` or the default one. They span the two
// numbers of `range`. If that is empty they span the elements, for which it waits once.
inline Tensor histogram_edges(const Tensor &x, std::int64_t bins,
                              const std::vector<double> &range = {}, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_histogram_edges, queue.get(), x.get(), bins, range.size(),
                                range.data(), nullptr);
}

// `a` where `condition` is not zero and `b` elsewhere. Either may be a wrapped scalar.
inline Tensor where(const Tensor &condition, const Operand &a, const Operand &b,
                    const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_where, queue.get(), condition.get(), a.get(), b.get(),
                                nullptr);
}
inline void where_into(const Tensor &condition, const Operand &a, const Operand &b,
                       const Tensor &out, const Queue &queue = {}) {
    check(galileo_where_into(queue.get(), condition.get(), a.get(), b.get(), nullptr, out.get()));
}

// Sets the elements of `out` to `value` where the bool `mask`, broadcast to it, is true.
inline void masked_fill(const Tensor &mask, const Scalar &value, const Tensor &out,
                        const Queue &queue = {}) {
    check(galileo_masked_fill(queue.get(), mask.get(), value, nullptr, out.get()));
}

// The elements of `x` at `indices` along `axis`, whose dimensions take that one's place. A
// negative index counts from the end, and one out of range gives 0.
inline Tensor take(const Tensor &x, const Tensor &indices, std::int64_t axis = 0,
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_take, queue.get(), x.get(), indices.get(), axis, nullptr);
}
inline void take_into(const Tensor &x, const Tensor &indices, const Tensor &out,
                      std::int64_t axis = 0, const Queue &queue = {}) {
    check(galileo_take_into(queue.get(), x.get(), indices.get(), axis, nullptr, out.get()));
}

// As galileo_take, with a tensor of `indices` for each axis from `axis` on. They broadcast
// together, and their shape takes the place of those axes.
inline Tensor take_nd(const Tensor &x, const std::vector<Tensor> &indices, std::int64_t axis = 0,
                      const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_take_nd, queue.get(), x.get(), indices.size(),
                                detail::handles(indices).data(), axis, nullptr);
}
inline void take_nd_into(const Tensor &x, const std::vector<Tensor> &indices, const Tensor &out,
                         std::int64_t axis = 0, const Queue &queue = {}) {
    check(galileo_take_nd_into(queue.get(), x.get(), indices.size(),
                               detail::handles(indices).data(), axis, nullptr, out.get()));
}

// For each line of `x` along `axis`, its elements at the same line of `indices`. The other
// dimensions broadcast. Indices count as in galileo_take.
inline Tensor take_along_axis(const Tensor &x, const Tensor &indices, std::int64_t axis = -1,
                              const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_take_along_axis, queue.get(), x.get(), indices.get(), axis,
                                nullptr);
}
inline void take_along_axis_into(const Tensor &x, const Tensor &indices, const Tensor &out,
                                 std::int64_t axis = -1, const Queue &queue = {}) {
    check(galileo_take_along_axis_into(queue.get(), x.get(), indices.get(), axis, nullptr,
                                       out.get()));
}

// The reverse of galileo_take: sets the elements of `out` at `indices` along `axis` to `values`,
// which are broadcast to them and cast. An index out of range is skipped. Of the values for one
// element, any may be the one that stays.
inline void put(const Tensor &indices, const Tensor &values, const Tensor &out,
                std::int64_t axis = 0, const Queue &queue = {}) {
    check(galileo_put(queue.get(), indices.get(), values.get(), axis, nullptr, out.get()));
}

// As galileo_put, and the reverse of galileo_take_nd.
inline void put_nd(const std::vector<Tensor> &indices, const Tensor &values, const Tensor &out,
                   std::int64_t axis = 0, const Queue &queue = {}) {
    check(galileo_put_nd(queue.get(), indices.size(), detail::handles(indices).data(), values.get(),
                         axis, nullptr, out.get()));
}

// As galileo_put_nd, but each element of `out` becomes `op` of itself and a value, once for
// each time that the indices name it. `op` is add, subtract, multiply, minimum or maximum. One
// build repeats it bit for bit on one device.
inline void scatter(galileo_binary_op op, const std::vector<Tensor> &indices, const Tensor &values,
                    const Tensor &out, std::int64_t axis = 0, const Queue &queue = {}) {
    check(galileo_scatter(queue.get(), op, indices.size(), detail::handles(indices).data(),
                          values.get(), axis, nullptr, out.get()));
}

// The places of the elements of `x` that are not zero, in row-major order: a matrix of i64 with
// a row for each dimension. It waits once, to learn their number.
inline Tensor nonzero(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_nonzero, queue.get(), x.get(), nullptr);
}

// The slices of `x` at which `mask` is not zero, in row-major order. `mask` has the shape of
// the dimensions from `axis` on, or of the first of those, and one dimension takes their place.
// It waits once.
inline Tensor compress(const Tensor &x, const Tensor &mask, std::int64_t axis = 0,
                       const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_compress, queue.get(), x.get(), mask.get(), axis, nullptr);
}

// The reverse of galileo_compress: sets those slices of `out` to `values`, which are broadcast
// to them and cast. It waits once.
inline void put_masked(const Tensor &mask, const Tensor &values, const Tensor &out,
                       std::int64_t axis = 0, const Queue &queue = {}) {
    check(galileo_put_masked(queue.get(), mask.get(), values.get(), axis, nullptr, out.get()));
}

// Each element of `x` along `axis`, as often as the same element of the vector `counts` says.
// It waits once.
inline Tensor repeat_each(const Tensor &x, const Tensor &counts,
                          std::int64_t axis = GALILEO_AXIS_FLAT, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_repeat_each, queue.get(), x.get(), counts.get(), axis,
                                nullptr);
}

// Each matrix with zeros above the diagonal that starts `k` columns to the right.
inline Tensor tril(const Tensor &x, std::int64_t k = 0, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_tril, queue.get(), x.get(), k, nullptr);
}
inline void tril_into(const Tensor &x, const Tensor &out, std::int64_t k = 0,
                      const Queue &queue = {}) {
    check(galileo_tril_into(queue.get(), x.get(), k, nullptr, out.get()));
}

// Each matrix with zeros below the diagonal that starts `k` columns to the right.
inline Tensor triu(const Tensor &x, std::int64_t k = 0, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_triu, queue.get(), x.get(), k, nullptr);
}
inline void triu_into(const Tensor &x, const Tensor &out, std::int64_t k = 0,
                      const Queue &queue = {}) {
    check(galileo_triu_into(queue.get(), x.get(), k, nullptr, out.get()));
}

// The `tensors` one after another along `axis`, in their promoted type.
inline Tensor concat(const std::vector<Tensor> &tensors, std::int64_t axis = 0,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_concat, queue.get(), tensors.size(),
                                detail::handles(tensors).data(), axis, nullptr);
}
inline void concat_into(const std::vector<Tensor> &tensors, const Tensor &out,
                        std::int64_t axis = 0, const Queue &queue = {}) {
    check(galileo_concat_into(queue.get(), tensors.size(), detail::handles(tensors).data(), axis,
                              nullptr, out.get()));
}

// The `tensors`, which have one shape, along a new `axis`, in their promoted type.
inline Tensor stack(const std::vector<Tensor> &tensors, std::int64_t axis = 0,
                    const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_stack, queue.get(), tensors.size(),
                                detail::handles(tensors).data(), axis, nullptr);
}
inline void stack_into(const std::vector<Tensor> &tensors, const Tensor &out, std::int64_t axis = 0,
                       const Queue &queue = {}) {
    check(galileo_stack_into(queue.get(), tensors.size(), detail::handles(tensors).data(), axis,
                             nullptr, out.get()));
}

// `x` moved on by each of `count` shifts along the same one of `axes`; what falls off the end
// comes back at the start. With one shift and NULL axes, `x` rolls in row-major order.
inline Tensor roll(const Tensor &x, const Shape &shifts, const Axes &axes,
                   const Queue &queue = {}) {
    detail::check_size("axes", axes, shifts.size());
    return detail::make<Tensor>(galileo_roll, queue.get(), x.get(), shifts.size(),
                                detail::data(shifts), axes.data(), nullptr);
}
inline void roll_into(const Tensor &x, const Shape &shifts, const Axes &axes, const Tensor &out,
                      const Queue &queue = {}) {
    detail::check_size("axes", axes, shifts.size());
    check(galileo_roll_into(queue.get(), x.get(), shifts.size(), detail::data(shifts), axes.data(),
                            nullptr, out.get()));
}

// `x` with `before[d]` and `after[d]` more elements in each dimension `d`. A constant, a ramp and
// a statistic read `value`. Later dimensions continue the padding of earlier ones.
inline Tensor pad(const Tensor &x, const Shape &before, const Shape &after, galileo_pad_mode mode,
                  const Scalar &value, const Queue &queue = {}) {
    detail::check_widths(x, before, after);
    return detail::make<Tensor>(galileo_pad, queue.get(), x.get(), before.data(), after.data(),
                                mode, value, nullptr);
}
inline void pad_into(const Tensor &x, const Shape &before, const Shape &after,
                     galileo_pad_mode mode, const Scalar &value, const Tensor &out,
                     const Queue &queue = {}) {
    detail::check_widths(x, before, after);
    check(galileo_pad_into(queue.get(), x.get(), before.data(), after.data(), mode, value, nullptr,
                           out.get()));
}

// As galileo_pad, with two `values` for each dimension: that for before, and that for after.
inline Tensor pad_sides(const Tensor &x, const Shape &before, const Shape &after,
                        galileo_pad_mode mode, const std::vector<Scalar> &values,
                        const Queue &queue = {}) {
    detail::check_widths(x, before, after);
    detail::check_size("values", Shape(values.size()), 2 * x.ndim());
    return detail::make<Tensor>(galileo_pad_sides, queue.get(), x.get(), before.data(),
                                after.data(), mode, values.data(), nullptr);
}
inline void pad_sides_into(const Tensor &x, const Shape &before, const Shape &after,
                           galileo_pad_mode mode, const std::vector<Scalar> &values,
                           const Tensor &out, const Queue &queue = {}) {
    detail::check_widths(x, before, after);
    detail::check_size("values", Shape(values.size()), 2 * x.ndim());
    check(galileo_pad_sides_into(queue.get(), x.get(), before.data(), after.data(), mode,
                                 values.data(), nullptr, out.get()));
}

// Each element of `x` `times` times along `axis`.
inline Tensor repeat(const Tensor &x, std::int64_t times, std::int64_t axis = GALILEO_AXIS_FLAT,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_repeat, queue.get(), x.get(), times, axis, nullptr);
}
inline void repeat_into(const Tensor &x, std::int64_t times, const Tensor &out,
                        std::int64_t axis = GALILEO_AXIS_FLAT, const Queue &queue = {}) {
    check(galileo_repeat_into(queue.get(), x.get(), times, axis, nullptr, out.get()));
}

// Copies of `x` side by side, `counts` of them along its last dimensions. If there are more
// counts than dimensions, `x` gains leading ones.
inline Tensor tile(const Tensor &x, const Shape &counts, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_tile, queue.get(), x.get(), counts.size(),
                                detail::data(counts), nullptr);
}
inline void tile_into(const Tensor &x, const Shape &counts, const Tensor &out,
                      const Queue &queue = {}) {
    check(galileo_tile_into(queue.get(), x.get(), counts.size(), detail::data(counts), nullptr,
                            out.get()));
}

// The lower triangular L for which each Hermitian matrix is L L^H, from its lower triangle. If
// `is_upper` is 1, it reads the upper one and gives L^H. It waits, and fails with
// GALILEO_ERROR_LINALG if a matrix is not positive definite. Here and in its kin, integers give the
// default float, and 16-bit floats give f32.
inline Tensor cholesky(const Tensor &x, bool is_upper = false, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_cholesky, queue.get(), x.get(), is_upper, nullptr);
}

// Two tensors, without waiting: that of galileo_cholesky, and an i32 for each matrix. That is 0, or
// the order of its first leading minor that is not positive definite.
inline std::array<Tensor, 2> cholesky_with_codes(const Tensor &x, bool is_upper = false,
                                                 const Queue &queue = {}) {
    return detail::make_array<2>(galileo_cholesky_with_codes, queue.get(), x.get(), is_upper,
                                 nullptr);
}

// Three tensors for P A = L U, without waiting. The first has U, and L below it without its diagonal
// of ones. The i64 pivots say which row step k has swapped with row k. The i32 code of a matrix is 0,
// or the number from 1 of the first zero on the diagonal of U.
inline std::array<Tensor, 3> lu(const Tensor &x, const Queue &queue = {}) {
    return detail::make_array<3>(galileo_lu, queue.get(), x.get(), nullptr);
}

// The solution of a x = b, where `b` is one vector, or matrices whose batch broadcasts with that of
// `a`. It waits, and fails with GALILEO_ERROR_LINALG if a matrix is singular.
inline Tensor solve(const Tensor &a, const Tensor &b, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_solve, queue.get(), a.get(), b.get(), nullptr);
}

// Two tensors, without waiting: that of galileo_solve, and the codes of galileo_lu.
inline std::array<Tensor, 2> solve_with_codes(const Tensor &a, const Tensor &b,
                                              const Queue &queue = {}) {
    return detail::make_array<2>(galileo_solve_with_codes, queue.get(), a.get(), b.get(), nullptr);
}

// As galileo_solve, for a triangular `a` whose other triangle is ignored. If `is_unit` is 1, its
// diagonal is taken to be 1, and it does not wait.
inline Tensor solve_triangular(const Tensor &a, const Tensor &b, bool is_lower = false,
                               bool is_unit = false, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_solve_triangular, queue.get(), a.get(), b.get(), is_lower,
                                is_unit, nullptr);
}

// The inverse of each matrix. It waits and fails as galileo_solve does.
inline Tensor inv(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_inv, queue.get(), x.get(), nullptr);
}

// Two tensors, without waiting: that of galileo_inv, and the codes of galileo_lu.
inline std::array<Tensor, 2> inv_with_codes(const Tensor &x, const Queue &queue = {}) {
    return detail::make_array<2>(galileo_inv_with_codes, queue.get(), x.get(), nullptr);
}

// The determinant of each matrix.
inline Tensor det(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_det, queue.get(), x.get(), nullptr);
}

// Two tensors: each determinant divided by its size, or 0, and the logarithm of that size.
inline std::array<Tensor, 2> slogdet(const Tensor &x, const Queue &queue = {}) {
    return detail::make_array<2>(galileo_slogdet, queue.get(), x.get(), nullptr);
}

// Two tensors: Q with orthonormal columns, and the upper triangular R. Q is square if `is_complete`
// is 1, and otherwise no wider than the matrix.
inline std::array<Tensor, 2> qr(const Tensor &x, bool is_complete = false,
                                const Queue &queue = {}) {
    return detail::make_array<2>(galileo_qr, queue.get(), x.get(), is_complete, nullptr);
}

// The R of galileo_qr alone, no taller than it is wide.
inline Tensor qr_r(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_qr_r, queue.get(), x.get(), nullptr);
}

// Two tensors: the ascending eigenvalues of each Hermitian matrix, and their vectors as columns. It
// reads only one triangle. It waits, and fails with GALILEO_ERROR_LINALG if that has an entry that is
// not finite.
inline std::array<Tensor, 2> eigh(const Tensor &x, bool is_upper = false, const Queue &queue = {}) {
    return detail::make_array<2>(galileo_eigh, queue.get(), x.get(), is_upper, nullptr);
}

// Three tensors, without waiting: those of galileo_eigh, and an i32 for each matrix. That is 0, or 1
// if its values are NaN.
inline std::array<Tensor, 3> eigh_with_codes(const Tensor &x, bool is_upper = false,
                                             const Queue &queue = {}) {
    return detail::make_array<3>(galileo_eigh_with_codes, queue.get(), x.get(), is_upper, nullptr);
}

// The eigenvalues of galileo_eigh alone.
inline Tensor eigvalsh(const Tensor &x, bool is_upper = false, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_eigvalsh, queue.get(), x.get(), is_upper, nullptr);
}

// Three tensors: U, the descending singular values s, and V^H, for which each matrix is
// U diag(s) V^H. U and V are square if `is_full` is 1, and otherwise have a column for each value. It
// waits and fails as galileo_eigh does.
inline std::array<Tensor, 3> svd(const Tensor &x, bool is_full = true, const Queue &queue = {}) {
    return detail::make_array<3>(galileo_svd, queue.get(), x.get(), is_full, nullptr);
}

// Four tensors, without waiting: those of galileo_svd, and codes as from galileo_eigh_with_codes.
inline std::array<Tensor, 4> svd_with_codes(const Tensor &x, bool is_full = true,
                                            const Queue &queue = {}) {
    return detail::make_array<4>(galileo_svd_with_codes, queue.get(), x.get(), is_full, nullptr);
}

// The singular values of galileo_svd alone.
inline Tensor svdvals(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_svdvals, queue.get(), x.get(), nullptr);
}

// How many singular values of each matrix exceed `tolerance` times the greatest. That broadcasts with
// the batch. If it is NULL, it is the longer side times the type's epsilon.
inline Tensor matrix_rank(const Tensor &x, const std::optional<Tensor> &tolerance = {},
                          const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_matrix_rank, queue.get(), x.get(),
                                tolerance ? tolerance->get() : nullptr, nullptr);
}

// The pseudo-inverse of each matrix, from the singular values that galileo_matrix_rank counts.
inline Tensor pinv(const Tensor &x, const std::optional<Tensor> &tolerance = {},
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_pinv, queue.get(), x.get(),
                                tolerance ? tolerance->get() : nullptr, nullptr);
}

// Four tensors: the x of least norm that minimizes that of a x - b, the squared norm of each column of
// that, and the rank and the singular values of `a`. `tolerance` is as in galileo_matrix_rank.
inline std::array<Tensor, 4> lstsq(const Tensor &a, const Tensor &b,
                                   const std::optional<Tensor> &tolerance = {},
                                   const Queue &queue = {}) {
    return detail::make_array<4>(galileo_lstsq, queue.get(), a.get(), b.get(),
                                 tolerance ? tolerance->get() : nullptr, nullptr);
}

// The condition number of each matrix, which is infinite for a singular one.
inline Tensor cond(const Tensor &x,
                   galileo_matrix_norm_kind norm = GALILEO_MATRIX_NORM_MAX_SINGULAR_VALUE,
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_cond, queue.get(), x.get(), norm, nullptr);
}

// The sums of products of the `operands` that NumPy's `subscripts` describe, such as
// "bij,bjk->bik". It chooses the order of the products. Of the options, it takes `dtype` and
// `precision`.
inline Tensor einsum(const std::string &subscripts, const std::vector<Tensor> &operands,
                     const MatmulOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_einsum, queue.get(), subscripts.c_str(), operands.size(),
                                detail::handles(operands).data(), &c_options);
}
inline void einsum_into(const std::string &subscripts, const std::vector<Tensor> &operands,
                        const Tensor &out, const MatmulOptions &options = {},
                        const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_einsum_into(queue.get(), subscripts.c_str(), operands.size(),
                              detail::handles(operands).data(), &c_options, out.get()));
}

// The Kronecker product: a block for each element of `a`, which holds its products with `b`. The
// one with fewer dimensions gains leading ones.
inline Tensor kron(const Tensor &a, const Tensor &b, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_kron, queue.get(), a.get(), b.get(), nullptr);
}
inline void kron_into(const Tensor &a, const Tensor &b, const Tensor &out,
                      const Queue &queue = {}) {
    check(galileo_kron_into(queue.get(), a.get(), b.get(), nullptr, out.get()));
}

// The convolution of two vectors, in their promoted type, as numpy.convolve. Integers are exact,
// and wrap. GALILEO_CONVOLVE_SAME gives the length of the longer one. With at least 2048 results
// and as many elements in each vector, it waits once, to see whether Fourier transforms can serve.
inline Tensor convolve1d(const Tensor &a, const Tensor &b,
                         galileo_convolve_mode mode = GALILEO_CONVOLVE_FULL,
                         const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_convolve1d, queue.get(), a.get(), b.get(), mode, nullptr);
}
inline void convolve1d_into(const Tensor &a, const Tensor &b, const Tensor &out,
                            galileo_convolve_mode mode = GALILEO_CONVOLVE_FULL,
                            const Queue &queue = {}) {
    check(galileo_convolve1d_into(queue.get(), a.get(), b.get(), mode, nullptr, out.get()));
}

// As galileo_convolve1d, with `b` reversed and conjugated, as numpy.correlate.
inline Tensor correlate1d(const Tensor &a, const Tensor &b,
                          galileo_convolve_mode mode = GALILEO_CONVOLVE_VALID,
                          const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_correlate1d, queue.get(), a.get(), b.get(), mode, nullptr);
}
inline void correlate1d_into(const Tensor &a, const Tensor &b, const Tensor &out,
                             galileo_convolve_mode mode = GALILEO_CONVOLVE_VALID,
                             const Queue &queue = {}) {
    check(galileo_correlate1d_into(queue.get(), a.get(), b.get(), mode, nullptr, out.get()));
}

// The derivative of `x` along `axis`, from central differences and, at the ends, one-sided ones
// of `edge_order` 1 or 2. `spacing` is a wrapped scalar, or a vector of the samples' coordinates.
inline Tensor gradient(const Tensor &x, const Operand &spacing = 1, std::int64_t axis = -1,
                       std::int64_t edge_order = 1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_gradient, queue.get(), x.get(), spacing.get(), axis,
                                edge_order, nullptr);
}
inline void gradient_into(const Tensor &x, const Tensor &out, const Operand &spacing = 1,
                          std::int64_t axis = -1, std::int64_t edge_order = 1,
                          const Queue &queue = {}) {
    check(galileo_gradient_into(queue.get(), x.get(), spacing.get(), axis, edge_order, nullptr,
                                out.get()));
}

// The integral of `y` along `axis` by the trapezoidal rule. `x` has the samples' coordinates: a
// vector, or a tensor that broadcasts with `y`. If it is NULL, they lie `dx` apart.
inline Tensor trapezoid(const Tensor &y, const std::optional<Tensor> &x = {},
                        const Operand &dx = 1.0, std::int64_t axis = -1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_trapezoid, queue.get(), y.get(), x ? x->get() : nullptr,
                                dx.get(), axis, nullptr);
}
inline void trapezoid_into(const Tensor &y, const Tensor &out, const std::optional<Tensor> &x = {},
                           const Operand &dx = 1.0, std::int64_t axis = -1,
                           const Queue &queue = {}) {
    check(galileo_trapezoid_into(queue.get(), y.get(), x ? x->get() : nullptr, dx.get(), axis,
                                 nullptr, out.get()));
}

// `x` with multiples of `period` added, so that no step along `axis` is larger than half of it.
// Steps under `threshold` stay as they are.
inline Tensor unwrap(const Tensor &x, const Scalar &period = 6.283185307179586,
                     double threshold = 0, std::int64_t axis = -1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_unwrap, queue.get(), x.get(), period, threshold, axis,
                                nullptr);
}
inline void unwrap_into(const Tensor &x, const Tensor &out,
                        const Scalar &period = 6.283185307179586, double threshold = 0,
                        std::int64_t axis = -1, const Queue &queue = {}) {
    check(galileo_unwrap_into(queue.get(), x.get(), period, threshold, axis, nullptr, out.get()));
}

// The polynomial with `coefficients`, the highest power's first, at each element of `x`. They run
// along the first axis, and their other axes broadcast with `x`.
inline Tensor polyval(const Tensor &coefficients, const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_polyval, queue.get(), coefficients.get(), x.get(), nullptr);
}
inline void polyval_into(const Tensor &coefficients, const Tensor &x, const Tensor &out,
                         const Queue &queue = {}) {
    check(galileo_polyval_into(queue.get(), coefficients.get(), x.get(), nullptr, out.get()));
}

// The matrix whose rows hold the first `columns` powers of each element of the vector `x`, which
// start with the highest unless `increasing` is 1.
inline Tensor vander(const Tensor &x, std::int64_t columns, bool increasing = false,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_vander, queue.get(), x.get(), columns, increasing, nullptr);
}
inline void vander_into(const Tensor &x, std::int64_t columns, const Tensor &out,
                        bool increasing = false, const Queue &queue = {}) {
    check(galileo_vander_into(queue.get(), x.get(), columns, increasing, nullptr, out.get()));
}

// The modified Bessel function of the first kind and order 0.
inline Tensor i0(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_i0, queue.get(), x.get(), nullptr);
}
inline void i0_into(const Tensor &x, const Tensor &out, const Queue &queue = {}) {
    check(galileo_i0_into(queue.get(), x.get(), nullptr, out.get()));
}

// A symmetric window of `length` floats, whose middle is 1. Only Kaiser's reads `beta`. `queue`
// cannot be NULL.
inline Tensor window_function(const Queue &queue, galileo_window_kind kind, std::int64_t length,
                              double beta, galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_window_function, queue.get(), kind, length, beta, dtype,
                                nullptr);
}

// As galileo_window_function, with the type and length of `out`.
inline void window_function_into(galileo_window_kind kind, const Tensor &out, double beta = 0,
                                 const Queue &queue = {}) {
    check(galileo_window_function_into(queue.get(), kind, beta, nullptr, out.get()));
}

// `base` to the power of `count` evenly spaced numbers from `start`, of which the last is `stop` if
// `endpoint` is 1. Each of the three is a wrapped scalar or a tensor. The results run along a new
// first axis, before the shape that those broadcast to. `queue` cannot be NULL.
inline Tensor logspace(const Queue &queue, const Operand &start, const Operand &stop,
                       std::int64_t count, bool endpoint, const Operand &base,
                       galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_logspace, queue.get(), start.get(), stop.get(), count,
                                endpoint, base.get(), dtype, nullptr);
}

// As galileo_logspace, with the type and the first size of `out`.
inline void logspace_into(const Operand &start, const Operand &stop, const Tensor &out,
                          bool endpoint = true, const Operand &base = 10, const Queue &queue = {}) {
    check(galileo_logspace_into(queue.get(), start.get(), stop.get(), endpoint, base.get(), nullptr,
                                out.get()));
}

// As galileo_logspace, for the geometric progression from `start` itself to `stop`. Neither may
// be 0. For a tensor, that is not checked.
inline Tensor geomspace(const Queue &queue, const Operand &start, const Operand &stop,
                        std::int64_t count, bool endpoint, galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_geomspace, queue.get(), start.get(), stop.get(), count,
                                endpoint, dtype, nullptr);
}

// As galileo_geomspace, with the type and the first size of `out`.
inline void geomspace_into(const Operand &start, const Operand &stop, const Tensor &out,
                           bool endpoint = true, const Queue &queue = {}) {
    check(galileo_geomspace_into(queue.get(), start.get(), stop.get(), endpoint, nullptr,
                                 out.get()));
}

// `x` rounded to `decimals` places after the point, or before it if that is negative. A tie goes
// to the even digit. Integers are exact, and wrap.
inline Tensor round_decimals(const Tensor &x, std::int64_t decimals, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_round_decimals, queue.get(), x.get(), decimals, nullptr);
}
inline void round_decimals_into(const Tensor &x, std::int64_t decimals, const Tensor &out,
                                const Queue &queue = {}) {
    check(galileo_round_decimals_into(queue.get(), x.get(), decimals, nullptr, out.get()));
}

// `x` with `nan` in place of NaN, and `high` and `low` in place of the infinities, in each part.
// Each is a wrapped scalar or a tensor. For the last two, NULL is that end of the type's finite range.
inline Tensor nan_to_num(const Tensor &x, const Operand &nan = 0,
                         const Operand &high = std::nullopt, const Operand &low = std::nullopt,
                         const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_nan_to_num, queue.get(), x.get(), nan.get(), high.get(),
                                low.get(), nullptr);
}
inline void nan_to_num_into(const Tensor &x, const Tensor &out, const Operand &nan = 0,
                            const Operand &high = std::nullopt, const Operand &low = std::nullopt,
                            const Queue &queue = {}) {
    check(galileo_nan_to_num_into(queue.get(), x.get(), nan.get(), high.get(), low.get(), nullptr,
                                  out.get()));
}

// Whether |a - b| <= atol + rtol * |b|, with broadcasting. An infinity is close only to itself, and
// NaN only to NaN, if `equal_nan` is 1. All but one of `a` and `b` may be wrapped scalars.
inline Tensor isclose(const Operand &a, const Operand &b, const Operand &rtol = 1e-5,
                      const Operand &atol = 1e-8, bool equal_nan = false, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_isclose, queue.get(), a.get(), b.get(), rtol.get(),
                                atol.get(), equal_nan, nullptr);
}
inline void isclose_into(const Operand &a, const Operand &b, const Tensor &out,
                         const Operand &rtol = 1e-5, const Operand &atol = 1e-8,
                         bool equal_nan = false, const Queue &queue = {}) {
    check(galileo_isclose_into(queue.get(), a.get(), b.get(), rtol.get(), atol.get(), equal_nan,
                               nullptr, out.get()));
}

// At each of `x`, the piecewise linear function that has the values `fp` at the ascending
// points `xp`. Outside those it is `left` and `right`, or where they are NULL the first and the
// last value. The result has the default float type, or its complex one.
inline Tensor interp(const Tensor &x, const Tensor &xp, const Tensor &fp,
                     const Operand &left = std::nullopt, const Operand &right = std::nullopt,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_interp, queue.get(), x.get(), xp.get(), fp.get(),
                                left.get(), right.get(), nullptr);
}
inline void interp_into(const Tensor &x, const Tensor &xp, const Tensor &fp, const Tensor &out,
                        const Operand &left = std::nullopt, const Operand &right = std::nullopt,
                        const Queue &queue = {}) {
    check(galileo_interp_into(queue.get(), x.get(), xp.get(), fp.get(), left.get(), right.get(),
                              nullptr, out.get()));
}

// As galileo_interp, for a function that repeats after `period`. `xp` may be in any order.
inline Tensor interp_periodic(const Tensor &x, const Tensor &xp, const Tensor &fp, double period,
                              const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_interp_periodic, queue.get(), x.get(), xp.get(), fp.get(),
                                period, nullptr);
}

// alpha * a @ b, with NumPy's rules for vectors, batches and promotion, at any strides.
inline Tensor matmul(const Tensor &a, const Tensor &b, const MatmulOptions &options = {},
                     const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_matmul, queue.get(), a.get(), b.get(), &c_options);
}
inline void matmul_into(const Tensor &a, const Tensor &b, const Tensor &out,
                        const MatmulOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_matmul_into(queue.get(), a.get(), b.get(), &c_options, out.get()));
}

// The sums of conj(a) * b along `axis` of each. Their other axes broadcast.
inline Tensor vecdot(const Tensor &a, const Tensor &b, std::int64_t axis = -1,
                     const Queue &queue = {}, const MatmulOptions &options = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_vecdot, queue.get(), a.get(), b.get(), axis, &c_options);
}
inline void vecdot_into(const Tensor &a, const Tensor &b, const Tensor &out, std::int64_t axis = -1,
                        const Queue &queue = {}, const MatmulOptions &options = {}) {
    const auto c_options = options.to_c();
    check(galileo_vecdot_into(queue.get(), a.get(), b.get(), axis, &c_options, out.get()));
}

// The sums of a * b over `axis_count` pairs of their axes. The result has the other axes of `a`,
// then those of `b`.
inline Tensor tensordot(const Tensor &a, const Tensor &b, const Shape &a_axes, const Shape &b_axes,
                        const MatmulOptions &options = {}, const Queue &queue = {}) {
    detail::check_size("b_axes", b_axes, a_axes.size());
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_tensordot, queue.get(), a.get(), b.get(), a_axes.size(),
                                detail::data(a_axes), detail::data(b_axes), &c_options);
}
inline void tensordot_into(const Tensor &a, const Tensor &b, const Shape &a_axes,
                           const Shape &b_axes, const Tensor &out,
                           const MatmulOptions &options = {}, const Queue &queue = {}) {
    detail::check_size("b_axes", b_axes, a_axes.size());
    const auto c_options = options.to_c();
    check(galileo_tensordot_into(queue.get(), a.get(), b.get(), a_axes.size(), detail::data(a_axes),
                                 detail::data(b_axes), &c_options, out.get()));
}

// The sum of each matrix's diagonal that starts `offset` columns to the right. It has the type
// of a sum if `dtype` is 0.
inline Tensor trace(const Tensor &x, std::int64_t offset = 0, galileo_dtype dtype = 0,
                    const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_trace, queue.get(), x.get(), offset, dtype, nullptr);
}
inline void trace_into(const Tensor &x, const Tensor &out, std::int64_t offset = 0,
                       galileo_dtype dtype = 0, const Queue &queue = {}) {
    check(galileo_trace_into(queue.get(), x.get(), offset, dtype, nullptr, out.get()));
}

// The product of each element of the vector `a` with each of the vector `b`.
inline Tensor outer(const Tensor &a, const Tensor &b, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_outer, queue.get(), a.get(), b.get(), nullptr);
}
inline void outer_into(const Tensor &a, const Tensor &b, const Tensor &out,
                       const Queue &queue = {}) {
    check(galileo_outer_into(queue.get(), a.get(), b.get(), nullptr, out.get()));
}

// The cross products of the vectors of 3 along `axis` of each. Their other axes broadcast.
inline Tensor cross(const Tensor &a, const Tensor &b, std::int64_t axis = -1,
                    const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_cross, queue.get(), a.get(), b.get(), axis, nullptr);
}
inline void cross_into(const Tensor &a, const Tensor &b, const Tensor &out, std::int64_t axis = -1,
                       const Queue &queue = {}) {
    check(galileo_cross_into(queue.get(), a.get(), b.get(), axis, nullptr, out.get()));
}

// The product of `power` copies of each square matrix, or of its inverse if that is negative.
inline Tensor matrix_power(const Tensor &x, std::int64_t power, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_matrix_power, queue.get(), x.get(), power, nullptr);
}
inline void matrix_power_into(const Tensor &x, std::int64_t power, const Tensor &out,
                              const Queue &queue = {}) {
    check(galileo_matrix_power_into(queue.get(), x.get(), power, nullptr, out.get()));
}

// A norm of each matrix in the last two dimensions, which stay with size 1 if `keep_dims` is 1.
// That of integers has the default float type.
inline Tensor matrix_norm(const Tensor &x,
                          galileo_matrix_norm_kind norm = GALILEO_MATRIX_NORM_FROBENIUS,
                          bool keep_dims = false, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_matrix_norm, queue.get(), x.get(), norm, keep_dims,
                                nullptr);
}
inline void matrix_norm_into(const Tensor &x, const Tensor &out,
                             galileo_matrix_norm_kind norm = GALILEO_MATRIX_NORM_FROBENIUS,
                             bool keep_dims = false, const Queue &queue = {}) {
    check(galileo_matrix_norm_into(queue.get(), x.get(), norm, keep_dims, nullptr, out.get()));
}

// Variates of `distribution`, in f32 or f64, or in i64 for a count. Its parameters are wrapped
// scalars or tensors that broadcast to `shape`, and the last may be left to their defaults. If a
// tensor's values must lie in a range, this waits in order to check them. `queue` cannot be NULL.
inline Tensor random(const Queue &queue, Generator &generator, galileo_distribution distribution,
                     const std::vector<Operand> &parameters, const Shape &shape,
                     galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_random, queue.get(), &generator, distribution,
                                parameters.size(), detail::handles(parameters).data(), shape.size(),
                                detail::data(shape), dtype, nullptr);
}

// As galileo_random, with the shape and type of `out`, in its row-major order.
inline void random_into(Generator &generator, galileo_distribution distribution,
                        const std::vector<Operand> &parameters, const Tensor &out,
                        const Queue &queue = {}) {
    check(galileo_random_into(queue.get(), &generator, distribution, parameters.size(),
                              detail::handles(parameters).data(), nullptr, out.get()));
}

// Integers from `low` up to `high`, which is among them only if `endpoint` is 1. Each bound is a
// wrapped scalar, or a tensor for which this waits in order to check it. `queue` cannot be NULL.
inline Tensor random_integers(const Queue &queue, Generator &generator, const Operand &low,
                              const Operand &high, bool endpoint, const Shape &shape,
                              galileo_dtype dtype) {
    return detail::make<Tensor>(galileo_random_integers, queue.get(), &generator, low.get(),
                                high.get(), endpoint, shape.size(), detail::data(shape), dtype,
                                nullptr);
}

// As galileo_random_integers, with the shape and type of `out`.
inline void random_integers_into(Generator &generator, const Operand &low, const Operand &high,
                                 const Tensor &out, bool endpoint = false,
                                 const Queue &queue = {}) {
    check(galileo_random_integers_into(queue.get(), &generator, low.get(), high.get(), endpoint,
                                       nullptr, out.get()));
}

// Shares that add up to 1, in f64, with the concentrations along the last axis of `alpha`. Here and
// in the other distributions of vectors, the result has `shape` and one more axis, and the call
// waits in order to check its parameters.
inline Tensor random_dirichlet(Generator &generator, const Tensor &alpha, const Shape &shape,
                               const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_random_dirichlet, queue.get(), &generator, alpha.get(),
                                shape.size(), detail::data(shape), nullptr);
}

// How many of `n` trials, as i64, have each outcome. The probabilities lie along the last axis of
// `p`, and the last outcome takes whatever the others leave.
inline Tensor random_multinomial(Generator &generator, const Operand &n, const Tensor &p,
                                 const Shape &shape, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_random_multinomial, queue.get(), &generator, n.get(),
                                p.get(), shape.size(), detail::data(shape), nullptr);
}

// Normal vectors in the device's widest float. `cov` is symmetric and positive semidefinite.
inline Tensor random_multivariate_normal(Generator &generator, const Tensor &mean,
                                         const Tensor &cov, const Shape &shape,
                                         const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_random_multivariate_normal, queue.get(), &generator,
                                mean.get(), cov.get(), shape.size(), detail::data(shape), nullptr);
}

// The integers below `count`, as i64, in a random order. `queue` cannot be NULL.
inline Tensor random_permutation(const Queue &queue, Generator &generator, std::int64_t count) {
    return detail::make<Tensor>(galileo_random_permutation, queue.get(), &generator, count,
                                nullptr);
}

// The slices of `x` along `axis` in a random order. If `separately` is 1, each line along that
// axis gets an order of its own.
inline Tensor random_shuffle(Generator &generator, const Tensor &x, std::int64_t axis = 0,
                             bool separately = false, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_random_shuffle, queue.get(), &generator, x.get(), axis,
                                separately, nullptr);
}
inline void random_shuffle_into(Generator &generator, const Tensor &x, const Tensor &out,
                                std::int64_t axis = 0, bool separately = false,
                                const Queue &queue = {}) {
    check(galileo_random_shuffle_into(queue.get(), &generator, x.get(), axis, separately, nullptr,
                                      out.get()));
}

// Integers below `count`, as i64, which are distinct unless `replace` is 1. They are equally
// likely if `p` is NULL. Otherwise they have those probabilities, for whose check this waits.
// `queue` cannot be NULL.
inline Tensor random_choice(const Queue &queue, Generator &generator, std::int64_t count,
                            bool replace, const std::optional<Tensor> &p, const Shape &shape) {
    return detail::make<Tensor>(galileo_random_choice, queue.get(), &generator, count, replace,
                                p ? p->get() : nullptr, shape.size(), detail::data(shape), nullptr);
}

// `op` of `x` over some axes. One build repeats it bit for bit on one device.
inline Tensor reduce(galileo_reduce_op op, const Tensor &x, const ReduceOptions &options = {},
                     const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_reduce, queue.get(), op, x.get(), &c_options);
}
inline void reduce_into(galileo_reduce_op op, const Tensor &x, const Tensor &out,
                        const ReduceOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_reduce_into(queue.get(), op, x.get(), &c_options, out.get()));
}

// The running sums, products or extremes of `x` along `axis`.
inline Tensor cumulative(galileo_cumulative_op op, const Tensor &x, std::int64_t axis,
                         const CumulativeOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_cumulative, queue.get(), op, x.get(), axis, &c_options);
}
inline void cumulative_into(galileo_cumulative_op op, const Tensor &x, std::int64_t axis,
                            const Tensor &out, const CumulativeOptions &options = {},
                            const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_cumulative_into(queue.get(), op, x.get(), axis, &c_options, out.get()));
}

// The differences between neighbours along `axis`, taken `order` times. Those of bools say
// whether they differ.
inline Tensor diff(const Tensor &x, std::int64_t order = 1, std::int64_t axis = -1,
                   const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_diff, queue.get(), x.get(), order, axis, nullptr);
}
inline void diff_into(const Tensor &x, const Tensor &out, std::int64_t order = 1,
                      std::int64_t axis = -1, const Queue &queue = {}) {
    check(galileo_diff_into(queue.get(), x.get(), order, axis, nullptr, out.get()));
}

// exp(x) divided by its sum along `axis`, without overflow on the way. Here and in its kin, integers
// give the default float, and a 16-bit float is rounded only at the end.
inline Tensor softmax(const Tensor &x, std::int64_t axis = -1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_softmax, queue.get(), x.get(), axis, nullptr);
}
inline void softmax_into(const Tensor &x, const Tensor &out, std::int64_t axis = -1,
                         const Queue &queue = {}) {
    check(galileo_softmax_into(queue.get(), x.get(), axis, nullptr, out.get()));
}

// The logarithm of galileo_softmax, accurate where that is tiny.
inline Tensor log_softmax(const Tensor &x, std::int64_t axis = -1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_log_softmax, queue.get(), x.get(), axis, nullptr);
}
inline void log_softmax_into(const Tensor &x, const Tensor &out, std::int64_t axis = -1,
                             const Queue &queue = {}) {
    check(galileo_log_softmax_into(queue.get(), x.get(), axis, nullptr, out.get()));
}

// The logarithm of the sum of exp(x) along `axis`, without overflow on the way. The result lacks
// that axis.
inline Tensor logsumexp(const Tensor &x, std::int64_t axis = -1, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_logsumexp, queue.get(), x.get(), axis, nullptr);
}
inline void logsumexp_into(const Tensor &x, const Tensor &out, std::int64_t axis = -1,
                           const Queue &queue = {}) {
    check(galileo_logsumexp_into(queue.get(), x.get(), axis, nullptr, out.get()));
}

// (x - mean) / sqrt(variance + eps) * weight + bias, along the last axis. `weight` and `bias` are
// vectors of its length, or NULL for none.
inline Tensor layer_norm(const Tensor &x, const std::optional<Tensor> &weight = {},
                         const std::optional<Tensor> &bias = {}, double eps = 1e-5,
                         const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_layer_norm, queue.get(), x.get(),
                                weight ? weight->get() : nullptr, bias ? bias->get() : nullptr, eps,
                                nullptr);
}
inline void layer_norm_into(const Tensor &x, const Tensor &out,
                            const std::optional<Tensor> &weight = {},
                            const std::optional<Tensor> &bias = {}, double eps = 1e-5,
                            const Queue &queue = {}) {
    check(galileo_layer_norm_into(queue.get(), x.get(), weight ? weight->get() : nullptr,
                                  bias ? bias->get() : nullptr, eps, nullptr, out.get()));
}

// x / sqrt(mean(x * x) + eps) * weight, along the last axis. `weight` is a vector of its length,
// or NULL for none.
inline Tensor rms_norm(const Tensor &x, const std::optional<Tensor> &weight = {}, double eps = 1e-5,
                       const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_rms_norm, queue.get(), x.get(),
                                weight ? weight->get() : nullptr, eps, nullptr);
}
inline void rms_norm_into(const Tensor &x, const Tensor &out,
                          const std::optional<Tensor> &weight = {}, double eps = 1e-5,
                          const Queue &queue = {}) {
    check(galileo_rms_norm_into(queue.get(), x.get(), weight ? weight->get() : nullptr, eps,
                                nullptr, out.get()));
}

// The elements of `x` in `order` along `axis`. Equal ones keep their order. Complex numbers go
// by their real parts, and then by their imaginary ones.
inline Tensor sort(const Tensor &x, std::int64_t axis = -1,
                   galileo_sort_order order = GALILEO_SORT_ASCENDING, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_sort, queue.get(), x.get(), axis, order, nullptr);
}
inline void sort_into(const Tensor &x, const Tensor &out, std::int64_t axis = -1,
                      galileo_sort_order order = GALILEO_SORT_ASCENDING, const Queue &queue = {}) {
    check(galileo_sort_into(queue.get(), x.get(), axis, order, nullptr, out.get()));
}

// The places along `axis`, as i64, from which galileo_sort takes its elements.
inline Tensor argsort(const Tensor &x, std::int64_t axis = -1,
                      galileo_sort_order order = GALILEO_SORT_ASCENDING, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_argsort, queue.get(), x.get(), axis, order, nullptr);
}
inline void argsort_into(const Tensor &x, const Tensor &out, std::int64_t axis = -1,
                         galileo_sort_order order = GALILEO_SORT_ASCENDING,
                         const Queue &queue = {}) {
    check(galileo_argsort_into(queue.get(), x.get(), axis, order, nullptr, out.get()));
}

// As galileo_argsort by the last of `keys`, with ties broken by the one before it, and so on.
// The keys have one shape.
inline Tensor lexsort(const std::vector<Tensor> &keys, std::int64_t axis = -1,
                      galileo_sort_order order = GALILEO_SORT_ASCENDING, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_lexsort, queue.get(), keys.size(),
                                detail::handles(keys).data(), axis, order, nullptr);
}
inline void lexsort_into(const std::vector<Tensor> &keys, const Tensor &out, std::int64_t axis = -1,
                         galileo_sort_order order = GALILEO_SORT_ASCENDING,
                         const Queue &queue = {}) {
    check(galileo_lexsort_into(queue.get(), keys.size(), detail::handles(keys).data(), axis, order,
                               nullptr, out.get()));
}

// Two tensors: the first `k` elements along `axis` that galileo_sort would give, and their
// places.
inline std::array<Tensor, 2> top_k(const Tensor &x, std::int64_t k, std::int64_t axis = -1,
                                   galileo_sort_order order = GALILEO_SORT_DESCENDING,
                                   const Queue &queue = {}) {
    return detail::make_array<2>(galileo_top_k, queue.get(), x.get(), k, axis, order, nullptr);
}

// For each of `values`, the place in the ascending vector `sorted`, as i64, at which it keeps
// that in order. The two are compared in their promoted type, in which NaN comes last.
inline Tensor searchsorted(const Tensor &sorted, const Tensor &values,
                           galileo_search_side side = GALILEO_SEARCH_LEFT,
                           const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_searchsorted, queue.get(), sorted.get(), values.get(), side,
                                nullptr);
}
inline void searchsorted_into(const Tensor &sorted, const Tensor &values, const Tensor &out,
                              galileo_search_side side = GALILEO_SEARCH_LEFT,
                              const Queue &queue = {}) {
    check(galileo_searchsorted_into(queue.get(), sorted.get(), values.get(), side, nullptr,
                                    out.get()));
}

// The distinct elements of `x` in ascending order, or its distinct slices along `axis`. If
// `equal_nan` is 1, all NaNs count as one. It waits once, to learn their number.
inline Tensor unique(const Tensor &x, std::int64_t axis = GALILEO_AXIS_FLAT, bool equal_nan = true,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_unique, queue.get(), x.get(), axis, equal_nan, nullptr);
}

// Two tensors: that of galileo_unique, and how often each occurs.
inline std::array<Tensor, 2> unique_counts(const Tensor &x, std::int64_t axis = GALILEO_AXIS_FLAT,
                                           bool equal_nan = true, const Queue &queue = {}) {
    return detail::make_array<2>(galileo_unique_counts, queue.get(), x.get(), axis, equal_nan,
                                 nullptr);
}

// Four tensors: that of galileo_unique, the place where each first occurs, the number among
// them of each element or slice of `x`, and how often each occurs. The last three are vectors
// of i64.
inline std::array<Tensor, 4> unique_all(const Tensor &x, std::int64_t axis = GALILEO_AXIS_FLAT,
                                        bool equal_nan = true, const Queue &queue = {}) {
    return detail::make_array<4>(galileo_unique_all, queue.get(), x.get(), axis, equal_nan,
                                 nullptr);
}

// Whether each element of `x` equals one of `members`, in their promoted type.
inline Tensor isin(const Tensor &x, const Tensor &members, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_isin, queue.get(), x.get(), members.get(), nullptr);
}
inline void isin_into(const Tensor &x, const Tensor &members, const Tensor &out,
                      const Queue &queue = {}) {
    check(galileo_isin_into(queue.get(), x.get(), members.get(), nullptr, out.get()));
}

// For each fraction in `q`, along the first dimension of the result, that quantile of `x` over
// `axes`, or over all if that is NULL. A NaN makes the result NaN, unless `skips_nan` is 1. If
// `dtype` is 0, the result has the type of `x`, or the default float if `method` interpolates
// integers.
inline Tensor quantile(const Tensor &x, const std::vector<double> &q, const Axes &axes = {},
                       galileo_quantile_method method = GALILEO_QUANTILE_LINEAR,
                       bool skips_nan = false, galileo_dtype dtype = 0, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_quantile, queue.get(), x.get(), q.size(), q.data(),
                                axes.size(), axes.data(), method, skips_nan, dtype, nullptr);
}

// The median of `x` over `axes`. The arguments and the type are as in galileo_quantile.
inline Tensor median(const Tensor &x, const Axes &axes = {}, bool skips_nan = false,
                     const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_median, queue.get(), x.get(), axes.size(), axes.data(),
                                skips_nan, nullptr);
}
inline void median_into(const Tensor &x, const Tensor &out, const Axes &axes = {},
                        bool skips_nan = false, const Queue &queue = {}) {
    check(galileo_median_into(queue.get(), x.get(), axes.size(), axes.data(), skips_nan, nullptr,
                              out.get()));
}

// As galileo_reduce, over the elements at which the bool `mask`, broadcast to `x`, is true. A
// minimum or maximum needs an initial value. Places and norms take no mask.
inline Tensor reduce_where(galileo_reduce_op op, const Tensor &x, const Tensor &mask,
                           const ReduceOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_reduce_where, queue.get(), op, x.get(), mask.get(),
                                &c_options);
}
inline void reduce_where_into(galileo_reduce_op op, const Tensor &x, const Tensor &mask,
                              const Tensor &out, const ReduceOptions &options = {},
                              const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_reduce_where_into(queue.get(), op, x.get(), mask.get(), &c_options, out.get()));
}

// The greatest element less the least. Of the options, it takes the axes and `keep_dims`.
inline Tensor ptp(const Tensor &x, const ReduceOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make<Tensor>(galileo_ptp, queue.get(), x.get(), &c_options);
}
inline void ptp_into(const Tensor &x, const Tensor &out, const ReduceOptions &options = {},
                     const Queue &queue = {}) {
    const auto c_options = options.to_c();
    check(galileo_ptp_into(queue.get(), x.get(), &c_options, out.get()));
}

// The mean of `x` with `weights`, which are broadcast to it, and the sum of the weights. `out` has
// room for both handles. Of the options, it takes the axes and `keep_dims`.
inline std::array<Tensor, 2> average(const Tensor &x, const Tensor &weights,
                                     const ReduceOptions &options = {}, const Queue &queue = {}) {
    const auto c_options = options.to_c();
    return detail::make_array<2>(galileo_average, queue.get(), x.get(), weights.get(), &c_options);
}

// The covariances of the rows of the matrix `x`, whose columns are observations. `correction` is
// taken from their count to make the divisor. `frequencies` says how often each was seen, and
// `weights` how much it counts. Either may be NULL.
inline Tensor cov(const Tensor &x, double correction = 1,
                  const std::optional<Tensor> &frequencies = {},
                  const std::optional<Tensor> &weights = {}, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_cov, queue.get(), x.get(), correction,
                                frequencies ? frequencies->get() : nullptr,
                                weights ? weights->get() : nullptr, nullptr);
}
inline void cov_into(const Tensor &x, const Tensor &out, double correction = 1,
                     const std::optional<Tensor> &frequencies = {},
                     const std::optional<Tensor> &weights = {}, const Queue &queue = {}) {
    check(galileo_cov_into(queue.get(), x.get(), correction,
                           frequencies ? frequencies->get() : nullptr,
                           weights ? weights->get() : nullptr, nullptr, out.get()));
}

// Pearson's correlation coefficients of the rows of the matrix `x`.
inline Tensor corrcoef(const Tensor &x, const Queue &queue = {}) {
    return detail::make<Tensor>(galileo_corrcoef, queue.get(), x.get(), nullptr);
}
inline void corrcoef_into(const Tensor &x, const Tensor &out, const Queue &queue = {}) {
    check(galileo_corrcoef_into(queue.get(), x.get(), nullptr, out.get()));
}

} // namespace v0_2
} // namespace galileo

#endif
