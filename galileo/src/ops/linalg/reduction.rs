//! Reduces large matrices to three or two diagonals by reflections.
//!
//! Within a panel the matrix stays as it was, and stands for `A - P Z^T`, where P and Z gain two
//! columns at each step. One product then brings the rest of it up to date. That takes about ten
//! launches for each step, so on a GPU all but the largest matrices are updated at each step, in two.

use galileo_kernels::UnaryOp;
use galileo_kernels::families::linalg::{Routine, flags};

use super::batch::{block, sizes};
use super::launch::Call;
use crate::{MatmulOptions, Queue, Result, Tensor};

/// The steps of a panel.
const PANEL: usize = 32;

/// The most rows of a matrix that a GPU reduces without panels.
const UNBLOCKED_SIDE: usize = 4096;

/// A square matrix `a - p z^T`, of whose factors `used` columns count.
struct Deferred {
    a: Tensor,
    p: Tensor,
    z: Tensor,
    used: usize,
}

impl Deferred {
    fn new(queue: &Queue, a: &Tensor) -> Result<Self> {
        let [count, size, _] = sizes(a);
        let factor = || queue.zero_matrices(a.dtype(), [count, size, 2 * PANEL]);
        Ok(Self { a: a.clone(), p: factor()?, z: factor()?, used: 0 })
    }

    fn transposed(self) -> Result<Self> {
        Ok(Self { a: self.a.matrix_transpose()?, p: self.z, z: self.p, used: self.used })
    }

    /// Brings a column up to date, from the row `top` down.
    fn update_column(&self, queue: &Queue, top: usize, column: usize) -> Result<()> {
        let row = block(&self.z, column..=column, ..self.used).matrix_transpose()?;
        queue.subtract_product(
            &block(&self.a, top.., column..=column),
            &block(&self.p, top.., ..self.used),
            &row,
            [false; 2],
        )
    }

    /// Annihilates a column that is up to date below the row `top`, by the reflection `u`. That
    /// becomes the next column of `p`. That of `z`, which this gives from after `column`, becomes
    /// `u^H` times the matrix.
    fn annihilate(
        &mut self,
        queue: &Queue,
        top: usize,
        column: usize,
        u: &Tensor,
    ) -> Result<Tensor> {
        let Self { a, p, z, used } = &*self;
        queue.run_routine(
            Routine::Qr,
            &block(a, top.., column..=column),
            Call { b: Some(u), ..Call::default() },
        )?;
        let (next, sums) = (column + 1, block(z, column + 1.., *used..=*used));
        let by_conjugate = MatmulOptions::default().conjugate(false, true);
        queue.matmul_into(&block(a, top.., next..).matrix_transpose()?, u, &by_conjugate, &sums)?;
        if *used > 0 {
            let weights =
                queue.matmul(&block(p, top.., ..*used).matrix_transpose()?, u, &by_conjugate)?;
            queue.subtract_product(&sums, &block(z, next.., ..*used), &weights, [false; 2])?;
        }
        queue.convert(u, &block(p, top.., *used..=*used))?;
        self.used += 1;
        Ok(sums)
    }

    /// Brings the matrix up to date from `first` on its diagonal, if the panel is full or the last.
    fn end_step(&mut self, queue: &Queue, first: usize, is_last: bool) -> Result<()> {
        if self.used == 2 * PANEL || is_last {
            let [p, z] = [&self.p, &self.z].map(|x| block(x, first.., ..self.used));
            queue.subtract_product(
                &block(&self.a, first.., first..),
                &p,
                &z.matrix_transpose()?,
                [false; 2],
            )?;
            self.used = 0;
        }
        Ok(())
    }
}

impl Queue {
    fn is_unblocked(&self, a: &Tensor) -> bool {
        !self.is_cpu() && sizes(a)[1] <= UNBLOCKED_SIDE
    }

    /// Takes a step for each of the `reflections`, which it writes. Without the flag HERMITIAN in `flags`,
    /// the steps alternate between columns and rows.
    fn reduce_by_steps(
        &self,
        a: &Tensor,
        flags: i32,
        reflections: impl Iterator<Item = Tensor>,
    ) -> Result<()> {
        let [count, size, _] = sizes(a);
        let (pending, mut rest) = (self.zero_matrices(a.dtype(), [count, size, 4])?, a.clone());
        let mut call = Call { c: Some(&pending), flags, ..Call::default() };
        for u in reflections {
            self.run_routine(Routine::BeginStep, &rest, Call { b: Some(&u), others: 1, ..call })?;
            self.run_routine(Routine::EndStep, &rest, call)?;
            call.offset = 2 - call.offset;
            rest = match flags {
                flags::HERMITIAN => block(&rest, 1.., 1..),
                _ => block(&rest, .., 1..).matrix_transpose()?,
            };
        }
        self.run_routine(Routine::BeginStep, &rest, call)
    }

    /// Leaves the diagonal and the one below it in the Hermitian `a`. `v` is zero, and gets a
    /// reflection for all but the last column.
    pub(super) fn tridiagonalize(&self, a: &Tensor, v: &Tensor) -> Result<()> {
        let steps = sizes(v)[2];
        if self.is_unblocked(a) {
            return self.reduce_by_steps(
                a,
                flags::HERMITIAN,
                (0..steps).map(|k| block(v, k + 1.., k..=k)),
            );
        }
        let mut rest = Deferred::new(self, a)?;
        for k in 0..steps {
            let u = block(v, k + 1.., k..=k);
            rest.update_column(self, k, k)?;
            // The two-sided reflection subtracts u w^H + w u^H. This becomes the conjugate of w.
            let w = rest.annihilate(self, k + 1, k, &u)?;
            let half =
                self.matmul(&u.matrix_transpose()?, &w, &MatmulOptions::default().alpha(0.5))?;
            self.subtract_product(&w, &u, &half, [true, false])?;
            let [p, z] = [&rest.p, &rest.z].map(|x| block(x, k + 1.., rest.used..=rest.used));
            self.unary_into(UnaryOp::Conj, &w, &p)?;
            self.unary_into(UnaryOp::Conj, &u, &z)?;
            rest.used += 1;
            rest.end_step(self, k + 1, k + 1 == steps)?;
        }
        Ok(())
    }

    /// Leaves the diagonal and the one above it in `a`. The reflections from the left and from the
    /// right go to `sides`, as in [`Queue::tridiagonalize`].
    pub(super) fn bidiagonalize(&self, a: &Tensor, sides: [&Tensor; 2]) -> Result<()> {
        let steps = sizes(sides[0])[2];
        if self.is_unblocked(a) {
            let both = |k: usize| [0, 1].map(|side| block(sides[side], k + side.., k..=k));
            return self.reduce_by_steps(a, 0, (0..steps).flat_map(both));
        }
        let mut rest = Deferred::new(self, a)?;
        for k in 0..steps {
            for (top, v) in (k..).zip(sides) {
                rest.update_column(self, top, k)?;
                rest.annihilate(self, top, k, &block(v, top.., k..=k))?;
                rest = rest.transposed()?;
            }
            rest.end_step(self, k + 1, k + 1 == steps)?;
        }
        Ok(())
    }
}
