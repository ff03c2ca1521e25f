//! Triangular systems, and the right-hand sides of all systems.

use galileo_kernels::families::linalg::{Routine, flags};
use galileo_kernels::{BinaryOp, DType, ReduceOp};

use super::batch::{Batch, block, sizes};
use super::first_part;
use super::launch::Call;
use crate::error::ensure;
use crate::ops::operand::broadcast;
use crate::tensor::{checked_shape, tuple};
use crate::{Queue, ReduceOptions, Result, Tensor};

/// The most rows that one work-item substitutes in.
const PANEL: usize = 16;

pub(super) fn singular(pivot: i32) -> String {
    format!("is singular: its pivot {} is zero", pivot - 1)
}

/// The working copies of `a x = b`.
pub(super) struct System {
    pub batch: Batch,
    pub a: Tensor,
    /// Where `a` is broadcast, the matrices of `b` that share one lie side by side.
    pub b: Tensor,
    /// The same elements in the shape of the solution.
    pub solution: Tensor,
}

impl Queue {
    /// The batches of `a` and `b`, in their promoted type, and `b` as matrices, which it may be already.
    pub(super) fn both_sides(
        &self,
        op: &'static str,
        a: &Tensor,
        b: &Tensor,
    ) -> Result<(Batch, Batch, Tensor)> {
        let sides = if b.ndim() == 1 { b.expand_dims(&[1])? } else { b.clone() };
        let (of_a, of_b) = (self.batch_of(op, a)?, self.batch_of(op, &sides)?);
        ensure!(
            of_a.rows == of_b.rows,
            Shape,
            "{op} cannot match the shapes {} and {}",
            tuple(a.shape()),
            tuple(b.shape())
        );
        let dtype = of_a.dtype.promote(of_b.dtype);
        Ok((Batch { dtype, ..of_a }, Batch { dtype, ..of_b }, sides))
    }

    /// `b` is one vector, or matrices whose batch broadcasts with that of `a`.
    pub(super) fn system(&self, op: &'static str, a: &Tensor, b: &Tensor) -> Result<System> {
        let (batch, of_b, sides) = self.both_sides(op, a, b)?;
        let batch = batch.square()?;
        let mut shape = broadcast(op, [&batch.shape[..], &of_b.shape].into_iter())?.to_vec();
        let (rank, missing) = (shape.len(), shape.len() - batch.shape.len());
        shape.extend([of_b.rows, of_b.columns]);
        checked_shape(&shape)?;
        let (own, shared): (Vec<_>, Vec<_>) =
            (0..rank).partition(|&d| d >= missing && batch.shape[d - missing] != 1);
        let columns = shared.iter().map(|&d| shape[d]).product::<usize>() * of_b.columns;
        ensure!(
            i32::try_from(columns).is_ok(),
            Unsupported,
            "{op} takes under 2^31 right-hand sides for a matrix"
        );
        let copy = self.matrices(batch.dtype, [batch.count(), batch.rows, columns])?;

        let order = [own, vec![rank], shared, vec![rank + 1]].concat();
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &d)| places[d] = place as isize);
        let solution =
            copy.reshape(&order.iter().map(|&d| shape[d]).collect::<Vec<_>>())?.permute(&places)?;
        self.convert(&sides.broadcast_to(&shape)?, &solution)?;
        let solution = if b.ndim() == 1 { solution.select(-1, 0)? } else { solution };
        Ok(System { a: self.working_copy(&batch, a)?, batch, b: copy, solution })
    }

    /// The solution of `a x = b` for a triangular `a`, whose other triangle is ignored. If `is_unit`,
    /// its diagonal is taken to be 1. Otherwise this waits, and fails if that holds a zero. Shapes
    /// and types are as in [`Queue::solve`].
    pub fn solve_triangular(
        &self,
        a: &Tensor,
        b: &Tensor,
        is_lower: bool,
        is_unit: bool,
    ) -> Result<Tensor> {
        let system = self.system("solve_triangular", a, b)?;
        let kind = (flags::LOWER * i32::from(is_lower)) | (flags::UNIT * i32::from(is_unit));
        self.substitute(&system.a, kind, &system.b)?;
        if !is_unit {
            let zeros = self.binary(BinaryOp::Equal, &a.diagonal(0)?, 0)?;
            let codes =
                self.reduce(ReduceOp::Any, &zeros, &ReduceOptions::default().axes(&[-1]))?;
            self.check_codes(system.batch.op, &self.cast(&codes, DType::I32)?, |_| {
                "is singular: its diagonal has a zero".into()
            })?;
        }
        self.copy(&system.solution)
    }

    /// Solves `a x = b` in place. `kind` has the [`flags`] of `a`.
    pub(super) fn substitute(&self, a: &Tensor, kind: i32, b: &Tensor) -> Result<()> {
        let [_, size, others] = sizes(b);
        let by_rows = size > PANEL && !self.is_cpu();
        let panel = if by_rows { self.context().target().group() } else { PANEL };
        if size <= panel || b.count() == 0 {
            return self.run_routine(
                if by_rows { Routine::SubstituteRows } else { Routine::Substitute },
                a,
                Call { b: Some(b), others, flags: kind, ..Call::default() },
            );
        }
        let (top, bottom) = (0..first_part(size, panel), first_part(size, panel)..size);
        let (first, second) = if kind & flags::LOWER != 0 { (top, bottom) } else { (bottom, top) };
        let [solved, rest] = [&first, &second].map(|rows| block(b, rows.clone(), ..));
        self.substitute(&block(a, first.clone(), first.clone()), kind, &solved)?;
        self.subtract_product(
            &rest,
            &block(a, second.clone(), first),
            &solved,
            [kind & flags::CONJUGATED != 0, false],
        )?;
        self.substitute(&block(a, second.clone(), second), kind, &rest)
    }
}
