//! Numbers that are evenly spaced on a logarithmic scale.

use galileo_kernels::{BinaryOp, DType, Kind, UnaryOp};

use crate::error::ensure;
use crate::ops::fusion::Formulas;
use crate::ops::operand::{Named, common_shape};
use crate::tensor::tuple;
use crate::{Expr, Operand, Queue, Result, Tensor};

/// Its arguments are each place, the number of steps to the stop, the start, the stop and the base.
fn progression(&is_geometric: &bool) -> [Expr; 1] {
    let [place, steps, start, stop, base] = Expr::arguments();
    let is_last = place.binary(BinaryOp::Equal, &steps);
    let between = |first: &Expr, last: &Expr| &place * ((last - first) / &steps) + first;
    if !is_geometric {
        return [base.binary(BinaryOp::Pow, is_last.where_(&stop, between(&start, &stop)))];
    }
    // The logarithms are taken on the side of the start, so negative numbers stay real.
    let sign = start.unary(UnaryOp::Sign);
    let [first, last] = [&start, &stop].map(|end| (end / &sign).unary(UnaryOp::Log10));
    let inside = base.binary(BinaryOp::Pow, between(&first, &last)) * sign;
    [place.binary(BinaryOp::Equal, 0).where_(&start, is_last.where_(&stop, inside))]
}

impl Queue {
    /// `base` to the power of `count` evenly spaced numbers from `start`, of which the last is `stop`
    /// if `endpoint` is true. They run along a new first axis, before the shape that the three
    /// broadcast to. They are computed in the default float, and cast to `dtype`.
    pub fn logspace<'a>(
        &self,
        start: impl Into<Operand<'a>>,
        stop: impl Into<Operand<'a>>,
        count: usize,
        endpoint: bool,
        base: impl Into<Operand<'a>>,
        dtype: DType,
    ) -> Result<Tensor> {
        let operands = named(start.into(), stop.into(), base.into());
        let out = self.new_progression("logspace", &operands, count, dtype)?;
        self.progress(false, operands, endpoint, &out).map(|()| out)
    }

    /// As [`Queue::logspace`], with the type and the first size of `out`.
    pub fn logspace_into<'a>(
        &self,
        start: impl Into<Operand<'a>>,
        stop: impl Into<Operand<'a>>,
        endpoint: bool,
        base: impl Into<Operand<'a>>,
        out: &Tensor,
    ) -> Result<()> {
        self.progress(false, named(start.into(), stop.into(), base.into()), endpoint, out)
    }

    /// As [`Queue::logspace`], for the geometric progression from `start` itself to `stop`.
    /// Neither may be 0. For a tensor, that is not checked.
    pub fn geomspace<'a>(
        &self,
        start: impl Into<Operand<'a>>,
        stop: impl Into<Operand<'a>>,
        count: usize,
        endpoint: bool,
        dtype: DType,
    ) -> Result<Tensor> {
        let operands = named(start.into(), stop.into(), 10.into());
        let out = self.new_progression("geomspace", &operands, count, dtype)?;
        self.progress(true, operands, endpoint, &out).map(|()| out)
    }

    /// As [`Queue::geomspace`], with the type and the first size of `out`.
    pub fn geomspace_into<'a>(
        &self,
        start: impl Into<Operand<'a>>,
        stop: impl Into<Operand<'a>>,
        endpoint: bool,
        out: &Tensor,
    ) -> Result<()> {
        self.progress(true, named(start.into(), stop.into(), 10.into()), endpoint, out)
    }

    fn new_progression(
        &self,
        op: &str,
        operands: &[Named],
        count: usize,
        dtype: DType,
    ) -> Result<Tensor> {
        self.empty(dtype, &[&[count], &common_shape(op, operands)?[..]].concat())
    }

    fn progress(
        &self,
        is_geometric: bool,
        operands: [Named; 3],
        endpoint: bool,
        out: &Tensor,
    ) -> Result<()> {
        static FORMULAS: Formulas<bool> = Formulas::new();
        let op = if is_geometric { "geomspace" } else { "logspace" };
        let (shape, float) = (common_shape(op, &operands)?, self.context().default_float());
        ensure!(
            out.ndim() > 0,
            Shape,
            "{op} needs an out with a first axis, not {}",
            tuple(out.shape())
        );
        let count = out.shape()[0];
        self.check_output(op, out, &[&[count], &shape[..]].concat(), out.dtype())?;
        self.check_computable(op, out.dtype())?;
        let is_zero = |(_, end): &Named| matches!(end, Operand::Scalar(number) if number.is_zero());
        ensure!(
            !is_geometric || !operands.iter().any(is_zero),
            InvalidArgument,
            "a geometric progression cannot start or stop at 0"
        );
        // A complex `out` lets a geometric progression turn from a positive number to a negative one.
        let is_complex = self.promote(&operands)?.common.kind() == Kind::Complex
            || (is_geometric && out.dtype().kind() == Kind::Complex);
        let wide = if is_complex { float.to_complex() } else { float };
        let [start, stop, base] =
            operands.map(|(_, operand)| self.operand_as_tensor(operand, wide));
        let (start, stop, base) = (start?, stop?, base?);
        let places = self.arange(0, count as u64, 1, float)?;
        let places = places.expand_dims(&Vec::from_iter(1..out.ndim() as isize))?;
        let steps = (count.saturating_sub(endpoint.into()).max(1) as f64).into();
        let [places, start, stop, base] = [&places, &start, &stop, &base].map(Operand::from);
        let (fused, arguments) =
            (FORMULAS.get(is_geometric, progression)?, [places, steps, start, stop, base]);
        if out.dtype() == wide {
            return self.write_formula(&fused, &arguments, out);
        }
        self.convert(&self.formula(&fused, &arguments)?, out)
    }
}

fn named<'a>(start: Operand<'a>, stop: Operand<'a>, base: Operand<'a>) -> [Named<'a>; 3] {
    [("start", start), ("stop", stop), ("base", base)]
}
