//! What the ops share whose kernels take contiguous elements: see `shares.cl`.

use galileo_kernels::Target;

use crate::runtime::Grid;
use crate::tensor::ELEMENTS_PER_CPU_ITEM;
use crate::{Queue, Result, Tensor};

/// The grid for `count` elements, and how many each group has. One costs a CPU as much as `cost`
/// elements of a simple op, and a GPU's group takes `on_gpu` of them.
pub(super) fn share_out(target: &Target, count: usize, cost: usize, on_gpu: usize) -> (Grid, i64) {
    if !target.is_cpu() {
        return (Grid::new(count.div_ceil(on_gpu), target.group()), on_gpu as i64);
    }
    let work = count.saturating_mul(cost);
    let grid = Grid::on_cpu(work, work / ELEMENTS_PER_CPU_ITEM, target.compute_units);
    let per_group = count.div_ceil(grid.groups);
    (Grid { groups: count.div_ceil(per_group), ..grid }, per_group as i64)
}

impl Queue {
    /// `x` itself if it is row-major without gaps, and otherwise such a copy.
    pub(super) fn packed(&self, x: &Tensor) -> Result<Tensor> {
        if x.is_contiguous() { Ok(x.clone()) } else { self.copy(x) }
    }

    /// Has `compute` write `out`, through a row-major tensor if that is not one.
    pub(super) fn through_packed(
        &self,
        out: &Tensor,
        compute: impl FnOnce(&Tensor) -> Result<()>,
    ) -> Result<()> {
        if out.is_contiguous() {
            return compute(out);
        }
        let packed = self.empty(out.dtype(), out.shape())?;
        compute(&packed)?;
        self.convert(&packed, out)
    }
}
