//! The options of reductions.

use std::ptr::null;

use galileo::ReduceOptions;

use crate::boundary::arguments::{flag, optional_axes};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Result, galileo_status};
use crate::types::dtype::{galileo_dtype, optional_dtype};
use crate::types::scalar::{GALILEO_SCALAR_BOOL, galileo_scalar};

/// One of the GALILEO_REDUCE constants.
pub type galileo_reduce_op = i32;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_reduce_options {
    pub struct_size: usize,
    /// `axis_count` axes to reduce, or NULL for all. By default NULL.
    pub axes: *const i64,
    pub axis_count: usize,
    /// 1 if the reduced axes stay in the result, with size 1.
    pub keep_dims: i32,
    /// For sum, prod, mean, var and std: the type that the input is cast to. The result has it too,
    /// but a variance is real. By default 0, which leaves the choice to the op.
    pub dtype: galileo_dtype,
    /// For var and std: what is taken from the count to make the divisor. By default 0.
    pub correction: f64,
    /// For vector_norm: its order, which may be 0, negative or infinite. By default 2.
    pub order: f64,
    /// 1 if NaN counts as absent. With nothing left, a minimum, maximum, mean or variance is NaN,
    /// and a place is -1. A norm cannot skip NaN.
    pub skip_nan: i32,
    /// 1 if `initial` is set.
    pub has_initial: i32,
    /// For sum, prod, min, max, all and any: one more element for each result, in its type.
    pub initial: galileo_scalar,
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
        skip_nan: 0,
        has_initial: 0,
        initial: galileo_scalar::of_bits(GALILEO_SCALAR_BOOL, 0),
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

/// # Safety
/// The C contract holds for `given`.
pub(crate) unsafe fn convert(given: *const galileo_reduce_options) -> Result<ReduceOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let mut options = ReduceOptions::default().correction(given.correction).order(given.order);
    // SAFETY: the caller's duty.
    let axes = unsafe { optional_axes("options->axes", given.axis_count, given.axes) }?;
    options.axes = axes.map(<[_]>::to_vec);
    options.dtype = optional_dtype(given.dtype)?;
    options.skip_nan = flag("options->skip_nan", given.skip_nan)?;
    if flag("options->has_initial", given.has_initial)? {
        options.initial = Some(given.initial.get("options->initial.kind")?);
    }
    Ok(options.keep_dims(flag("options->keep_dims", given.keep_dims)?))
}
