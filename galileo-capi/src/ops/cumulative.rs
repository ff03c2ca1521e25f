//! The options of running reductions.

use galileo::CumulativeOptions;

use crate::boundary::arguments::{flag, known};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Result, galileo_status};
use crate::types::dtype::{galileo_dtype, optional_dtype};

/// One of the GALILEO_CUMULATIVE constants.
pub type galileo_cumulative_op = i32;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_cumulative_options {
    pub struct_size: usize,
    /// As in galileo_reduce_options.
    pub dtype: galileo_dtype,
    /// 1 if the result starts with one more element: 0 for sums and 1 for products.
    pub include_initial: i32,
    /// 1 if NaN counts as 0 in sums and as 1 in products.
    pub skip_nan: i32,
    /// Must be 0.
    pub reserved: i32,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_cumulative_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        dtype: 0,
        include_initial: 0,
        skip_nan: 0,
        reserved: 0,
    };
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
pub(crate) unsafe fn convert(
    given: *const galileo_cumulative_options,
) -> Result<CumulativeOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let mut options = CumulativeOptions::default();
    options.dtype = optional_dtype(given.dtype)?;
    options.skip_nan = flag("options->skip_nan", given.skip_nan)?;
    known("options->reserved", given.reserved, |value| (value == 0).then_some(()))?;
    Ok(options.include_initial(flag("options->include_initial", given.include_initial)?))
}
