//! Reductions, and running ones.

use std::ptr::null;

use galileo::{CumulativeOp, CumulativeOptions, ReduceOp, ReduceOptions};

use crate::arguments::{flag, known, optional_axes};
use crate::dtype::{galileo_dtype, optional_dtype};
use crate::options::{self, Options};
use crate::queue::{self, galileo_queue};
use crate::status::{Result, galileo_status, guard};
use crate::tensor::{create, galileo_tensor, tensor};

/// One of the GALILEO_REDUCE constants.
pub type galileo_reduce_op = i32;

/// One of the GALILEO_CUMULATIVE constants.
pub type galileo_cumulative_op = i32;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_reduce_options {
    pub struct_size: usize,
    /// `axis_count` axes to reduce, or NULL for all. By default NULL.
    pub axes: *const i64,
    pub axis_count: usize,
    /// 1 if the reduced axes stay in the result, with size 1.
    pub keep_dims: i32,
    /// For sum, prod and mean: the type that the input is cast to, and that of the result. By
    /// default 0, which is no type and leaves the choice to the op.
    pub dtype: galileo_dtype,
    /// For var and std: what is taken from the count to make the divisor. By default 0.
    pub correction: f64,
    /// For vector_norm: its order, which may be 0, negative or infinite. By default 2.
    pub order: f64,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_reduce_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        axes: null(),
        axis_count: 0,
        keep_dims: 0,
        dtype: 0,
        correction: 0.0,
        order: 2.0,
    };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_reduce_options_init(
    options: *mut galileo_reduce_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_cumulative_options {
    pub struct_size: usize,
    /// As in galileo_reduce_options.
    pub dtype: galileo_dtype,
    /// 1 if the result starts with one more element: 0 for sums and 1 for products.
    pub include_initial: i32,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_cumulative_options {
    const DEFAULT: Self = Self { struct_size: size_of::<Self>(), dtype: 0, include_initial: 0 };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_cumulative_options_init(
    options: *mut galileo_cumulative_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// # Safety
/// The C contract holds for `given`.
pub(crate) unsafe fn for_reduce(given: *const galileo_reduce_options) -> Result<ReduceOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let mut options = ReduceOptions::default().correction(given.correction).order(given.order);
    // SAFETY: the caller's duty.
    let axes = unsafe { optional_axes("options->axes", given.axis_count, given.axes) }?;
    options.axes = axes.map(<[_]>::to_vec);
    options.dtype = optional_dtype(given.dtype)?;
    Ok(options.keep_dims(flag("options->keep_dims", given.keep_dims)?))
}

/// # Safety
/// The C contract holds for `given`.
unsafe fn for_cumulative(given: *const galileo_cumulative_options) -> Result<CumulativeOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let mut options = CumulativeOptions::default();
    options.dtype = optional_dtype(given.dtype)?;
    Ok(options.include_initial(flag("options->include_initial", given.include_initial)?))
}

/// `op` of `x` over some axes. One build repeats it bit for bit on one device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_reduce(
    queue: *mut galileo_queue,
    op: galileo_reduce_op,
    x: *const galileo_tensor,
    options: *const galileo_reduce_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (op, x) = (known("op", op, ReduceOp::from_repr)?, tensor("x", x)?);
            Ok(queue::or_default(queue, x).reduce(op, x, &for_reduce(options)?)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_reduce_into(
    queue: *mut galileo_queue,
    op: galileo_reduce_op,
    x: *const galileo_tensor,
    options: *const galileo_reduce_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (op, x) = (known("op", op, ReduceOp::from_repr)?, tensor("x", x)?);
        Ok(queue::or_default(queue, x).reduce_into(
            op,
            x,
            &for_reduce(options)?,
            tensor("out", out)?,
        )?)
    })
}

/// The running sums or products of `x` along `axis`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_cumulative(
    queue: *mut galileo_queue,
    op: galileo_cumulative_op,
    x: *const galileo_tensor,
    axis: i64,
    options: *const galileo_cumulative_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (op, x) = (known("op", op, CumulativeOp::from_repr)?, tensor("x", x)?);
            let (axis, options) = (axis as isize, for_cumulative(options)?);
            Ok(queue::or_default(queue, x).cumulative(op, x, axis, &options)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_cumulative_into(
    queue: *mut galileo_queue,
    op: galileo_cumulative_op,
    x: *const galileo_tensor,
    axis: i64,
    options: *const galileo_cumulative_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (op, x) = (known("op", op, CumulativeOp::from_repr)?, tensor("x", x)?);
        let (axis, options) = (axis as isize, for_cumulative(options)?);
        Ok(queue::or_default(queue, x).cumulative_into(
            op,
            x,
            axis,
            &options,
            tensor("out", out)?,
        )?)
    })
}
