//! Plans the launch of a stage for the arguments of one call. Pure: no device is involved.

use galileo_kernels::families::fusion::{self, GPU_GROUP, Job, OPERANDS};
use galileo_kernels::{Kernel, Target};

use super::geometry::Geometry;
use super::stage::Stage;
use crate::error::ensure;
use crate::ops::operand::encode;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};
use crate::tensor::{ELEMENTS_PER_CPU_ITEM, View};
use crate::{Operand, Result};

/// A stage whose job has the constants and the offsets of one call.
pub(super) struct StagePlan<'a> {
    stage: &'a Stage,
    job: Job,
    pointers: [Argument<'static, Slot>; OPERANDS],
    target: &'a Target,
    grid: Grid,
}

impl<'a> StagePlan<'a> {
    /// The launch of `stage` on `target`, with none of its pointers set.
    #[inline]
    pub fn new(stage: &'a Stage, target: &'a Target) -> Self {
        let Stage { job, tiles, .. } = stage;
        let grid = if target.is_cpu() {
            let work = job.total as usize * usize::from(job.steps);
            Grid::on_cpu(work, (work / ELEMENTS_PER_CPU_ITEM).min(*tiles), target.compute_units)
        } else {
            Grid::new(*tiles, GPU_GROUP)
        };
        let job = Job { tiles_per_item: tiles.div_ceil(grid.groups) as i64, ..*job };
        Self { stage, job, pointers: [Argument::Unused; OPERANDS], target, grid }
    }

    /// Fills in the constants, some of which are numbers among `arguments`.
    pub fn set_constants(&mut self, arguments: &[Operand]) -> Result<()> {
        let Stage { compute_type, constants, .. } = self.stage;
        let places = self.job.constants.chunks_mut(compute_type.size());
        for (&(number, dtype), to) in constants.iter().zip(places) {
            let rounded = number.get(arguments).rounded_to(dtype).expect("it was checked");
            to.copy_from_slice(
                &bytemuck::bytes_of(&encode("", rounded, *compute_type)?)[..to.len()],
            );
        }
        Ok(())
    }

    /// Points the kernel's pointer `k` at `x`: an input of the stage, or after those an output that
    /// has one stride.
    #[inline]
    pub fn set_pointer(&mut self, k: usize, x: View) {
        let place = &mut self.job.operand[k];
        (place.first, self.job.dtype[k]) = (x.layout.offset as i64, x.dtype as u8);
        self.pointers[k] = if k < self.stage.inputs.len() {
            Argument::Read(x.slot)
        } else {
            place.stride[0] = Geometry::only_stride(x.layout).expect("it has one stride") as i64;
            Argument::Write(x.slot)
        };
    }
}

impl Plan for StagePlan<'_> {
    #[inline]
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let Stage { compute_type, slots, tiles, .. } = *self.stage;
        ensure!(tiles <= i32::MAX as usize, Unsupported, "a fused pass has under 2^31 tiles");
        let local_bytes =
            slots * fusion::tile(compute_type, self.target.kernel_variant) * compute_type.size();
        let mut arguments = [Argument::Local(local_bytes); OPERANDS + 2];
        arguments[..OPERANDS].copy_from_slice(&self.pointers);
        arguments[OPERANDS] = Argument::value(&self.job);
        // Only a GPU's kernel takes its slots as an argument.
        let arguments = &arguments[..OPERANDS + 1 + usize::from(!self.target.is_cpu())];
        visit(Launch {
            kernel: Kernel::Fusion(fusion::Interpreter, compute_type),
            grid: self.grid,
            arguments,
        })
    }
}
