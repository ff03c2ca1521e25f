//! How each distribution follows from the kernels' variates.

use galileo_kernels::families::random::Sampler;
use galileo_kernels::{BinaryOp, DType, Distribution, Domain, UnaryOp};

use super::Generator;
use crate::{Expr, Fused, Operand, Queue, Result, Tensor};

/// What draws tensors of one shape, and computes with them in one float type.
pub(super) struct Variates<'a> {
    pub queue: &'a Queue,
    pub generator: &'a mut Generator,
    pub shape: &'a [usize],
    pub dtype: DType,
}

impl Variates<'_> {
    fn sample(&mut self, sampler: Sampler, parameters: [Operand; 2]) -> Result<Tensor> {
        let counts = matches!(sampler, Sampler::Poisson | Sampler::Binomial);
        let out = self.queue.empty(if counts { DType::I64 } else { self.dtype }, self.shape)?;
        self.queue.sample(self.generator, (sampler, self.dtype), parameters, &out).map(|()| out)
    }

    pub fn standard(&mut self, sampler: Sampler) -> Result<Tensor> {
        self.sample(sampler, [0.0.into(), 1.0.into()])
    }

    fn gamma(&mut self, shape: Operand) -> Result<Tensor> {
        self.sample(Sampler::Gamma, [shape, 0.into()])
    }

    /// The logarithms of gamma variates, which for a small shape would themselves be 0.
    pub fn log_gamma(&mut self, shape: &Tensor) -> Result<Tensor> {
        self.sample(Sampler::Gamma, [shape.into(), 1.into()])
    }

    /// Writes `shift + scale x` for standard variates `x`.
    fn placed(
        &mut self,
        sampler: Sampler,
        [shift, scale]: [Operand; 2],
        out: &Tensor,
    ) -> Result<()> {
        let (queue, kernel) = (self.queue, (sampler, self.dtype));
        if let [Operand::Scalar(_), Operand::Scalar(_)] = [shift, scale] {
            return queue.sample(self.generator, kernel, [shift, scale], out);
        }
        queue.sample(self.generator, kernel, [0.0.into(), 1.0.into()], out)?;
        queue.binary_into(BinaryOp::Multiply, out, &queue.as_tensor(scale, self.dtype)?, out)?;
        queue.binary_into(BinaryOp::Add, out, &queue.as_tensor(shift, self.dtype)?, out)
    }

    /// Half a chi-squared variate. That of a noncentral one has a Poisson count more in its shape.
    fn half_chisquare(&mut self, df: &Tensor, nonc: Operand) -> Result<Tensor> {
        let shape = self.queue.binary(BinaryOp::Multiply, df, 0.5)?;
        if matches!(nonc, Operand::Scalar(number) if number.is_zero()) {
            return self.gamma((&shape).into());
        }
        let nonc = self.queue.as_tensor(nonc, self.dtype)?;
        let mean = self.queue.binary(BinaryOp::Multiply, &nonc, 0.5)?;
        let count = self.sample(Sampler::Poisson, [(&mean).into(), 0.into()])?;
        self.gamma((&self.queue.binary(BinaryOp::Add, &shape, &count)?).into())
    }

    /// Writes variates of `distribution`, whose parameters are all `given` and each in its domain.
    pub fn write(
        &mut self,
        distribution: Distribution,
        given: &[Operand],
        out: &Tensor,
    ) -> Result<()> {
        use Distribution::*;
        let (queue, dtype) = (self.queue, self.dtype);
        let gap = |name, a: usize, b: usize, domain| {
            queue.checked_gap(name, [given[a], given[b]], dtype, domain)
        };
        match distribution {
            Uniform => {
                let width = gap("high - low", 1, 0, Domain::Finite)?;
                self.placed(Sampler::Uniform, [given[0], width.operand()], out)
            }
            Normal => self.placed(Sampler::Normal, [given[0], given[1]], out),
            Exponential => self.placed(Sampler::Exponential, [0.0.into(), given[0]], out),
            Lognormal => {
                self.write(Normal, given, out)?;
                queue.unary_into(UnaryOp::Exp, out, out)
            }
            Gamma => {
                let scale = queue.as_tensor(given[1], dtype)?;
                queue.binary_into(BinaryOp::Multiply, &self.gamma(given[0])?, &scale, out)
            }
            Poisson => queue.sample(self.generator, (Sampler::Poisson, dtype), [given[0]; 2], out),
            Binomial => {
                queue.sample(self.generator, (Sampler::Binomial, dtype), [given[0], given[1]], out)
            }
            NegativeBinomial => {
                let ([n, p], x) = (Expr::arguments(), self.gamma(given[0])?);
                let odds = Fused::new(&[n * ((1.0 - &p) / p)])?;
                let p = queue.as_tensor(given[1], dtype)?;
                let mean = &queue.evaluate(&odds, &[(&x).into(), (&p).into()])?[0];
                queue.check_domain(
                    "a Poisson mean that n and p give",
                    mean.into(),
                    Domain::Mean,
                )?;
                self.write(Poisson, &[mean.into()], out)
            }
            Triangular => {
                gap("mode - left", 1, 0, Domain::NotNegative)?;
                gap("right - mode", 2, 1, Domain::NotNegative)?;
                gap("right - left", 2, 0, Domain::Positive)?;
                self.by_formula(distribution, given, out)
            }
            _ => self.by_formula(distribution, given, out),
        }
    }

    /// Draws one or two tensors, `x` and `y`, and writes a formula in them and the parameters.
    fn by_formula(
        &mut self,
        distribution: Distribution,
        given: &[Operand],
        out: &Tensor,
    ) -> Result<()> {
        use Distribution::*;
        use Sampler::{Exponential as E, Normal as N, Uniform as U};
        let tensors = given.iter().map(|&x| self.queue.as_tensor(x, self.dtype));
        let tensors = tensors.collect::<Result<Vec<_>>>()?;
        let (x, y) = match distribution {
            Laplace | Logistic => (self.standard(E)?, Some(self.standard(E)?)),
            Cauchy => (self.standard(N)?, Some(self.standard(N)?)),
            Wald => (self.standard(N)?, Some(self.standard(U)?)),
            Triangular => (self.standard(U)?, None),
            Beta => (self.log_gamma(&tensors[0])?, Some(self.log_gamma(&tensors[1])?)),
            Chisquare => (self.half_chisquare(&tensors[0], given[1])?, None),
            F => {
                let x = self.half_chisquare(&tensors[0], given[2])?;
                (x, Some(self.half_chisquare(&tensors[1], 0.into())?))
            }
            StudentT => (self.standard(N)?, Some(self.half_chisquare(&tensors[0], 0.into())?)),
            _ => (self.standard(E)?, None),
        };
        let all = [&x, y.as_ref().unwrap_or(&x)].into_iter().chain(&tensors);
        let arguments: Vec<_> = all.map(Operand::from).collect();
        let fused = Fused::new(&[formula(distribution)])?;
        self.queue.evaluate_into(&fused, &arguments, &[Some(out)]).map(drop)
    }
}

/// In the variates that [`Variates::by_formula`] draws, and the parameters `a`, `b` and `c`.
fn formula(distribution: Distribution) -> Expr {
    use Distribution::*;
    let [x, y, a, b, c] = &Expr::arguments();
    match distribution {
        Laplace => a + b * (x - y),
        Logistic => a + b * (x / y).log(),
        Gumbel => a - b * x.log(),
        Rayleigh => a * (x + x).sqrt(),
        Weibull => (x.log() / a).exp(),
        Pareto => (x / a).expm1(),
        Power => (-x / a).exp(),
        Cauchy => x / y,
        Triangular => {
            let (rise, fall, width) = (b - a, c - b, c - a);
            let left = a + (x * (&rise / &width)).sqrt() * &width;
            let right = c - ((1.0 - x) * (fall / &width)).sqrt() * &width;
            (x * width).binary(BinaryOp::Less, rise).where_(left, right)
        }
        // Michael, Schucany and Haas choose between two roots, whose product is the mean's square.
        Wald => {
            let w = a * x.square() / (b * 2.0);
            let ratio = 1.0 + &w + w.sqrt() * (w + 2.0).sqrt();
            (y * (&ratio + 1.0)).binary(BinaryOp::Less, &ratio).where_(a / &ratio, a * &ratio)
        }
        Geometric => ((-x / (-a).log1p()).floor() + 1.0).cast(DType::I64),
        Beta => (x - y).sigmoid(),
        Chisquare => x + x,
        F => (x / a) / (y / b),
        StudentT => x * (a * 0.5 / y).sqrt(),
        _ => unreachable!("{distribution:?} has no formula"),
    }
}
