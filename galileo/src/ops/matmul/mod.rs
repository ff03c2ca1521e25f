//! Matrix products: their types, and the steps from a call to a [`Problem`].

mod contractions;
mod options;
mod plan;
mod problem;
mod run;

use std::borrow::Cow;

use galileo_kernels::families::Number;
use galileo_kernels::{BinaryOp, DType, Kind, Scalar};

pub use self::options::MatmulOptions;
use self::problem::{Matrices, Problem};
use super::operand::encode;
use crate::error::ensure;
use crate::tensor::Shape;
use crate::{Queue, Result, Tensor};

/// Alpha, and beta unless it is 0, in the type of the sums.
type Factors = (Number, Option<Number>);

/// A call whose shapes have been checked.
struct Call<'a> {
    op: &'static str,
    inputs: [&'a Tensor; 2],
    options: &'a MatmulOptions,
    /// The shape of the result.
    shape: Shape,
    /// Which of its two axes each matrix has: A's rows, and B's columns.
    has_axes: [bool; 2],
    /// Whether the inputs are batches of vectors. A vector is otherwise a whole input.
    is_vecdot: bool,
}

/// The type that the kernels for inputs of `dtype` can write besides it.
fn widened(dtype: DType) -> DType {
    if dtype == DType::I8 { DType::I32 } else { dtype.computed() }
}

fn unit(dtype: DType) -> Number {
    Scalar::Int(1).encode(dtype).expect("every type has a 1")
}

impl Queue {
    /// The type in which the kernels read the inputs, and the type of their product.
    fn product_types(&self, call: &Call) -> Result<(DType, DType)> {
        let (op, [a, b]) = (call.op, call.inputs);
        self.check_owns("a", a)?;
        self.check_owns("b", b)?;
        let common = a.dtype().promote(b.dtype());
        let product = call.options.dtype.unwrap_or(common);
        ensure!(product != DType::Bool, Type, "{op} is not defined for bool");
        ensure!(
            common.kind() <= product.kind(),
            Type,
            "dtype is {product}, which cannot hold the {common} inputs of {op}"
        );
        self.check_computable(op, product)?;
        Ok((if product == widened(common) { common } else { product }, product))
    }

    fn product(&self, call: &Call) -> Result<Tensor> {
        let MatmulOptions { alpha, beta, .. } = *call.options;
        ensure!(
            beta.is_zero(),
            InvalidArgument,
            "beta is {beta}, but there is no out for it to scale"
        );
        let (read, product) = self.product_types(call)?;
        let alpha = encode("alpha", alpha, product.computed())?;
        let out = self.empty(product, &call.shape)?;
        self.multiply(call, read, (alpha, None), &out)?;
        Ok(out)
    }

    fn product_into(&self, call: &Call, out: &Tensor) -> Result<()> {
        let (read, product) = self.product_types(call)?;
        self.check_output(call.op, out, &call.shape, product)?;
        let MatmulOptions { alpha, beta, .. } = *call.options;
        let written = if out.dtype() == product { product } else { widened(read) };
        let scaled = written.promote(out.dtype()).computed();
        let beta = (!beta.is_zero()).then_some(beta);
        let factors = (
            encode("alpha", alpha, scaled)?,
            beta.map(|beta| encode("beta", beta, scaled)).transpose()?,
        );
        if out.dtype() == written {
            return self.multiply(call, read, factors, out);
        }

        // No kernel writes this type, so elementwise ops finish the work.
        let sums = self.empty(written, &call.shape)?;
        self.multiply(call, read, (unit(written.computed()), None), &sums)?;
        let times = |x, factor| self.binary(BinaryOp::Multiply, &*self.in_type(x, scaled)?, factor);
        let mut result =
            if alpha.complex() == 1.0.into() { sums.clone() } else { times(&sums, alpha)? };
        if let Some(beta) = beta {
            result = self.binary(BinaryOp::Add, &result, &times(out, beta)?)?;
        }
        self.convert(&result, out)
    }

    /// `x` in `dtype`, and apart from `out` in memory.
    fn factor_for<'a>(&self, x: &'a Tensor, dtype: DType, out: &Tensor) -> Result<Cow<'a, Tensor>> {
        if x.may_overlap(out) {
            self.cast(&x.distinct(), dtype)?.broadcast_to(x.shape()).map(Cow::Owned)
        } else {
            self.in_type(x, dtype)
        }
    }

    /// `out` has the type `read` or its widened one.
    fn multiply(&self, call: &Call, read: DType, factors: Factors, out: &Tensor) -> Result<()> {
        if out.count() == 0 {
            return Ok(());
        }
        let [a, b] = call.inputs.map(|x| self.factor_for(x, read, out));
        let (a, b, [has_m, has_n]) = (a?, b?, call.has_axes);
        let is_complex = read.kind() == Kind::Complex;
        let MatmulOptions { precision, conjugate_a, conjugate_b, .. } = *call.options;
        let problem = Problem::new(
            read,
            Matrices::of(&a.layout, has_m, true),
            Matrices::of(&b.layout, true, has_n),
            Matrices::of(&out.layout, has_m, has_n),
            [conjugate_a != call.is_vecdot, conjugate_b].map(|does| does && is_complex),
        );
        self.run_product(problem, precision, [&a, &b], factors, out)
    }
}
