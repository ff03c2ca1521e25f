//! What an elementwise op takes: a tensor or a number.

use galileo_kernels::families::Number;
use galileo_kernels::{DType, Kind, Scalar};

use crate::error::error;
use crate::{Result, Tensor};

/// A tensor, or a number that takes the type of the tensor that it meets.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Operand<'a> {
    Tensor(&'a Tensor),
    Scalar(Scalar),
}

impl<'a> From<&'a Tensor> for Operand<'a> {
    fn from(tensor: &'a Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

impl<T: Into<Scalar>> From<T> for Operand<'_> {
    fn from(number: T) -> Self {
        Self::Scalar(number.into())
    }
}

impl Operand<'_> {
    #[inline]
    pub(super) fn shape(&self) -> &[usize] {
        match self {
            Self::Tensor(tensor) => tensor.shape(),
            Self::Scalar(_) => &[],
        }
    }
}

/// The argument `name` as a kernel argument of type `dtype`.
pub(super) fn encode(name: &str, scalar: Scalar, dtype: DType) -> Result<Number> {
    scalar.encode(dtype).ok_or_else(|| match (scalar.kind(), dtype.kind()) {
        (Kind::Signed, Kind::Signed | Kind::Unsigned) => {
            error!(Overflow, "{name} is {scalar}, which does not fit {dtype}")
        }
        _ => error!(Type, "{name} is {scalar}, which is not a value of {dtype}"),
    })
}
