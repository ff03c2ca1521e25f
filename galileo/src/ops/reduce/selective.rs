//! Reductions that leave elements out or start from a given value.
//!
//! Each is an expression around plain reductions, in which an element that is left out becomes one
//! that changes nothing. Over the last axes, that shares the reduction's pass over memory.

use galileo_kernels::{BinaryOp, CumulativeOp, DType, Kind, ReduceOp, Scalar, UnaryOp};

use super::{ReduceOptions, reduced_count};
use crate::error::{ensure, error};
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::ops::operand::{assigned, encode};
use crate::tensor::{AxisSet, tuple};
use crate::{Expr, Operand, Queue, Result, Tensor};

/// All that the expression of such a reduction depends on.
#[derive(PartialEq)]
pub(in crate::ops) struct Selective {
    op: ReduceOp,
    axes: Option<Vec<isize>>,
    keep_dims: bool,
    /// What the input is cast to, if the caller has asked for that.
    wanted: Option<DType>,
    /// The type in which a mean is taken.
    wide: DType,
    result: DType,
    has_mask: bool,
    skips_nan: bool,
    has_initial: bool,
    /// Whether no element goes into each result.
    is_empty: bool,
}

impl Selective {
    /// Its arguments are x, the initial value, the correction and the mask.
    pub fn expression(&self) -> Expr {
        use BinaryOp::{Add, LogicalAnd, LogicalOr, Maximum, Minimum, Multiply};
        use ReduceOp::{All, Any, Argmax, Argmin, Max, Min, Prod, Sum};
        let [x, initial, correction, mask] = Expr::arguments();
        let is_number = self.skips_nan.then(|| x.binary(BinaryOp::Equal, &x));
        let masks = self.has_mask.then_some(mask).into_iter().chain(is_number);
        let kept = masks.reduce(|a, b| a.binary(LogicalAnd, b));
        let filled = |filler: Expr| kept.as_ref().map_or(x.clone(), |kept| kept.where_(&x, filler));
        let started =
            |y: Expr, op: BinaryOp| if self.has_initial { y.binary(op, &initial) } else { y };
        let total = |filler: bool| {
            let options = ReduceOptions { dtype: self.wanted, ..self.over_axes(self.keep_dims) };
            filled(filler.into()).reduce(self.op, &options)
        };
        let is_least = matches!(self.op, Min | Argmin);
        match (self.op, &kept) {
            (Sum, _) => started(total(false), Add),
            (Prod, _) => started(total(true), Multiply),
            (All, _) => started(total(true), LogicalAnd),
            (Any, _) => started(total(false), LogicalOr),
            (Min | Max, _) if self.is_empty => {
                let never = self.fold(Any, &x);
                never.where_(never.cast(self.result), initial)
            }
            (Min | Max, _) if self.has_initial => {
                let extreme = self.fold(self.op, &filled(initial.clone()));
                started(extreme, if is_least { Minimum } else { Maximum })
            }
            (Min | Max | Argmin | Argmax, Some(kept)) => {
                let loser = if is_least { f64::INFINITY } else { f64::NEG_INFINITY };
                let none =
                    if matches!(self.op, Min | Max) { f64::NAN.into() } else { Expr::from(-1) };
                self.fold(Max, kept).where_(self.fold(self.op, &filled(loser.into())), none)
            }
            (ReduceOp::Mean | ReduceOp::Var | ReduceOp::Std, Some(kept)) => {
                self.moment(&x, kept, &correction).cast(self.result)
            }
            _ => total(false),
        }
    }

    fn over_axes(&self, keep_dims: bool) -> ReduceOptions {
        ReduceOptions { axes: self.axes.clone(), keep_dims, ..ReduceOptions::default() }
    }

    fn fold(&self, op: ReduceOp, x: &Expr) -> Expr {
        x.reduce(op, &self.over_axes(self.keep_dims))
    }

    /// The mean, variance or standard deviation of the `kept` elements.
    fn moment(&self, x: &Expr, kept: &Expr, correction: &Expr) -> Expr {
        let x = self.wanted.map_or(x.clone(), |wanted| x.cast(wanted)).cast(self.wide);
        let sum = |y: &Expr, keep_dims| y.reduce(ReduceOp::Sum, &self.over_axes(keep_dims));
        let count = |keep_dims| sum(kept, keep_dims).cast(self.wide.part());
        let mean = |keep_dims| sum(&kept.where_(&x, false), keep_dims) / count(keep_dims);
        if self.op == ReduceOp::Mean {
            return mean(self.keep_dims);
        }
        let deviation = kept.where_(&x - mean(true), false);
        let square = |part: UnaryOp| deviation.unary(part).unary(UnaryOp::Square);
        let squares = match self.wide.kind() {
            Kind::Complex => square(UnaryOp::Real) + square(UnaryOp::Imag),
            _ => deviation.unary(UnaryOp::Square),
        };
        let divisor = count(self.keep_dims) - correction;
        let variance = sum(&squares, self.keep_dims) / &divisor;
        let variance = divisor.binary(BinaryOp::Greater, 0).where_(variance, f64::NAN);
        if self.op == ReduceOp::Std { variance.unary(UnaryOp::Sqrt) } else { variance }
    }
}

/// Refuses the settings that `op` has no meaning for.
fn check_selection(op: ReduceOp, options: &ReduceOptions, has_mask: bool) -> Result<()> {
    use ReduceOp::{All, Any, Argmax, Argmin, Max, Min, Prod, Sum, VectorNorm};
    let has_initial = options.initial.is_some();
    ensure!(
        !has_initial || matches!(op, Sum | Prod | Min | Max | All | Any),
        InvalidArgument,
        "{op} takes no initial value"
    );
    ensure!(!options.skip_nan || op != VectorNorm, InvalidArgument, "{op} cannot skip NaN");
    ensure!(
        !has_mask || !matches!(op, Argmin | Argmax | VectorNorm),
        InvalidArgument,
        "{op} takes no mask"
    );
    ensure!(
        !has_mask || has_initial || !matches!(op, Min | Max),
        InvalidArgument,
        "{op} with a mask needs an initial value, since the mask may leave no element"
    );
    Ok(())
}

impl Queue {
    /// As [`Queue::reduce`], over the elements at which the bool `mask`, broadcast to `x`, is true.
    /// A minimum or maximum needs an initial value. Places and norms take no mask.
    pub fn reduce_where(
        &self,
        op: ReduceOp,
        x: &Tensor,
        mask: &Tensor,
        options: &ReduceOptions,
    ) -> Result<Tensor> {
        self.reduce_where_to(op, x, mask, options, New)
    }

    /// As [`Queue::reduce_where`], into `out`.
    pub fn reduce_where_into(
        &self,
        op: ReduceOp,
        x: &Tensor,
        mask: &Tensor,
        options: &ReduceOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.reduce_where_to(op, x, mask, options, out)
    }

    fn reduce_where_to<D: Destination>(
        &self,
        op: ReduceOp,
        x: &Tensor,
        mask: &Tensor,
        options: &ReduceOptions,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("mask", mask)?;
        let dtype = mask.dtype();
        ensure!(dtype == DType::Bool, Type, "{op} needs a bool mask, not {dtype}");
        let mask = mask.broadcast_to(x.shape()).map_err(|_| {
            let (own, wanted) = (tuple(mask.shape()), tuple(x.shape()));
            error!(Shape, "the mask of {op} has shape {own}, which does not broadcast to {wanted}")
        })?;
        self.reduce_to(op, x, Some(&mask), options, to)
    }

    /// The form of a reduction of `dtype` and `sizes` that is no plain one, with its initial value
    /// and its correction. `result` is its type.
    pub(in crate::ops) fn selective(
        &self,
        op: ReduceOp,
        [dtype, result]: [DType; 2],
        sizes: &[usize],
        options: &ReduceOptions,
        has_mask: bool,
    ) -> Result<Option<(Selective, [Scalar; 2])>> {
        check_selection(op, options, has_mask)?;
        let skips_nan = options.skip_nan && dtype.kind() >= Kind::Float;
        if !has_mask && !skips_nan && options.initial.is_none() {
            return Ok(None);
        }
        let initial = assigned(options.initial.unwrap_or(Scalar::Bool(false)), result);
        encode("initial", initial, result)?;
        let is_skipped =
            skips_nan && matches!(op, ReduceOp::Min | ReduceOp::Max) && initial.complex().is_nan();
        let input = options.dtype.unwrap_or(dtype);
        let is_float = input.kind() >= Kind::Float;
        let selective = Selective {
            op,
            axes: options.axes.clone(),
            keep_dims: options.keep_dims,
            // A float's own type changes nothing, but would cost its sum a pass.
            wanted: options.dtype.filter(|&wanted| wanted != dtype || !is_float),
            wide: if is_float { input.computed() } else { self.context().default_float() },
            result,
            has_mask,
            skips_nan,
            has_initial: options.initial.is_some() && !is_skipped,
            is_empty: reduced_count(sizes, AxisSet::new(options.axes.as_deref(), sizes.len())?)
                == 0,
        };
        Ok(Some((selective, [initial, options.correction.into()])))
    }

    pub(super) fn run_selective(
        &self,
        (selective, [initial, correction]): (Selective, [Scalar; 2]),
        x: &Tensor,
        mask: Option<&Tensor>,
        out: &Tensor,
    ) -> Result<()> {
        static FORMULAS: Formulas<Selective> = Formulas::new();
        let fused = FORMULAS.get(selective, |selective| [selective.expression()])?;
        let mask = mask.map_or(true.into(), Operand::from);
        self.write_formula(&fused, &[x.into(), initial.into(), correction.into(), mask], out)
    }

    /// `x` with the number that `op` starts from in place of each NaN.
    pub(super) fn without_nan(&self, op: CumulativeOp, x: &Tensor) -> Result<Tensor> {
        static FORMULAS: Formulas<CumulativeOp> = Formulas::new();
        let fused = FORMULAS.get(op, |&op| {
            let [x] = Expr::arguments();
            [x.unary(UnaryOp::Isnan).where_(op == CumulativeOp::Prod, &x)]
        })?;
        self.formula(&fused, &[x.into()])
    }
}
