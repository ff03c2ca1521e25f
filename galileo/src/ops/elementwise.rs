//! Unary and binary ops, and clip.

use galileo_kernels::families::elementwise::Function;
use galileo_kernels::{BinaryOp, DType, Kind, Scalar, Shortcut, UnaryOp};

use super::comparison::{is_below_range, needs_exact_comparison, with_itself};
use super::destination::{Destination, New};
use super::operand::{Named, Operand, common_shape};
use super::special_cases::{is_logical, is_square};
use crate::error::{ensure, error};
use crate::{Queue, Result, Tensor};

impl Queue {
    /// `op` of each element of `x`.
    pub fn unary(&self, op: UnaryOp, x: &Tensor) -> Result<Tensor> {
        self.elementwise(Function::Unary(op), [("x", x.into())], New)
    }

    /// As [`Queue::unary`], into `out`. That needs the result's shape and a type of the same kind
    /// or a higher one, and may overlap `x`.
    pub fn unary_into(&self, op: UnaryOp, x: &Tensor, out: &Tensor) -> Result<()> {
        self.elementwise(Function::Unary(op), [("x", x.into())], out)
    }

    /// `op` of each pair of elements, with NumPy's broadcasting and promotion. One operand may be
    /// a number.
    pub fn binary<'a>(
        &self,
        op: BinaryOp,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
    ) -> Result<Tensor> {
        self.binary_to(op, a.into(), b.into(), New)
    }

    /// As [`Queue::binary`], into `out`. That needs the result's shape and a type of the same kind
    /// or a higher one, and may overlap the operands.
    pub fn binary_into<'a>(
        &self,
        op: BinaryOp,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
        out: &Tensor,
    ) -> Result<()> {
        self.binary_to(op, a.into(), b.into(), out)
    }

    /// `x` raised to at least `min` and then lowered to at most `max`, or NaN if any of them is. The
    /// result has the type of `x`, unless a bound is of a higher kind. A number may lie outside the
    /// range of an integer type on the side where it changes nothing.
    pub fn clip(&self, x: &Tensor, min: Option<Operand>, max: Option<Operand>) -> Result<Tensor> {
        self.clip_to(x, min, max, New)
    }

    /// As [`Queue::clip`], into `out`.
    pub fn clip_into(
        &self,
        x: &Tensor,
        min: Option<Operand>,
        max: Option<Operand>,
        out: &Tensor,
    ) -> Result<()> {
        self.clip_to(x, min, max, out)
    }

    #[inline]
    fn binary_to<D: Destination>(
        &self,
        op: BinaryOp,
        a: Operand,
        b: Operand,
        to: D,
    ) -> Result<D::Output> {
        use Operand::{Scalar as Number, Tensor};
        let truth = |x: Scalar| Number(Scalar::Bool(!x.is_zero()));
        let (a, b) = match (a, b) {
            (Number(_), Number(_)) => {
                return Err(error!(Type, "{op} needs a tensor, not only scalars"));
            }
            (Number(a), _) if is_logical(op) => (truth(a), b),
            (_, Number(b)) if is_logical(op) => (a, truth(b)),
            (Tensor(x), Number(exponent)) if is_square(op, x.dtype(), exponent) => {
                return self.elementwise(Function::Unary(UnaryOp::Square), [("a", a)], to);
            }
            (Tensor(a), Tensor(b)) if needs_exact_comparison(op, a.dtype(), b.dtype()) => {
                return self.compare_across_signs(op, [a, b], to);
            }
            (Tensor(x), Number(number)) | (Number(number), Tensor(x)) => {
                if let Some(op) = with_itself(op, x.dtype(), number, matches!(a, Number(_))) {
                    return self.binary_to(op, Tensor(x), Tensor(x), to);
                }
                (a, b)
            }
            _ => (a, b),
        };
        self.elementwise(Function::Binary(op), [("a", a), ("b", b)], to)
    }

    fn clip_to<D: Destination>(
        &self,
        x: &Tensor,
        min: Option<Operand>,
        max: Option<Operand>,
        to: D,
    ) -> Result<D::Output> {
        let own = Operand::Tensor(x);
        // As in NumPy, a bound beyond the range of the type is one that no element reaches.
        let can_act = |bound: &Operand, is_lower| !matches!(*bound, Operand::Scalar(n) if is_below_range(n, x.dtype()) == Some(is_lower));
        let (min, max) = (min.filter(|b| can_act(b, true)), max.filter(|b| can_act(b, false)));
        let operands = [("x", own), ("min", min.unwrap_or(own)), ("max", max.unwrap_or(own))];
        let common = self.promote(&operands)?.common;
        ensure!(common.kind() != Kind::Complex, Type, "clip is not defined for {common}");
        let class = |dtype: DType| dtype.kind().max(Kind::Signed);
        let keeps_type = x.dtype() != DType::Bool && class(common) == class(x.dtype());
        let dtype = if keeps_type { x.dtype() } else { common };
        let [x, low, high] = operands;
        let shape = common_shape("clip", &operands)?;
        let compute = |out: &Tensor| match (min, max) {
            (Some(_), Some(_)) => self.elementwise(Function::Clip, operands, out),
            (_, None) => self.elementwise(Function::Binary(BinaryOp::Maximum), [x, low], out),
            (None, _) => self.elementwise(Function::Binary(BinaryOp::Minimum), [x, high], out),
        };
        to.write(self, "clip", &shape, dtype, &[], |out| match dtype == common {
            true => compute(out),
            false => self.convert(&New.write(self, "clip", &shape, common, &[], compute)?, out),
        })
    }

    #[inline]
    fn elementwise<const N: usize, D: Destination>(
        &self,
        function: Function,
        operands: [Named; N],
        to: D,
    ) -> Result<D::Output> {
        let row = function.row().expect("it computes");
        let (name, compute) = (row.name, self.compute_type(row, self.promote(&operands)?)?);
        let (shape, shortcut) = (common_shape(name, &operands)?, row.shortcut(compute));
        to.write(self, name, &shape, row.result_type(compute), &[], |out| {
            if shortcut.is_none() && self.map_casting(function, compute, &operands, out)? {
                return Ok(());
            }
            self.with_inputs(operands, [compute; N], |inputs| match shortcut {
                None => self.apply(function, compute, inputs, out),
                Some(Shortcut::Copy) => self.assign(inputs[0], out),
                Some(Shortcut::Fill(value)) => self.fill(value, out),
            })
        })
    }
}
