//! Householder's QR factorization, and products of reflections.
//!
//! The reflections `I - u u^H` of the columns of V multiply to `I - V S^-1 V^H`, where S is the
//! upper triangle of `V^H V` with a diagonal of ones.

use galileo_kernels::families::linalg::{Routine, flags};
use galileo_kernels::{BinaryOp, Kind, UnaryOp};

use super::batch::{Batch, block, sizes};
use super::launch::Call;
use super::{SMALL, first_part};
use crate::{Queue, Result, Tensor};

/// The columns of a panel of a large matrix.
const PANEL: usize = 8;

/// The most reflections that are applied at once.
const BLOCK: usize = 128;

/// The most rows of a matrix of few columns that one launch takes whole.
const SHORT: usize = 128;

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

    /// The first `width` columns of Q, and R with all its rows. `x` may be the batch's transpose.
    pub(super) fn orthogonal_factors(
        &self,
        batch: &Batch,
        x: &Tensor,
        width: usize,
    ) -> Result<(Tensor, Tensor)> {
        let a = self.working_copy(batch, x)?;
        let [count, rows, columns] = sizes(&a);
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
            let end = done + if left <= PANEL { left } else { first_part(left, PANEL).min(BLOCK) };
            let [panel, reflections] = [a, v].map(|x| block(x, done.., done..end));
            if end - done <= PANEL {
                self.run_routine(
                    Routine::Qr,
                    &panel,
                    Call { b: Some(&reflections), ..Call::default() },
                )?;
            } else {
                self.triangularize(&panel, &reflections)?;
            }
            self.reflect(&reflections, true, &block(a, done.., end..))?;
            done = end;
        }
        Ok(())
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
        let count = sizes(v)[2];
        (0..count).step_by(BLOCK).rev().try_for_each(|first| {
            let top = first + shift;
            self.reflect(
                &block(v, top.., first..count.min(first + BLOCK)),
                false,
                &block(q, top.., top..),
            )
        })
    }
}
