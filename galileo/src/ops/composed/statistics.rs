//! Ranges, weighted means, covariances and correlations.

use galileo_kernels::{BinaryOp, DType, Kind, ReduceOp, UnaryOp};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::tensor::tuple;
use crate::{Expr, MatmulOptions, Operand, Queue, ReduceOptions, Result, Tensor};

/// The axes of a reduction, and whether they stay.
type Over = (Option<Vec<isize>>, bool);

/// All that `op` takes from `options`.
fn over(op: &str, options: &ReduceOptions) -> Result<Over> {
    ensure!(
        options.dtype.is_none() && options.initial.is_none() && !options.skip_nan,
        InvalidArgument,
        "{op} takes only the options axes and keep_dims"
    );
    Ok((options.axes.clone(), options.keep_dims))
}

fn fold(op: ReduceOp, x: &Expr, (axes, keep_dims): &Over) -> Expr {
    x.reduce(op, &ReduceOptions { axes: axes.clone(), keep_dims: *keep_dims, ..Default::default() })
}

/// The reciprocal of a covariance's divisor. Its arguments are the weights, those among their
/// factors that are no counts, and the correction.
fn weighted_scale(&has_reliabilities: &bool) -> [Expr; 1] {
    let [weights, reliabilities, correction] = Expr::arguments();
    let sum = |x: &Expr| fold(ReduceOp::Sum, x, &(None, false));
    let total = sum(&weights);
    let lost = match has_reliabilities {
        true => correction * sum(&(&weights * reliabilities)) / &total,
        false => correction,
    };
    [1.0 / (total - lost).binary(BinaryOp::Maximum, 0.0)]
}

impl Queue {
    /// The greatest element less the least, over the axes that `options` names.
    pub fn ptp(&self, x: &Tensor, options: &ReduceOptions) -> Result<Tensor> {
        self.ptp_to(x, options, New)
    }

    /// As [`Queue::ptp`], into `out`.
    pub fn ptp_into(&self, x: &Tensor, options: &ReduceOptions, out: &Tensor) -> Result<()> {
        self.ptp_to(x, options, out)
    }

    fn ptp_to<D: Destination>(
        &self,
        x: &Tensor,
        options: &ReduceOptions,
        to: D,
    ) -> Result<D::Output> {
        static FORMULAS: Formulas<Over> = Formulas::new();
        let fused = FORMULAS.get(over("ptp", options)?, |over| {
            let [x] = Expr::arguments();
            [fold(ReduceOp::Max, &x, over) - fold(ReduceOp::Min, &x, over)]
        })?;
        self.formula_to("ptp", &fused, &[x.into()], to)
    }

    /// The mean of `x` with `weights`, which are broadcast to it, over the axes that `options`
    /// names, and the sum of the weights. An integer `x` counts as the default float.
    pub fn average(
        &self,
        x: &Tensor,
        weights: &Tensor,
        options: &ReduceOptions,
    ) -> Result<[Tensor; 2]> {
        static FORMULAS: Formulas<(Over, DType)> = Formulas::new();
        let own = x.dtype().promote_weak(Kind::Float, self.context().default_float());
        let key = (over("average", options)?, own.promote(weights.dtype()));
        let fused = FORMULAS.get(key, |(over, dtype)| {
            let [x, weights] = Expr::arguments().map(|each| each.cast(dtype.computed()));
            let total = fold(ReduceOp::Sum, &weights, over);
            [fold(ReduceOp::Sum, &(x * weights), over) / &total, total].map(|y| y.cast(*dtype))
        })?;
        let results =
            self.evaluate(&fused, &[x.into(), (&weights.broadcast_to(x.shape())?).into()])?;
        Ok(results.try_into().expect("it has two outputs"))
    }

    /// The covariances of the rows of the matrix `x`, whose columns are observations. `correction`
    /// is taken from their count to make the divisor. `frequencies` says how often each was seen,
    /// and `weights` how much it counts. Integers give the default float.
    pub fn cov(
        &self,
        x: &Tensor,
        correction: f64,
        frequencies: Option<&Tensor>,
        weights: Option<&Tensor>,
    ) -> Result<Tensor> {
        self.cov_to(x, correction, [frequencies, weights], New)
    }

    /// As [`Queue::cov`], into `out`.
    pub fn cov_into(
        &self,
        x: &Tensor,
        correction: f64,
        frequencies: Option<&Tensor>,
        weights: Option<&Tensor>,
        out: &Tensor,
    ) -> Result<()> {
        self.cov_to(x, correction, [frequencies, weights], out)
    }

    /// Pearson's correlation coefficients of the rows of the matrix `x`.
    pub fn corrcoef(&self, x: &Tensor) -> Result<Tensor> {
        self.corrcoef_to(x, New)
    }

    /// As [`Queue::corrcoef`], into `out`.
    pub fn corrcoef_into(&self, x: &Tensor, out: &Tensor) -> Result<()> {
        self.corrcoef_to(x, out)
    }

    /// Checks the observations `x`, and gives the type and shape of the result.
    fn covariance_result(&self, op: &str, x: &Tensor) -> Result<(DType, [usize; 2])> {
        self.check_owns("x", x)?;
        self.check_computable(op, x.dtype())?;
        ensure!(x.ndim() == 2, Shape, "{op} needs a matrix, not the shape {}", tuple(x.shape()));
        Ok((x.dtype().promote_weak(Kind::Float, self.context().default_float()), [x.shape()[0]; 2]))
    }

    fn cov_to<D: Destination>(
        &self,
        x: &Tensor,
        correction: f64,
        factors: [Option<&Tensor>; 2],
        to: D,
    ) -> Result<D::Output> {
        let (dtype, shape) = self.covariance_result("cov", x)?;
        for (name, factor) in ["frequencies", "weights"].into_iter().zip(factors) {
            let Some(factor) = factor else { continue };
            self.check_owns(name, factor)?;
            ensure!(factor.dtype().kind() != Kind::Complex, Type, "the {name} of cov must be real");
            ensure!(
                factor.shape() == &x.shape()[1..],
                Shape,
                "the {name} have shape {}, but there are {} observations",
                tuple(factor.shape()),
                x.shape()[1]
            );
        }
        to.write(self, "cov", &shape, dtype, &[], |out| {
            let (sums, scale) = self.scatter_matrix(x, dtype.computed(), correction, factors)?;
            self.binary_into(BinaryOp::Multiply, &sums, &scale, out)
        })
    }

    /// The sums of products of the deviations in the type `wide`, and what makes them covariances.
    fn scatter_matrix(
        &self,
        x: &Tensor,
        wide: DType,
        correction: f64,
        factors: [Option<&Tensor>; 2],
    ) -> Result<(Tensor, Tensor)> {
        static FORMULAS: Formulas<bool> = Formulas::new();
        let (x, rows) =
            (self.in_type(x, wide)?, ReduceOptions::default().axes(&[1]).keep_dims(true));
        let real = |factor: &Tensor| self.cast(factor, wide.part());
        let reliabilities = factors[1].map(real).transpose()?;
        let weights = match (factors[0].map(real).transpose()?, &reliabilities) {
            (Some(counts), Some(others)) => {
                Some(self.binary(BinaryOp::Multiply, &counts, others)?)
            }
            (counts, others) => counts.or(others.clone()),
        };
        let product = |a: &Tensor, b: &Tensor| {
            self.matmul(a, &b.matrix_transpose()?, &MatmulOptions::default().conjugate(false, true))
        };
        let Some(weights) = weights else {
            let centred =
                self.binary(BinaryOp::Subtract, &*x, &self.reduce(ReduceOp::Mean, &x, &rows)?)?;
            let scale = 1.0 / (x.shape()[1] as f64 - correction).max(0.0);
            return Ok((
                product(&centred, &centred)?,
                self.operand_as_tensor(scale.into(), wide.part())?,
            ));
        };
        let [mean, _] = self.average(&x, &weights, &rows)?;
        let centred = self.binary(BinaryOp::Subtract, &*x, &mean)?;
        let sums = product(&centred, &self.binary(BinaryOp::Multiply, &centred, &weights)?)?;
        let fused = FORMULAS.get(reliabilities.is_some(), weighted_scale)?;
        let others = reliabilities.as_ref().map_or(1.into(), Operand::from);
        Ok((sums, self.formula(&fused, &[(&weights).into(), others, correction.into()])?))
    }

    fn corrcoef_to<D: Destination>(&self, x: &Tensor, to: D) -> Result<D::Output> {
        static FORMULAS: Formulas<bool> = Formulas::new();
        let (dtype, shape) = self.covariance_result("corrcoef", x)?;
        let fused = FORMULAS.get(dtype.kind() == Kind::Complex, |&is_complex| {
            let [sums, of_row, of_column] = Expr::arguments();
            // Rounding could take a coefficient past 1.
            let part = |op: UnaryOp| {
                let ratio = sums.unary(op) / &of_row / &of_column;
                ratio.binary(BinaryOp::Maximum, -1).binary(BinaryOp::Minimum, 1)
            };
            let real = part(UnaryOp::Real);
            [if is_complex { real.binary(BinaryOp::Complex, part(UnaryOp::Imag)) } else { real }]
        })?;
        to.write(self, "corrcoef", &shape, dtype, &[], |out| {
            let (sums, _) = self.scatter_matrix(x, dtype.computed(), 0.0, [None; 2])?;
            let norms = self.unary(UnaryOp::Sqrt, &sums.diagonal(0)?.real())?;
            let column = norms.expand_dims(&[1])?;
            let arguments = [&sums, &column, &norms].map(Operand::from);
            self.write_formula(&fused, &arguments, out)
        })
    }
}
