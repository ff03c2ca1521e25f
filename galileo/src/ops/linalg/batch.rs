//! The working copies of matrices, which have one batch dimension, and the way back to results.

use std::ops::{Bound, RangeBounds};

use galileo_kernels::{DType, Kind, ReduceOp, UnaryOp};

use crate::error::{ensure, error};
use crate::tensor::tuple;
use crate::{Queue, ReduceOptions, Result, Tensor};

/// The longest side of a matrix, so that kernels count in 32 bits and hold a column's number in an f32.
const LONGEST: usize = i32::MAX as usize / 64;
const LONGEST_SHORT_SIDE: usize = 1 << 24;

/// A GPU's work-items each take a matrix of up to this side, in a batch of at least this many.
const INTERLEAVED_SIDE: usize = 16;
const INTERLEAVED_COUNT: usize = 256;

/// The most codes that are read without first looking for a failure on the device.
const FEW_CODES: usize = 4096;

/// What an op has checked of its matrices.
pub(super) struct Batch {
    pub op: &'static str,
    pub shape: Vec<usize>,
    pub rows: usize,
    pub columns: usize,
    /// The type that it computes in.
    pub dtype: DType,
}

impl Batch {
    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn square(self) -> Result<Self> {
        let Self { op, rows, columns, .. } = self;
        ensure!(
            rows == columns,
            Shape,
            "{op} needs square matrices, not those of {rows} x {columns}"
        );
        Ok(self)
    }

    /// `x` with the batch's own dimensions in place of its first.
    pub fn unflattened(&self, x: &Tensor) -> Result<Tensor> {
        x.reshape(&[&self.shape, &x.shape()[1..]].concat())
    }
}

/// Some rows and columns of each matrix of a working copy.
pub(super) fn block(
    x: &Tensor,
    rows: impl RangeBounds<usize>,
    columns: impl RangeBounds<usize>,
) -> Tensor {
    let part = |x: &Tensor, d: usize, start: Bound<&usize>, end: Bound<&usize>| {
        let start = if let Bound::Included(&start) = start { start } else { 0 };
        let end = match end {
            Bound::Included(&last) => last + 1,
            Bound::Excluded(&end) => end,
            Bound::Unbounded => x.shape()[d],
        };
        x.narrow(d, start, end - start)
    };
    part(
        &part(x, 1, rows.start_bound(), rows.end_bound()),
        2,
        columns.start_bound(),
        columns.end_bound(),
    )
}

/// The matrices, rows and columns of a working copy.
pub(super) fn sizes(x: &Tensor) -> [usize; 3] {
    x.shape().try_into().expect("it has one batch dimension")
}

/// Whether neighbouring matrices of a working copy have neighbouring entries.
pub(super) fn is_interleaved(x: &Tensor) -> bool {
    x.strides()[0] == 1
}

impl Queue {
    pub(super) fn batch_of(&self, op: &'static str, x: &Tensor) -> Result<Batch> {
        self.check_owns("the matrix", x)?;
        let &[ref shape @ .., rows, columns] = x.shape() else {
            return Err(error!(Shape, "{op} needs matrices, not the shape {}", tuple(x.shape())));
        };
        ensure!(
            rows.max(columns) <= LONGEST && rows.min(columns) <= LONGEST_SHORT_SIDE,
            Unsupported,
            "{op} takes under 2^25 rows and columns, and a shorter side of at most 2^24, not {rows} x {columns}"
        );
        Ok(Batch {
            op,
            shape: shape.to_vec(),
            rows,
            columns,
            dtype: self.transformed_type(op, x.dtype())?.computed(),
        })
    }

    /// Room for a working copy with these matrices, rows and columns.
    pub(super) fn matrices(
        &self,
        dtype: DType,
        [count, rows, columns]: [usize; 3],
    ) -> Result<Tensor> {
        let is_many = rows <= INTERLEAVED_SIDE
            && columns <= 2 * INTERLEAVED_SIDE
            && count >= INTERLEAVED_COUNT;
        if is_many && !self.is_cpu() {
            return self.empty(dtype, &[columns, rows, count])?.permute(&[2, 1, 0]);
        }
        // Long columns start at cache lines, and an odd number of those apart.
        let line = 64 / dtype.size();
        let pitch = if rows < 256 { rows } else { (rows.div_ceil(line) | 1) * line };
        self.empty(dtype, &[count, columns, pitch])?.narrow(2, 0, rows).matrix_transpose()
    }

    pub(super) fn zero_matrices(&self, dtype: DType, sizes: [usize; 3]) -> Result<Tensor> {
        let zeros = self.matrices(dtype, sizes)?;
        self.fill(0, &zeros).map(|()| zeros)
    }

    pub(super) fn make_identity(&self, x: &Tensor) -> Result<()> {
        self.fill(0, x)?;
        self.fill(1, &x.diagonal(0)?)
    }

    /// The working copy of `x`, whose batch is that of `batch`.
    pub(super) fn working_copy(&self, batch: &Batch, x: &Tensor) -> Result<Tensor> {
        let [rows, columns] = [2, 1].map(|back| x.shape()[x.ndim() - back]);
        let copy = self.matrices(batch.dtype, [batch.count(), rows, columns])?;
        self.convert(x, &batch.unflattened(&copy)?).map(|()| copy)
    }

    /// The matrices of `x` with one batch dimension, as a view where that is possible.
    pub(super) fn in_one_batch(&self, batch: &Batch, x: &Tensor) -> Result<Tensor> {
        let shape = [&[batch.count()], &x.shape()[x.ndim() - 2..]].concat();
        match x.layout.reshaped(&shape) {
            Some(layout) if x.dtype() == batch.dtype => Ok(x.with_layout(layout)),
            _ => self.cast(x, batch.dtype)?.reshape(&shape),
        }
    }

    /// A row-major result with the batch's own dimensions.
    pub(super) fn result(&self, batch: &Batch, x: &Tensor) -> Result<Tensor> {
        self.copy(&batch.unflattened(x)?)
    }

    /// The conjugate transpose, which is a view unless `x` is complex.
    pub(super) fn adjoint(&self, x: &Tensor) -> Result<Tensor> {
        let turned = x.matrix_transpose()?;
        if x.dtype().kind() == Kind::Complex {
            self.unary(UnaryOp::Conj, &turned)
        } else {
            Ok(turned)
        }
    }

    /// A code for each matrix. The kernels write them, unless the matrices are empty.
    pub(super) fn new_codes(&self, batch: &Batch) -> Result<Tensor> {
        let codes = self.empty(DType::I32, &batch.shape)?;
        if batch.rows.min(batch.columns) == 0 {
            self.fill(0, &codes)?;
        }
        Ok(codes)
    }

    /// Waits for `codes`, and fails unless all are 0. `flaw` says what the first other one means.
    pub(super) fn check_codes(
        &self,
        op: &str,
        codes: &Tensor,
        flaw: fn(i32) -> String,
    ) -> Result<()> {
        if codes.count() > FEW_CODES {
            let greatest = self.reduce(ReduceOp::Max, codes, &ReduceOptions::default())?;
            if self.read::<i32>(&greatest)? == [0] {
                return Ok(());
            }
        }
        let values = self.read::<i32>(codes)?;
        let Some(first) = values.iter().position(|&code| code != 0) else { return Ok(()) };
        let shape = codes.shape();
        let place = |d: usize| first / shape[d + 1..].iter().product::<usize>() % shape[d];
        let index: Vec<_> = (0..shape.len()).map(place).collect();
        let which =
            if index.is_empty() { String::new() } else { format!(" at index {}", tuple(&index)) };
        Err(error!(LinAlg, "{op} has failed, since the matrix{which} {}", flaw(values[first])))
    }
}
