//! The options of galileo_meshgrid.

use galileo::MeshgridOptions;

use crate::boundary::arguments::{flag, known};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Result, galileo_status};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_meshgrid_options {
    pub struct_size: usize,
    /// 1 if vector `i` runs along dimension `i`. By default 0: the first two swap.
    pub matrix_indexing: i32,
    /// 1 if the other dimensions of each result keep size 1.
    pub sparse: i32,
    /// 1 if the results are views of the vectors, where their strides allow that.
    pub views: i32,
    pub reserved: i32,
}

// SAFETY: its fields are integers, with no padding.
unsafe impl Options for galileo_meshgrid_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        matrix_indexing: 0,
        sparse: 0,
        views: 0,
        reserved: 0,
    };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_meshgrid_options_init(
    options: *mut galileo_meshgrid_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// # Safety
/// The C contract holds for `given`.
pub(crate) unsafe fn convert(given: *const galileo_meshgrid_options) -> Result<MeshgridOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    known("options->reserved", given.reserved, |value| (value == 0).then_some(()))?;
    let mut options = MeshgridOptions::default();
    options.matrix_indexing = flag("options->matrix_indexing", given.matrix_indexing)?;
    options.sparse = flag("options->sparse", given.sparse)?;
    options.views = flag("options->views", given.views)?;
    Ok(options)
}
