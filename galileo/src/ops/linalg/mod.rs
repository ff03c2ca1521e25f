//! Solvers and decompositions.
//!
//! Each copies its input to a batch of column-major matrices. One launch takes a batch of small ones.
//! Large ones are cut up recursively, so that matrix products do most of the work.

mod batch;
mod by_svd;
mod cholesky;
mod launch;
mod lu;
mod qr;
mod reduction;
mod spectra;
mod triangular;
mod tridiagonal;

use crate::{MatmulOptions, Queue, Result, Tensor};

/// The most rows and columns of a matrix that one launch takes whole.
const SMALL: usize = 32;

/// Where a side of `size` is cut in two, so that the first part is whole panels of `panel`.
fn first_part(size: usize, panel: usize) -> usize {
    (size / 2).next_multiple_of(panel)
}

/// The most columns that a GPU factors without matrix products. Each has a group of its own then,
/// which only pays while the device would otherwise be idle.
fn unblocked_columns(a: &Tensor) -> usize {
    if a.shape()[0] <= 8 { 128 } else { 32 }
}

impl Queue {
    /// `c -= a b`, with either factor conjugated.
    fn subtract_product(
        &self,
        c: &Tensor,
        a: &Tensor,
        b: &Tensor,
        conjugates: [bool; 2],
    ) -> Result<()> {
        if a.count() == 0 || c.count() == 0 {
            return Ok(());
        }
        let options =
            MatmulOptions::default().alpha(-1).beta(1).conjugate(conjugates[0], conjugates[1]);
        self.matmul_into(a, b, &options, c)
    }

    /// `a^H b`
    fn adjoint_product(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        self.matmul(&a.matrix_transpose()?, b, &MatmulOptions::default().conjugate(true, false))
    }
}
