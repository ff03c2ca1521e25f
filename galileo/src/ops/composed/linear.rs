//! Small pieces of linear algebra.

use std::sync::LazyLock;

use galileo_kernels::{BinaryOp, DType, ReduceOp};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::operand::broadcast;
use crate::tensor::{axis_index, checked_shape, tuple};
use crate::{Expr, Fused, MatmulOptions, Operand, Queue, ReduceOptions, Result, Tensor};

/// Which norm of a matrix. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum MatrixNorm {
    /// The square root of the sum of the elements' squared sizes.
    #[default]
    Frobenius = 1,
    /// The greatest sum of sizes in a column: order 1.
    MaxColumnSum = 2,
    /// The least such sum: order -1.
    MinColumnSum = 3,
    /// The greatest sum of sizes in a row: order infinity.
    MaxRowSum = 4,
    /// The least such sum: order minus infinity.
    MinRowSum = 5,
    /// The greatest singular value: order 2.
    MaxSingularValue = 6,
    /// The least: order -2.
    MinSingularValue = 7,
    /// The sum of the singular values.
    Nuclear = 8,
}

/// The three components of a cross product, from those of each factor.
static CROSS: LazyLock<Fused> = LazyLock::new(|| {
    let parts: [Expr; 6] = Expr::arguments();
    let (a, b) = parts.split_at(3);
    let components = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| &a[i] * &b[j] - &a[j] * &b[i]);
    Fused::new(&components).expect("it is within the limits")
});

fn summing_diagonals(dtype: Option<DType>) -> ReduceOptions {
    ReduceOptions { dtype, ..ReduceOptions::default().axes(&[-1]) }
}

/// `a` as a column, once both are known to be vectors.
fn column_for_outer(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    ensure!(
        a.ndim() == 1 && b.ndim() == 1,
        Shape,
        "outer takes two vectors, not the shapes {} and {}",
        tuple(a.shape()),
        tuple(b.shape())
    );
    a.expand_dims(&[1])
}

impl Queue {
    /// The sum of each matrix's diagonal that starts `offset` columns to the right, in the type of
    /// [`ReduceOp::Sum`] or in `dtype`.
    pub fn trace(&self, x: &Tensor, offset: isize, dtype: Option<DType>) -> Result<Tensor> {
        self.reduce(ReduceOp::Sum, &x.diagonal(offset)?, &summing_diagonals(dtype))
    }

    /// As [`Queue::trace`], into `out`.
    pub fn trace_into(
        &self,
        x: &Tensor,
        offset: isize,
        dtype: Option<DType>,
        out: &Tensor,
    ) -> Result<()> {
        self.reduce_into(ReduceOp::Sum, &x.diagonal(offset)?, &summing_diagonals(dtype), out)
    }

    /// The product of each element of the vector `a` with each of the vector `b`.
    pub fn outer(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        self.binary(BinaryOp::Multiply, &column_for_outer(a, b)?, b)
    }

    /// As [`Queue::outer`], into `out`.
    pub fn outer_into(&self, a: &Tensor, b: &Tensor, out: &Tensor) -> Result<()> {
        self.binary_into(BinaryOp::Multiply, &column_for_outer(a, b)?, b, out)
    }

    /// The Kronecker product: a block for each element of `a`, which holds its products with `b`.
    /// The one with fewer dimensions gains leading ones.
    pub fn kron(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        self.kron_to(a, b, New)
    }

    /// As [`Queue::kron`], into `out`.
    pub fn kron_into(&self, a: &Tensor, b: &Tensor, out: &Tensor) -> Result<()> {
        self.kron_to(a, b, out)
    }

    /// The cross products of the vectors of 3 along `axis` of each. Their other axes broadcast.
    pub fn cross(&self, a: &Tensor, b: &Tensor, axis: isize) -> Result<Tensor> {
        self.cross_to(a, b, axis, New)
    }

    /// As [`Queue::cross`], into `out`.
    pub fn cross_into(&self, a: &Tensor, b: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.cross_to(a, b, axis, out)
    }

    /// The product of `power` copies of each square matrix, by repeated squaring. A negative power is
    /// one of [`Queue::inv`].
    pub fn matrix_power(&self, x: &Tensor, power: isize) -> Result<Tensor> {
        self.matrix_power_to(x, power, New)
    }

    /// As [`Queue::matrix_power`], into `out`.
    pub fn matrix_power_into(&self, x: &Tensor, power: isize, out: &Tensor) -> Result<()> {
        self.matrix_power_to(x, power, out)
    }

    /// A norm of each matrix in the last two dimensions, which stay with size 1 if `keep_dims`.
    /// That of integers has the default float type.
    pub fn matrix_norm(&self, x: &Tensor, norm: MatrixNorm, keep_dims: bool) -> Result<Tensor> {
        let (op, terms, options) = self.last_step_of_norm(x, norm, keep_dims)?;
        self.reduce(op, &terms, &options)
    }

    /// As [`Queue::matrix_norm`], into `out`.
    pub fn matrix_norm_into(
        &self,
        x: &Tensor,
        norm: MatrixNorm,
        keep_dims: bool,
        out: &Tensor,
    ) -> Result<()> {
        let (op, terms, options) = self.last_step_of_norm(x, norm, keep_dims)?;
        self.reduce_into(op, &terms, &options, out)
    }

    fn last_step_of_norm(
        &self,
        x: &Tensor,
        norm: MatrixNorm,
        keep_dims: bool,
    ) -> Result<(ReduceOp, Tensor, ReduceOptions)> {
        let whole = ReduceOptions::default().axes(&[-2, -1]).keep_dims(keep_dims);
        let of_values = |op, options| Ok((op, self.svdvals(x)?.expand_dims(&[-1])?, options));
        let (op, axis) = match norm {
            MatrixNorm::Frobenius => return Ok((ReduceOp::VectorNorm, x.clone(), whole)),
            MatrixNorm::MaxColumnSum => (ReduceOp::Max, -2),
            MatrixNorm::MinColumnSum => (ReduceOp::Min, -2),
            MatrixNorm::MaxRowSum => (ReduceOp::Max, -1),
            MatrixNorm::MinRowSum => (ReduceOp::Min, -1),
            MatrixNorm::MaxSingularValue => return of_values(ReduceOp::Max, whole.initial(0)),
            MatrixNorm::MinSingularValue => return of_values(ReduceOp::Min, whole),
            MatrixNorm::Nuclear => return of_values(ReduceOp::Sum, whole),
        };
        let lines = ReduceOptions::default().axes(&[axis]).keep_dims(true).order(1.0);
        Ok((op, self.reduce(ReduceOp::VectorNorm, x, &lines)?, whole))
    }

    fn kron_to<D: Destination>(&self, a: &Tensor, b: &Tensor, to: D) -> Result<D::Output> {
        let dtype = self.promote(&[("a", a.into()), ("b", b.into())])?.common;
        let ndim = a.ndim().max(b.ndim());
        let size =
            |x: &Tensor, d: usize| (d + x.ndim()).checked_sub(ndim).map_or(1, |d| x.shape()[d]);
        let shape: Vec<_> = (0..ndim).map(|d| size(a, d).saturating_mul(size(b, d))).collect();
        to.write(self, "kron", &checked_shape(&shape)?, dtype, &[], |out| {
            // Each dimension of the result is split into one that `a` has and one that `b` has.
            let split = (0..ndim).flat_map(|d| [[size(a, d), 1], [1, size(b, d)]]);
            let split: Vec<_> = split.filter(|&sizes| sizes != [1, 1]).collect();
            let view = |x: &Tensor, size: fn(&[usize; 2]) -> usize| {
                x.reshape(&split.iter().map(size).collect::<Vec<_>>())
            };
            let (a, b) = (view(a, |sizes| sizes[0])?, view(b, |sizes| sizes[1])?);
            self.binary_into(BinaryOp::Multiply, &a, &b, &view(out, |sizes| sizes[0] * sizes[1])?)
        })
    }

    fn cross_to<D: Destination>(
        &self,
        a: &Tensor,
        b: &Tensor,
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
        let size = |x: &Tensor| axis_index(axis, x.ndim()).map(|d| x.shape()[d]);
        ensure!(
            (size(a)?, size(b)?) == (3, 3),
            Shape,
            "cross needs size 3 on axis {axis} of {} and {}",
            tuple(a.shape()),
            tuple(b.shape())
        );
        let parts = [a.unstack(axis)?, b.unstack(axis)?].concat();
        let mut shape = broadcast("cross", parts.iter().map(Tensor::shape))?.to_vec();
        shape.insert(axis_index(axis, shape.len() + 1)?, 3);
        let (shape, dtype) = (checked_shape(&shape)?, a.dtype().promote(b.dtype()));
        let arguments: Vec<Operand> = parts.iter().map(Operand::from).collect();
        to.write(self, "cross", &shape, dtype, &[a, b], |out| {
            let components = out.unstack(axis)?;
            let outs: Vec<_> = components.iter().map(Some).collect();
            self.evaluate_into(&CROSS, &arguments, &outs).map(drop)
        })
    }

    fn matrix_power_to<D: Destination>(
        &self,
        x: &Tensor,
        power: isize,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let &[.., rows, columns] = x.shape() else { return Err(not_square(x)) };
        if rows != columns {
            return Err(not_square(x));
        }
        let (x, power) = (&if power < 0 { self.inv(x)? } else { x.clone() }, power.unsigned_abs());
        to.write(self, "matrix_power", x.shape(), x.dtype(), &[], |out| match power {
            0 => self.convert(&self.eye(rows, rows, 0, x.dtype())?, out),
            1 => self.convert(x, out),
            _ => {
                let [a, b] = self.last_factors(x, power)?;
                self.matmul_into(&a, &b, &MatmulOptions::default(), out)
            }
        })
    }

    /// Two tensors whose product is `x` to a `power` of at least 2.
    fn last_factors(&self, x: &Tensor, power: usize) -> Result<[Tensor; 2]> {
        let is_odd = power % 2 == 1;
        let first = match if is_odd { power - 1 } else { power / 2 } {
            1 => x.clone(),
            lower => self.matrix_power(x, lower as isize)?,
        };
        Ok([first.clone(), if is_odd { x.clone() } else { first }])
    }
}

fn not_square(x: &Tensor) -> crate::Error {
    let shape = tuple(x.shape());
    crate::error::error!(Shape, "matrix_power needs square matrices, not the shape {shape}")
}
