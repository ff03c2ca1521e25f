//! The frequency of each bin, and the order that has frequency 0 in the middle.

use galileo::DType;

use crate::arguments::{flag, known, optional_axes, required, size};
use crate::dtype::galileo_dtype;
use crate::elementwise::galileo_elementwise_options;
use crate::options;
use crate::queue::{self, galileo_queue};
use crate::status::{galileo_status, guard};
use crate::tensor::{create, galileo_tensor, tensor};

/// `x` rolled so that frequency 0 is in the middle of `count` axes, or of all if `axes` is NULL.
/// If `is_inverse` is 1, rolled back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_shift(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    count: usize,
    axes: *const i64,
    is_inverse: i32,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (x, axes) = (tensor("x", x)?, optional_axes("axes", count, axes)?);
            Ok(queue::or_default(queue, x).fft_shift(x, axes, flag("is_inverse", is_inverse)?)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_shift_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    count: usize,
    axes: *const i64,
    is_inverse: i32,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (x, axes) = (tensor("x", x)?, optional_axes("axes", count, axes)?);
        let (is_inverse, out) = (flag("is_inverse", is_inverse)?, tensor("out", out)?);
        Ok(queue::or_default(queue, x).fft_shift_into(x, axes, is_inverse, out)?)
    })
}

/// The frequency of each bin of a transform of `length` samples that lie `spacing` apart. If
/// `is_real` is 1, of the length / 2 + 1 bins of a real one. `queue` may not be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_frequencies(
    queue: *mut galileo_queue,
    length: i64,
    spacing: f64,
    is_real: i32,
    dtype: galileo_dtype,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (length, is_real) = (size("length", length)?, flag("is_real", is_real)?);
            let dtype = known("dtype", dtype, DType::from_repr)?;
            Ok(required("queue", queue)?.0.fft_frequencies(length, spacing, is_real, dtype)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_frequencies_into(
    queue: *mut galileo_queue,
    length: i64,
    spacing: f64,
    is_real: i32,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (length, is_real) = (size("length", length)?, flag("is_real", is_real)?);
        let out = tensor("out", out)?;
        Ok(queue::or_default(queue, out).fft_frequencies_into(length, spacing, is_real, out)?)
    })
}
