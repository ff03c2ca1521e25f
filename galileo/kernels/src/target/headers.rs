//! The small templates in which a target has instructions of its own. Each has a portable twin.

use crate::DType;

/// The templates that a target supplies to the families.
pub(crate) struct Headers {
    /// Where `#include` finds its own forms of the files in `portable/cl`, and with
    /// [`super::Features::ASYNC_COPY`] its `async_copies.cl`.
    pub folder: &'static str,
    /// The kernels that need [`super::Features::MATRIX`] or [`super::Features::GROUP_MATRIX`].
    pub matrix: Option<fn(MatrixKernel) -> MatrixSource>,
}

/// A matmul kernel that is written in a target's matrix instructions.
#[derive(Clone, Copy)]
pub(crate) enum MatrixKernel {
    /// Each subgroup multiplies a part of the tile with these rows and columns.
    Subgroup { dtype: DType, share: [usize; 2] },
    /// Subgroups together multiply a tile of `columns`. `is_tf32` rounds the inputs as they arrive.
    Group { dtype: DType, columns: usize, is_tf32: bool },
    /// Splits each f32 into two tf32 numbers.
    SplitTf32,
}

/// The end of such a kernel's source: macros, then a template.
pub(crate) struct MatrixSource {
    pub parameters: Vec<(&'static str, String)>,
    pub template: &'static str,
}
