//! The options of reductions.

use galileo_kernels::{DType, Scalar};

/// Options of [`crate::Queue::reduce`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReduceOptions {
    /// The axes to reduce. By default all.
    pub axes: Option<Vec<isize>>,
    /// Whether they stay in the result, with size 1.
    pub keep_dims: bool,
    /// For sum, prod, mean, var and std: the type that the input is cast to. The result has it too,
    /// but a variance is real.
    pub dtype: Option<DType>,
    /// For var and std: what is taken from the count to make the divisor. By default 0.
    pub correction: f64,
    /// For vector_norm: its order, which may be 0, negative or infinite. By default 2.
    pub order: f64,
    /// Whether NaN counts as absent. With nothing left, a minimum, maximum, mean or variance is
    /// NaN, and a place is -1. A norm cannot skip NaN.
    pub skip_nan: bool,
    /// For sum, prod, min, max, all and any: one more element for each result, in its type.
    pub initial: Option<Scalar>,
}

impl Default for ReduceOptions {
    fn default() -> Self {
        Self {
            axes: None,
            keep_dims: false,
            dtype: None,
            correction: 0.0,
            order: 2.0,
            skip_nan: false,
            initial: None,
        }
    }
}

impl ReduceOptions {
    /// Reduces these axes only.
    #[must_use]
    pub fn axes(self, axes: &[isize]) -> Self {
        Self { axes: Some(axes.to_vec()), ..self }
    }

    /// Sets whether the reduced axes stay in the result.
    #[must_use]
    pub fn keep_dims(self, keep_dims: bool) -> Self {
        Self { keep_dims, ..self }
    }

    /// Computes a sum, product, mean or variance in `dtype`.
    #[must_use]
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype: Some(dtype), ..self }
    }

    /// Divides a variance by the count less `correction`.
    #[must_use]
    pub fn correction(self, correction: f64) -> Self {
        Self { correction, ..self }
    }

    /// Sets the order of a norm.
    #[must_use]
    pub fn order(self, order: f64) -> Self {
        Self { order, ..self }
    }

    /// Sets whether NaN counts as absent.
    #[must_use]
    pub fn skip_nan(self, skip_nan: bool) -> Self {
        Self { skip_nan, ..self }
    }

    /// Starts each result from `initial`.
    #[must_use]
    pub fn initial(self, initial: impl Into<Scalar>) -> Self {
        Self { initial: Some(initial.into()), ..self }
    }
}

/// Options of [`crate::Queue::cumulative`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CumulativeOptions {
    /// The type that the input is cast to, and that of the result.
    pub dtype: Option<DType>,
    /// Whether the result starts with one more element: 0 for sums and 1 for products.
    pub include_initial: bool,
    /// Whether NaN counts as 0 in sums and as 1 in products.
    pub skip_nan: bool,
}

impl CumulativeOptions {
    /// Computes in `dtype`.
    #[must_use]
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype: Some(dtype), ..self }
    }

    /// Sets whether the result starts with 0 or 1.
    #[must_use]
    pub fn include_initial(self, include_initial: bool) -> Self {
        Self { include_initial, ..self }
    }

    /// Sets whether NaN leaves the running result as it is.
    #[must_use]
    pub fn skip_nan(self, skip_nan: bool) -> Self {
        Self { skip_nan, ..self }
    }
}
