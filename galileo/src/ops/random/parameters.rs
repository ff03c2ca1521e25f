//! The checks of a distribution's parameters. That of a tensor's values waits for it.

use galileo_kernels::{BinaryOp, DType, Domain, Kind, ReduceOp, Scalar};

use crate::error::ensure;
use crate::tensor::{broadcast_shapes, tuple};
use crate::{Operand, Queue, ReduceOptions, Result, Tensor};

/// A number, or a tensor that an op has made.
#[expect(clippy::large_enum_variant, reason = "a call holds only a few, on its stack")]
pub(super) enum Value {
    Number(Scalar),
    Tensor(Tensor),
}

impl Value {
    pub fn operand(&self) -> Operand<'_> {
        match self {
            Self::Number(number) => Operand::Scalar(*number),
            Self::Tensor(x) => Operand::Tensor(x),
        }
    }
}

impl Queue {
    /// Waits for `op` of all the elements of `x`, in the device's widest float.
    pub(super) fn read_fold(&self, op: ReduceOp, x: &Tensor) -> Result<f64> {
        let folded = self.reduce(op, x, &ReduceOptions::default())?;
        let folded = self.cast(&folded, self.context().default_float())?;
        Ok(match folded.dtype() {
            DType::F64 => self.read::<f64>(&folded)?[0],
            _ => self.read::<f32>(&folded)?[0].into(),
        })
    }

    /// Refuses a parameter that is complex, or that does not broadcast to `shape`.
    pub(super) fn check_parameter(&self, name: &str, x: Operand, shape: &[usize]) -> Result<Kind> {
        let kind = match x {
            Operand::Scalar(number) => number.kind(),
            Operand::Tensor(x) => {
                self.check_owns(name, x)?;
                ensure!(
                    broadcast_shapes(x.shape(), shape).as_deref() == Some(shape),
                    Shape,
                    "{name} has shape {}, which does not broadcast to the result's {}",
                    tuple(x.shape()),
                    tuple(shape)
                );
                x.dtype().kind()
            }
        };
        ensure!(kind != Kind::Complex, Type, "{name} must be real, and is complex");
        Ok(kind)
    }

    /// Refuses a parameter with a value outside `domain`.
    pub(super) fn check_domain(&self, name: &str, x: Operand, domain: Domain) -> Result<()> {
        let (range, words) = domain.values();
        let (verb, ends) = match x {
            _ if domain == Domain::Any => return Ok(()),
            Operand::Scalar(number) => ("is", [number.complex().re; 2]),
            Operand::Tensor(x) if x.count() == 0 => return Ok(()),
            Operand::Tensor(x) => {
                let (is_whole, x) = (x.dtype().kind() < Kind::Float, &x.unbroadcast());
                ensure!(
                    is_whole || domain != Domain::Count,
                    Type,
                    "{name} must hold integers, not {}",
                    x.dtype()
                );
                ("holds", [self.read_fold(ReduceOp::Min, x)?, self.read_fold(ReduceOp::Max, x)?])
            }
        };
        for end in ends {
            ensure!(
                range.contains(&end) && (domain != Domain::Count || end.fract() == 0.0),
                InvalidArgument,
                "{name} {verb} {end:?}, and must be {words}"
            );
        }
        Ok(())
    }

    /// `a - b` in the float type `dtype`, which must lie in `domain`.
    pub(super) fn checked_gap(
        &self,
        name: &str,
        [a, b]: [Operand; 2],
        dtype: DType,
        domain: Domain,
    ) -> Result<Value> {
        let gap = match (a, b) {
            (Operand::Scalar(a), Operand::Scalar(b)) => {
                let gap = Scalar::Float(a.complex().re - b.complex().re);
                Value::Number(gap.rounded_to(dtype).expect("a float type takes any float"))
            }
            _ => {
                let (a, b) = (self.as_tensor(a, dtype)?, self.as_tensor(b, dtype)?);
                Value::Tensor(self.binary(BinaryOp::Subtract, &a, &b)?)
            }
        };
        self.check_domain(name, gap.operand(), domain)?;
        Ok(gap)
    }

    /// `x` as a tensor of `dtype`, which has no dimensions if it is a number.
    pub(in crate::ops) fn as_tensor(&self, x: Operand, dtype: DType) -> Result<Tensor> {
        match x {
            Operand::Tensor(x) => Ok(self.in_type(x, dtype)?.into_owned()),
            Operand::Scalar(number) => {
                let tensor = self.empty(dtype, &[])?;
                self.fill(number, &tensor).map(|()| tensor)
            }
        }
    }
}
