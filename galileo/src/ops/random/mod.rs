//! Random numbers: the distributions, and what is drawn from a set.

mod choices;
mod generator;
mod integers;
mod parameters;
mod plan;
mod variates;
mod vectors;

use galileo_kernels::{DType, Distribution};
pub use generator::Generator;

use self::variates::Variates;
use super::destination::{Destination, New};
use crate::error::{ensure, error};
use crate::{Operand, Queue, Result, Tensor};

fn tensors_among<'a>(operands: &[Operand<'a>]) -> Vec<&'a Tensor> {
    let tensor = |&x: &Operand<'a>| if let Operand::Tensor(x) = x { Some(x) } else { None };
    operands.iter().filter_map(tensor).collect()
}

/// How far from 1 a sum of probabilities of `dtype` may be: as in NumPy, the root of its epsilon.
fn tolerance(dtype: DType) -> f64 {
    match dtype {
        DType::Bf16 => f64::from(half::bf16::EPSILON),
        DType::F16 => f64::from(half::f16::EPSILON),
        DType::F32 => f64::from(f32::EPSILON),
        _ => f64::EPSILON,
    }
    .sqrt()
}

impl Queue {
    /// Variates of `distribution`, whose `parameters` are numbers or tensors that broadcast to
    /// `shape`. `dtype` is f32 or f64, or i64 for a count.
    ///
    /// If a tensor's values must lie in a range, this waits in order to check them. A call that
    /// fails leaves `generator` as it was.
    pub fn random(
        &self,
        generator: &mut Generator,
        distribution: Distribution,
        parameters: &[Operand],
        shape: &[usize],
        dtype: DType,
    ) -> Result<Tensor> {
        self.random_to(generator, distribution, parameters, (shape, dtype), New)
    }

    /// As [`Queue::random`], with the shape and type of `out`. The numbers follow its row-major
    /// order, whatever its strides.
    pub fn random_into(
        &self,
        generator: &mut Generator,
        distribution: Distribution,
        parameters: &[Operand],
        out: &Tensor,
    ) -> Result<()> {
        self.random_to(generator, distribution, parameters, (out.shape(), out.dtype()), out)
    }

    fn random_to<D: Destination>(
        &self,
        generator: &mut Generator,
        distribution: Distribution,
        parameters: &[Operand],
        (shape, dtype): (&[usize], DType),
        to: D,
    ) -> Result<D::Output> {
        let (name, wanted): (&str, _) = (distribution.into(), distribution.parameters());
        let (types, words): (&[_], _) = match distribution.counts() {
            true => (&[DType::I64], "i64"),
            false => (&[DType::F32, DType::F64], "f32 or f64"),
        };
        ensure!(types.contains(&dtype), Type, "the {name} distribution gives {words}, not {dtype}");
        let compute = match distribution {
            _ if distribution.needs_f64() => DType::F64,
            _ if distribution.counts() => self.context().default_float(),
            _ => dtype,
        };
        self.check_computable(&format!("the {name} distribution"), compute)?;
        let (most, count) = (wanted.len(), parameters.len());
        ensure!(
            count <= most,
            InvalidArgument,
            "the {name} distribution takes at most {most} parameters, not {count}"
        );
        let mut given = Vec::new();
        for (n, &(what, domain, default)) in wanted.iter().enumerate() {
            let missing = || error!(InvalidArgument, "the {name} distribution needs {what}");
            let x = parameters.get(n).copied().or(default.map(Into::into)).ok_or_else(missing)?;
            self.check_parameter(what, x, shape)?;
            self.check_domain(what, x, domain)?;
            given.push(x);
        }
        generator.attempt(|generator| {
            let mut variates = Variates { queue: self, generator, shape, dtype: compute };
            let apart = tensors_among(&given);
            to.write(self, name, shape, dtype, &apart, |out| {
                variates.write(distribution, &given, out)
            })
        })
    }
}
