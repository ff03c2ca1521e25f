//! Quantiles and medians, which are read from a sorted copy.

use galileo_kernels::{BinaryOp, DType, Kind, ReduceOp, UnaryOp};
use strum::FromRepr;

use super::SortOrder;
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::tensor::{AxisSet, checked_shape};
use crate::{Expr, Fused, Queue, ReduceOptions, Result, Tensor};

/// How a quantile is estimated, under NumPy's names. The first nine are those of Hyndman and Fan,
/// with their numbers. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum QuantileMethod {
    /// The first element at which the distribution function reaches the fraction.
    InvertedCdf = 1,
    /// The same, but the mean of two elements where it has that value between them.
    AveragedInvertedCdf = 2,
    /// The element whose rank is nearest to the fraction of the count.
    ClosestObservation = 3,
    /// Element k of n, counted from 1, stands for k / n.
    InterpolatedInvertedCdf = 4,
    /// It stands for (k - 1/2) / n.
    Hazen = 5,
    /// It stands for k / (n + 1).
    Weibull = 6,
    /// It stands for (k - 1) / (n - 1).
    #[default]
    Linear = 7,
    /// It stands for (k - 1/3) / (n + 1/3).
    MedianUnbiased = 8,
    /// It stands for (k - 3/8) / (n + 1/4).
    NormalUnbiased = 9,
    /// The lower of the two elements between which `Linear` interpolates.
    Lower = 10,
    /// The higher of them.
    Higher = 11,
    /// The mean of them.
    Midpoint = 12,
    /// The nearer of them.
    Nearest = 13,
}

impl QuantileMethod {
    /// Whether each result is one of the elements.
    fn picks(self) -> bool {
        use QuantileMethod::{ClosestObservation, Higher, InvertedCdf, Lower, Nearest};
        matches!(self, InvertedCdf | ClosestObservation | Lower | Higher | Nearest)
    }

    /// The place of the fraction `q` among `n` sorted elements. It counts from 0, and may lie
    /// between two of them.
    fn place(self, n: &Expr, q: &Expr) -> Expr {
        use UnaryOp::{Ceil, Floor, Round};
        let (linear, rank) = ((n - 1) * q, n * q);
        let plotted = |a: f64, b: f64| &rank + (q * (1.0 - a - b) + a) - 1;
        match self {
            Self::InvertedCdf => (&rank - 1).unary(Ceil),
            Self::AveragedInvertedCdf => (rank.unary(Ceil) + rank.unary(Floor) - 1) * 0.5,
            Self::ClosestObservation => rank.unary(Round) - 1,
            Self::InterpolatedInvertedCdf => plotted(0.0, 1.0),
            Self::Hazen => plotted(0.5, 0.5),
            Self::Weibull => plotted(0.0, 0.0),
            Self::Linear => linear,
            Self::MedianUnbiased => plotted(1.0 / 3.0, 1.0 / 3.0),
            Self::NormalUnbiased => plotted(0.375, 0.375),
            Self::Lower => linear.unary(Floor),
            Self::Higher => linear.unary(Ceil),
            Self::Midpoint => (linear.unary(Floor) + linear.unary(Ceil)) * 0.5,
            Self::Nearest => linear.unary(Round),
        }
    }
}

/// What is read from the sorted elements.
#[derive(Clone, Copy)]
enum Statistic<'a> {
    Quantiles(&'a [f64], QuantileMethod),
    Median,
}

/// The value that lies `weight` of the way from `a` to `b`, which is exact at both ends.
fn between(statistic: Statistic, a: &Expr, b: &Expr, weight: &Expr) -> Expr {
    if let Statistic::Median = statistic {
        return weight.binary(BinaryOp::Equal, 0).where_(a, (a + b) * 0.5);
    }
    let gap = b - a;
    weight.binary(BinaryOp::Less, 0.5).where_(a + &gap * weight, b - &gap * (1 - weight))
}

impl Queue {
    /// For each fraction in `q`, along the first dimension of the result, that quantile of `x` over
    /// `axes`, or over all of it.
    ///
    /// A NaN makes the result NaN, unless `skips_nan`, and so does a lack of elements. By default
    /// the result has the type of `x`, or the default float if `method` interpolates integers.
    pub fn quantile(
        &self,
        x: &Tensor,
        q: &[f64],
        axes: Option<&[isize]>,
        method: QuantileMethod,
        skips_nan: bool,
        dtype: Option<DType>,
    ) -> Result<Tensor> {
        self.check_owns("x", x)?;
        ensure!(x.dtype().parts() == 1, Type, "quantile is not defined for {}", x.dtype());
        for fraction in q {
            let is_fraction = (0.0..=1.0).contains(fraction);
            ensure!(is_fraction, InvalidArgument, "a quantile is from 0 to 1, not {fraction}");
        }
        self.statistic_to(Statistic::Quantiles(q, method), x, axes, skips_nan, dtype, New)
    }

    /// The median of `x` over `axes`, or over all of it. NaN and types are as in
    /// [`Queue::quantile`].
    pub fn median(&self, x: &Tensor, axes: Option<&[isize]>, skips_nan: bool) -> Result<Tensor> {
        self.statistic_to(Statistic::Median, x, axes, skips_nan, None, New)
    }

    /// As [`Queue::median`], into `out`.
    pub fn median_into(
        &self,
        x: &Tensor,
        axes: Option<&[isize]>,
        skips_nan: bool,
        out: &Tensor,
    ) -> Result<()> {
        self.statistic_to(Statistic::Median, x, axes, skips_nan, None, out)
    }

    fn statistic_to<D: Destination>(
        &self,
        statistic: Statistic,
        x: &Tensor,
        axes: Option<&[isize]>,
        skips_nan: bool,
        dtype: Option<DType>,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let axes = AxisSet::new(axes, x.ndim())?;
        let (reduced, kept): (Vec<_>, Vec<_>) = (0..x.ndim()).partition(|&d| axes.contains(d));
        let sizes = |dims: &[usize]| dims.iter().map(|&d| x.shape()[d]).collect::<Vec<_>>();
        let (op, leading, picks) = match statistic {
            Statistic::Quantiles(q, method) => ("quantile", vec![q.len()], method.picks()),
            Statistic::Median => ("median", Vec::new(), false),
        };
        let [rows, length] = [&kept, &reduced].map(|dims| sizes(dims).iter().product());
        let keeps_type = (picks && length > 0) || x.dtype().kind() >= Kind::Float;
        let dtype =
            dtype.unwrap_or(if keeps_type { x.dtype() } else { self.context().default_float() });
        let holds_result = (picks && length > 0) || dtype.kind() >= Kind::Float;
        ensure!(holds_result, Type, "this {op} cannot be given as {dtype}");
        self.check_computable(op, x.dtype())?;
        self.check_computable(op, dtype)?;

        to.write(self, op, &checked_shape(&[leading, sizes(&kept)].concat())?, dtype, &[], |out| {
            if out.count() == 0 || length == 0 {
                return if out.count() == 0 { Ok(()) } else { self.fill(f64::NAN, out) };
            }
            let order = Vec::from_iter(kept.iter().chain(&reduced).map(|&d| d as isize));
            let by_row = self.packed(&x.permute(&order)?)?.reshape(&[rows, length])?;
            let sorted = self.sort(&by_row, 1, SortOrder::Ascending)?.matrix_transpose()?;
            let mut results = self.read_off(statistic, &sorted, skips_nan, dtype)?;
            if !skips_nan && x.dtype().kind() >= Kind::Float {
                let last = sorted.narrow(0, length - 1, 1);
                results = self.where_(&self.unary(UnaryOp::Isnan, &last)?, &last, &results)?;
            }
            self.convert(&results.reshape(out.shape())?, out)
        })
    }

    /// A row for each fraction, from the ascending columns of `sorted`.
    fn read_off(
        &self,
        statistic: Statistic,
        sorted: &Tensor,
        skips_nan: bool,
        dtype: DType,
    ) -> Result<Tensor> {
        let (q, method) = match statistic {
            Statistic::Quantiles(q, method) => (q, method),
            Statistic::Median => (&[0.5][..], QuantileMethod::Linear),
        };
        let float = self.context().default_float();
        let fractions = self.upload_floats(q, float)?.reshape(&[q.len(), 1])?;
        let counts = if skips_nan && sorted.dtype().kind() >= Kind::Float {
            let is_number = self.binary(BinaryOp::Equal, sorted, sorted)?;
            self.reduce(ReduceOp::CountNonzero, &is_number, &ReduceOptions::default().axes(&[0]))?
        } else {
            self.upload(&[sorted.shape()[0] as i64], &[])?
        };

        let [count, fraction] = Expr::arguments();
        let place = method.place(&count.cast(float), &fraction);
        let floor = place.unary(UnaryOp::Floor);
        let within = |step: i32| {
            let index = floor.cast(DType::I64) + step;
            index.binary(BinaryOp::Minimum, &count - 1).binary(BinaryOp::Maximum, 0)
        };
        let places = Fused::new(&[within(0), within(1), &place - &floor])?;
        let places = self.evaluate(&places, &[(&counts).into(), (&fractions).into()])?;
        let low = self.take_along_axis(sorted, &places[0], 0)?;
        if method.picks() {
            return Ok(low);
        }
        let high = self.take_along_axis(sorted, &places[1], 0)?;
        let [a, b, weight] = Expr::arguments();
        let computed = dtype.computed();
        let (a, b, weight) = (a.cast(computed), b.cast(computed), weight.cast(computed.part()));
        let value = Fused::new(&[between(statistic, &a, &b, &weight)])?;
        Ok(self.evaluate(&value, &[&low, &high, &places[2]].map(Into::into))?.remove(0))
    }

    /// A vector of `numbers` in the float type `dtype`, which also works without fp64.
    pub(in crate::ops) fn upload_floats(&self, numbers: &[f64], dtype: DType) -> Result<Tensor> {
        if dtype == DType::F64 {
            return self.upload(numbers, &[numbers.len()]);
        }
        let narrow = Vec::from_iter(numbers.iter().map(|&number| number as f32));
        Ok(self.in_type(&self.upload(&narrow, &[numbers.len()])?, dtype)?.into_owned())
    }
}
