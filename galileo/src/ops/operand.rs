//! What an elementwise op takes: tensors and numbers, and the type and shape that they have in common.

use galileo_kernels::families::Number;
use galileo_kernels::{DType, Kind, OpRow, Scalar};
use num_complex::Complex;

use crate::error::error;
use crate::tensor::{Input, Shape, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

/// A tensor, or a number that takes the type of the tensor that it is combined with.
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

/// The value of a kernel argument of type `dtype`.
pub(super) fn decode(number: Number, dtype: DType) -> Scalar {
    let (bytes, size) = (bytemuck::bytes_of(&number), dtype.part().size());
    let part = |n: usize| {
        let mut word = [0; 8];
        word[..size].copy_from_slice(&bytes[n * size..][..size]);
        u64::from_le_bytes(word)
    };
    let float = |bits: u64| match dtype.part() {
        DType::F16 => half::f16::from_bits(bits as u16).into(),
        DType::Bf16 => half::bf16::from_bits(bits as u16).into(),
        DType::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    let spare_bits = 64 - 8 * size;
    match dtype.kind() {
        Kind::Bool => Scalar::Bool(part(0) != 0),
        Kind::Unsigned => Scalar::Uint(part(0)),
        Kind::Signed => Scalar::Int((part(0) << spare_bits) as i64 >> spare_bits),
        Kind::Float => Scalar::Float(float(part(0))),
        _ => Scalar::Complex(Complex::new(float(part(0)), float(part(1)))),
    }
}

/// `scalar` as it is assigned to an element of `dtype`. As in NumPy, a bool takes whether it is not
/// zero, and an integer takes a float without its fraction, if that fits.
pub(super) fn assigned(scalar: Scalar, dtype: DType) -> Scalar {
    const TWO_TO_63: f64 = (1_u64 << 63) as f64;
    match (scalar, dtype.kind()) {
        (_, Kind::Bool) => Scalar::Bool(!scalar.is_zero()),
        (Scalar::Float(x), Kind::Signed | Kind::Unsigned) => match x {
            _ if (-TWO_TO_63..TWO_TO_63).contains(&x) => Scalar::Int(x as i64),
            _ if (0.0..2.0 * TWO_TO_63).contains(&x) => Scalar::Uint(x as u64),
            _ => scalar,
        },
        _ => scalar,
    }
}

/// The shape that the operands of `op` broadcast to.
#[inline]
pub(super) fn common_shape(op: &str, operands: &[Named]) -> Result<Shape> {
    let shapes = operands.iter().filter_map(|(_, operand)| match operand {
        Operand::Tensor(x) => Some(x.shape()),
        Operand::Scalar(_) => None,
    });
    broadcast(op, shapes)
}

#[inline]
pub(super) fn broadcast<'a>(
    op: &str,
    mut shapes: impl Iterator<Item = &'a [usize]>,
) -> Result<Shape> {
    let mut shape: Shape = shapes.next().unwrap_or_default().iter().copied().collect();
    for other in shapes {
        if other.iter().eq(&shape) {
            continue;
        }
        shape = broadcast_shapes(&shape, other).ok_or_else(|| {
            let (first, second) = (tuple(&shape), tuple(other));
            error!(Shape, "{op} cannot broadcast the shapes {first} and {second} together")
        })?;
    }
    Ok(shape)
}

/// The types that operands are promoted to.
#[derive(Clone, Copy)]
pub(super) struct Promotion {
    pub common: DType,
    /// The first float type that holds each of them.
    pub narrowest_float: DType,
}

impl Promotion {
    /// Of tensors' types and scalars' kinds. Scalars alone have the default type of their kind.
    #[inline]
    pub fn of(types: impl Iterator<Item = Result<DType, Kind>>, default_float: DType) -> Self {
        let (mut strong, mut float, mut weak) = (DType::Bool, DType::F16, Kind::Bool);
        for each in types {
            match each {
                Ok(dtype) => (strong, float) = (strong.promote(dtype), float.promote(dtype)),
                Err(kind) => weak = weak.max(kind),
            }
        }
        let common = strong.promote_weak(weak, default_float);
        Self { common, narrowest_float: if common == strong { float } else { DType::F64 } }
    }
}

impl Queue {
    /// Promotes `operands`, and refuses tensors from other contexts.
    #[inline]
    pub(super) fn promote(&self, operands: &[Named]) -> Result<Promotion> {
        for (name, operand) in operands {
            if let Operand::Tensor(x) = operand {
                self.check_owns(name, x)?;
            }
        }
        let types = operands.iter().map(|(_, operand)| match operand {
            Operand::Tensor(x) => Ok(x.dtype()),
            Operand::Scalar(scalar) => Err(scalar.kind()),
        });
        Ok(Promotion::of(types, self.context().default_float()))
    }

    /// A tensor in `dtype`, or a number as such a tensor of no dimensions.
    pub(super) fn operand_as_tensor(&self, operand: Operand, dtype: DType) -> Result<Tensor> {
        match operand {
            Operand::Tensor(x) => {
                self.check_cast(x.dtype(), dtype)?;
                Ok(self.in_type(x, dtype)?.into_owned())
            }
            Operand::Scalar(number) => {
                let tensor = self.empty(dtype, &[])?;
                self.fill(number, &tensor).map(|()| tensor)
            }
        }
    }

    /// The type in which the op of `row` computes.
    #[inline]
    pub(super) fn compute_type(&self, row: &OpRow, promotion: Promotion) -> Result<DType> {
        let (name, Promotion { common, narrowest_float }) = (row.name, promotion);
        let compute = row
            .compute_type(common, narrowest_float, self.context().default_float())
            .ok_or_else(|| error!(Type, "{name} is not defined for {common}"))?;
        self.check_computable(name, compute)?;
        Ok(compute)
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
