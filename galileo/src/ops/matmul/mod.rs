//! Matrix products: their types, and the steps from a call to a [`Problem`].

mod contractions;
mod options;
mod pieces;
mod plan;
mod problem;
mod residues;
mod run;
mod tune;

use std::borrow::Cow;

use galileo_kernels::families::Number;
use galileo_kernels::{BinaryOp, DType, Kind, Scalar};

pub use self::options::MatmulOptions;
use self::problem::{Matrices, Problem};
use super::operand::encode;
use crate::error::ensure;
use crate::tensor::Shape;
use crate::{Precision, Queue, Result, Tensor};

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

impl Call<'_> {
    /// The dimension of `x`, which is input `i`, that runs along dimension `d` of the result.
    fn input_dim(&self, i: usize, x: &Tensor, d: usize) -> Option<usize> {
        let [m, n] = self.has_axes.map(usize::from);
        let (batch, own_batch) = (self.shape.len() - m - n, x.ndim() - 1 - [m, n][i]);
        match d.checked_sub(batch) {
            None => (d + own_batch).checked_sub(batch),
            Some(axis) => (usize::from(axis >= m) == i).then_some(own_batch + i),
        }
    }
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
        ensure!(
            common.kind() <= product.kind(),
            Type,
            "dtype is {product}, which cannot hold the {common} inputs of {op}"
        );
        self.check_computable(op, product)?;
        Ok((if product == widened(common) { common } else { product }, product))
    }

    /// A new tensor for the result of `call`.
    fn new_product(&self, call: &Call) -> Result<Tensor> {
        let beta = call.options.beta;
        ensure!(
            beta.is_zero(),
            InvalidArgument,
            "beta is {beta}, but there is no out for it to scale"
        );
        self.empty(self.product_types(call)?.1, &call.shape)
    }

    fn product(&self, call: &Call) -> Result<Tensor> {
        let (out, (read, product)) = (self.new_product(call)?, self.product_types(call)?);
        if product == DType::Bool {
            return self.logical_product(call, &out).map(|()| out);
        }
        let alpha = encode("alpha", call.options.alpha, product.computed())?;
        self.multiply(call, read, (alpha, None), &out)?;
        Ok(out)
    }

    fn product_into(&self, call: &Call, out: &Tensor) -> Result<()> {
        let (read, product) = self.product_types(call)?;
        self.check_output(call.op, out, &call.shape, product)?;
        if product == DType::Bool {
            return self.logical_product(call, out);
        }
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

    /// Whether any term of each sum is true. A sum of zeros and ones in f32 cannot round to 0.
    fn logical_product(&self, call: &Call, out: &Tensor) -> Result<()> {
        let MatmulOptions { alpha, beta, .. } = *call.options;
        ensure!(
            alpha.complex() == 1.0.into() && beta.is_zero(),
            Type,
            "{} of bools takes no alpha or beta, unless dtype names another type",
            call.op
        );
        let options = &MatmulOptions { dtype: Some(DType::F32), ..*call.options };
        let counts = self.product(&Call { options, shape: call.shape.clone(), ..*call })?;
        self.binary_into(BinaryOp::NotEqual, &counts, 0, out)
    }

    /// `x` in `dtype`, and apart from `out` in memory.
    fn factor_for<'a>(&self, x: &'a Tensor, dtype: DType, out: &Tensor) -> Result<Cow<'a, Tensor>> {
        if x.may_overlap(out) {
            x.map_covered(|x| self.cast(x, dtype)).map(Cow::Owned)
        } else {
            self.in_type(x, dtype)
        }
    }

    /// Whether a product of f64 that may do so runs as products of int8. A forced kernel is that of
    /// those products, at any size.
    fn splits_doubles(&self, call: &Call) -> bool {
        let ([.., m, n], [true, true], [.., k]) =
            (&call.shape[..], call.has_axes, call.inputs[0].shape())
        else {
            return false;
        };
        let (context, target) = (self.context(), self.context().target());
        let is_forced = context.forced_matmul().is_some() && !target.is_cpu();
        *k > 0 && (is_forced || residues::is_faster([*m, *n, *k], target))
    }

    /// `out` has the type `read` or its widened one.
    fn multiply(&self, call: &Call, read: DType, factors: Factors, out: &Tensor) -> Result<()> {
        if out.count() == 0 {
            return Ok(());
        }
        let [a, b] = call.inputs.map(|x| self.factor_for(x, read, out));
        let inputs = [&*a?, &*b?];
        if read == DType::F64
            && call.options.precision == Precision::Split
            && self.splits_doubles(call)
        {
            return self.multiply_by_residues(inputs, factors, out);
        }
        let limits = inputs.map(|x| match x.layout.may_overlap_itself() {
            true => pieces::copy_limit(x, out.count()),
            false => usize::MAX,
        });
        self.multiply_in_pieces(call, inputs, limits, factors, out)
    }

    /// The inputs have one type and lie apart from `out`. A kernel's copy of each is held to its
    /// entry of `limits`, or to one row.
    fn multiply_in_pieces(
        &self,
        call: &Call,
        inputs: [&Tensor; 2],
        limits: [usize; 2],
        factors: Factors,
        out: &Tensor,
    ) -> Result<()> {
        let ([a, b], [has_m, has_n]) = (inputs, call.has_axes);
        let (read, is_complex) = (a.dtype(), a.dtype().kind() == Kind::Complex);
        let MatmulOptions { precision, conjugate_a, conjugate_b, .. } = *call.options;
        let problem = Problem::new(
            read,
            Matrices::of(&a.layout, has_m, true),
            Matrices::of(&b.layout, true, has_n),
            Matrices::of(&out.layout, has_m, has_n),
            [conjugate_a != call.is_vecdot, conjugate_b].map(|does| does && is_complex),
        );
        for i in (0..2).filter(|&i| inputs[i].count() > limits[i]) {
            let own = inputs[i].unbroadcast();
            let is_long =
                |&d: &usize| call.input_dim(i, &own, d).is_some_and(|d| own.shape()[d] > 1);
            if own.count() > limits[i]
                && self.copies_input(problem.clone(), precision, i)
                && let Some(d) = (0..out.ndim()).find(is_long)
            {
                let size = out.shape()[d];
                return pieces::cut(size, own.count(), limits[i]).try_for_each(
                    |(start, length)| {
                        let [a, b] = [0, 1].map(|j| match call.input_dim(j, inputs[j], d) {
                            Some(d) if inputs[j].shape()[d] > 1 => {
                                inputs[j].narrow(d, start, length)
                            }
                            _ => inputs[j].clone(),
                        });
                        let out = out.narrow(d, start, length);
                        self.multiply_in_pieces(call, [&a, &b], limits, factors, &out)
                    },
                );
            }
        }
        self.run_product(problem, precision, inputs, factors, out)
    }
}
