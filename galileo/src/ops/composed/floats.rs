//! Taking floats apart and putting them together. Each is a fused expression, and is exact or
//! rounded once.

use std::sync::LazyLock;

use galileo_kernels::{BinaryOp, DType, Kind, UnaryOp};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::operand::common_shape;
use crate::runtime::Recent;
use crate::{Expr, Fused, Operand, Queue, Result, Tensor};

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Op {
    Frexp,
    Ldexp,
    Modf,
    Spacing,
}

static FUSED: LazyLock<Recent<(Op, DType), Fused>> = LazyLock::new(|| Recent::new(16, 0));

/// `x 2^n`, by three factors that are normal numbers. The one furthest from 1 comes last, so a
/// product that is rounded before that ends as 0 anyway.
fn scaled(x: Expr, n: Expr, wide: DType) -> Expr {
    let most = if wide == DType::F64 { 1022.0 } else { 126.0 };
    let part = |n: &Expr| n.binary(BinaryOp::Minimum, most).binary(BinaryOp::Maximum, -most);
    let last = part(&n);
    let second = part(&(&n - &last));
    x * part(&(n - &last - &second)).exp2() * second.exp2() * last.exp2()
}

impl Op {
    /// Its results, for an `x` that is first cast to `dtype`.
    fn outputs(self, dtype: DType) -> Vec<Expr> {
        let ([x, exponent], wide) = (Expr::arguments(), dtype.computed());
        let x = x.cast(dtype);
        match self {
            Self::Ldexp => vec![scaled(x.cast(wide), exponent.cast(wide), wide).cast(dtype)],
            Self::Frexp => {
                // A logarithm that is rounded to a whole number leaves a mantissa near 1.
                let x = x.cast(wide);
                let is_usual = x.isfinite().binary(BinaryOp::LogicalAnd, &x);
                let guess = is_usual.where_(x.abs().log2().round(), 0.0);
                let half = (&guess * 0.5).floor();
                let near = x * (-&half).exp2() * (half - &guess).exp2();
                let is_high = is_usual & near.abs().binary(BinaryOp::GreaterEqual, 1.0);
                let mantissa = is_high.where_(&near * 0.5, &near);
                vec![mantissa.cast(dtype), is_high.where_(&guess + 1.0, &guess).cast(DType::I32)]
            }
            Self::Modf => {
                let fraction = x.isinf().where_(0.0, &x - x.trunc());
                vec![fraction.binary(BinaryOp::Copysign, &x), x.trunc()]
            }
            Self::Spacing => {
                let towards = |end: f64| x.binary(BinaryOp::Nextafter, end) - &x;
                let (up, down) = (towards(f64::INFINITY), towards(f64::NEG_INFINITY));
                // NumPy's f16 steps upwards, and its other types away from zero.
                vec![match dtype {
                    DType::F16 => x.isinf().where_(f64::NAN, up),
                    _ => x.binary(BinaryOp::Less, 0.0).where_(down, up),
                }]
            }
        }
    }

    fn fused(self, dtype: DType) -> Result<Fused> {
        FUSED.get(&(self, dtype)).map(Ok).unwrap_or_else(|| {
            Fused::new(&self.outputs(dtype)).inspect(|it| FUSED.put((self, dtype), it.clone(), 0))
        })
    }
}

impl Queue {
    /// `x` times 2 to the power `exponent`, which is an integer and broadcasts with it. Here and in
    /// its kin, an integer `x` is first cast to the narrowest float that holds it.
    pub fn ldexp(&self, x: &Tensor, exponent: &Tensor) -> Result<Tensor> {
        self.ldexp_to(x, exponent, New)
    }

    /// As [`Queue::ldexp`], into `out`.
    pub fn ldexp_into(&self, x: &Tensor, exponent: &Tensor, out: &Tensor) -> Result<()> {
        self.ldexp_to(x, exponent, out)
    }

    /// The mantissas, whose size is at least 1/2 and under 1, and the i32 exponents that
    /// [`Queue::ldexp`] turns back into `x`. A zero, an infinity or NaN is its own mantissa, with 0.
    pub fn frexp(&self, x: &Tensor) -> Result<[Tensor; 2]> {
        self.split_float(Op::Frexp, x)
    }

    /// The fractional and the whole parts of `x`, each with its sign.
    pub fn modf(&self, x: &Tensor) -> Result<[Tensor; 2]> {
        self.split_float(Op::Modf, x)
    }

    /// The step from `x` to the next value of its type away from zero, or for f16 upwards.
    pub fn spacing(&self, x: &Tensor) -> Result<Tensor> {
        self.of_floats(Op::Spacing, x, x.shape(), &[x.into()], New)
    }

    /// As [`Queue::spacing`], into `out`.
    pub fn spacing_into(&self, x: &Tensor, out: &Tensor) -> Result<()> {
        self.of_floats(Op::Spacing, x, x.shape(), &[x.into()], out)
    }

    /// The float type in which `op` takes `x`.
    fn float_type(&self, op: Op, x: &Tensor) -> Result<DType> {
        let promotion = self.promote(&[("x", x.into())])?;
        let mut row = *UnaryOp::Cbrt.row();
        row.name = op.into();
        self.compute_type(&row, promotion)
    }

    fn ldexp_to<D: Destination>(&self, x: &Tensor, exponent: &Tensor, to: D) -> Result<D::Output> {
        self.check_owns("exponent", exponent)?;
        let given = exponent.dtype();
        ensure!(given.kind() < Kind::Float, Type, "ldexp needs an integer exponent, not {given}");
        let shape = common_shape("ldexp", &[("x", x.into()), ("exponent", exponent.into())])?;
        self.of_floats(Op::Ldexp, x, &shape, &[x.into(), exponent.into()], to)
    }

    fn of_floats<D: Destination>(
        &self,
        op: Op,
        x: &Tensor,
        shape: &[usize],
        arguments: &[Operand],
        to: D,
    ) -> Result<D::Output> {
        let dtype = self.float_type(op, x)?;
        to.write(self, op.into(), shape, dtype, &[], |out| {
            self.evaluate_into(&op.fused(dtype)?, arguments, &[Some(out)]).map(drop)
        })
    }

    fn split_float(&self, op: Op, x: &Tensor) -> Result<[Tensor; 2]> {
        let parts = self.evaluate(&op.fused(self.float_type(op, x)?)?, &[x.into()])?;
        Ok(parts.try_into().expect("it has two outputs"))
    }
}
