//! Elementwise ops that take numbers approximately: rounding to decimals, replacing what is not
//! finite, and comparing within a tolerance.

use galileo_kernels::{BinaryOp, DType, Kind, UnaryOp};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::{Expr, Operand, Queue, Result, Tensor};

/// `function` of a real `x`, or of both parts of a complex one, in the type that `dtype` computes in.
fn of_each_part(dtype: DType, function: impl Fn(Expr) -> Expr) -> [Expr; 1] {
    let x = Expr::argument(0).cast(dtype.computed());
    let y = match dtype.kind() {
        Kind::Complex => function(x.unary(UnaryOp::Real))
            .binary(BinaryOp::Complex, function(x.unary(UnaryOp::Imag))),
        _ => function(x),
    };
    [y.cast(dtype)]
}

/// Its arguments are x and a power of ten, to whose multiples it rounds if `is_coarse`, and else to
/// those of its reciprocal.
fn rounding(&(dtype, is_coarse): &(DType, bool)) -> [Expr; 1] {
    use BinaryOp::{BitwiseAnd, Equal, FloorDivide, Greater, Remainder};
    let [x, power] = Expr::arguments();
    if dtype.kind() < Kind::Float {
        let x = x.cast(if dtype == DType::U64 { dtype } else { DType::I64 });
        let (below, rest) = (x.binary(FloorDivide, &power), x.binary(Remainder, &power));
        // The power is even, so one more breaks only a tie.
        let goes_up = (&rest + below.binary(BitwiseAnd, 1)).binary(Greater, &power - &rest);
        return [((below + goes_up) * power).cast(dtype)];
    }
    of_each_part(dtype, |x| {
        if is_coarse {
            let whole = (x / &power).unary(UnaryOp::Round);
            return whole.binary(Equal, 0).where_(&whole, &whole * &power);
        }
        // A number that overflows here has no digits that far to the right.
        let whole = (&x * &power).unary(UnaryOp::Round);
        whole.unary(UnaryOp::Isfinite).where_(whole / &power, x)
    })
}

/// Its arguments are x, and what replaces NaN, infinity and minus infinity.
fn replacement(&dtype: &DType) -> [Expr; 1] {
    let [_, nan, high, low] = Expr::arguments();
    of_each_part(dtype, |x| {
        let y = x.binary(BinaryOp::Equal, f64::NEG_INFINITY).where_(&low, &x);
        let y = x.binary(BinaryOp::Equal, f64::INFINITY).where_(&high, y);
        x.unary(UnaryOp::Isnan).where_(&nan, y)
    })
}

/// Its arguments are a, b, rtol and atol. `b` is cast to `dtype`.
fn closeness(&(dtype, equal_nan): &(DType, bool)) -> [Expr; 1] {
    use BinaryOp::{Equal, LessEqual, LogicalAnd, LogicalOr};
    let [a, b, rtol, atol] = Expr::arguments();
    let b = b.cast(dtype);
    let bound = atol + rtol * b.unary(UnaryOp::Abs);
    let is_near = (&a - &b).unary(UnaryOp::Abs).binary(LessEqual, bound);
    let is_close = is_near
        .binary(LogicalAnd, b.unary(UnaryOp::Isfinite))
        .binary(LogicalOr, a.binary(Equal, &b));
    let both_nan = || a.unary(UnaryOp::Isnan).binary(LogicalAnd, b.unary(UnaryOp::Isnan));
    [if equal_nan { is_close.binary(LogicalOr, both_nan()) } else { is_close }]
}

fn largest_finite(float: DType) -> f64 {
    match float {
        DType::F16 => half::f16::MAX.into(),
        DType::Bf16 => half::bf16::MAX.into(),
        DType::F32 => f32::MAX.into(),
        _ => f64::MAX,
    }
}

impl Queue {
    /// `x` rounded to `decimals` places after the point, or before it if that is negative. A tie
    /// goes to the even digit. Integers are exact, and wrap.
    pub fn round_decimals(&self, x: &Tensor, decimals: isize) -> Result<Tensor> {
        self.round_decimals_to(x, decimals, New)
    }

    /// As [`Queue::round_decimals`], into `out`.
    pub fn round_decimals_into(&self, x: &Tensor, decimals: isize, out: &Tensor) -> Result<()> {
        self.round_decimals_to(x, decimals, out)
    }

    /// `x` with `nan` in place of NaN, and `high` and `low` in place of the infinities, in each
    /// part. Those two are by default the ends of the type's finite range. A tensor is broadcast to `x`.
    pub fn nan_to_num<'a>(
        &self,
        x: &Tensor,
        nan: impl Into<Operand<'a>>,
        high: Option<Operand<'a>>,
        low: Option<Operand<'a>>,
    ) -> Result<Tensor> {
        self.nan_to_num_to(x, nan.into(), [high, low], New)
    }

    /// As [`Queue::nan_to_num`], into `out`.
    pub fn nan_to_num_into<'a>(
        &self,
        x: &Tensor,
        nan: impl Into<Operand<'a>>,
        high: Option<Operand<'a>>,
        low: Option<Operand<'a>>,
        out: &Tensor,
    ) -> Result<()> {
        self.nan_to_num_to(x, nan.into(), [high, low], out)
    }

    /// Whether `|a - b| <= atol + rtol * |b|`, with broadcasting. An infinity is close only to
    /// itself, and NaN only to NaN, if `equal_nan`.
    pub fn isclose<'a>(
        &self,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
        rtol: impl Into<Operand<'a>>,
        atol: impl Into<Operand<'a>>,
        equal_nan: bool,
    ) -> Result<Tensor> {
        self.isclose_to([a.into(), b.into(), rtol.into(), atol.into()], equal_nan, New)
    }

    /// As [`Queue::isclose`], into `out`.
    pub fn isclose_into<'a>(
        &self,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
        rtol: impl Into<Operand<'a>>,
        atol: impl Into<Operand<'a>>,
        equal_nan: bool,
        out: &Tensor,
    ) -> Result<()> {
        self.isclose_to([a.into(), b.into(), rtol.into(), atol.into()], equal_nan, out)
    }

    fn round_decimals_to<D: Destination>(
        &self,
        x: &Tensor,
        decimals: isize,
        to: D,
    ) -> Result<D::Output> {
        static FORMULAS: Formulas<(DType, bool)> = Formulas::new();
        self.check_owns("x", x)?;
        let (dtype, digits) = (x.dtype(), decimals.unsigned_abs().min(999) as u32);
        ensure!(dtype != DType::Bool, Type, "rounding to decimals is not defined for bool");
        to.write(self, "round", x.shape(), dtype, &[], |out| {
            let power: Operand = match dtype.kind() {
                Kind::Float | Kind::Complex => {
                    format!("1e{digits}").parse::<f64>().expect("it is a number").into()
                }
                _ if decimals >= 0 => return self.convert(x, out),
                // Past these, 0 is the only multiple in the type.
                _ if digits > 18 + u32::from(dtype == DType::U64) => return self.fill(0, out),
                _ => 10_u64.pow(digits).into(),
            };
            self.write_formula(
                &FORMULAS.get((dtype, decimals < 0), rounding)?,
                &[x.into(), power],
                out,
            )
        })
    }

    fn nan_to_num_to<D: Destination>(
        &self,
        x: &Tensor,
        nan: Operand,
        [high, low]: [Option<Operand>; 2],
        to: D,
    ) -> Result<D::Output> {
        static FORMULAS: Formulas<DType> = Formulas::new();
        self.check_owns("x", x)?;
        let (dtype, largest) = (x.dtype(), largest_finite(x.dtype().part()));
        let (high, low) = (high.unwrap_or(largest.into()), low.unwrap_or((-largest).into()));
        let common = self.promote(&[("nan", nan), ("high", high), ("low", low)])?.common;
        ensure!(
            common.kind() != Kind::Complex,
            Type,
            "nan_to_num takes real replacements, not {common}"
        );
        to.write(self, "nan_to_num", x.shape(), dtype, &[], |out| {
            if dtype.kind() < Kind::Float {
                return self.convert(x, out);
            }
            self.write_formula(&FORMULAS.get(dtype, replacement)?, &[x.into(), nan, high, low], out)
        })
    }

    fn isclose_to<D: Destination>(
        &self,
        operands: [Operand; 4],
        equal_nan: bool,
        to: D,
    ) -> Result<D::Output> {
        static FORMULAS: Formulas<(DType, bool)> = Formulas::new();
        let [a, b, rtol, atol] = operands;
        // As a float, `b` lets neither the difference nor its own size wrap.
        let floating =
            |dtype: DType| dtype.promote_weak(Kind::Float, self.context().default_float());
        let common = floating(self.promote(&[("a", a), ("b", b)])?.common);
        let tensor = |operand| match operand {
            Operand::Tensor(x) => Ok(x.clone()),
            number => self.operand_as_tensor(number, common),
        };
        let (a, b) = (tensor(a)?, tensor(b)?);
        let fused = FORMULAS.get((floating(b.dtype()), equal_nan), closeness)?;
        self.formula_to("isclose", &fused, &[(&a).into(), (&b).into(), rtol, atol], to)
    }
}
