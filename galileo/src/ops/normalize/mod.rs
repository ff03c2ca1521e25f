//! Softmax and its kin, and the norms of neural networks. Over the last axis each takes one launch:
//! of a GPU's own kernel if that holds the rows, and otherwise of a fused expression.

mod plan;

use galileo_kernels::families::normalize::RowOp as Op;
use galileo_kernels::{DType, Kind, ReduceOp, UnaryOp};

use self::plan::RowPlan;
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::tensor::{axis_index, tuple};
use crate::{Expr, Operand, Queue, ReduceOptions, Result, Tensor};

/// All that an op's expression depends on. Its arguments are x, eps, the weight and the bias.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Formula {
    op: Op,
    axis: isize,
    dtype: DType,
    has_weight: bool,
    has_bias: bool,
}

static FORMULAS: Formulas<Formula> = Formulas::new();

impl Formula {
    fn expression(self) -> Expr {
        use UnaryOp::{Exp, Isfinite, Log, Rsqrt, Square};
        let ([x, eps, weight, bias], wide) = (Expr::arguments(), self.dtype.computed());
        let along = ReduceOptions::default().axes(&[self.axis]).keep_dims(true);
        let fold = |op, x: &Expr| x.reduce(op, &along);
        let x = x.cast(wide);
        let (most, by_rms) = (fold(ReduceOp::Max, &x), |x: Expr| {
            &x * (fold(ReduceOp::Mean, &x.unary(Square)) + &eps).unary(Rsqrt)
        });
        let total = |shifted: &Expr| fold(ReduceOp::Sum, &shifted.unary(Exp));
        let shifted = &x - &most;
        let mut y = match self.op {
            Op::Softmax => shifted.unary(Exp) * (1.0 / total(&shifted)),
            Op::LogSoftmax => &shifted - total(&shifted).unary(Log),
            Op::Logsumexp => {
                let shift = most.unary(Isfinite).where_(&most, 0.0);
                total(&(&x - &shift)).unary(Log) + shift
            }
            Op::LayerNorm => by_rms(&x - fold(ReduceOp::Mean, &x)),
            Op::RmsNorm => by_rms(x),
        };
        if self.has_weight {
            y = y * weight.cast(wide);
        }
        if self.has_bias {
            y = y + bias.cast(wide);
        }
        y.cast(self.dtype)
    }
}

/// What a norm takes beside `x`.
#[derive(Clone, Copy, Default)]
struct Affine<'a> {
    weight: Option<&'a Tensor>,
    bias: Option<&'a Tensor>,
    eps: f64,
}

impl Queue {
    /// `exp(x)` divided by its sum along `axis`, without overflow on the way. Here and in its kin,
    /// integers give the default float, and a 16-bit float is rounded only at the end.
    pub fn softmax(&self, x: &Tensor, axis: isize) -> Result<Tensor> {
        self.normalize(Op::Softmax, x, axis, Affine::default(), New)
    }

    /// As [`Queue::softmax`], into `out`.
    pub fn softmax_into(&self, x: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.normalize(Op::Softmax, x, axis, Affine::default(), out)
    }

    /// The logarithm of [`Queue::softmax`], accurate where that is tiny.
    pub fn log_softmax(&self, x: &Tensor, axis: isize) -> Result<Tensor> {
        self.normalize(Op::LogSoftmax, x, axis, Affine::default(), New)
    }

    /// As [`Queue::log_softmax`], into `out`.
    pub fn log_softmax_into(&self, x: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.normalize(Op::LogSoftmax, x, axis, Affine::default(), out)
    }

    /// The logarithm of the sum of `exp(x)` along `axis`, without overflow on the way. The result
    /// lacks that axis.
    pub fn logsumexp(&self, x: &Tensor, axis: isize) -> Result<Tensor> {
        self.normalize(Op::Logsumexp, x, axis, Affine::default(), New)
    }

    /// As [`Queue::logsumexp`], into `out`.
    pub fn logsumexp_into(&self, x: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.normalize(Op::Logsumexp, x, axis, Affine::default(), out)
    }

    /// `(x - mean) / sqrt(variance + eps) * weight + bias`, along the last axis. `weight` and `bias`
    /// are vectors of its length.
    pub fn layer_norm(
        &self,
        x: &Tensor,
        weight: Option<&Tensor>,
        bias: Option<&Tensor>,
        eps: f64,
    ) -> Result<Tensor> {
        self.normalize(Op::LayerNorm, x, -1, Affine { weight, bias, eps }, New)
    }

    /// As [`Queue::layer_norm`], into `out`.
    pub fn layer_norm_into(
        &self,
        x: &Tensor,
        weight: Option<&Tensor>,
        bias: Option<&Tensor>,
        eps: f64,
        out: &Tensor,
    ) -> Result<()> {
        self.normalize(Op::LayerNorm, x, -1, Affine { weight, bias, eps }, out)
    }

    /// `x / sqrt(mean(x * x) + eps) * weight`, along the last axis. `weight` is a vector of its
    /// length.
    pub fn rms_norm(&self, x: &Tensor, weight: Option<&Tensor>, eps: f64) -> Result<Tensor> {
        self.normalize(Op::RmsNorm, x, -1, Affine { weight, bias: None, eps }, New)
    }

    /// As [`Queue::rms_norm`], into `out`.
    pub fn rms_norm_into(
        &self,
        x: &Tensor,
        weight: Option<&Tensor>,
        eps: f64,
        out: &Tensor,
    ) -> Result<()> {
        self.normalize(Op::RmsNorm, x, -1, Affine { weight, bias: None, eps }, out)
    }

    fn normalize<D: Destination>(
        &self,
        op: Op,
        x: &Tensor,
        axis: isize,
        affine: Affine,
        to: D,
    ) -> Result<D::Output> {
        let Affine { weight, bias, eps } = affine;
        let (name, d): (&str, _) = (op.into(), axis_index(axis, x.ndim())?);
        for (what, given) in [("x", Some(x)), ("weight", weight), ("bias", bias)] {
            let Some(given) = given else { continue };
            self.check_owns(what, given)?;
            let (dtype, shape, length) = (given.dtype(), given.shape(), x.shape()[d]);
            ensure!(dtype.kind() != Kind::Complex, Type, "{name} is not defined for {dtype}");
            ensure!(
                what == "x" || shape == [length],
                Shape,
                "{what} has shape {}, but the rows of x have {length} elements",
                tuple(shape)
            );
        }
        ensure!(
            (0.0..).contains(&eps),
            InvalidArgument,
            "eps is {eps}, and cannot be negative or NaN"
        );
        let is_float = x.dtype().kind() == Kind::Float;
        let dtype = if is_float { x.dtype() } else { self.context().default_float() };
        let mut shape = x.layout.shape.clone();
        if op == Op::Logsumexp {
            shape.remove(d);
        }
        to.write(self, name, &shape, dtype, &[], |out| {
            if x.count() == 0 {
                // That is the logarithm of an empty sum.
                return self.fill(f64::NEG_INFINITY, out);
            }
            let operands = [out, x, weight.unwrap_or(x), bias.unwrap_or(x)];
            if d + 1 == x.ndim()
                && let Some(plan) = RowPlan::new(op, x, affine, out, self.context().target())
            {
                return self.execute(&plan, &operands.map(|each| &*each.buffer));
            }
            let (has_weight, has_bias) = (weight.is_some(), bias.is_some());
            let axis = d as isize - x.ndim() as isize;
            let formula = Formula { op, axis, dtype, has_weight, has_bias };
            let fused = FORMULAS.get(formula, |formula| [formula.expression()])?;
            let [weight, bias] = [weight, bias].map(|given| given.map_or(0.into(), Operand::from));
            let out = if op == Op::Logsumexp { &out.expand_dims(&[axis])? } else { out };
            self.write_formula(&fused, &[x.into(), eps.into(), weight, bias], out)
        })
    }
}
