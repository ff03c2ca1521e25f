//! The reductions and the running ones.

use strum::{Display, EnumIter, FromRepr, IntoStaticStr};

/// A reduction over some axes. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, FromRepr, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[repr(i32)]
#[non_exhaustive]
pub enum ReduceOp {
    /// The sum. That of integers is an i64 or u64, and wraps.
    Sum = 1,
    /// The product, in the type of the sum.
    Prod = 2,
    /// The least element, or NaN if there is one.
    Min = 3,
    /// The greatest element, or NaN if there is one.
    Max = 4,
    /// The place of the first least element or NaN, in row-major order over the axes.
    Argmin = 5,
    /// The place of the first greatest element or NaN, in row-major order over the axes.
    Argmax = 6,
    /// The mean. That of integers has the default float type.
    Mean = 7,
    /// The variance.
    Var = 8,
    /// The standard deviation.
    Std = 9,
    /// Whether no element is zero.
    All = 10,
    /// Whether some element is not zero.
    Any = 11,
    /// How many elements are not zero.
    CountNonzero = 12,
    /// The vector norm of some order.
    VectorNorm = 13,
}

/// A running reduction along one axis. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, FromRepr, IntoStaticStr)]
#[repr(i32)]
#[non_exhaustive]
pub enum CumulativeOp {
    /// Running sums.
    #[strum(serialize = "cumulative_sum")]
    Sum = 1,
    /// Running products.
    #[strum(serialize = "cumulative_prod")]
    Prod = 2,
    /// The least element so far, or NaN from the first NaN on.
    #[strum(serialize = "cumulative_min")]
    Min = 3,
    /// The greatest element so far, or NaN from the first NaN on.
    #[strum(serialize = "cumulative_max")]
    Max = 4,
}
