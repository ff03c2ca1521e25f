//! LU factorization with partial pivoting, and what follows from it.

use std::ops::Range;

use galileo_kernels::families::linalg::{Routine, Sizes, flags};
use galileo_kernels::{BinaryOp, DType, ReduceOp, UnaryOp};

use super::batch::{Batch, block, sizes};
use super::launch::{Call, systems_in_group};
use super::triangular::singular;
use super::{SMALL, first_part, unblocked_columns};
use crate::{Queue, ReduceOptions, Result, Tensor};

/// The columns of a CPU's panel of a large matrix.
const PANEL: usize = 8;

const UNIT_LOWER: i32 = flags::LOWER | flags::UNIT;

/// What a factorization writes beside the factors.
struct Pivoting {
    pivots: Tensor,
    codes: Tensor,
}

impl Pivoting {
    fn call(&self, offset: usize) -> Call<'_> {
        Call { pivots: Some(&self.pivots), codes: Some(&self.codes), offset, ..Call::default() }
    }
}

impl Queue {
    /// The factorization `P A = L U` of each matrix, without waiting, as three tensors:
    ///
    /// - `U`, with `L` below it, whose diagonal of ones is left out;
    /// - the pivots, as i64: step `k` has swapped row `k` with the row of pivot `k`;
    /// - an i32 code: 0, or the number from 1 of the first zero on the diagonal of `U`.
    pub fn lu(&self, x: &Tensor) -> Result<[Tensor; 3]> {
        let batch = self.batch_of("lu", x)?;
        let (a, Pivoting { pivots, codes }) = self.factored(&batch, x)?;
        Ok([self.result(&batch, &a)?, batch.unflattened(&pivots)?, codes])
    }

    /// The solution of `a x = b`, where `b` is one vector, or matrices whose batch broadcasts with
    /// that of `a`. It waits, and fails as [`crate::ErrorKind::LinAlg`] if a matrix is singular.
    pub fn solve(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        let [x, codes] = self.solve_with_codes(a, b)?;
        self.check_codes("solve", &codes, singular).map(|()| x)
    }

    /// The same without waiting, and the codes of [`Queue::lu`].
    pub fn solve_with_codes(&self, a: &Tensor, b: &Tensor) -> Result<[Tensor; 2]> {
        let sides = self.both_sides("solve", a, b)?.square()?;
        let (batch, of_b) = (&sides.of_a, &sides.of_b);
        if self.solves_at_once(batch, of_b.columns) && batch.shape.ends_with(&of_b.shape) {
            let b =
                sides.b.broadcast_to(&[&batch.shape[..], &[of_b.rows, of_b.columns]].concat())?;
            let [x, codes] = self.solve_small(batch, a, Some(&self.in_one_batch(batch, &b)?))?;
            return Ok([sides.like_b(x)?, codes]);
        }
        let system = self.system(a, &sides)?;
        let codes = self.solve_in_place(batch, &system.a, &system.b)?;
        Ok([self.copy(&system.solution)?, codes])
    }

    /// The inverse of each matrix. It waits and fails as [`Queue::solve`] does.
    pub fn inv(&self, x: &Tensor) -> Result<Tensor> {
        let [inverse, codes] = self.inv_with_codes(x)?;
        self.check_codes("inv", &codes, singular).map(|()| inverse)
    }

    /// The same without waiting, and the codes of [`Queue::lu`].
    pub fn inv_with_codes(&self, x: &Tensor) -> Result<[Tensor; 2]> {
        let batch = self.batch_of("inv", x)?.square()?;
        if self.solves_at_once(&batch, batch.columns) {
            return self.solve_small(&batch, x, None);
        }
        let a = self.working_copy(&batch, x)?;
        let inverse = self.matrices(batch.dtype, sizes(&a))?;
        self.make_identity(&inverse)?;
        let codes = self.solve_in_place(&batch, &a, &inverse)?;
        Ok([self.result(&batch, &inverse)?, codes])
    }

    /// The determinant of each matrix.
    pub fn det(&self, x: &Tensor) -> Result<Tensor> {
        let factors = self.factors_of_determinant("det", x)?;
        self.reduce(ReduceOp::Prod, &factors, &ReduceOptions::default().axes(&[-1]))
    }

    /// Each determinant divided by its size, or 0, and the natural logarithm of that size.
    pub fn slogdet(&self, x: &Tensor) -> Result<[Tensor; 2]> {
        let (factors, last) =
            (self.factors_of_determinant("slogdet", x)?, ReduceOptions::default().axes(&[-1]));
        let sign = self.reduce(ReduceOp::Prod, &self.unary(UnaryOp::Sign, &factors)?, &last)?;
        let logarithms = self.unary(UnaryOp::Log, &self.unary(UnaryOp::Abs, &factors)?)?;
        Ok([self.unary(UnaryOp::Sign, &sign)?, self.reduce(ReduceOp::Sum, &logarithms, &last)?])
    }

    /// The diagonal of `U`, negated where a step has swapped rows.
    fn factors_of_determinant(&self, op: &'static str, x: &Tensor) -> Result<Tensor> {
        let batch = self.batch_of(op, x)?.square()?;
        let (a, Pivoting { pivots, .. }) = self.factored(&batch, x)?;
        let (diagonal, steps) = (a.diagonal(0)?, self.arange(0, batch.rows as i64, 1, DType::I64)?);
        let is_kept = self.binary(BinaryOp::Equal, &pivots, &steps)?;
        batch.unflattened(&self.where_(
            &is_kept,
            &diagonal,
            &self.unary(UnaryOp::Negative, &diagonal)?,
        )?)
    }

    fn new_pivoting(&self, batch: &Batch) -> Result<Pivoting> {
        let pivots = self.empty(DType::I64, &[batch.count(), batch.rows.min(batch.columns)])?;
        Ok(Pivoting { pivots, codes: self.new_codes(batch)? })
    }

    fn factored(&self, batch: &Batch, x: &Tensor) -> Result<(Tensor, Pivoting)> {
        let (a, pivoting) = (self.working_copy(batch, x)?, self.new_pivoting(batch)?);
        self.factor_rows(&a, None, &pivoting)?;
        Ok((a, pivoting))
    }

    /// Whether [`Routine::Solve`] takes the systems of `batch` with so many right-hand sides.
    fn solves_at_once(&self, batch: &Batch, others: usize) -> bool {
        let target = self.context().target();
        let fits = || match target.is_cpu() {
            true => 2 * batch.count() >= Sizes::of(batch.dtype, target).lanes,
            false => systems_in_group(batch.dtype, batch.rows, others, target) > 0,
        };
        [batch.rows, others].iter().all(|size| (1..=SMALL).contains(size)) && fits()
    }

    /// The solutions, or without `b` the inverses, and the codes. It needs no working copies.
    fn solve_small(&self, batch: &Batch, a: &Tensor, b: Option<&Tensor>) -> Result<[Tensor; 2]> {
        let a = self.in_one_batch(batch, a)?;
        let (x, codes) =
            (self.empty(batch.dtype, b.unwrap_or(&a).shape())?, self.new_codes(batch)?);
        let (others, flags) = (sizes(&x)[2], b.map_or(flags::IDENTITY, |_| 0));
        let call = Call { b, c: Some(&x), codes: Some(&codes), others, flags, ..Call::default() };
        self.run_routine(Routine::Solve, &a, call)?;
        Ok([batch.unflattened(&x)?, codes])
    }

    /// Gives the codes.
    fn solve_in_place(&self, batch: &Batch, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        let (pivoting, [_, size, others]) = (self.new_pivoting(batch)?, sizes(b));
        if size.max(others) <= SMALL && others > 0 {
            self.run_routine(Routine::Lu, a, Call { b: Some(b), others, ..pivoting.call(0) })?;
        } else {
            self.factor_rows(a, Some(b).filter(|_| others > 0), &pivoting)?;
            self.substitute(a, UNIT_LOWER, b)?;
            self.substitute(a, 0, b)?;
        }
        Ok(pivoting.codes)
    }

    /// Factors the whole of `a`, and swaps the rows of `b` with its own.
    fn factor_rows(&self, a: &Tensor, b: Option<&Tensor>, pivoting: &Pivoting) -> Result<()> {
        let [_, rows, columns] = sizes(a);
        let steps = rows.min(columns);
        if self.is_cpu() || rows <= SMALL {
            self.eliminate(&block(a, .., ..steps), 0, pivoting)?;
            for x in [&block(a, .., steps..)].into_iter().chain(b) {
                self.swap_rows(x, steps, 0, pivoting)?;
            }
        } else {
            self.eliminate_by_panels(a, b, 0..steps, pivoting)?;
        }
        self.update_beside(a, steps)
    }

    /// Factors some `columns` of `a` on a GPU. Each panel swaps whole rows of `a` and of `b` at once.
    fn eliminate_by_panels(
        &self,
        a: &Tensor,
        b: Option<&Tensor>,
        columns: Range<usize>,
        pivoting: &Pivoting,
    ) -> Result<()> {
        let (Range { start, end }, most) = (columns, unblocked_columns(a));
        if end - start > most {
            let cut = first_part(end - start, most);
            self.eliminate_by_panels(a, b, start..start + cut, pivoting)?;
            self.update_beside(&block(a, start.., start..end), cut)?;
            return self.eliminate_by_panels(a, b, start + cut..end, pivoting);
        }
        let (panel, others) = (self.kernel_sizes(a).panel, b.map_or(0, |b| sizes(b)[2]));
        (start..end).step_by(panel).try_for_each(|first| {
            let (next, call) = (end.min(first + panel), pivoting.call(first));
            self.run_routine(Routine::LuPanel, &block(a, first.., first..next), call)?;
            self.run_routine(
                Routine::LuUpdate,
                a,
                Call { b, others, updated: end - next, codes: None, ..call },
            )
        })
    }

    /// Factors `a`, which is not wide, and starts at `offset` on the diagonal of its matrix.
    fn eliminate(&self, a: &Tensor, offset: usize, pivoting: &Pivoting) -> Result<()> {
        let [_, rows, columns] = sizes(a);
        if columns <= PANEL || rows <= SMALL {
            return self.run_routine(Routine::Lu, a, pivoting.call(offset));
        }
        let cut = first_part(columns, PANEL);
        self.eliminate(&block(a, .., ..cut), offset, pivoting)?;
        self.swap_rows(&block(a, .., cut..), cut, offset, pivoting)?;
        self.update_beside(a, cut)?;
        self.eliminate(&block(a, cut.., cut..), offset + cut, pivoting)?;
        self.swap_rows(&block(a, cut.., ..cut), columns - cut, offset + cut, pivoting)
    }

    /// Applies the elimination of the first `done` columns to the others, whose rows have been swapped.
    fn update_beside(&self, a: &Tensor, done: usize) -> Result<()> {
        let upper = block(a, ..done, done..);
        self.substitute(&block(a, ..done, ..done), UNIT_LOWER, &upper)?;
        self.subtract_product(
            &block(a, done.., done..),
            &block(a, done.., ..done),
            &upper,
            [false; 2],
        )
    }

    /// Applies `count` pivots from `offset` on to `x`, whose first row is that one.
    fn swap_rows(
        &self,
        x: &Tensor,
        count: usize,
        offset: usize,
        pivoting: &Pivoting,
    ) -> Result<()> {
        self.run_routine(
            Routine::SwapRows,
            x,
            Call { others: count, codes: None, ..pivoting.call(offset) },
        )
    }
}
