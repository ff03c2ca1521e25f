//! Householder's QR factorization, and products of reflections.
//!
//! The reflections `I - u u^H` of the columns of V multiply to `I - V S^-1 V^H`, where S is the
//! upper triangle of `V^H V` with a diagonal of ones.

use galileo_kernels::families::linalg::{Routine, flags};
use galileo_kernels::{BinaryOp, Kind, UnaryOp};

use super::batch::{Batch, block, sizes};
use super::launch::Call;
use super::{SMALL, first_part, unblocked_columns};
use crate::{MatmulOptions, Queue, Result, Tensor};

/// The columns of a CPU's panel of a large matrix.
const PANEL: usize = 8;

/// The most reflections that are applied at once.
const BLOCK: usize = 128;

/// The most rows of a matrix of few columns that one launch takes whole.
const SHORT: usize = 128;

/// The fewest rows in a slice of a tall matrix.
const SLICE_ROWS: usize = 1024;

impl Queue {
    /// The factors `Q`, with orthonormal columns, and `R`, upper triangular with a real diagonal, of
    /// each matrix. `Q` is square if `is_complete`, and otherwise no wider than the matrix.
    pub fn qr(&self, x: &Tensor, is_complete: bool) -> Result<[Tensor; 2]> {
        let batch = self.batch_of("qr", x)?;
        let width = if is_complete { batch.rows } else { batch.rows.min(batch.columns) };
        let (q, r) = self.orthogonal_factors(&batch, x, width)?;
        Ok([self.result(&batch, &q)?, self.result(&batch, &block(&r, ..width, ..))?])
    }

    /// The `R` of [`Queue::qr`] alone, no taller than it is wide.
    pub fn qr_r(&self, x: &Tensor) -> Result<Tensor> {
        let batch = self.batch_of("qr", x)?;
        let (_, r) = self.orthogonal_factors(&batch, x, 0)?;
        self.result(&batch, &block(&r, ..batch.rows.min(batch.columns), ..))
    }

    /// The first `width` columns of Q, and R with at least as many rows as it has columns or Q does.
    /// `x` may be the batch's transpose.
    pub(super) fn orthogonal_factors(
        &self,
        batch: &Batch,
        x: &Tensor,
        width: usize,
    ) -> Result<(Tensor, Tensor)> {
        let (count, [rows, columns]) =
            (batch.count(), [2, 1].map(|back| x.shape()[x.ndim() - back]));
        let height = SLICE_ROWS.max(16 * columns);
        let is_idle = count < self.context().target().compute_units;
        let fewest_slices = if self.is_cpu() { 8 } else { 4 };
        if rows >= fewest_slices * height && count * columns > 0 && width <= columns && is_idle {
            return self.factors_by_slices(&self.in_one_batch(batch, x)?, batch, height, width);
        }
        let a = self.working_copy(batch, x)?;
        let (steps, q) = (rows.min(columns), self.matrices(batch.dtype, [count, rows, width])?);
        if rows <= SHORT && (1..=SMALL).contains(&columns) {
            let v = self.matrices(batch.dtype, [count, rows, steps])?;
            let call = Call {
                b: Some(&v),
                c: (width > 0).then_some(&q),
                others: width,
                ..Call::default()
            };
            self.run_routine(Routine::Qr, &a, call)?;
        } else {
            let v = self.zero_matrices(batch.dtype, [count, rows, steps])?;
            self.triangularize(&a, &v)?;
            self.accumulate(&v, 0, &q)?;
        }
        if batch.dtype.kind() == Kind::Complex {
            self.move_phases(&block(&q, .., ..width.min(steps)), &block(&a, ..steps, ..))?;
        }
        Ok((q, a))
    }

    /// The same for tall matrices. Slices of `height` rows are factored side by side, and then their R's
    /// on top of the rows that are left over.
    fn factors_by_slices(
        &self,
        x: &Tensor,
        batch: &Batch,
        height: usize,
        width: usize,
    ) -> Result<(Tensor, Tensor)> {
        let [count, rows, columns] = sizes(x);
        let slices = rows / height;
        let sliced = |x: &Tensor, height: usize| {
            block(x, ..slices * height, ..).reshape(&[count, slices, height, sizes(x)[2]])
        };
        let of_slices = Batch { shape: vec![count, slices], rows: height, columns, ..*batch };
        let (inner, r) = self.orthogonal_factors(&of_slices, &sliced(x, height)?, width)?;

        let (done, kept) = (slices * height, slices * columns);
        let of_rest = Batch { shape: vec![count], rows: kept + rows - done, columns, ..*batch };
        let rest = self.matrices(batch.dtype, [count, of_rest.rows, columns])?;
        self.convert(&of_slices.unflattened(&block(&r, ..columns, ..))?, &sliced(&rest, columns)?)?;
        self.convert(&block(x, done.., ..), &block(&rest, kept.., ..))?;
        let (outer, r) = self.orthogonal_factors(&of_rest, &rest, width)?;

        let q = self.empty(batch.dtype, &[count, rows, width])?;
        if width > 0 {
            let (inner, options) = (of_slices.unflattened(&inner)?, MatmulOptions::default());
            self.matmul_into(&inner, &sliced(&outer, columns)?, &options, &sliced(&q, height)?)?;
            self.convert(&block(&outer, kept.., ..), &block(&q, done.., ..))?;
        }
        Ok((q, r))
    }

    /// Makes the diagonal of `r` real, and multiplies the columns of `q`, if any, to make up for that.
    fn move_phases(&self, q: &Tensor, r: &Tensor) -> Result<()> {
        let diagonal = r.diagonal(0)?;
        let phases = self.where_(&diagonal, &self.unary(UnaryOp::Sign, &diagonal)?, 1)?;
        if q.count() > 0 {
            self.binary_into(BinaryOp::Multiply, q, &phases.expand_dims(&[1])?, q)?;
        }
        self.binary_into(
            BinaryOp::Multiply,
            r,
            &self.unary(UnaryOp::Conj, &phases)?.expand_dims(&[2])?,
            r,
        )?;
        self.fill(0, &diagonal.imag()?)
    }

    /// Replaces `a` by R, and writes the reflections to `v`, which is zero.
    fn triangularize(&self, a: &Tensor, v: &Tensor) -> Result<()> {
        let (steps, mut done) = (sizes(v)[2], 0);
        while done < steps {
            let left = steps - done;
            let most = if self.is_cpu() { PANEL } else { unblocked_columns(a) };
            let end = done + if left <= most { left } else { first_part(left, most).min(BLOCK) };
            let [panel, reflections] = [a, v].map(|x| block(x, done.., done..end));
            if end - done > most {
                self.triangularize(&panel, &reflections)?;
            } else if self.is_cpu() {
                let call = Call { b: Some(&reflections), ..Call::default() };
                self.run_routine(Routine::Qr, &panel, call)?;
            } else {
                self.triangularize_by_panels(&panel, &reflections)?;
            }
            self.reflect(&reflections, true, &block(a, done.., end..))?;
            done = end;
        }
        Ok(())
    }

    /// The same without matrix products, for an `a` that is not wide, on a GPU.
    fn triangularize_by_panels(&self, a: &Tensor, v: &Tensor) -> Result<()> {
        let ([count, _, columns], panel) = (sizes(a), self.kernel_sizes(a).panel);
        let products = self.empty(a.dtype(), &[count, panel, panel])?;
        (0..columns).step_by(panel).try_for_each(|first| {
            let next = columns.min(first + panel);
            let reflections = block(v, first.., first..next);
            let call = Call { b: Some(&reflections), c: Some(&products), ..Call::default() };
            self.run_routine(Routine::QrPanel, &block(a, first.., first..next), call)?;
            self.run_routine(Routine::QrUpdate, &block(a, first.., next..), call)
        })
    }

    /// Multiplies `c` by the product of the reflections of `v`, or by its adjoint.
    fn reflect(&self, v: &Tensor, is_adjoint: bool, c: &Tensor) -> Result<()> {
        if c.count() == 0 {
            return Ok(());
        }
        let (gram, weights) = (self.adjoint_product(v, v)?, self.adjoint_product(v, c)?);
        self.substitute(&gram, flags::UNIT | (flags::LOWER * i32::from(is_adjoint)), &weights)?;
        self.subtract_product(c, v, &weights, [false; 2])
    }

    /// Makes `q` the first columns of the product of the reflections of `v`. Those start `shift` rows
    /// below its diagonal.
    pub(super) fn accumulate(&self, v: &Tensor, shift: usize, q: &Tensor) -> Result<()> {
        if q.count() == 0 {
            return Ok(());
        }
        self.make_identity(q)?;
        blocks_from_last(v, shift)
            .try_for_each(|(top, v)| self.reflect(&v, false, &block(q, top.., top..)))
    }

    /// Multiplies `c` by that product.
    pub(super) fn reflect_all(&self, v: &Tensor, shift: usize, c: &Tensor) -> Result<()> {
        blocks_from_last(v, shift)
            .try_for_each(|(top, v)| self.reflect(&v, false, &block(c, top.., ..)))
    }
}

/// The blocks of the reflections of `v`, each with the first row that it changes.
fn blocks_from_last(v: &Tensor, shift: usize) -> impl Iterator<Item = (usize, Tensor)> {
    let count = sizes(v)[2];
    let own = move |first: usize| block(v, first + shift.., first..count.min(first + BLOCK));
    (0..count).step_by(BLOCK).rev().map(move |first| (first + shift, own(first)))
}
