//! Derivatives and integrals of samples along an axis, and the unwrapping of phases.

use std::array;

use galileo_kernels::{BinaryOp, CumulativeOp, DType, Kind, ReduceOp, Scalar, UnaryOp};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::ops::operand::broadcast;
use crate::tensor::{axis_index, tuple};
use crate::{CumulativeOptions, Expr, Operand, Queue, ReduceOptions, Result, Tensor};

/// Where among neighbouring samples a derivative is taken.
#[derive(Clone, Copy, PartialEq)]
enum Stencil {
    /// From two.
    Chord,
    /// From three, at the first of them, the middle one or the last.
    Start,
    Middle,
    End,
}

impl Stencil {
    /// Its arguments are three samples and the two gaps between them.
    fn derivative(&(stencil, dtype): &(Self, DType)) -> [Expr; 1] {
        let [f0, f1, f2, h0, h1] = Expr::arguments();
        let [f0, f1, f2] = [f0, f1, f2].map(|f| f.cast(dtype.computed()));
        let (span, both) = (&h0 + &h1, &h0 * &h1);
        let (first, last) = (&h0 * &span, &h1 * &span);
        let weighted = |[a, b, c]: [Expr; 3]| a * &f0 + b * &f1 + c * &f2;
        let slope = match stencil {
            Self::Chord => (&f1 - &f0) / &h0,
            Self::Start => weighted([-(&span + &h0) / first, &span / both, -&h0 / last]),
            Self::End => weighted([&h1 / first, -&span / both, (&span + &h1) / last]),
            Self::Middle => {
                // Between equal gaps the middle sample has no say, even if it is not finite.
                let uneven = weighted([-&h1 / first, (&h1 - &h0) / both, &h0 / last]);
                h0.binary(BinaryOp::Equal, &h1).where_((&f2 - &f0) / span, uneven)
            }
        };
        [slope.cast(dtype)]
    }
}

/// The elements of dimension `d` without the last, and without the first.
fn neighbours(x: &Tensor, d: usize) -> [Tensor; 2] {
    let gaps = x.shape()[d].saturating_sub(1);
    [0, x.shape()[d] - gaps].map(|start| x.narrow(d, start, gaps))
}

/// The view of a vector that runs along dimension `d` of `ndim`.
fn along(vector: &Tensor, d: usize, ndim: usize) -> Result<Tensor> {
    vector.expand_dims(&Vec::from_iter(1..(ndim - d) as isize))
}

/// What brings the step between two phases into the period. Its arguments are those phases, the
/// period, half of it and minus that, and the least step that is changed.
fn phase_correction(&ends_are_one_phase: &bool) -> [Expr; 1] {
    use BinaryOp::{Equal, Greater, Less, LogicalAnd, Remainder};
    let [earlier, later, period, high, low, least] = Expr::arguments();
    let step = later - earlier;
    let mut wrapped = (&step - &low).binary(Remainder, period) + &low;
    if ends_are_one_phase {
        let rises_by_half = wrapped.binary(Equal, low).binary(LogicalAnd, step.binary(Greater, 0));
        wrapped = rises_by_half.where_(high, wrapped);
    }
    [step.unary(UnaryOp::Abs).binary(Less, least).where_(false, wrapped - &step)]
}

impl Queue {
    /// The derivative of `x` along `axis`, from central differences and, at the ends, one-sided ones
    /// of `edge_order` 1 or 2. `spacing` is the distance between samples, or a vector of their
    /// coordinates. Integers give the default float.
    pub fn gradient<'a>(
        &self,
        x: &Tensor,
        spacing: impl Into<Operand<'a>>,
        axis: isize,
        edge_order: usize,
    ) -> Result<Tensor> {
        self.gradient_to(x, spacing.into(), axis, edge_order, New)
    }

    /// As [`Queue::gradient`], into `out`.
    pub fn gradient_into<'a>(
        &self,
        x: &Tensor,
        spacing: impl Into<Operand<'a>>,
        axis: isize,
        edge_order: usize,
        out: &Tensor,
    ) -> Result<()> {
        self.gradient_to(x, spacing.into(), axis, edge_order, out)
    }

    /// The integral of `y` along `axis` by the trapezoidal rule. `x` has the samples' coordinates:
    /// a vector, or a tensor that broadcasts with `y`. Without it, they lie `dx` apart.
    pub fn trapezoid<'a>(
        &self,
        y: &Tensor,
        x: Option<&Tensor>,
        dx: impl Into<Operand<'a>>,
        axis: isize,
    ) -> Result<Tensor> {
        self.trapezoid_to(y, x, dx.into(), axis, New)
    }

    /// As [`Queue::trapezoid`], into `out`.
    pub fn trapezoid_into<'a>(
        &self,
        y: &Tensor,
        x: Option<&Tensor>,
        dx: impl Into<Operand<'a>>,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        self.trapezoid_to(y, x, dx.into(), axis, out)
    }

    /// `x` with multiples of `period` added, so that no step along `axis` is larger than half of it.
    /// Steps under `threshold` stay as they are. Integers with an integer period stay integers.
    pub fn unwrap(
        &self,
        x: &Tensor,
        period: impl Into<Scalar>,
        threshold: f64,
        axis: isize,
    ) -> Result<Tensor> {
        self.unwrap_to(x, period.into(), threshold, axis, New)
    }

    /// As [`Queue::unwrap`], into `out`.
    pub fn unwrap_into(
        &self,
        x: &Tensor,
        period: impl Into<Scalar>,
        threshold: f64,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        self.unwrap_to(x, period.into(), threshold, axis, out)
    }

    fn gradient_to<D: Destination>(
        &self,
        x: &Tensor,
        spacing: Operand,
        axis: isize,
        edge_order: usize,
        to: D,
    ) -> Result<D::Output> {
        static FORMULAS: Formulas<(Stencil, DType)> = Formulas::new();
        self.check_owns("x", x)?;
        let (d, float) = (axis_index(axis, x.ndim())?, self.context().default_float());
        let length = x.shape()[d];
        ensure!(
            matches!(edge_order, 1 | 2),
            InvalidArgument,
            "edge_order is {edge_order}, and must be 1 or 2"
        );
        ensure!(
            length > edge_order,
            Shape,
            "a gradient of edge_order {edge_order} needs more than {length} samples along axis {axis}"
        );
        ensure!(x.dtype() != DType::Bool, Type, "gradient is not defined for bool");
        let dtype = if x.dtype().kind() < Kind::Float { float } else { x.dtype() };
        let gaps = self.gaps(spacing, dtype, length)?;
        let is_even = gaps.ndim() == 0;
        let gaps = if is_even { gaps } else { along(&gaps, d, x.ndim())? };
        to.write(self, "gradient", x.shape(), dtype, &[x], |out| {
            // Writes `count` results from `place` on, from the samples that start at `first`.
            let apply = |stencil: Stencil, first: usize, place: usize, count: usize| {
                let reach = if stencil == Stencil::Chord { 1 } else { 2 };
                let samples: [_; 3] = array::from_fn(|i| x.narrow(d, first + i.min(reach), count));
                let gap = |i: usize| gaps.narrow(0, first + i.min(reach - 1), count);
                let gaps: [_; 2] = array::from_fn(|i| if is_even { gaps.clone() } else { gap(i) });
                let arguments: Vec<_> = samples.iter().chain(&gaps).map(Operand::from).collect();
                let fused = FORMULAS.get((stencil, dtype), Stencil::derivative)?;
                self.write_formula(&fused, &arguments, &out.narrow(d, place, count))
            };
            if is_even {
                let x = self.in_type(x, dtype.computed())?;
                let span = self.binary(BinaryOp::Add, &gaps, &gaps)?;
                let [before, after] = [0, 2].map(|first| x.narrow(d, first, length - 2));
                let inside = out.narrow(d, 1, length - 2);
                self.binary_into(BinaryOp::Subtract, &after, &before, &inside)?;
                self.binary_into(BinaryOp::Divide, &inside, &span, &inside)?;
            } else {
                apply(Stencil::Middle, 0, 1, length - 2)?;
            }
            let [start, end] =
                if edge_order == 1 { [Stencil::Chord; 2] } else { [Stencil::Start, Stencil::End] };
            apply(start, 0, 0, 1)?;
            apply(end, length - 1 - edge_order, length - 1, 1)
        })
    }

    /// The one distance between `length` samples of `dtype`, or a vector of the distances.
    fn gaps(&self, spacing: Operand, dtype: DType, length: usize) -> Result<Tensor> {
        let common = self.promote(&[("spacing", spacing)])?.common;
        ensure!(
            common.kind() != Kind::Complex || dtype.kind() == Kind::Complex,
            Type,
            "the spacing of real samples cannot be complex"
        );
        let wide = if common.kind() == Kind::Complex { dtype } else { dtype.part() }.computed();
        match spacing {
            Operand::Tensor(coordinates) if coordinates.ndim() > 0 => {
                ensure!(
                    coordinates.shape() == [length],
                    Shape,
                    "the coordinates have shape {}, but there are {length} samples",
                    tuple(coordinates.shape())
                );
                // The differences are taken before any digit is lost.
                let exact = common.promote_weak(Kind::Float, self.context().default_float());
                self.cast(&self.diff(&*self.in_type(coordinates, exact)?, 1, 0)?, wide)
            }
            _ => self.operand_as_tensor(spacing, wide),
        }
    }

    fn trapezoid_to<D: Destination>(
        &self,
        y: &Tensor,
        x: Option<&Tensor>,
        dx: Operand,
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
        static FORMULAS: Formulas<isize> = Formulas::new();
        self.check_owns("y", y)?;
        let d = axis_index(axis, y.ndim())?;
        let from_end = d as isize - y.ndim() as isize;
        let gaps = x.map(|x| match x.ndim() {
            1 => along(&self.diff(x, 1, 0)?, d, y.ndim()),
            _ => self.diff(x, 1, from_end),
        });
        let gaps = gaps.transpose()?;
        let (gaps, [earlier, later]) = (gaps.as_ref().map_or(dx, Operand::from), neighbours(y, d));
        if let Operand::Tensor(gaps) = gaps {
            let shape = broadcast("trapezoid", [earlier.shape(), gaps.shape()].into_iter())?;
            ensure!(
                axis < 0 || shape.len() == y.ndim(),
                Shape,
                "axis {axis} is ambiguous, since the spacing has more dimensions than y"
            );
        }
        let fused = FORMULAS.get(from_end, |&axis| {
            let [earlier, later, gap] = Expr::arguments();
            let areas = gap * (earlier + later) * 0.5;
            [areas.reduce(ReduceOp::Sum, &ReduceOptions::default().axes(&[axis]))]
        })?;
        self.formula_to("trapezoid", &fused, &[(&earlier).into(), (&later).into(), gaps], to)
    }

    fn unwrap_to<D: Destination>(
        &self,
        x: &Tensor,
        period: Scalar,
        threshold: f64,
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
        static FORMULAS: Formulas<bool> = Formulas::new();
        let dtype = self.promote(&[("x", x.into()), ("period", period.into())])?.common;
        let (d, size) = (axis_index(axis, x.ndim())?, period.complex().re);
        ensure!(
            matches!(dtype.kind(), Kind::Signed | Kind::Float) && x.dtype() != DType::Bool,
            Type,
            "unwrap is not defined for {} with the period {period}",
            x.dtype()
        );
        ensure!(
            size > 0.0,
            InvalidArgument,
            "the period of unwrap is {period}, and must be positive"
        );
        let whole = period.integer().filter(|_| dtype.kind() == Kind::Signed);
        let [high, low] = [1, -1].map(|sign| match whole {
            Some(period) => Operand::from(sign * (period / 2) as i64),
            None => Operand::from(sign as f64 * size / 2.0),
        });
        let fused = FORMULAS.get(whole.is_none_or(|period| period % 2 == 0), phase_correction)?;
        to.write(self, "unwrap", x.shape(), dtype, &[], |out| {
            if out.count() == 0 {
                return Ok(());
            }
            let (phases, least) = (neighbours(x, d), threshold.max(size / 2.0).into());
            let [earlier, later] = phases.each_ref().map(Operand::from);
            let steps = self.formula(&fused, &[earlier, later, period.into(), high, low, least])?;
            let options = CumulativeOptions::default().dtype(dtype).include_initial(true);
            let shifts = self.cumulative(CumulativeOp::Sum, &steps, axis, &options)?;
            self.binary_into(BinaryOp::Add, x, &shifts, out)
        })
    }
}
