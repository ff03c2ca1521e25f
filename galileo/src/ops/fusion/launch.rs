//! Plans the launch of a program for the operands of one call. Pure: no device is involved.

use galileo_kernels::families::Number;
use galileo_kernels::families::fusion::{self, GPU_GROUP, Interpreter, Job, OPERANDS};
use galileo_kernels::{DType, Kernel, Target};

use super::code::{Code, Outputs};
use super::geometry::Geometry;
use crate::Result;
use crate::error::ensure;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};
use crate::tensor::{ELEMENTS_PER_CPU_ITEM, View};

/// A program whose job has the constants and the offsets of one call.
pub(super) struct StagePlan<'a> {
    kernel: Interpreter,
    compute_type: DType,
    job: Job,
    tiles: usize,
    slots: usize,
    earlier_outputs: [Outputs; OPERANDS],
    pointers: [Argument<'static, Slot>; OPERANDS],
    target: &'a Target,
    grid: Grid,
}

impl<'a> StagePlan<'a> {
    /// The launch of `code` on `target`, with none of its pointers set.
    #[inline]
    pub fn new(code: &Code, target: &'a Target) -> Self {
        let &Code { kernel, compute_type, ref job, tiles, slots, earlier_outputs } = code;
        let grid = if target.is_cpu() {
            let work = job.total as usize * usize::from(job.steps);
            Grid::on_cpu(work, (work / ELEMENTS_PER_CPU_ITEM).min(tiles), target.compute_units)
        } else {
            Grid::new(tiles, GPU_GROUP)
        };
        let job = Job { tiles_per_item: tiles.div_ceil(grid.groups) as i64, ..*job };
        let pointers = [Argument::Unused; OPERANDS];
        Self { kernel, compute_type, job, tiles, slots, earlier_outputs, pointers, target, grid }
    }

    /// Sets a constant to `number`, which has the kernel's type.
    pub fn set_constant(&mut self, index: usize, number: Number) {
        let size = self.compute_type.size();
        self.job.constants[index * size..][..size]
            .copy_from_slice(&bytemuck::bytes_of(&number)[..size]);
    }

    /// Points the kernel's pointer `k` at the input `x`, which the outputs `writers` overwrite.
    #[inline]
    pub fn set_input(&mut self, k: usize, x: View, writers: Outputs) {
        /// No packet has more elements.
        const MOST_LANES: i64 = 16;
        self.set_pointer(k, x, writers & self.earlier_outputs[k] == 0);
        self.pointers[k] = Argument::Read(x.slot);
        let outer = &self.job.operand[k].stride[1..self.job.ndim as usize];
        let has_slack = outer.iter().all(|&stride| stride >= MOST_LANES);
        self.job.has_slack |= u32::from(has_slack) << k;
    }

    /// The same for an output whose strides are in the program's geometry.
    #[inline]
    pub fn set_output(&mut self, k: usize, x: View) {
        self.set_pointer(k, x, true);
        self.pointers[k] = Argument::Write(x.slot);
    }

    /// The same for an output that is not in the geometry, and has one stride.
    #[inline]
    pub fn set_flat_output(&mut self, k: usize, x: View) {
        let stride = Geometry::only_stride(x.layout).expect("it has one stride");
        self.job.operand[k].stride[0] = stride as i64;
        self.set_output(k, x);
    }

    #[inline]
    fn set_pointer(&mut self, k: usize, x: View, may_stay: bool) {
        let place = &mut self.job.operand[k];
        (place.first, self.job.dtype[k]) = (x.layout.offset as i64, x.dtype as u8);
        let is_as_in_slot = x.dtype == self.compute_type && place.stride[0] == 1;
        self.job.in_place |= u32::from(may_stay && is_as_in_slot) << k;
    }
}

impl Plan for StagePlan<'_> {
    #[inline]
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let Self { kernel, compute_type, slots, tiles, .. } = *self;
        ensure!(tiles <= i32::MAX as usize, Unsupported, "a fused pass has under 2^31 tiles");
        let local_bytes =
            slots * fusion::tile(compute_type, self.target.kernel_variant) * compute_type.size();
        let mut arguments = [Argument::Local(local_bytes); OPERANDS + 2];
        arguments[..OPERANDS].copy_from_slice(&self.pointers);
        // Only a GPU's kernel takes its slots as an argument.
        let last = OPERANDS + usize::from(!self.target.is_cpu());
        arguments[last] = Argument::value(&self.job);
        let arguments = &arguments[..=last];
        visit(Launch { kernel: Kernel::Fusion(kernel, compute_type), grid: self.grid, arguments })
    }
}
