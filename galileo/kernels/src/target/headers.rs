//! The small templates in which a target has instructions of its own. Each has a portable twin.

use crate::{DType, Template};

/// The templates that a target supplies to the families.
pub(crate) struct Headers {
    /// Conversions of packets between f32 and the 16-bit floats.
    pub halves: Template,
    /// The same for single numbers.
    pub scalar_halves: Template,
    /// The fast approximations from which the math functions start.
    pub approximations: Template,
    /// `AT_MOST_REGISTERS`.
    pub registers: Template,
    /// The FFT's loads and prefetches.
    pub fft: Template,
    /// Copies to local memory that pass through no register, with [`super::Features::ASYNC_COPY`].
    pub async_copies: Option<Template>,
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

/// The end of such a kernel's source: macros, then templates.
pub(crate) struct MatrixSource {
    pub parameters: Vec<(&'static str, String)>,
    pub templates: Vec<Template>,
}
