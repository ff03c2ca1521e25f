//! The options of the matrix products.

use galileo_kernels::families::matmul::Precision;
use galileo_kernels::{DType, Scalar};

/// Options of [`crate::Queue::matmul`], which computes `alpha * a @ b + beta * out`, and of the
/// products that are built on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatmulOptions {
    /// The factor of the product. By default 1.
    pub alpha: Scalar,
    /// The factor of what `out` holds. By default 0, and then `out` is not read.
    pub beta: Scalar,
    /// The arithmetic for f32, complex64 and f64. By default IEEE.
    pub precision: Precision,
    /// The type of the product, which is as if both inputs were cast to it. By default the type
    /// that they promote to. f32 for 16-bit floats, and i32 for i8, need no cast.
    pub dtype: Option<DType>,
    /// Whether `a` is conjugated first.
    pub conjugate_a: bool,
    /// Whether `b` is conjugated first.
    pub conjugate_b: bool,
}

impl Default for MatmulOptions {
    fn default() -> Self {
        Self {
            alpha: Scalar::Int(1),
            beta: Scalar::Int(0),
            precision: Precision::Default,
            dtype: None,
            conjugate_a: false,
            conjugate_b: false,
        }
    }
}

impl MatmulOptions {
    /// Scales the product by `alpha`.
    #[must_use]
    pub fn alpha(self, alpha: impl Into<Scalar>) -> Self {
        Self { alpha: alpha.into(), ..self }
    }

    /// Adds `beta` times what `out` holds.
    #[must_use]
    pub fn beta(self, beta: impl Into<Scalar>) -> Self {
        Self { beta: beta.into(), ..self }
    }

    /// Allows the arithmetic of `precision`.
    #[must_use]
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Gives the product the type `dtype`.
    #[must_use]
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype: Some(dtype), ..self }
    }

    /// Says which inputs are conjugated first.
    #[must_use]
    pub fn conjugate(self, a: bool, b: bool) -> Self {
        Self { conjugate_a: a, conjugate_b: b, ..self }
    }
}
