//! Casts, copies and fills.

use std::borrow::Cow;

use galileo_kernels::DType;
use galileo_kernels::families::elementwise::Function;

use super::operand::{Operand, encode};
use crate::error::ensure;
use crate::tensor::{Input, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

impl Queue {
    /// A row-major copy of `x` in `dtype`.
    ///
    /// Floats become integers by truncating, saturate at the ends of the range, and give 0 for
    /// NaN. Complex numbers do not become real ones.
    pub fn cast(&self, x: &Tensor, dtype: DType) -> Result<Tensor> {
        self.check_owns("x", x)?;
        self.check_cast(x.dtype(), dtype)?;
        let out = self.empty(dtype, x.shape())?;
        self.convert(x, &out)?;
        Ok(out)
    }

    /// Broadcasts `x` to `out` and casts it as [`Queue::cast`] does. A scalar fills `out`, and
    /// must be a value of its type.
    pub fn cast_into<'a>(&self, x: impl Into<Operand<'a>>, out: &Tensor) -> Result<()> {
        self.check_writable("out", out)?;
        match x.into() {
            Operand::Scalar(x) => self.copy_bits(Input::Scalar(encode("x", x, out.dtype())?), out),
            Operand::Tensor(x) => {
                self.check_owns("x", x)?;
                self.check_cast(x.dtype(), out.dtype())?;
                ensure!(
                    broadcast_shapes(x.shape(), out.shape()).as_deref() == Some(out.shape()),
                    Shape,
                    "x has shape {}, which does not broadcast to out's {}",
                    tuple(x.shape()),
                    tuple(out.shape())
                );
                self.convert(x, out)
            }
        }
    }

    pub(super) fn check_cast(&self, from: DType, to: DType) -> Result<()> {
        if from != to {
            ensure!(
                from.parts() <= to.parts(),
                Type,
                "a cast from {from} to {to} would drop the imaginary part"
            );
            self.check_computable("cast", from)?;
            self.check_computable("cast", to)?;
        }
        Ok(())
    }

    /// [`Queue::cast_into`] for arguments that have been validated.
    pub(super) fn convert(&self, x: &Tensor, out: &Tensor) -> Result<()> {
        if x.dtype() == out.dtype() {
            self.copy_bits(Input::Tensor(x), out)
        } else {
            self.map(Function::Cast, out.dtype(), &[Input::Tensor(x)], out)
        }
    }

    /// `x` itself, or its elements in `dtype`. A broadcast dimension is cast once and stays one.
    pub(super) fn in_type<'a>(&self, x: &'a Tensor, dtype: DType) -> Result<Cow<'a, Tensor>> {
        if x.dtype() == dtype {
            return Ok(Cow::Borrowed(x));
        }
        let mut distinct = x.layout.clone();
        for (size, _) in
            distinct.shape.iter_mut().zip(x.strides()).filter(|(_, stride)| **stride == 0)
        {
            *size = (*size).min(1);
        }
        self.cast(&x.with_layout(distinct), dtype)?.broadcast_to(x.shape()).map(Cow::Owned)
    }
}
