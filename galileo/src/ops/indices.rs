//! What the ops share that take tensors of indices.

use std::sync::OnceLock;

use galileo_kernels::{BinaryOp, DType, Kind, MAX_DIMS, ReduceOp};

use super::operand::broadcast;
use crate::error::ensure;
use crate::tensor::{Layout, axis_index, tuple};
use crate::{Expr, Fused, Operand, Queue, ReduceOptions, Result, Tensor};

/// The distance in memory that `count` indices lead to, or -1 where one is out of range. The
/// arguments are the distance for indices of 0, then each index with its size and its stride.
fn distances(count: usize) -> &'static Fused {
    static KNOWN: [OnceLock<Fused>; MAX_DIMS + 1] = [const { OnceLock::new() }; MAX_DIMS + 1];
    KNOWN[count].get_or_init(|| {
        let (mut distance, mut is_outside) = (Expr::argument(0), Expr::from(false));
        for first in (1..).step_by(3).take(count) {
            let [given, size, stride] = [0, 1, 2].map(|i| Expr::argument(first + i));
            let index = given.cast(DType::I64);
            let index = given.binary(BinaryOp::Less, 0).where_(&index + &size, &index);
            is_outside = is_outside
                | index.binary(BinaryOp::Less, 0)
                | index.binary(BinaryOp::GreaterEqual, size);
            distance = distance + index * stride;
        }
        Fused::new(&[is_outside.where_(-1, distance)]).expect("it is within the limits")
    })
}

impl Queue {
    /// Checks `indices` for an axis of `size`. If the context checks their values, one that is out
    /// of range becomes an error at a later wait.
    pub(super) fn check_indices(&self, op: &str, indices: &Tensor, size: usize) -> Result<()> {
        self.check_owns("indices", indices)?;
        let dtype = indices.dtype();
        let is_integer = matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
        ensure!(is_integer, Type, "{op} needs integer indices, not {dtype}");
        if !self.context().checks_indices() || indices.count() == 0 || size == 0 {
            return Ok(());
        }
        let wide = if dtype.kind() == Kind::Signed { DType::I64 } else { DType::U64 };
        self.watch_indices(op, &self.least_and_greatest(indices, wide)?, size)
    }

    /// Checks a tensor of `indices` for each dimension of `x` from `axis` on, and gives that one.
    pub(super) fn check_indexed(
        &self,
        op: &str,
        x: &Tensor,
        indices: &[&Tensor],
        axis: isize,
    ) -> Result<usize> {
        let (d, count) = (axis_index(axis, x.ndim())?, indices.len());
        ensure!(
            (1..=x.ndim() - d).contains(&count),
            Shape,
            "{op} has indices for {count} axes, from axis {axis} of {}",
            tuple(x.shape())
        );
        if count > 1 {
            broadcast(op, indices.iter().map(|each| each.shape()))?;
        }
        for (each, &size) in indices.iter().zip(&x.shape()[d..]) {
            self.check_indices(op, each, size)?;
        }
        Ok(d)
    }

    /// Where in `layout` the `indices` lead, one for each of its dimensions, or -1 if nowhere.
    pub(super) fn distances(&self, indices: &[&Tensor], layout: &Layout) -> Result<Tensor> {
        let mut arguments = vec![Operand::from(layout.offset as i64)];
        for (i, &each) in indices.iter().enumerate() {
            arguments.push(each.into());
            arguments.extend([layout.shape[i] as i64, layout.strides[i] as i64].map(Operand::from));
        }
        Ok(self.evaluate(distances(indices.len()), &arguments)?.remove(0))
    }

    /// As [`Queue::distances`], for the row-major layout of `shape`.
    pub(super) fn row_major_places(&self, indices: &[&Tensor], shape: &[usize]) -> Result<Tensor> {
        self.distances(indices, &Layout::row_major(shape)?)
    }

    /// A vector of the least and the greatest element of `x`, in `dtype`.
    pub(super) fn least_and_greatest(&self, x: &Tensor, dtype: DType) -> Result<Tensor> {
        let both = self.empty(dtype, &[2])?;
        for (place, op) in [(0, ReduceOp::Min), (1, ReduceOp::Max)] {
            self.convert(&self.reduce(op, x, &ReduceOptions::default())?, &both.select(0, place)?)?;
        }
        Ok(both)
    }

    /// `x` itself, or a copy if it may share memory with `out`.
    pub(super) fn apart(&self, x: &Tensor, out: &Tensor) -> Result<Tensor> {
        if x.may_overlap(out) { x.map_covered(|x| self.copy(x)) } else { Ok(x.clone()) }
    }
}
