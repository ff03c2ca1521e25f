//! The options of convolution and correlation.

use std::ptr::null;

use galileo::{ConvolveMode, ConvolveOptions};

use crate::boundary::arguments::{known, optional_axes};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Result, galileo_status};

/// One of the GALILEO_CONVOLVE constants.
pub type galileo_convolve_mode = i32;

/// Every place at which the inputs overlap at all.
pub const GALILEO_CONVOLVE_FULL: i32 = 0;
/// The middle of that, as large as the first input.
pub const GALILEO_CONVOLVE_SAME: i32 = 1;
/// The places at which one input lies wholly inside the other.
pub const GALILEO_CONVOLVE_VALID: i32 = 2;

// The Rust enum has the same numbers.
const _: () = assert!(
    ConvolveMode::Full as i32 == GALILEO_CONVOLVE_FULL
        && ConvolveMode::Same as i32 == GALILEO_CONVOLVE_SAME
        && ConvolveMode::Valid as i32 == GALILEO_CONVOLVE_VALID
);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_convolve_options {
    pub struct_size: usize,
    /// A GALILEO_CONVOLVE constant. By default GALILEO_CONVOLVE_FULL.
    pub mode: i32,
    pub axis_count: u32,
    /// `axis_count` axes to convolve, or NULL for all, which is the default. The others broadcast.
    pub axes: *const i64,
}

// SAFETY: its fields are integers and pointers, with no padding.
unsafe impl Options for galileo_convolve_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        mode: GALILEO_CONVOLVE_FULL,
        axis_count: 0,
        axes: null(),
    };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_convolve_options_init(
    options: *mut galileo_convolve_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// # Safety
/// The C contract holds for `given`.
pub(crate) unsafe fn convert(given: *const galileo_convolve_options) -> Result<ConvolveOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let mut options = ConvolveOptions::default().mode(known(
        "options->mode",
        given.mode,
        ConvolveMode::from_repr,
    )?);
    // SAFETY: the caller's duty.
    let axes = unsafe { optional_axes("options->axes", given.axis_count as usize, given.axes) }?;
    options.axes = axes.map(<[_]>::to_vec);
    Ok(options)
}
