//! Matrix products.

mod plan;

use std::borrow::Cow;

use galileo_kernels::families::Number;
use galileo_kernels::families::matmul::{Product, Stage, Strides, TYPES};
use galileo_kernels::{DType, Kernel, Scalar};

use self::plan::{Launch, Plan, Problem};
use super::operand::encode;
use crate::error::{ensure, error};
use crate::runtime::{Argument, Buffer};
use crate::tensor::{Layout, Shape, broadcast_shapes, merge_dims, tuple};
use crate::{Queue, Result, Tensor};

/// Options of [`Queue::matmul`], which computes `alpha * a @ b + beta * out`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatmulOptions {
    /// The factor of the product. By default 1.
    pub alpha: Scalar,
    /// The factor of what `out` holds. By default 0, and then `out` is not read.
    pub beta: Scalar,
}

impl Default for MatmulOptions {
    fn default() -> Self {
        Self { alpha: Scalar::Int(1), beta: Scalar::Int(0) }
    }
}

impl MatmulOptions {
    /// Scales the product by `alpha`.
    #[must_use]
    pub fn alpha(self, alpha: impl Into<Scalar>) -> Self {
        Self { alpha: alpha.into(), ..self }
    }

    /// Adds `beta` times what `out` holds.
    #[must_use]
    pub fn beta(self, beta: impl Into<Scalar>) -> Self {
        Self { beta: beta.into(), ..self }
    }
}

/// The shape of `a @ b`.
fn product_shape(a: &[usize], b: &[usize]) -> Result<Shape> {
    let mismatch = |why| {
        error!(Shape, "matmul cannot multiply the shapes {} and {}: {why}", tuple(a), tuple(b))
    };
    let (a_batch, a_matrix) = a.split_at(a.len().saturating_sub(2));
    let (b_batch, b_matrix) = b.split_at(b.len().saturating_sub(2));
    let ([m @ .., a_depth], [b_depth, n @ ..]) = (a_matrix, b_matrix) else {
        return Err(mismatch("each needs at least one dimension"));
    };
    if a_depth != b_depth {
        return Err(mismatch("the inner sizes differ"));
    }
    let mut shape = broadcast_shapes(a_batch, b_batch)
        .ok_or_else(|| mismatch("the batch dimensions do not broadcast"))?;
    shape.extend(m.iter().chain(n).copied());
    Ok(shape)
}

/// A layout cut into its batch dimensions and the `(size, stride)` of its rows and columns. A
/// vector lacks one of the two, which then has size 1.
fn split(layout: &Layout, has_rows: bool, has_columns: bool) -> (Layout, [(usize, i64); 2]) {
    let mut batch = layout.clone();
    let mut take = |present: bool| {
        let dim = present.then(|| batch.shape.pop().zip(batch.strides.pop())).flatten();
        dim.map_or((1, 0), |(size, stride)| (size, stride as i64))
    };
    let columns = take(has_columns);
    let rows = take(has_rows);
    (batch, [rows, columns])
}

/// Alpha, and beta unless it is 0, in the compute type.
type Factors = (Number, Option<Number>);

impl Queue {
    /// The matrix product of `a` and `b`, with NumPy's rules for vectors, batches and promotion.
    /// Any strides work, so transposed views need no copy by the caller.
    pub fn matmul(&self, a: &Tensor, b: &Tensor, options: &MatmulOptions) -> Result<Tensor> {
        ensure!(
            options.beta.is_zero(),
            InvalidArgument,
            "beta is {}, but there is no out for it to scale",
            options.beta
        );
        let (shape, dtype) = self.validate_matmul(a, b)?;
        let alpha = encode("alpha", options.alpha, dtype)?;
        let out = self.empty(dtype, &shape)?;
        self.multiply(a, b, (alpha, None), &out)?;
        Ok(out)
    }

    /// As [`Queue::matmul`], into `out`. That needs the result's shape and a type of the same kind
    /// or a higher one, and may overlap the operands.
    pub fn matmul_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        options: &MatmulOptions,
        out: &Tensor,
    ) -> Result<()> {
        let (shape, product_type) = self.validate_matmul(a, b)?;
        self.check_output("matmul", out, &shape, product_type)?;
        let reads_out = !options.beta.is_zero();
        let dtype = if reads_out { product_type.promote(out.dtype()) } else { product_type };
        self.check_multipliable(dtype)?;
        let beta = reads_out.then(|| encode("beta", options.beta, dtype)).transpose()?;
        let factors = (encode("alpha", options.alpha, dtype)?, beta);

        if out.dtype() == dtype {
            return self.multiply(a, b, factors, out);
        }
        let result = if reads_out { self.cast(out, dtype) } else { self.empty(dtype, &shape) }?;
        self.multiply(a, b, factors, &result)?;
        self.convert(&result, out)
    }

    fn validate_matmul(&self, a: &Tensor, b: &Tensor) -> Result<(Shape, DType)> {
        self.check_owns("a", a)?;
        self.check_owns("b", b)?;
        let shape = product_shape(a.shape(), b.shape())?;
        let dtype = a.dtype().promote(b.dtype());
        self.check_multipliable(dtype)?;
        Ok((shape, dtype))
    }

    fn check_multipliable(&self, dtype: DType) -> Result<()> {
        ensure!(TYPES.contains(&dtype), Unsupported, "matmul is unsupported for {dtype}");
        self.check_computable("matmul", dtype)
    }

    /// `x` in the type of `out`, and apart from it in memory.
    fn factor_for<'a>(&self, x: &'a Tensor, out: &Tensor) -> Result<Cow<'a, Tensor>> {
        if x.may_overlap(out) {
            self.cast(x, out.dtype()).map(Cow::Owned)
        } else {
            self.in_type(x, out.dtype())
        }
    }

    /// One launch covers the batch dimensions that merge into one, and a loop covers the others.
    fn multiply(&self, a: &Tensor, b: &Tensor, factors: Factors, out: &Tensor) -> Result<()> {
        if out.count() == 0 {
            return Ok(());
        }
        let (a, b) = (self.factor_for(a, out)?, self.factor_for(b, out)?);
        let (has_m, has_n) = (a.ndim() > 1, b.ndim() > 1);
        let (a_batch, [(m, a_across), (k, a_along)]) = split(&a.layout, has_m, true);
        let (b_batch, [(_, b_along), (n, b_across)]) = split(&b.layout, true, has_n);
        let (c_batch, [(_, c_across), (_, c_along)]) = split(&out.layout, has_m, has_n);

        let batches = [&c_batch, &a_batch, &b_batch];
        let mut offsets = batches.map(|batch| batch.offset as i64);
        let strides_of =
            |d| batches.map(|batch| batch.broadcast_stride(d, c_batch.shape.len()) as i64);
        let dims = merge_dims(&c_batch.shape, strides_of, &mut offsets);
        let (inner, outer) = dims.split_first().expect("there is always one");

        for mut index in 0..outer.iter().map(|dim| dim.size).product() {
            let mut at = offsets;
            for dim in outer {
                at = std::array::from_fn(|i| at[i] + index % dim.size * dim.stride[i]);
                index /= dim.size;
            }
            let batch_stride = |i: usize| if inner.size > 1 { inner.stride[i] } else { 0 };
            let strides = |i: usize, across, along| Strides {
                offset: at[i],
                batch: batch_stride(i),
                across,
                along,
            };
            let problem = Problem {
                dtype: out.dtype(),
                batch: inner.size as usize,
                m,
                n,
                k,
                a: strides(1, a_across, a_along),
                b: strides(2, b_across, b_along),
                c: strides(0, c_across, c_along),
            };
            self.launch_product(problem, [&a.buffer, &b.buffer], factors, &out.buffer)?;
        }
        Ok(())
    }

    fn launch_product(
        &self,
        problem: Problem,
        mut inputs: [&Buffer; 2],
        (alpha, beta): Factors,
        c: &Buffer,
    ) -> Result<()> {
        let plan = Plan::new(problem, self.context().style(), self.context().facts().compute_units);
        let Problem { dtype, m, n, k, .. } = plan.problem;
        if plan.is_transposed {
            inputs.reverse();
        }
        let run = |stage, launch: &Launch, arguments: &[Argument]| {
            let pieces = launch.cpu_pieces.as_ref().map(Argument::value);
            let arguments: arrayvec::ArrayVec<_, 5> =
                arguments.iter().copied().chain(pieces).collect();
            self.launch(Kernel::Matmul(stage, dtype), launch.grid, &arguments)
        };

        let mut packed = [None, None];
        for (i, pack) in plan.packs.iter().enumerate() {
            if let Some(pack) = pack {
                let to =
                    packed[i].insert(self.allocate(pack.elements.saturating_mul(dtype.size()))?);
                run(
                    Stage::Pack,
                    &pack.launch,
                    &[
                        Argument::Write(to),
                        Argument::Read(inputs[i]),
                        Argument::value(&pack.packing),
                    ],
                )?;
            }
        }
        let [a, b] = [0, 1].map(|i| Argument::Read(packed[i].as_ref().unwrap_or(inputs[i])));
        let product = Product {
            m: m as i64,
            n: n as i64,
            k: k as i64,
            a: plan.problem.a,
            b: plan.problem.b,
            c: plan.problem.c,
            alpha,
            beta: beta.unwrap_or_default(),
            reads_c: beta.is_some().into(),
            block_m: plan.block[0] as i64,
            block_n: plan.block[1] as i64,
        };
        run(plan.stage, &plan.launch, &[Argument::Write(c), a, b, Argument::value(&product)])
    }
}
