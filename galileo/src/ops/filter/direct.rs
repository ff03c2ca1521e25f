//! Plans and runs the direct filter.

use bytemuck::Zeroable;
use galileo_kernels::families::Dim;
use galileo_kernels::families::filter::{
    CPU_BLOCK, FilterAxis, Filtering, Instance, MOST_TAPS, gpu_run,
};
use galileo_kernels::{DType, Kernel, Target};

use super::Convolution;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};
use crate::tensor::{ELEMENTS_PER_CPU_ITEM, Layout, Shape, merge_dims};
use crate::{Queue, Result, Tensor};

/// The real multiply-adds for each real result from which transforms along one axis are faster.
const CPU_TAPS: usize = 160;
const GPU_TAPS: usize = 256;

/// An axis of one element.
pub(super) const NO_AXIS: FilterAxis =
    FilterAxis { dim: Dim { size: 1, stride: [0; 4] }, length: 1, start: 0, tiles: 1, taps: 1 };

/// Its operands are the output, the signal and the taps.
pub(super) struct FilterPlan {
    pub kernel: Kernel,
    pub grid: Grid,
    pub job: Filtering,
    pub local_bytes: Option<usize>,
}

impl Plan for FilterPlan {
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let [x, taps] = [1, 2].map(|i| Argument::Read(Slot::Operand(i)));
        let (out, job) = (Argument::Write(Slot::Operand(0)), Argument::value(&self.job));
        let arguments: &[_] = match self.local_bytes {
            Some(bytes) => &[out, x, taps, Argument::Local(bytes), job],
            None => &[out, x, taps, job],
        };
        visit(Launch { kernel: self.kernel, grid: self.grid, arguments })
    }
}

impl FilterPlan {
    /// Counts the tasks of `job`, whose tiles are set, and shares them out. Each result costs a CPU
    /// as much as `cost` elements of a simple op.
    pub fn new(
        kernel: Kernel,
        mut job: Filtering,
        batch: &[Dim],
        cost: usize,
        on: &Target,
    ) -> Self {
        let images: i64 = batch.iter().map(|dim| dim.size).product();
        job.batch[..batch.len()].copy_from_slice(batch);
        (job.rank, job.tasks) = (batch.len() as i32, images * job.rows.tiles * job.columns.tiles);
        let work =
            ((images * job.rows.dim.size * job.columns.dim.size) as usize).saturating_mul(cost);
        let grid = if on.is_cpu() {
            let pieces = (work / ELEMENTS_PER_CPU_ITEM).min(job.tasks as usize);
            Grid::on_cpu(work, pieces, on.compute_units)
        } else {
            Grid::new(job.tasks as usize, on.group())
        };
        job.groups = grid.groups as i32;
        Self { kernel, grid, job, local_bytes: None }
    }
}

/// Shapes a GPU's tile so that the least is copied to local memory, and gives the bytes of that.
fn choose_tile(job: &mut Filtering, dtype: DType, target: &Target) -> Option<usize> {
    let (group, run) = (target.group(), gpu_run(dtype));
    let room =
        target.local_bytes.min(target.costs.argument_local_bytes) - target.reserved_local_bytes();
    let [tap_columns, tap_rows] = [job.columns.taps, job.rows.taps].map(|taps| taps as usize);
    let tiles = (0..=group.ilog2()).filter_map(|bits| {
        let (across, height) = (1_usize << bits, group >> bits);
        // The rows of a subgroup continue each other in the banks.
        let pitch =
            across * run + (tap_columns - 1).next_multiple_of(if across < 32 { 32 } else { 1 });
        let high = height + tap_rows - 1;
        let bytes = (high * pitch + tap_rows * tap_columns) * dtype.size();
        let counts = [(job.columns, across * run), (job.rows, height)]
            .map(|(axis, side)| (axis.dim.size as usize).div_ceil(side));
        let narrowness = (2 * target.costs.sector_bytes).div_ceil(across * dtype.size());
        let each = narrowness * high * (across * run + tap_columns)
            + group * run * (8 + tap_rows * tap_columns) / 8;
        (bytes <= room).then_some((counts[0] * counts[1] * each, bits, pitch, counts, bytes))
    });
    let (_, bits, pitch, counts, bytes) = tiles.min()?;
    (job.across_bits, job.pitch) = (bits as i32, pitch as i32);
    [job.columns.tiles, job.rows.tiles] = counts.map(|count| count as i64);
    Some(bytes)
}

/// The plan for the layouts of the output, the signal and the taps, if the filter is short enough.
fn plan(
    layouts: [&Layout; 3],
    axes: &[usize],
    starts: &[usize],
    dtype: DType,
    on: &Target,
) -> Option<FilterPlan> {
    let [out, signal, taps] = layouts;
    let count: usize = axes.iter().map(|&d| taps.shape[d]).product();
    let most = if on.is_cpu() { CPU_TAPS } else { GPU_TAPS } * axes.len();
    (axes.len() <= 2 && count * dtype.parts() <= most).then_some(())?;

    let strides_of =
        |d: usize| layouts.map(|each| each.broadcast_stride(d, out.shape.len()) as i64);
    let (mut first, mut shape) = (layouts.map(|each| each.offset as i64), Shape::clone(&out.shape));
    let mut sides = Vec::new();
    for &d in axes {
        let ([to, from, step], count) = (strides_of(d), taps.shape[d] as i64);
        // A convolution meets its taps backwards.
        (first[2], shape[d]) = (first[2] + (count - 1) * step, 1);
        let dim = Dim { size: out.shape[d] as i64, stride: [to, from, -step, 0] };
        let (length, start) = (signal.shape[d] as i64, starts[d] as i64 - (count - 1));
        sides.push(FilterAxis { dim, length, start, tiles: 1, taps: count });
    }
    let mut batch = merge_dims(&shape, strides_of, &mut first);
    // A batch with one set of taps is the other axis of an image.
    if sides.len() == 1 {
        let dim = batch.iter().position(|dim| dim.stride[2] == 0).map(|d| batch.remove(d));
        sides.push(dim.map_or(NO_AXIS, |dim| FilterAxis { dim, length: dim.size, ..NO_AXIS }));
    }
    sides.sort_by_key(|side| (side.dim.size < 16, side.dim.stride[0].abs()));
    let [columns, rows] = sides[..] else { return None };
    (columns.taps as usize <= MOST_TAPS).then_some(())?;

    let mut job = Filtering { columns, rows, ..Filtering::zeroed() };
    job.first[..3].copy_from_slice(&first);
    job.columns.tiles = (columns.dim.size as usize).div_ceil(CPU_BLOCK) as i64;
    job.rows.tiles = rows.dim.size;
    let local_bytes = if on.is_cpu() { None } else { Some(choose_tile(&mut job, dtype, on)?) };
    let kernel = Kernel::Filter(Instance::Direct, dtype);
    Some(FilterPlan { local_bytes, ..FilterPlan::new(kernel, job, &batch, 1 + count / 8, on) })
}

impl Queue {
    /// Writes `convolution` to `out` if its filter is short, and tells whether it is. `out` is not
    /// empty, has a float type, and lies apart from the inputs.
    pub(super) fn convolve_directly(
        &self,
        convolution: &Convolution,
        out: &Tensor,
    ) -> Result<bool> {
        let Convolution { signal, taps, ref axes, starts } = *convolution;
        let (dtype, target) = (out.dtype().computed(), self.context().target());
        let plan_for =
            |each: [&Tensor; 3]| plan(each.map(|x| &x.layout), axes, starts, dtype, target);
        if plan_for([out, signal, taps]).is_none() {
            return Ok(false);
        }
        let (signal, taps) = (self.in_type(signal, dtype)?, self.in_type(taps, dtype)?);
        let sums = if out.dtype() == dtype { out.clone() } else { self.empty(dtype, out.shape())? };
        let Some(plan) = plan_for([&sums, &signal, &taps]) else { return Ok(false) };
        self.execute(&plan, &[&sums.buffer, &signal.buffer, &taps.buffer])?;
        if out.dtype() != dtype {
            self.convert(&sums, out)?;
        }
        Ok(true)
    }
}
