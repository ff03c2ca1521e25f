//! What an elementwise op takes: tensors and numbers, and the type and shape in which they meet.

use galileo_kernels::families::Number;
use galileo_kernels::{DType, Kind, Scalar};

use crate::error::error;
use crate::tensor::{Input, Shape, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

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

/// An operand, and the name by which the caller knows it.
pub(super) type Named<'a> = (&'static str, Operand<'a>);

/// The argument `name` as a kernel argument of type `dtype`.
pub(super) fn encode(name: &str, scalar: Scalar, dtype: DType) -> Result<Number> {
    scalar.encode(dtype).ok_or_else(|| match (scalar.kind(), dtype.kind()) {
        (Kind::Signed, Kind::Signed | Kind::Unsigned) => {
            error!(Overflow, "{name} is {scalar}, which does not fit {dtype}")
        }
        _ => error!(Type, "{name} is {scalar}, which is not a value of {dtype}"),
    })
}

/// The shape that the operands of `op` broadcast to.
#[inline]
pub(super) fn common_shape(op: &str, operands: &[Named]) -> Result<Shape> {
    let mut shape = Shape::new();
    for (_, operand) in operands {
        if let Operand::Tensor(x) = operand {
            shape = broadcast_shapes(&shape, x.shape()).ok_or_else(|| {
                let (first, second) = (tuple(&shape), tuple(x.shape()));
                error!(Shape, "{op} cannot broadcast the shapes {first} and {second} together")
            })?;
        }
    }
    Ok(shape)
}

/// The types in which operands meet.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub common: DType,
    /// The first float type that holds each of them.
    pub narrowest_float: DType,
}

impl Queue {
    /// Promotes `operands`, and refuses tensors from other contexts. Scalars alone have the default
    /// type of their kind.
    #[inline]
    pub(super) fn meet(&self, operands: &[Named]) -> Result<Meeting> {
        let (mut strong, mut float, mut weak) = (DType::Bool, DType::F16, Kind::Bool);
        for (name, operand) in operands {
            match operand {
                Operand::Scalar(scalar) => weak = weak.max(scalar.kind()),
                Operand::Tensor(x) => {
                    self.check_owns(name, x)?;
                    (strong, float) = (strong.promote(x.dtype()), float.promote(x.dtype()));
                }
            }
        }
        let common = strong.promote_weak(weak, self.context().default_float());
        Ok(Meeting { common, narrowest_float: if common == strong { float } else { DType::F64 } })
    }

    /// Calls `launch` with each operand in its own one of `dtypes`, cast if need be.
    #[inline]
    pub(super) fn with_inputs<const N: usize>(
        &self,
        operands: [Named; N],
        dtypes: [DType; N],
        launch: impl FnOnce(&[Input]) -> Result<()>,
    ) -> Result<()> {
        let mut inputs = [Input::Scalar(Number::default()); N];
        for (i, (name, operand)) in operands.into_iter().enumerate() {
            inputs[i] = match operand {
                Operand::Scalar(scalar) => Input::Scalar(encode(name, scalar, dtypes[i])?),
                Operand::Tensor(x) if x.dtype() == dtypes[i] => Input::Tensor(x),
                Operand::Tensor(x) => {
                    let cast = self.in_type(x, dtypes[i])?;
                    let mut operands = operands;
                    operands[i].1 = Operand::Tensor(&cast);
                    return self.with_inputs(operands, dtypes, launch);
                }
            };
        }
        launch(&inputs)
    }
}
