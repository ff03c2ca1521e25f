//! The modified Bessel function of order 0.
//!
//! Small arguments take its power series, the sum of `((x/2)^k / k!)^2`. Large ones take the
//! asymptotic series, `exp(x) / sqrt(2 pi x)` times the sum of `(2k-1)!!^2 / (k! (8x)^k)`. All terms
//! of both are positive, so nothing cancels.

use std::f64::consts::TAU;

use galileo_kernels::{BinaryOp, DType, Kind, UnaryOp};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::{Expr, Queue, Result, Tensor};

/// Both series are in `x / SCALE`, which keeps their coefficients in the range of f32.
const SCALE: f64 = 16.0;

/// The power series in `t` that starts with 1, and in which `ratio(k)` leads to coefficient `k`.
/// It ends where a term at `largest` is under `epsilon` of the sum.
fn series(t: &Expr, largest: f64, epsilon: f64, ratio: impl Fn(f64) -> f64) -> Expr {
    let (mut coefficients, mut last, mut term, mut sum) = (Vec::new(), 1.0, 1.0, 1.0);
    while term > epsilon * sum {
        coefficients.push(last);
        let factor = ratio(coefficients.len() as f64);
        (last, term) = (last * factor, term * factor * largest);
        sum += term;
    }
    coefficients.into_iter().rev().fold(last.into(), |y: Expr, coefficient| y * t + coefficient)
}

/// The function of `x`, which has the type `wide`, divided by `exp(shift)`.
pub(super) fn scaled_i0(x: &Expr, wide: DType, shift: Option<&Expr>) -> Expr {
    // The asymptotic series can be as accurate as exp(-2x).
    let (border, epsilon) = match wide {
        DType::F64 => (20.0, f64::EPSILON / 2.0),
        _ => (10.0, f64::from(f32::EPSILON) / 2.0),
    };
    let (x, reach) = (x.unary(UnaryOp::Abs), border / SCALE);
    let squared = (&x * (1.0 / SCALE)).unary(UnaryOp::Square);
    let near = series(&squared, reach * reach, epsilon, |k| (SCALE / (2.0 * k)).powi(2));
    let ratio = |k: f64| (2.0 * k - 1.0).powi(2) / (8.0 * k * SCALE);
    let far = series(&(SCALE / &x), 1.0 / reach, epsilon, ratio);
    let (near, exponent) = match shift {
        Some(shift) => (near * (-shift).unary(UnaryOp::Exp), &x - shift),
        None => (near, x.clone()),
    };
    // In two factors, the exponential overflows no earlier than the result.
    let root = (exponent * 0.5).unary(UnaryOp::Exp);
    let far = &root * far / (x.unary(UnaryOp::Sqrt) * TAU.sqrt()) * &root;
    x.binary(BinaryOp::Less, border).where_(near, x.unary(UnaryOp::Isinf).where_(&x, far))
}

impl Queue {
    /// The modified Bessel function of the first kind and order 0. Integers give the default float.
    pub fn i0(&self, x: &Tensor) -> Result<Tensor> {
        self.i0_to(x, New)
    }

    /// As [`Queue::i0`], into `out`.
    pub fn i0_into(&self, x: &Tensor, out: &Tensor) -> Result<()> {
        self.i0_to(x, out)
    }

    fn i0_to<D: Destination>(&self, x: &Tensor, to: D) -> Result<D::Output> {
        static FORMULAS: Formulas<DType> = Formulas::new();
        let dtype = x.dtype().promote_weak(Kind::Float, self.context().default_float());
        ensure!(dtype.kind() == Kind::Float, Type, "i0 is not defined for {dtype}");
        let fused = FORMULAS.get(dtype, |&dtype| {
            let wide = dtype.computed();
            [scaled_i0(&Expr::argument(0).cast(wide), wide, None).cast(dtype)]
        })?;
        self.formula_to("i0", &fused, &[x.into()], to)
    }
}
