//! Ops on the coordinates of elements: grids and triangles.

use galileo_kernels::{BinaryOp, DType};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::tensor::tuple;
use crate::{Queue, Result, Tensor};

/// Options of [`Queue::meshgrid`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MeshgridOptions {
    /// Whether vector `i` runs along dimension `i`, as NumPy's "ij". By default the first two
    /// swap, as its "xy".
    pub matrix_indexing: bool,
    /// Whether the other dimensions of each result keep size 1.
    pub sparse: bool,
    /// Whether the results are views of the vectors, where their strides allow that.
    pub views: bool,
}

impl Queue {
    /// Each of the `vectors` spread over the grid that they span. A tensor of more dimensions
    /// counts as its elements in row-major order.
    pub fn meshgrid(&self, vectors: &[&Tensor], options: &MeshgridOptions) -> Result<Vec<Tensor>> {
        let swaps = !options.matrix_indexing && vectors.len() > 1;
        let partner = |i: usize| if swaps && i < 2 { 1 - i } else { i };
        let grid: Vec<_> = (0..vectors.len()).map(|d| vectors[partner(d)].count()).collect();
        let spread = |(i, vector): (usize, &&Tensor)| {
            self.check_owns("one of the vectors", vector)?;
            let mut shape = vec![1; grid.len()];
            shape[partner(i)] = vector.count();
            let line = self.flattened(vector)?.reshape(&shape)?;
            let view = if options.sparse { line } else { line.broadcast_to(&grid)? };
            if options.views { Ok(view) } else { self.copy(&view) }
        };
        vectors.iter().enumerate().map(spread).collect()
    }

    /// Each matrix with zeros above the diagonal that starts `k` columns to the right.
    pub fn tril(&self, x: &Tensor, k: isize) -> Result<Tensor> {
        self.triangle(x, k, BinaryOp::LessEqual, New)
    }

    /// As [`Queue::tril`], into `out`.
    pub fn tril_into(&self, x: &Tensor, k: isize, out: &Tensor) -> Result<()> {
        self.triangle(x, k, BinaryOp::LessEqual, out)
    }

    /// Each matrix with zeros below the diagonal that starts `k` columns to the right.
    pub fn triu(&self, x: &Tensor, k: isize) -> Result<Tensor> {
        self.triangle(x, k, BinaryOp::GreaterEqual, New)
    }

    /// As [`Queue::triu`], into `out`.
    pub fn triu_into(&self, x: &Tensor, k: isize, out: &Tensor) -> Result<()> {
        self.triangle(x, k, BinaryOp::GreaterEqual, out)
    }

    /// `keeps` compares an element's column with that of the diagonal in its row.
    fn triangle<D: Destination>(
        &self,
        x: &Tensor,
        k: isize,
        keeps: BinaryOp,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let (ndim, shape) = (x.ndim(), x.shape());
        ensure!(
            ndim >= 2,
            Shape,
            "a triangle needs 2 dimensions or more, not the shape {}",
            tuple(shape)
        );
        to.write(self, "a triangle", shape, x.dtype(), &[], |out| {
            if out.count() == 0 {
                return Ok(());
            }
            let (rows, columns) = (shape[ndim - 2] as i64, shape[ndim - 1] as i64);
            let first = (k as i64).clamp(-rows, columns);
            let diagonal = self.arange(first, first + rows, 1, DType::I64)?.expand_dims(&[1])?;
            let mask = self.binary(keeps, &self.arange(0, columns, 1, DType::I64)?, &diagonal)?;
            self.where_into(&mask, x, false, out)
        })
    }
}
