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

/// What has been checked of `a x = b`. Both batches have the promoted type.
pub(super) struct Sides {
    pub of_a: Batch,
    pub of_b: Batch,
    /// As matrices, which it may have been already.
    pub b: Tensor,
    is_vector: bool,
}

impl Sides {
    pub fn square(self) -> Result<Self> {
        Ok(Self { of_a: self.of_a.square()?, ..self })
    }

    /// The solution `x` without its last dimension, if `b` was a vector.
    pub fn like_b(&self, x: Tensor) -> Result<Tensor> {
        if self.is_vector { x.select(-1, 0) } else { Ok(x) }
    }
}

/// The working copies of `a x = b`.
pub(super) struct System {
    pub a: Tensor,
    /// Where `a` is broadcast, the matrices of `b` that share one lie side by side.
    pub b: Tensor,
    /// The same elements in the shape of the solution.
    pub solution: Tensor,
}

impl Queue {
    /// `b` is one vector, or matrices with the rows of `a`.
    pub(super) fn both_sides(&self, op: &'static str, a: &Tensor, b: &Tensor) -> Result<Sides> {
        let is_vector = b.ndim() == 1;
        let sides = if is_vector { b.expand_dims(&[1])? } else { b.clone() };
        let (of_a, of_b) = (self.batch_of(op, a)?, self.batch_of(op, &sides)?);
        ensure!(
            of_a.rows == of_b.rows,
            Shape,
            "{op} cannot match the shapes {} and {}",
            tuple(a.shape()),
            tuple(b.shape())
        );
        let dtype = of_a.dtype.promote(of_b.dtype);
        Ok(Sides {
            of_a: Batch { dtype, ..of_a },
            of_b: Batch { dtype, ..of_b },
            b: sides,
            is_vector,
        })
    }

    /// `a` is square, and the batch of `b` must broadcast with its own.
    pub(super) fn system(&self, a: &Tensor, sides: &Sides) -> Result<System> {
        let Sides { of_a: batch @ Batch { op, .. }, of_b, b, .. } = sides;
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
        self.convert(&b.broadcast_to(&shape)?, &solution)?;
        Ok(System { a: self.working_copy(batch, a)?, b: copy, solution: sides.like_b(solution)? })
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
        let sides = self.both_sides("solve_triangular", a, b)?.square()?;
        let system = self.system(a, &sides)?;
        let kind = (flags::LOWER * i32::from(is_lower)) | (flags::UNIT * i32::from(is_unit));
        self.substitute(&system.a, kind, &system.b)?;
        if !is_unit {
            let zeros = self.binary(BinaryOp::Equal, &a.diagonal(0)?, 0)?;
            let codes =
                self.reduce(ReduceOp::Any, &zeros, &ReduceOptions::default().axes(&[-1]))?;
            self.check_codes(sides.of_a.op, &self.cast(&codes, DType::I32)?, |_| {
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
