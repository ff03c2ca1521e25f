//! Views, which share their tensor's buffer.

use galileo::DType;

use crate::arguments::{self, known, optional_axes, per_dimension, sizes, store};
use crate::dtype::galileo_dtype;
use crate::status::galileo_status;
use crate::tensor::{create, galileo_tensor, list, tensor};

/// A view of every `step`th element along `axis`, from `start` up to but not including `stop`. As
/// in Python, negative axes and positions count from the end, and positions past an end are
/// clamped: INT64_MAX and INT64_MIN reach the ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_slice(
    x: *const galileo_tensor,
    axis: i64,
    start: i64,
    stop: i64,
    step: i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    let (start, stop) = (Some(start as isize), Some(stop as isize));
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.slice(axis as isize, start, stop, step as isize)?)) }
}

/// A view of the elements at `index` along `axis`, without that dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_select(
    x: *const galileo_tensor,
    axis: i64,
    index: i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.select(axis as isize, index as isize)?)) }
}

/// A view with another shape, in which one size may be -1 for "the rest". Where that needs a copy
/// it is GALILEO_ERROR_UNSUPPORTED: reshape the result of galileo_copy then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_reshape(
    x: *const galileo_tensor,
    ndim: usize,
    shape: *const i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let x = tensor("x", x)?;
            Ok(x.reshape(bytemuck::cast_slice(per_dimension("shape", ndim, shape)?))?)
        })
    }
}

/// The view whose dimension `i` is dimension `axes[i]` of `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_permute(
    x: *const galileo_tensor,
    ndim: usize,
    axes: *const i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.permute(per_dimension("axes", ndim, axes)?)?)) }
}

/// The view with the last two dimensions swapped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_matrix_transpose(
    x: *const galileo_tensor,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.matrix_transpose()?)) }
}

/// The view that repeats dimensions of size 1, and adds leading ones, to fill `shape`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_broadcast_to(
    x: *const galileo_tensor,
    ndim: usize,
    shape: *const i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.broadcast_to(sizes("shape", ndim, shape)?)?)) }
}

/// A view of windows of `size` elements along `axis`, one every `step`. That axis counts the
/// windows, and a new last one runs through each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_sliding_window(
    x: *const galileo_tensor,
    axis: i64,
    size: i64,
    step: i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (size, step) = (arguments::size("size", size)?, arguments::size("step", step)?);
            Ok(tensor("x", x)?.sliding_window(axis as isize, size, step)?)
        })
    }
}

/// The view that runs backwards along `count` axes, or along all if `axes` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_flip(
    x: *const galileo_tensor,
    count: usize,
    axes: *const i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.flip(optional_axes("axes", count, axes)?)?)) }
}

/// The view of the real parts. A real tensor is its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_real(
    x: *const galileo_tensor,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.real())) }
}

/// The view of the imaginary parts of a complex tensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_imag(
    x: *const galileo_tensor,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.imag()?)) }
}

/// The view of the same bytes as `dtype`. If that has another size, the last dimension must be
/// contiguous, and it shrinks or grows to fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_reinterpret(
    x: *const galileo_tensor,
    dtype: galileo_dtype,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || Ok(tensor("x", x)?.reinterpret(known("dtype", dtype, DType::from_repr)?)?))
    }
}

/// A view of one diagonal of each matrix in the last two dimensions: the one that starts `offset`
/// columns to the right, or rows down if that is negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_diagonal(
    x: *const galileo_tensor,
    offset: i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { create(out, || Ok(tensor("x", x)?.diagonal(offset as isize)?)) }
}

/// Sets `*out` to 0 only if no byte lies in two of the `count` tensors. It tells apart views whose
/// ranges of addresses do not meet, and views that interleave evenly, such as two columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensors_may_share_memory(
    count: usize,
    tensors: *const *mut galileo_tensor,
    out: *mut i32,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        store(out, || {
            let all = list(count, tensors)?;
            let meets_earlier = |i: usize| all[..i].iter().any(|x| x.may_share_memory(all[i]));
            Ok((1..count).any(meets_earlier).into())
        })
    }
}
