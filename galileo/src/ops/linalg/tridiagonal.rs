//! The spectra of tridiagonal and bidiagonal matrices, by divide and conquer.
//!
//! A matrix is padded to a power of two of leaves, so that each level is one batch of merges. No step
//! returns to the host.

use galileo_kernels::families::linalg::{MERGE_VECTORS, Routine};
use galileo_kernels::{BinaryOp, DType, ReduceOp, UnaryOp};

use super::batch::{Batch, block, sizes};
use super::launch::Call;
use super::spectra::Spectrum;
use crate::tensor::Layout;
use crate::{CumulativeOp, CumulativeOptions, MatmulOptions, Queue, ReduceOptions, Result, Tensor};

/// The most rows of a leaf, which QR steps diagonalize.
const LEAF: usize = 16;

/// The diagonal of the padding. It exceeds every eigenvalue of entries up to 1.
const PADDING: f64 = 4.0;

impl Queue {
    /// The spectrum of the Hermitian matrices that have the diagonal of `a` and the one below it.
    pub(super) fn tridiagonal_spectrum(&self, a: &Tensor, has_vectors: bool) -> Result<Spectrum> {
        let beside = a.diagonal(-1)?;
        let real = self.real_spectrum(Some(&a.diagonal(0)?.real()), &beside, has_vectors)?;
        if !has_vectors {
            return Ok(real);
        }
        let vectors = self.matrices(a.dtype(), sizes(a))?;
        self.binary_into(BinaryOp::Multiply, &real.vectors, &self.row_phases(&beside)?, &vectors)?;
        Ok(Spectrum { vectors, ..real })
    }

    /// That of the matrices that have the diagonal of `a` and the one above it, with vectors as from
    /// [`Routine::Svd`] if `has_vectors`.
    ///
    /// Golub and Kahan's tridiagonal matrix has those entries in turn beside a zero diagonal. Its upper
    /// eigenvalues are the singular values, and its vectors interleave the right and the left ones.
    pub(super) fn bidiagonal_spectrum(&self, a: &Tensor, has_vectors: bool) -> Result<Spectrum> {
        let ([count, size, _], dtype) = (sizes(a), a.dtype());
        let entries = self.empty(dtype, &[count, size, 2])?;
        self.convert(&a.diagonal(0)?, &entries.select(2, 0)?)?;
        self.unary_into(
            UnaryOp::Conj,
            &a.diagonal(1)?,
            &entries.select(2, 1)?.narrow(1, 0, size - 1),
        )?;
        let beside = entries.reshape(&[count, 2 * size])?.narrow(1, 0, 2 * size - 1);
        let Spectrum { values, vectors: both, codes } =
            self.real_spectrum(None, &beside, has_vectors)?;
        let values =
            self.binary(BinaryOp::Maximum, &values.narrow(1, size, size).flip(Some(&[1]))?, 0)?;
        let vectors = self.matrices(dtype, [count, size, 2 * size * usize::from(has_vectors)])?;
        if !has_vectors {
            return Ok(Spectrum { values, vectors, codes });
        }

        // The vectors of a small value mix with those of its negative. Making each side orthonormal,
        // from the greatest value down, changes their product only by rounding errors.
        let sides = |x: &Tensor| x.reshape(&[count, size, 2, sizes(x)[2]])?.permute(&[0, 2, 1, 3]);
        let batch = Batch {
            op: "svd",
            shape: vec![count, 2],
            rows: size,
            columns: size,
            dtype: dtype.part(),
        };
        let upper = sides(&block(&both, .., size..).flip(Some(&[2]))?)?;
        let (q, r) = self.orthogonal_factors(&batch, &upper, size)?;
        let signs = self.binary(BinaryOp::Copysign, 1, &r.diagonal(0)?.expand_dims(&[1])?)?;
        self.binary_into(BinaryOp::Multiply, &q, &signs, &q)?;
        let (q, phases) = (batch.unflattened(&q)?, sides(&self.row_phases(&beside)?)?);
        let (left, right) =
            (phases.select(1, 1)?, self.unary(UnaryOp::Conj, &phases.select(1, 0)?)?);
        self.binary_into(
            BinaryOp::Multiply,
            &q.select(1, 1)?,
            &left,
            &block(&vectors, .., ..size),
        )?;
        self.binary_into(
            BinaryOp::Multiply,
            &q.select(1, 0)?,
            &right,
            &block(&vectors, .., size..),
        )?;
        Ok(Spectrum { values, vectors, codes })
    }

    /// A column of the factors that turn the rows of the vectors for the sizes of `beside` into those
    /// for `beside` itself.
    fn row_phases(&self, beside: &Tensor) -> Result<Tensor> {
        let steps = self.where_(beside, &self.unary(UnaryOp::Sign, beside)?, 1)?;
        let from_one = CumulativeOptions::default().include_initial(true);
        let products = self.cumulative(CumulativeOp::Prod, &steps, 1, &from_one)?;
        self.unary(UnaryOp::Sign, &products)?.expand_dims(&[2])
    }

    /// The spectrum for the sizes of `beside` and a real `diagonal`, which is otherwise zero.
    fn real_spectrum(
        &self,
        diagonal: Option<&Tensor>,
        beside: &Tensor,
        has_vectors: bool,
    ) -> Result<Spectrum> {
        let (count, size, dtype) =
            (beside.shape()[0], beside.shape()[1] + 1, beside.dtype().part());
        let leaves = size.div_ceil(LEAF).next_power_of_two();
        let padded = leaves * size.div_ceil(leaves);

        // Each row has its entry of the diagonal, and then the one below that.
        let rows = self.empty(dtype, &[count, padded, 2])?;
        self.fill(0, &rows)?;
        if let Some(diagonal) = diagonal {
            self.convert(diagonal, &rows.select(2, 0)?.narrow(1, 0, size))?;
        }
        self.unary_into(UnaryOp::Abs, beside, &rows.select(2, 1)?.narrow(1, 0, size - 1))?;
        let over_rows = ReduceOptions::default().axes(&[1, 2]).keep_dims(true);
        let largest = self.reduce(ReduceOp::Max, &self.unary(UnaryOp::Abs, &rows)?, &over_rows)?;
        let (is_finite, scale) =
            (self.unary(UnaryOp::Isfinite, &largest)?, self.where_(&largest, &largest, 1)?);
        self.where_into(&is_finite, &self.binary(BinaryOp::Divide, &rows, &scale)?, 0, &rows)?;
        self.fill(PADDING, &block(&rows, size.., ..1))?;

        let Spectrum { values, mut vectors, codes } = self.leaf_spectra(&rows, padded / leaves)?;
        while sizes(&vectors)[1] < padded {
            let is_last = 2 * sizes(&vectors)[1] == padded;
            vectors = self.merge(&rows, &values, &vectors, has_vectors || !is_last)?;
        }

        let codes = self.reduce(ReduceOp::Max, &codes.reshape(&[count, leaves, 1])?, &over_rows)?;
        let codes = self.where_(&is_finite, &codes, 1)?.select(2, 0)?;
        let values = values.reshape(&[count, padded])?.narrow(1, 0, size);
        let values = self.binary(BinaryOp::Multiply, &values, &scale.select(2, 0)?)?;
        let values = self.where_(&codes, f64::NAN, &values)?;
        Ok(Spectrum {
            values,
            vectors: block(&vectors, ..size, ..size * usize::from(has_vectors)),
            codes,
        })
    }

    /// Cuts the matrices of `rows` into leaves of `size` rows, and gives their spectra with row-major vectors.
    fn leaf_spectra(&self, rows: &Tensor, size: usize) -> Result<Spectrum> {
        let (count, dtype) = (rows.count() / (2 * size), rows.dtype());
        // A cut takes the entry beside the diagonal out of the two entries on it. A matrix ends with a zero.
        let leaves = rows.reshape(&[count, size, 2])?;
        let cuts = block(&leaves, size - 1.., 1..).narrow(0, 0, count - 1);
        for (leaf, row) in [(0, size - 1), (1, 0)] {
            let ends = block(&leaves, row..=row, ..1).narrow(0, leaf, count - 1);
            self.binary_into(BinaryOp::Subtract, &ends, &cuts, &ends)?;
        }

        let (values, codes) =
            (self.empty(dtype, &[count, size])?, self.empty(DType::I32, &[count, 1])?);
        let vectors = self.empty(dtype, &[count, size, size])?.matrix_transpose()?;
        self.make_identity(&vectors)?;
        // With these strides, the two diagonals that the kernel reads are the two columns of `rows`.
        let strides = [2 * size as isize, 1, 1].into_iter().collect();
        let matrices =
            rows.with_layout(Layout { strides, ..Layout::row_major(&[count, size, size])? });
        let (c, others) = (Some(&vectors), size);
        let call =
            Call { c, values: Some(&values), codes: Some(&codes), others, ..Call::default() };
        self.run_routine(Routine::Eigh, &matrices, call)?;
        // A merge needs values that are in order.
        self.where_into(&codes, 0, &values, &values)?;
        Ok(Spectrum { values, vectors: self.copy(&vectors)?, codes })
    }

    /// Joins each two neighbouring spectra. It updates `values`, and gives the new vectors or a matrix without columns.
    fn merge(
        &self,
        rows: &Tensor,
        values: &Tensor,
        halves: &Tensor,
        has_vectors: bool,
    ) -> Result<Tensor> {
        let ([twice, side, _], dtype) = (sizes(halves), halves.dtype());
        let (count, size) = (twice / 2, 2 * side);
        let rho = block(&rows.reshape(&[count, size, 2])?, side - 1..side, 1..);
        let work = self.empty(dtype, &[count, MERGE_VECTORS, size])?.matrix_transpose()?;
        let call = Call { b: Some(&rho), c: Some(&work), values: Some(values), ..Call::default() };
        for routine in [Routine::Deflate, Routine::Roots, Routine::Weights] {
            self.run_routine(routine, &halves.reshape(&[count, size, side])?, call)?;
        }
        if !has_vectors {
            return self.empty(dtype, &[count, size, 0]);
        }

        // A work-item writes each column, and a GPU's neighbours should write neighbouring entries.
        let update = self.empty(dtype, &[count, size, size])?;
        let update = if self.is_cpu() { update.matrix_transpose()? } else { update };
        self.run_routine(Routine::MergedVectors, &update, call)?;
        let [halves, update] = [halves, &update].map(|x| x.reshape(&[count, 2, side, sizes(x)[2]]));
        self.matmul(&halves?, &update?, &MatmulOptions::default())?.reshape(&[count, size, size])
    }
}
