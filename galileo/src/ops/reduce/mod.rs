//! Reductions over any axes, and running ones along one.

mod options;
mod pass;
mod plan;
mod selective;

use galileo_kernels::families::reduce::Reducer;
use galileo_kernels::{CumulativeOp, DType, Kind, ReduceOp};
pub use options::{CumulativeOptions, ReduceOptions};

use self::pass::Pass;
use super::destination::{Destination, New};
use crate::error::ensure;
use crate::tensor::{AxisSet, Shape, axis_index, tuple};
use crate::{Queue, Result, Tensor};

/// The types that a reduction goes through.
#[derive(Clone, Copy)]
struct Types {
    /// What the input is cast to first.
    input: DType,
    /// What the kernel stores.
    stored: DType,
    /// What that is cast to last.
    result: DType,
}

impl Types {
    /// A `wanted` type needs no cast of the input where the kernel's wider arithmetic gives the
    /// same result.
    fn new(reducer: Reducer, own: DType, wanted: Option<DType>, default_float: DType) -> Self {
        let natural = reducer.result_type(own, default_float);
        let is_integer = |dtype: DType| matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
        let result = wanted.unwrap_or(natural);
        if result == natural || result == natural.computed() {
            Self { input: own, stored: result, result }
        } else if is_integer(result) && is_integer(natural) {
            Self { input: own, stored: natural, result }
        } else {
            let stored = Reducer::Sum.result_type(result, default_float);
            Self { input: result, stored, result }
        }
    }
}

/// The reducer that makes the result of `op` from elements of `dtype`.
fn reducer_for(op: ReduceOp, dtype: DType, order: f64) -> Reducer {
    match op {
        ReduceOp::Prod => Reducer::Product,
        ReduceOp::Min | ReduceOp::Max => Reducer::Extreme,
        ReduceOp::Argmin | ReduceOp::Argmax => Reducer::Place,
        ReduceOp::Mean if dtype.kind() < Kind::Float => Reducer::Mean,
        ReduceOp::Var | ReduceOp::Std => Reducer::Variance,
        ReduceOp::All | ReduceOp::Any => Reducer::Truth,
        ReduceOp::CountNonzero => Reducer::Count,
        ReduceOp::VectorNorm if order == 0.0 => Reducer::Count,
        ReduceOp::VectorNorm if order == 2.0 => Reducer::Length,
        ReduceOp::VectorNorm if order.is_infinite() => Reducer::Extreme,
        ReduceOp::VectorNorm => Reducer::Norm,
        _ => Reducer::Sum,
    }
}

/// The elements that go into each result.
fn reduced_count(sizes: &[usize], axes: AxisSet) -> usize {
    (0..sizes.len()).filter(|&d| axes.contains(d)).map(|d| sizes[d]).product()
}

/// The part of `x` whose mean centres a variance. That of an eighth of the elements lies within
/// three deviations of the mean of all, so correcting for the distance loses at most three bits.
fn sample_for_mean(x: &Tensor, axes: AxisSet) -> Tensor {
    /// A smaller input is read again from a cache.
    const FEWEST: usize = 1 << 20;
    let is_long = |&d: &usize| axes.contains(d) && x.shape()[d] >= 64;
    let outermost = (0..x.ndim()).filter(is_long).max_by_key(|&d| x.strides()[d].abs());
    match outermost.filter(|_| x.count() >= FEWEST && x.dtype().parts() == 1) {
        Some(d) => x.narrow(d, 0, x.shape()[d].div_ceil(8)),
        None => x.clone(),
    }
}

fn reduced_shape(sizes: &[usize], axes: AxisSet, keep_dims: bool) -> Shape {
    let size = |d: usize| if axes.contains(d) { keep_dims.then_some(1) } else { Some(sizes[d]) };
    (0..sizes.len()).filter_map(size).collect()
}

impl Queue {
    /// `op` of `x` over the axes that `options` names. One build repeats it bit for bit on one
    /// device.
    pub fn reduce(&self, op: ReduceOp, x: &Tensor, options: &ReduceOptions) -> Result<Tensor> {
        self.reduce_to(op, x, None, options, New)
    }

    /// As [`Queue::reduce`], into `out`.
    pub fn reduce_into(
        &self,
        op: ReduceOp,
        x: &Tensor,
        options: &ReduceOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.reduce_to(op, x, None, options, out)
    }

    /// The running sums, products or extremes of `x` along `axis`, in the types of
    /// [`Queue::reduce`].
    pub fn cumulative(
        &self,
        op: CumulativeOp,
        x: &Tensor,
        axis: isize,
        options: &CumulativeOptions,
    ) -> Result<Tensor> {
        self.cumulative_to(op, x, axis, options, New)
    }

    /// As [`Queue::cumulative`], into `out`.
    pub fn cumulative_into(
        &self,
        op: CumulativeOp,
        x: &Tensor,
        axis: isize,
        options: &CumulativeOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.cumulative_to(op, x, axis, options, out)
    }

    fn reduction_types(&self, op: ReduceOp, own: DType, options: &ReduceOptions) -> Result<Types> {
        use ReduceOp::{Argmax, Argmin, Max, Mean, Min, Prod, Std, Sum, Var, VectorNorm};
        let (default_float, wanted) = (self.context().default_float(), options.dtype);
        ensure!(
            wanted.is_none() || matches!(op, Sum | Prod | Mean | Var | Std),
            InvalidArgument,
            "{op} takes no dtype"
        );
        let is_ordering = matches!(op, Min | Max | Argmin | Argmax);
        ensure!(!is_ordering || own.kind() != Kind::Complex, Type, "{op} is not defined for {own}");
        if let Some(wanted) = wanted {
            ensure!(
                matches!(op, Sum | Prod) || wanted.kind() >= Kind::Float,
                Type,
                "{op} is not defined for {wanted}"
            );
            if matches!(op, Var | Std) {
                return Ok(Types { input: wanted, stored: wanted.part(), result: wanted.part() });
            }
        }
        if op != VectorNorm {
            return Ok(Types::new(reducer_for(op, own, 0.0), own, wanted, default_float));
        }
        ensure!(!options.order.is_nan(), InvalidArgument, "the order of {op} is NaN");
        let float = if own.kind() < Kind::Float { default_float } else { own };
        let (input, stored) =
            if options.order == 0.0 { (own, DType::I64) } else { (float, float.part()) };
        Ok(Types { input, stored, result: float.part() })
    }

    /// Makes the casts of `types` around `compute`, which is given the input and the output.
    fn through_types(
        &self,
        types: Types,
        x: &Tensor,
        out: &Tensor,
        compute: impl FnOnce(&Tensor, &Tensor) -> Result<()>,
    ) -> Result<()> {
        let x = self.in_type(x, types.input)?;
        if types.stored == types.result {
            return compute(&x, out);
        }
        let stored = self.empty(types.stored, out.shape())?;
        compute(&x, &stored)?;
        self.convert(&stored, out)
    }

    /// Checks a reduction of `dtype` and `sizes`, and gives the type and shape of its result.
    pub(super) fn reduction_result(
        &self,
        op: ReduceOp,
        dtype: DType,
        sizes: &[usize],
        options: &ReduceOptions,
    ) -> Result<(DType, Shape)> {
        let axes = AxisSet::new(options.axes.as_deref(), sizes.len())?;
        let types = self.reduction_types(op, dtype, options)?;
        self.check_computable(op.into(), dtype)?;
        self.check_computable(op.into(), types.result)?;
        let reducer = reducer_for(op, types.input, options.order);
        let needs_an_element = match op {
            ReduceOp::VectorNorm => options.order < 0.0,
            _ => matches!(reducer, Reducer::Extreme | Reducer::Place) && options.initial.is_none(),
        };
        ensure!(
            reduced_count(sizes, axes) > 0 || !needs_an_element,
            Shape,
            "{op} of no elements is undefined, and x has shape {}",
            tuple(sizes)
        );
        Ok((types.result, reduced_shape(sizes, axes, options.keep_dims)))
    }

    fn reduce_to<D: Destination>(
        &self,
        op: ReduceOp,
        x: &Tensor,
        mask: Option<&Tensor>,
        options: &ReduceOptions,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let (dtype, shape) = self.reduction_result(op, x.dtype(), x.shape(), options)?;
        if let Some(selective) =
            self.selective(op, [x.dtype(), dtype], x.shape(), options, mask.is_some())?
        {
            let compute = |out: &Tensor| self.run_selective(selective, x, mask, out);
            return to.write(self, op.into(), &shape, dtype, &[], compute);
        }
        let axes = AxisSet::new(options.axes.as_deref(), x.ndim())?;
        let (types, count) =
            (self.reduction_types(op, x.dtype(), options)?, reduced_count(x.shape(), axes));
        to.write(self, op.into(), &shape, dtype, &[x], |out| {
            let with_ones = reduced_shape(x.shape(), axes, true);
            let out =
                out.with_layout(out.layout.reshaped(&with_ones).expect("only ones are added"));
            if count == 0 && op == ReduceOp::VectorNorm {
                return self.fill(false, &out);
            }
            self.through_types(types, x, &out, |x, out| {
                self.run_passes(op, options, count, x, axes, out)
            })
        })
    }

    /// Each output has `count` elements.
    fn run_passes(
        &self,
        op: ReduceOp,
        options: &ReduceOptions,
        count: usize,
        x: &Tensor,
        axes: AxisSet,
        out: &Tensor,
    ) -> Result<()> {
        let (dtype, order) = (x.dtype(), options.order);
        let is_norm = op == ReduceOp::VectorNorm;
        let mut pass = Pass {
            is_flipped: matches!(op, ReduceOp::Min | ReduceOp::Argmin | ReduceOp::All)
                || (is_norm && order < 0.0),
            of_sizes: is_norm,
            takes_root: op == ReduceOp::Std,
            ..Pass::of(reducer_for(op, dtype, order))
        };
        let mean = |count: usize| Pass {
            parameter: count as f64,
            ..Pass::of(reducer_for(ReduceOp::Mean, dtype, 0.0))
        };
        let (centring, sample) = match pass.reducer {
            _ if op == ReduceOp::Mean => return self.run_pass(mean(count), x, axes, out),
            Reducer::Variance => {
                let divisor = count as f64 - options.correction;
                pass.parameter = if divisor > 0.0 { divisor } else { f64::NAN };
                pass.count = count;
                let sample = sample_for_mean(x, axes);
                (mean(reduced_count(sample.shape(), axes)), sample)
            }
            Reducer::Norm if order != 1.0 => {
                pass.parameter = order;
                (Pass { reducer: Reducer::Extreme, ..pass }, x.clone())
            }
            _ => return self.run_pass(pass, x, axes, out),
        };

        let computed = pass.reducer.compute_type(dtype, self.context().default_float());
        let centres = self.empty(computed, out.shape())?;
        let written = if is_norm { centres.real() } else { centres.clone() };
        self.run_pass(centring, &sample, axes, &written)?;
        self.run_pass(Pass { centres: Some(&centres), ..pass }, x, axes, out)
    }

    fn cumulative_to<D: Destination>(
        &self,
        op: CumulativeOp,
        x: &Tensor,
        axis: isize,
        options: &CumulativeOptions,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let (d, axes) = (axis_index(axis, x.ndim())?, AxisSet::new(Some(&[axis]), x.ndim())?);
        let reducer = match op {
            CumulativeOp::Sum => Reducer::Sum,
            CumulativeOp::Prod => Reducer::Product,
            _ => Reducer::Extreme,
        };
        if reducer == Reducer::Extreme {
            ensure!(x.dtype().parts() == 1, Type, "{op} is not defined for {}", x.dtype());
            let is_plain = options.dtype.is_none() && !options.include_initial;
            ensure!(is_plain, InvalidArgument, "{op} takes neither a dtype nor an initial element");
        }
        let pass = Pass { is_scan: true, is_flipped: op == CumulativeOp::Min, ..Pass::of(reducer) };
        let types = Types::new(reducer, x.dtype(), options.dtype, self.context().default_float());
        self.check_computable(op.into(), x.dtype())?;
        self.check_computable(op.into(), types.result)?;
        let (mut shape, initial) = (x.layout.shape.clone(), options.include_initial.into());
        shape[d] += initial;
        let has_nan = options.skip_nan && x.dtype().kind() >= Kind::Float;
        let x = if has_nan { &self.without_nan(op, x)? } else { x };

        to.write(self, op.into(), &shape, types.result, &[x], |out| {
            self.through_types(types, x, &out.narrow(d, initial, x.shape()[d]), |x, out| {
                self.run_pass(pass, x, axes, out)
            })?;
            self.fill(reducer == Reducer::Product, &out.narrow(d, 0, initial))
        })
    }
}
