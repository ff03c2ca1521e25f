    // The views of a Tensor, which tensor.hpp includes in that class.
    // Generated from galileo-capi/ops by `make generate`.

    // The view that `subscripts` of galileo_einsum describe, such as "iij->ji". If they sum over a
    // label, it is GALILEO_ERROR_UNSUPPORTED.
    Tensor einsum_view(const std::string &subscripts) const {
        return detail::make<Tensor>(galileo_tensor_einsum_view, get(), subscripts.c_str());
    }

    // A view of every `step`th element along `axis`, from `start` up to but not including `stop`. As
    // in Python, negative axes and positions count from the end, and positions past an end are
    // clamped: INT64_MAX and INT64_MIN reach the ends.
    Tensor slice(std::int64_t axis, std::int64_t start, std::int64_t stop = INT64_MAX,
                 std::int64_t step = 1) const {
        return detail::make<Tensor>(galileo_tensor_slice, get(), axis, start, stop, step);
    }

    // A view of the elements at `index` along `axis`, without that dimension.
    Tensor select(std::int64_t axis, std::int64_t index) const {
        return detail::make<Tensor>(galileo_tensor_select, get(), axis, index);
    }

    // The view that NumPy gives for a list of places, slices, new axes and at most one ellipsis.
    Tensor index(const std::vector<Subscript> &subscripts) const {
        return detail::make<Tensor>(galileo_tensor_index, get(), subscripts.size(),
                                    subscripts.data());
    }

    // A view with another shape, in which one size may be -1 for "the rest". Where that needs a copy
    // it is GALILEO_ERROR_UNSUPPORTED: reshape the result of galileo_copy then.
    Tensor reshape(const Shape &shape) const {
        return detail::make<Tensor>(galileo_tensor_reshape, get(), shape.size(),
                                    detail::data(shape));
    }

    // The view whose dimension `i` is dimension `axes[i]` of `x`.
    Tensor permute(const Shape &axes) const {
        return detail::make<Tensor>(galileo_tensor_permute, get(), axes.size(), detail::data(axes));
    }

    // The view with the last two dimensions swapped.
    Tensor matrix_transpose() const {
        return detail::make<Tensor>(galileo_tensor_matrix_transpose, get());
    }

    // The view with the dimensions `first` and `second` swapped.
    Tensor swapaxes(std::int64_t first, std::int64_t second) const {
        return detail::make<Tensor>(galileo_tensor_swapaxes, get(), first, second);
    }

    // The view with the dimensions `sources` at `destinations`, and the others in their order.
    Tensor moveaxis(const Shape &sources, const Shape &destinations) const {
        return detail::make<Tensor>(galileo_tensor_moveaxis, get(), sources.size(),
                                    detail::data(sources), destinations.size(),
                                    detail::data(destinations));
    }

    // The view with a new dimension of size 1 at each of `axes`, which count in the result.
    Tensor expand_dims(const Shape &axes) const {
        return detail::make<Tensor>(galileo_tensor_expand_dims, get(), axes.size(),
                                    detail::data(axes));
    }

    // The view without `axes`, which must have size 1. NULL names all that have.
    Tensor squeeze(const Axes &axes = {}) const {
        return detail::make<Tensor>(galileo_tensor_squeeze, get(), axes.size(), axes.data());
    }

    // The view that repeats dimensions of size 1, and adds leading ones, to fill `shape`.
    Tensor broadcast_to(const Shape &shape) const {
        return detail::make<Tensor>(galileo_tensor_broadcast_to, get(), shape.size(),
                                    detail::data(shape));
    }

    // A view of windows of `size` elements along `axis`, one every `step`. That axis counts the
    // windows, and a new last one runs through each.
    Tensor sliding_window(std::int64_t axis, std::int64_t size, std::int64_t step = 1) const {
        return detail::make<Tensor>(galileo_tensor_sliding_window, get(), axis, size, step);
    }

    // The view that runs backwards along `axes`, or along all if that is NULL.
    Tensor flip(const Shape &axes) const {
        return detail::make<Tensor>(galileo_tensor_flip, get(), axes.size(), detail::data(axes));
    }

    // The view of the real parts. A real tensor is its own.
    Tensor real() const {
        return detail::make<Tensor>(galileo_tensor_real, get());
    }

    // The view of the imaginary parts of a complex tensor.
    Tensor imag() const {
        return detail::make<Tensor>(galileo_tensor_imag, get());
    }

    // The view of the same bytes as `dtype`. If that has another size, the last dimension must be
    // contiguous, and it shrinks or grows to fit.
    Tensor reinterpret(galileo_dtype dtype) const {
        return detail::make<Tensor>(galileo_tensor_reinterpret, get(), dtype);
    }

    // A view of one diagonal of each matrix in the last two dimensions: the one that starts `offset`
    // columns to the right, or rows down if that is negative.
    Tensor diagonal(std::int64_t offset = 0) const {
        return detail::make<Tensor>(galileo_tensor_diagonal, get(), offset);
    }
