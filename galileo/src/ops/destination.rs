//! What the allocating and the `_into` form of an op share.

use galileo_kernels::DType;

use crate::{Queue, Result, Tensor};

/// Where a result goes: a [`New`] tensor, or the caller's.
pub(super) trait Destination {
    /// What the op returns.
    type Output;

    /// Has `compute` write the result of `op` to a tensor of exactly `shape` and `dtype` that
    /// shares no memory with `apart_from`.
    fn write(
        self,
        queue: &Queue,
        op: &str,
        shape: &[usize],
        dtype: DType,
        apart_from: &[&Tensor],
        compute: impl FnOnce(&Tensor) -> Result<()>,
    ) -> Result<Self::Output>;
}

/// A new row-major tensor.
pub(super) struct New;

impl Destination for New {
    type Output = Tensor;

    #[inline]
    fn write(
        self,
        queue: &Queue,
        _: &str,
        shape: &[usize],
        dtype: DType,
        _: &[&Tensor],
        compute: impl FnOnce(&Tensor) -> Result<()>,
    ) -> Result<Tensor> {
        let out = queue.empty(dtype, shape)?;
        compute(&out)?;
        Ok(out)
    }
}

impl Destination for &Tensor {
    type Output = ();

    #[inline]
    fn write(
        self,
        queue: &Queue,
        op: &str,
        shape: &[usize],
        dtype: DType,
        apart_from: &[&Tensor],
        compute: impl FnOnce(&Tensor) -> Result<()>,
    ) -> Result<()> {
        queue.check_output(op, self, shape, dtype)?;
        if self.dtype() == dtype && !apart_from.iter().any(|x| x.may_overlap(self)) {
            return compute(self);
        }
        queue.convert(&New.write(queue, op, shape, dtype, &[], compute)?, self)
    }
}
