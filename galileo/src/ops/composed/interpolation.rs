//! Linear interpolation between samples.

use galileo_kernels::{BinaryOp, DType, Kind, UnaryOp};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::tensor::tuple;
use crate::{Expr, Operand, Queue, Result, SearchSide, SortOrder, Tensor};

/// The points are taken in at most so many pieces, each with five temporaries of its size.
const PIECES: usize = 4;
const LEAST_PIECE: usize = 1 << 18;

/// The value at x, given the ends of its segment and the values for either side of all samples.
fn on_segment((): &()) -> [Expr; 1] {
    use BinaryOp::{Equal, Greater, Less};
    let [x, x0, x1, y0, y1, left, right] = Expr::arguments();
    let or_else = |y: Expr, other: Expr| y.unary(UnaryOp::Isnan).where_(other, &y);
    let slope = (&y1 - &y0) / (&x1 - &x0);
    // An infinite sample spoils the formula that starts from it, and two equal ones spoil both.
    let from_right = or_else(&slope * (&x - &x1) + &y1, y0.binary(Equal, &y1).where_(&y0, &slope));
    let y = or_else(&slope * (&x - &x0) + &y0, from_right);
    let y = x.binary(Equal, &x1).where_(&y1, x.binary(Equal, &x0).where_(&y0, y));
    let y = x.binary(Less, &x0).where_(left, x.binary(Greater, &x1).where_(right, y));
    [x.unary(UnaryOp::Isnan).where_(&x, y)]
}

impl Queue {
    /// At each of `x`, the piecewise linear function that has the values `fp` at the ascending
    /// points `xp`. Outside those it is `left` and `right`, by default the first and the last value.
    /// The result has the default float type, or its complex one.
    pub fn interp(
        &self,
        x: &Tensor,
        xp: &Tensor,
        fp: &Tensor,
        left: Option<Operand>,
        right: Option<Operand>,
    ) -> Result<Tensor> {
        self.interp_to(x, xp, fp, [left, right], New)
    }

    /// As [`Queue::interp`], into `out`.
    pub fn interp_into(
        &self,
        x: &Tensor,
        xp: &Tensor,
        fp: &Tensor,
        left: Option<Operand>,
        right: Option<Operand>,
        out: &Tensor,
    ) -> Result<()> {
        self.interp_to(x, xp, fp, [left, right], out)
    }

    /// As [`Queue::interp`], for a function that repeats after `period`. `xp` may be in any order.
    pub fn interp_periodic(
        &self,
        x: &Tensor,
        xp: &Tensor,
        fp: &Tensor,
        period: f64,
    ) -> Result<Tensor> {
        self.check_samples(x, xp, fp)?;
        ensure!(period != 0.0, InvalidArgument, "the period of interp cannot be 0");
        let (period, real) = (period.abs(), self.context().default_float());
        let wrapped = |x| self.binary(BinaryOp::Remainder, &*self.in_type(x, real)?, period);
        let xp = wrapped(xp)?;
        let order = self.argsort(&xp, 0, SortOrder::Ascending)?;
        // The last sample also comes one period earlier, and the first one period later.
        let (first, last) = (order.narrow(0, 0, 1), order.narrow(0, xp.count() - 1, 1));
        let order = self.concat(&[&last, &order, &first], Some(0))?;
        let xp = self.take(&xp, &order, 0)?;
        for (end, shift) in [(xp.select(0, 0)?, -period), (xp.select(0, -1)?, period)] {
            self.binary_into(BinaryOp::Add, &end, shift, &end)?;
        }
        self.interp(&wrapped(x)?, &xp, &self.take(fp, &order, 0)?, None, None)
    }

    /// The type of the result.
    fn check_samples(&self, x: &Tensor, xp: &Tensor, fp: &Tensor) -> Result<DType> {
        let points = self.promote(&[("x", x.into()), ("xp", xp.into())])?.common;
        self.check_owns("fp", fp)?;
        ensure!(points.kind() != Kind::Complex, Type, "the points of interp cannot be {points}");
        ensure!(
            xp.ndim() == 1 && xp.shape() == fp.shape() && xp.count() > 0,
            Shape,
            "xp and fp must be vectors of one length over 0, and have the shapes {} and {}",
            tuple(xp.shape()),
            tuple(fp.shape())
        );
        let real = self.context().default_float();
        Ok(if fp.dtype().kind() == Kind::Complex { real.to_complex() } else { real })
    }

    fn interp_to<D: Destination>(
        &self,
        x: &Tensor,
        xp: &Tensor,
        fp: &Tensor,
        outside: [Option<Operand>; 2],
        to: D,
    ) -> Result<D::Output> {
        static FORMULA: Formulas<()> = Formulas::new();
        let (dtype, formula) = (self.check_samples(x, xp, fp)?, FORMULA.get((), on_segment)?);
        // These are copies, which `out` cannot overlap.
        let (xp, fp) = (self.cast(xp, dtype.part())?, self.cast(fp, dtype)?);
        let beyond = |given: Option<Operand>, end| match given {
            Some(value) => self.copy(&self.as_tensor(value, dtype)?.reshape(&[])?),
            None => fp.select(0, end),
        };
        let values = [fp.clone(), beyond(outside[0], 0)?, beyond(outside[1], -1)?];
        let segments = xp.count().max(2) - 1;
        let ends = |all: &Tensor| [0, all.count() - segments].map(|i| all.narrow(0, i, segments));
        let part = |z: &Tensor, i| if i == 0 { Ok(z.real()) } else { z.imag() };
        let write_piece = |x: &Tensor, out: &Tensor| {
            let x = self.in_type(x, dtype.part())?;
            let inner = ends(&xp)[1].narrow(0, 0, segments - 1);
            let places = self.searchsorted(&inner, &x, SearchSide::Right)?;
            let [x0, x1] = ends(&xp).map(|each| self.take(&each, &places, 0));
            let (x0, x1) = (x0?, x1?);
            (0..dtype.parts()).try_for_each(|i| {
                let [fp, left, right] = values.each_ref().map(|each| part(each, i));
                let [y0, y1] = ends(&fp?).map(|each| self.take(&each, &places, 0));
                let arguments = [&*x, &x0, &x1, &y0?, &y1?, &left?, &right?];
                self.write_formula(&formula, &arguments.map(Into::into), &part(out, i)?)
            })
        };
        to.write(self, "interp", x.shape(), dtype, &[x], |out| {
            self.through_packed(out, |out| {
                let (x, count) = (self.flattened(x)?, x.count());
                let (out, step) = (out.reshape(&[count])?, count.div_ceil(PIECES).max(LEAST_PIECE));
                (0..count).step_by(step).try_for_each(|first| {
                    let [x, out] =
                        [&x, &out].map(|all| all.narrow(0, first, step.min(count - first)));
                    write_piece(&x, &out)
                })
            })
        })
    }
}
