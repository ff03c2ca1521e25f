//! The constants and options of the elementwise ops.

use crate::boundary::options::{self, Options};
use crate::boundary::status::galileo_status;

/// One of the GALILEO_UNARY constants.
pub type galileo_unary_op = i32;

/// One of the GALILEO_BINARY constants.
pub type galileo_binary_op = i32;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_elementwise_options {
    pub struct_size: usize,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_elementwise_options {
    const DEFAULT: Self = Self { struct_size: size_of::<Self>() };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_elementwise_options_init(
    options: *mut galileo_elementwise_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}
