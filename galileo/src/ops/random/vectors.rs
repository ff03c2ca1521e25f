//! The distributions of vectors. Each result has the shape that is asked for, and one more axis.

use galileo_kernels::families::random::Sampler;
use galileo_kernels::{BinaryOp, DType, Domain, ReduceOp, UnaryOp};

use super::{Generator, Variates};
use crate::error::ensure;
use crate::tensor::tuple;
use crate::{MatmulOptions, Operand, Queue, ReduceOptions, Result, Tensor};

fn along_last() -> ReduceOptions {
    ReduceOptions::default().axes(&[-1])
}

impl Queue {
    /// Shares that add up to 1, in f64, with the concentrations along the last axis of `alpha`. This
    /// and the other distributions of vectors wait, in order to check their parameters.
    pub fn random_dirichlet(
        &self,
        generator: &mut Generator,
        alpha: &Tensor,
        shape: &[usize],
    ) -> Result<Tensor> {
        self.check_computable("the dirichlet distribution", DType::F64)?;
        let shape = &self.shape_of_vectors("alpha", alpha, shape)?;
        self.check_domain("alpha", alpha.into(), Domain::NotNegative)?;
        let largest = self.reduce(ReduceOp::Max, alpha, &along_last())?;
        self.check_domain("the largest of alpha", (&largest).into(), Domain::Positive)?;
        generator.attempt(|generator| {
            let mut variates = Variates { queue: self, generator, shape, dtype: DType::F64 };
            self.softmax(&variates.log_gamma(alpha)?, -1)
        })
    }

    /// How many of `n` trials, as i64, have each outcome. The probabilities lie along the last axis
    /// of `p`, and as in NumPy the last outcome takes whatever the others leave.
    pub fn random_multinomial<'a>(
        &self,
        generator: &mut Generator,
        n: impl Into<Operand<'a>>,
        p: &Tensor,
        shape: &[usize],
    ) -> Result<Tensor> {
        let n = n.into();
        self.check_computable("the multinomial distribution", DType::F64)?;
        let out = self.empty(DType::I64, &self.shape_of_vectors("p", p, shape)?)?;
        self.check_parameter("n", n, shape)?;
        self.check_domain("n", n, Domain::Count)?;
        self.check_domain("p", p.into(), Domain::Probability)?;

        let (shares, last) = (self.cast(p, DType::F64)?, p.ndim() - 1);
        let others = shares.narrow(last, 0, p.shape()[last] - 1);
        let taken = self.reduce(ReduceOp::Sum, &others, &along_last())?;
        let most = if taken.count() == 0 { 0.0 } else { self.read_fold(ReduceOp::Max, &taken)? };
        ensure!(
            most <= 1.0 + super::tolerance(p.dtype()),
            InvalidArgument,
            "the probabilities before the last add up to {most}, which is over 1"
        );
        let left = self.binary(BinaryOp::Subtract, 1.0, &taken)?;
        self.binary_into(BinaryOp::Maximum, &left, 0.0, &shares.select(-1, -1)?)?;

        let totals = self.as_tensor(n, DType::I64)?.expand_dims(&[-1])?;
        generator.attempt(|generator| self.deal_out(generator, &totals, &shares, &out))?;
        Ok(out)
    }

    /// Deals `totals` out along the last axis of `out`: first to pairs of outcomes, and then within
    /// each pair by one binomial variate. So k outcomes take log2(k) rounds.
    fn deal_out(
        &self,
        generator: &mut Generator,
        totals: &Tensor,
        shares: &Tensor,
        out: &Tensor,
    ) -> Result<()> {
        let outcomes = out.shape()[out.ndim() - 1];
        if outcomes == 1 {
            return self.cast_into(totals, out);
        }
        let every_other = |x: &Tensor, start| x.slice(-1, Some(start), None, 2);
        let paired = |x: &Tensor| x.narrow(x.ndim() - 1, 0, outcomes / 2);
        let (sums, seconds) = (self.copy(&every_other(shares, 0)?)?, every_other(shares, 1)?);
        self.binary_into(BinaryOp::Add, &paired(&sums), &seconds, &paired(&sums))?;
        let (first, second) = (every_other(out, 0)?, every_other(out, 1)?);
        self.deal_out(generator, totals, &sums, &first)?;

        // A pair without probability has no trials, so its NaN may be any number.
        let chance = self.binary(BinaryOp::Divide, &seconds, &paired(&sums))?;
        self.binary_into(BinaryOp::Fmin, &chance, 1.0, &chance)?;
        let (first, kernel) = (paired(&first), (Sampler::Binomial, DType::F64));
        self.sample(generator, kernel, [(&first).into(), (&chance).into()], &second)?;
        self.binary_into(BinaryOp::Subtract, &first, &second, &first)
    }

    /// Normal vectors in the device's widest float. The covariance `cov` is symmetric and positive
    /// semidefinite, and each of its rows costs a few launches.
    pub fn random_multivariate_normal(
        &self,
        generator: &mut Generator,
        mean: &Tensor,
        cov: &Tensor,
        shape: &[usize],
    ) -> Result<Tensor> {
        let (shape, dtype) =
            (&self.shape_of_vectors("mean", mean, shape)?, self.context().default_float());
        let size = shape[shape.len() - 1];
        ensure!(
            cov.shape() == [size, size],
            Shape,
            "cov has shape {}, but the mean has {size} elements",
            tuple(cov.shape())
        );
        self.check_parameter("cov", cov.into(), cov.shape())?;
        let factor = self.covariance_factor(cov, dtype)?;
        generator.attempt(|generator| {
            let x = Variates { queue: self, generator, shape, dtype }.standard(Sampler::Normal)?;
            let y = self.matmul(&x, &factor, &MatmulOptions::default())?;
            self.binary_into(BinaryOp::Add, &y, mean, &y).map(|()| y)
        })
    }

    /// A matrix F for which F^T F is `cov`, by Cholesky's method on the correlations. Each step
    /// takes the largest pivot, which keeps it stable for a singular matrix.
    fn covariance_factor(&self, cov: &Tensor, dtype: DType) -> Result<Tensor> {
        use BinaryOp::{Divide, Greater, Multiply, Subtract};
        let (rest, size) = (self.cast(cov, dtype)?, cov.shape()[0]);
        let diagonal = rest.diagonal(0)?;
        let deviations = self.unary(UnaryOp::Sqrt, &diagonal)?;
        let scales = self.where_(&deviations, &deviations, 1.0)?;
        self.binary_into(Divide, &rest, &self.outer(&scales, &scales)?, &rest)?;

        let noise = super::tolerance(dtype).powi(2) * 4.0 * size as f64;
        let (factor, all) = (self.empty(dtype, &[size, size])?, ReduceOptions::default());
        for step in 0..size {
            let place = self.reduce(ReduceOp::Argmax, &diagonal, &all)?;
            let (pivot, row) = (self.take(&diagonal, &place, 0)?, factor.select(0, step as isize)?);
            let is_signal = self.binary(Greater, &pivot, noise)?;
            let weight = self.where_(&is_signal, &self.unary(UnaryOp::Rsqrt, &pivot)?, 0.0)?;
            self.binary_into(Multiply, &self.take(&rest, &place, 0)?, &weight, &row)?;
            self.binary_into(Subtract, &rest, &self.outer(&row, &row)?, &rest)?;
        }
        let error = self.read_fold(ReduceOp::Max, &self.unary(UnaryOp::Abs, &rest)?)?;
        ensure!(
            error <= super::tolerance(cov.dtype()).max(super::tolerance(dtype)).max(1e-6),
            InvalidArgument,
            "cov is not symmetric and positive semidefinite"
        );
        self.binary(Multiply, &factor, &deviations)
    }

    /// `shape` and the last axis of the parameter `x`, whose other axes must broadcast to `shape`.
    fn shape_of_vectors(&self, name: &str, x: &Tensor, shape: &[usize]) -> Result<Vec<usize>> {
        let length = x.shape().last().copied().unwrap_or(0);
        ensure!(
            length > 0,
            Shape,
            "{name} has shape {}, and needs elements along a last axis",
            tuple(x.shape())
        );
        let whole = [shape, &[length]].concat();
        self.check_parameter(name, x.into(), &whole).map(|_| whole)
    }
}
