//! Chooses among the GPU's kernels.
//!
//! The tiled ones are compared by a model of their time in cycles, from the target's costs.

use galileo_kernels::families::matmul::{
    GpuTile, Method, Precision, Size, THIN_ROWS, ThinTile, Variant, sum_type,
};
use galileo_kernels::{DType, Kernel, Target};

use super::{Choice, Form, Problem};
use crate::runtime::Grid;

/// Up to this depth, a thin product has too little to add up to share it among work-items.
const SHALLOW: usize = 16;

/// Below this depth the default's errors are so small that "split" would more than double them.
const LEAST_SPLIT_DEPTH: usize = 256;

/// The work-items that keep the whole device's loads under way.
pub(super) fn busy_items(target: &Target) -> usize {
    target.costs.items_per_unit * target.compute_units
}

pub(super) fn choose(
    problem: &Problem,
    precision: Precision,
    forced: Option<Method>,
    target: &Target,
) -> Choice {
    let [m, n] = problem.widths;
    let is_batch_dense = problem.batch.first().is_some_and(|dim| dim.stride[2].abs() == 1);
    let method = forced.or(match m {
        ..=THIN_ROWS if problem.k <= SHALLOW || (n == 1 && is_batch_dense) => Some(Method::Direct),
        1 => Some(Method::Vector),
        ..=THIN_ROWS => Some(Method::Skinny),
        _ => None,
    });
    if forced.is_none()
        && matches!(method, Some(Method::Vector | Method::Skinny))
        && let Some(choice) = streamed(problem, target)
    {
        return choice;
    }
    match method {
        Some(Method::Direct) => Choice::direct(problem, target),
        Some(method @ (Method::Vector | Method::Skinny)) => thin(problem, method, target),
        _ => {
            let is_too_shallow = precision == Precision::Split && problem.k < LEAST_SPLIT_DEPTH;
            let precision =
                if is_too_shallow && method.is_none() { Precision::Default } else { precision };
            let fastest = |forced: Option<Method>| {
                Method::all()
                    .filter(|&each| forced.is_none_or(|forced| forced == each))
                    .filter_map(|method| problem.variant(method, precision, target))
                    .filter_map(|variant| tiled(problem, variant, target))
                    .min_by(|a, b| a.cycles.total_cmp(&b.cycles))
            };
            fastest(method).or_else(|| fastest(None)).expect("small tiles take any problem")
        }
    }
}

/// A thin product of small numbers with wgmma, whose copy engine streams them faster than loads of
/// single elements can.
fn streamed(problem: &Problem, target: &Target) -> Option<Choice> {
    let variant = problem.variant(Method::Wgmma(Size::Small), Precision::Default, target)?;
    let choice = tiled(problem, variant, target)?;
    let is_large = problem.widths[1] >= choice.block[1]
        && problem.input_bytes(1) >= target.costs.least_streamed_bytes;
    (is_large && choice.forms[1].is_none()).then_some(choice)
}

fn thin(problem: &Problem, method: Method, target: &Target) -> Choice {
    let (cores, items) = (target.compute_units, target.costs.items_per_unit);
    let ThinTile { rows, columns, steps } = ThinTile::of(method, problem.dtype, target);
    // Several rows take more registers, and their steps of A must fit local memory.
    let (items, deepest) =
        if rows == 1 { (items, target.group()) } else { (items / 2, target.group() / 8) };
    let most_over = problem.widths[1].div_ceil(columns).next_power_of_two().min(32);
    let most_down = problem.k.div_ceil(steps).next_power_of_two().min(deepest);
    let (over, down) = if problem.inputs[1].is_k_major() {
        // Wider groups read A less often, as long as there are enough of them.
        let spare = problem.blocks([rows, columns]) * target.group() / (2 * items * cores);
        let down = most_down.min(target.group() >> spare.clamp(1, 8).ilog2());
        (most_over.min(target.group() / down), down)
    } else {
        // With few columns, narrow groups need fewer slices.
        let over = most_over.min((problem.blocks([rows, columns]) / 64).next_power_of_two().max(8));
        (over, most_down.min(target.group() / over))
    };

    let (block, group_size, slab) = ([rows, over * columns], over * down, down * steps);
    let tasks = problem.blocks(block);
    let slice = problem.slice_for(items * cores / group_size / tasks, 2 * slab, slab);
    Choice::unpacked(method, block, slice, Grid::new(tasks * problem.slices(slice), group_size))
}

/// What the model knows of a tiled kernel.
struct Speed {
    /// Multiply-adds in a cycle of a busy multiprocessor.
    rate: f64,
    /// The groups that make it busy.
    groups: f64,
    /// The cycles that a group takes to start and to end.
    overhead: f64,
}

fn speed(variant: Variant, dtype: DType, tile: GpuTile, target: &Target) -> Speed {
    let costs = target.costs;
    let (sums, parts) = (sum_type(dtype), (dtype.parts() * dtype.parts()) as f64);
    let passes = if variant.precision == Precision::Split { 3.0 } else { 1.0 };
    let plain = match sums.part() {
        DType::F32 => costs.f32_rate,
        DType::U64 => costs.i64_rate,
        DType::F64 => costs.f64_rate,
        _ => costs.i32_rate,
    } / parts;
    let tensor = match dtype.part() {
        DType::F64 => costs.matrix_f64_rate,
        DType::I8 => costs.matrix_i8_rate,
        part => costs.matrix_byte_rate / part.size() as f64,
    } / parts
        / passes;
    let (peak, cost) = match variant.method {
        Method::Tiled(size) => (plain, costs.tiled[size as usize]),
        Method::MmaTiny => (tensor, costs.matrix_tiny_f64),
        Method::Mma(Size::Large) => (tensor, costs.matrix_large),
        Method::Mma(_) if dtype.needs_fp64() => (tensor, costs.matrix_small_f64),
        Method::Mma(_) => (tensor, costs.matrix_small),
        Method::Wgmma(size) => (tensor, costs.group_matrix[size as usize]),
        method => unreachable!("{method} has no tile"),
    };
    Speed {
        rate: cost.efficiency * peak,
        groups: cost.busy_subgroups * target.subgroup_width as f64 / tile.group as f64,
        overhead: cost.overhead_cycles,
    }
}

/// The best choice with `variant`. None if that is no tiled kernel or cannot do it.
fn tiled(problem: &Problem, variant: Variant, target: &Target) -> Option<Choice> {
    let tile = variant.tile(problem.dtype, target.kernel_variant)?;
    let forms = [problem.form_for(0, variant, tile)?, problem.form_for(1, variant, tile)?];
    let streaming = |bytes: f64| bytes / target.costs.bytes_per_cycle / target.compute_units as f64;
    let (mut packing, mut spare_bytes) = (0.0, 0_usize);
    for (i, form) in forms.iter().enumerate() {
        let bytes = problem.input_bytes(i);
        let (passes, spare) = match form {
            None => (0.0, bytes),
            Some(Form::SplitTf32) => (3.0, bytes),
            Some(_) => (2.0, 0),
        };
        packing += if form.is_some() {
            target.costs.launch_cycles + streaming(passes * bytes as f64)
        } else {
            0.0
        };
        spare_bytes = spare_bytes.saturating_add(spare);
    }

    let (block, speed) = ([tile.m, tile.n], speed(variant, problem.dtype, tile, target));
    let tasks = problem.blocks(block);
    let sum_bytes = problem.blocks([1, 1]) as f64 * sum_type(problem.dtype).size() as f64;
    let time = |slice: usize| {
        let slices = problem.slices(slice);
        let turns = (tasks * slices).div_ceil(target.compute_units) as f64;
        let each = (tile.m * tile.n) as f64 * slice as f64 / speed.rate + speed.overhead;
        let combining = target.costs.launch_cycles + streaming(2.0 * slices as f64 * sum_bytes);
        // Too few groups cannot hide each other's waits, but have the multiprocessor to themselves.
        let crowd = turns.max((turns * speed.groups).sqrt());
        packing + crowd * each + if slices > 1 { combining } else { 0.0 }
    };
    let most = problem.most_slices(spare_bytes).min(problem.k / (4 * tile.k));
    let filling =
        (1..=4).map(|turns| (turns * turns * target.compute_units / tasks).clamp(1, most.max(1)));
    let (time, slice) = [1, most.clamp(1, 2)]
        .into_iter()
        .chain(filling)
        .map(|slices| problem.k.div_ceil(slices).next_multiple_of(tile.k))
        .map(|slice| (time(slice), slice))
        .min_by(|a, b| a.0.total_cmp(&b.0))?;

    let resident = match variant.method {
        Method::Wgmma(Size::Small) => 2 * target.compute_units,
        Method::Wgmma(_) => target.compute_units,
        _ => usize::MAX,
    };
    let grid = Grid::new(resident.min(tasks * problem.slices(slice)), tile.group);
    let sizes = [problem.matrices(), problem.widths[0], problem.widths[1], problem.k];
    let correction =
        target.costs.correction(Kernel::Matmul(variant, problem.dtype).program(), sizes);
    let cycles = (time + target.costs.launch_cycles) * correction;
    Some(Choice { variant, forms, block, slice, grid, cycles })
}
