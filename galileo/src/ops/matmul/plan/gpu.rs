//! Plans for the GPU's kernels.
//!
//! The tiled ones are compared by a model of their time, in cycles. Its figures are those of an
//! H100, and elsewhere only their ratios count.

use galileo_kernels::families::matmul::{
    GpuTile, Method, Precision, Size, THIN_ROWS, ThinTile, Variant, sum_type,
};
use galileo_kernels::{DType, Style};

use super::{Form, Machine, Plan, Problem};
use crate::runtime::Grid;

/// The work-items that keep a multiprocessor's loads under way.
pub(super) const ITEMS_PER_CORE: usize = 1024;

/// Up to this depth, a thin product has too little to add up to share it among work-items.
const SHALLOW: usize = 16;

/// Below this depth the default's errors are so small that "split" would more than double them.
const LEAST_SPLIT_DEPTH: usize = 256;

/// The bytes of B from which the copy engine repays its slower start.
const LEAST_STREAMED: usize = 8 << 20;

const LAUNCH_CYCLES: f64 = 7000.0;

/// What memory gives one multiprocessor in a cycle.
const BYTES_PER_CYCLE: f64 = 12.0;

pub(super) fn plan(problem: &Problem, precision: Precision, machine: Machine) -> Plan {
    let [m, n] = problem.widths;
    let is_batch_dense = problem.batch.first().is_some_and(|dim| dim.stride[2].abs() == 1);
    let method = machine.forced.or(match m {
        ..=THIN_ROWS if problem.k <= SHALLOW || (n == 1 && is_batch_dense) => Some(Method::Direct),
        1 => Some(Method::Vector),
        ..=THIN_ROWS => Some(Method::Skinny),
        _ => None,
    });
    if machine.forced.is_none()
        && matches!(method, Some(Method::Vector | Method::Skinny))
        && let Some(plan) = streamed(problem, machine)
    {
        return plan;
    }
    match method {
        Some(Method::Direct) => Plan::direct(problem, machine),
        Some(method @ (Method::Vector | Method::Skinny)) => thin(problem, method, machine.cores),
        _ => {
            let is_too_shallow = precision == Precision::Split && problem.k < LEAST_SPLIT_DEPTH;
            let precision =
                if is_too_shallow && method.is_none() { Precision::Default } else { precision };
            let fastest = |forced: Option<Method>| {
                Method::all()
                    .filter(|&each| forced.is_none_or(|forced| forced == each))
                    .filter_map(|method| machine.variant(method, precision, problem))
                    .filter_map(|variant| tiled(problem, variant, machine))
                    .min_by(|a, b| a.0.total_cmp(&b.0))
            };
            fastest(method).or_else(|| fastest(None)).expect("small tiles take any problem").1
        }
    }
}

/// A thin product of small numbers on Hopper, whose copy engine streams them faster than loads of
/// single elements can.
fn streamed(problem: &Problem, machine: Machine) -> Option<Plan> {
    let variant = machine.variant(Method::Wgmma(Size::Small), Precision::Default, problem)?;
    let (_, plan) = tiled(problem, variant, machine)?;
    let is_large = problem.widths[1] >= plan.block[1] && problem.input_bytes(1) >= LEAST_STREAMED;
    (is_large && plan.forms[1].is_none()).then_some(plan)
}

fn thin(problem: &Problem, method: Method, cores: usize) -> Plan {
    let ThinTile { rows, columns, steps } = ThinTile::of(method, problem.dtype);
    // Several rows take more registers, and their steps of A must fit local memory.
    let (items, deepest) = if rows == 1 { (ITEMS_PER_CORE, 256) } else { (ITEMS_PER_CORE / 2, 32) };
    let most_over = problem.widths[1].div_ceil(columns).next_power_of_two().min(32);
    let most_down = problem.k.div_ceil(steps).next_power_of_two().min(deepest);
    let (over, down) = if problem.inputs[1].runs_along() {
        // Wider groups read A less often, as long as there are enough of them.
        let spare = problem.blocks([rows, columns]) * Style::GPU_GROUP / (2 * items * cores);
        let down = most_down.min(Style::GPU_GROUP >> spare.clamp(1, 8).ilog2());
        (most_over.min(Style::GPU_GROUP / down), down)
    } else {
        // With few columns, narrow groups need fewer slices.
        let over = most_over.min((problem.blocks([rows, columns]) / 64).next_power_of_two().max(8));
        (over, most_down.min(Style::GPU_GROUP / over))
    };

    let (block, group_size, slab) = ([rows, over * columns], over * down, down * steps);
    let tasks = problem.blocks(block);
    let slice = problem.slice_for(items * cores / group_size / tasks, 2 * slab, slab);
    Plan::unpacked(method, block, slice, Grid { groups: tasks * problem.slices(slice), group_size })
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

fn speed(variant: Variant, dtype: DType, tile: GpuTile) -> Speed {
    let (sums, parts) = (sum_type(dtype), (dtype.parts() * dtype.parts()) as f64);
    let passes = if variant.precision == Precision::Split { 3.0 } else { 1.0 };
    let plain = match sums.part() {
        DType::F32 => 128.0,
        DType::U64 => 16.0,
        _ => 64.0,
    } / parts;
    let tensor = match dtype.part() {
        DType::F64 => 128.0,
        part => 4096.0 / part.size() as f64,
    } / parts
        / passes;
    let is_double = dtype.needs_fp64();
    let (rate, warps, overhead) = match variant.method {
        Method::Tiled(Size::Small) => (0.62 * plain, 12.0, 1000.0),
        Method::Tiled(Size::Medium) => (0.74 * plain, 12.0, 1500.0),
        Method::Tiled(Size::Large) => (0.87 * plain, 9.0, 4000.0),
        Method::Mma(Size::Large) => (0.4 * tensor, 8.0, 4000.0),
        Method::Mma(_) => (if is_double { 0.9 } else { 0.3 } * tensor, 8.0, 1500.0),
        Method::Wgmma(Size::Large) => (0.8 * tensor, 0.0, 4000.0),
        Method::Wgmma(Size::Medium) => (0.68 * tensor, 0.0, 2500.0),
        _ => (0.4 * tensor, 0.0, 1500.0),
    };
    Speed { rate, groups: warps * 32.0 / tile.group as f64, overhead }
}

/// The best plan with `variant`, and its time. None if that is no tiled kernel or cannot do it.
fn tiled(problem: &Problem, variant: Variant, machine: Machine) -> Option<(f64, Plan)> {
    let tile = variant.tile(problem.dtype, machine.style)?;
    let forms = [problem.form_for(0, variant, tile)?, problem.form_for(1, variant, tile)?];
    let streaming = |bytes: f64| bytes / BYTES_PER_CYCLE / machine.cores as f64;
    let (mut packing, mut spare_bytes) = (0.0, 0_usize);
    for (i, form) in forms.iter().enumerate() {
        let bytes = problem.input_bytes(i);
        let (passes, spare) = match form {
            None => (0.0, bytes),
            Some(Form::Halves) => (3.0, bytes),
            Some(_) => (2.0, 0),
        };
        packing +=
            if form.is_some() { LAUNCH_CYCLES + streaming(passes * bytes as f64) } else { 0.0 };
        spare_bytes = spare_bytes.saturating_add(spare);
    }

    let (block, speed) = ([tile.m, tile.n], speed(variant, problem.dtype, tile));
    let tasks = problem.blocks(block);
    let sum_bytes = problem.blocks([1, 1]) as f64 * sum_type(problem.dtype).size() as f64;
    let time = |slice: usize| {
        let slices = problem.slices(slice);
        let turns = (tasks * slices).div_ceil(machine.cores) as f64;
        let each = (tile.m * tile.n) as f64 * slice as f64 / speed.rate + speed.overhead;
        let combining = LAUNCH_CYCLES + streaming(2.0 * slices as f64 * sum_bytes);
        // Too few groups cannot hide each other's waits, but have the multiprocessor to themselves.
        let crowd = turns.max((turns * speed.groups).sqrt());
        packing + crowd * each + if slices > 1 { combining } else { 0.0 }
    };
    let most = problem.most_slices(spare_bytes).min(problem.k / (4 * tile.k));
    let filling =
        (1..=4).map(|turns| (turns * turns * machine.cores / tasks).clamp(1, most.max(1)));
    let (time, slice) = [1, most.clamp(1, 2)]
        .into_iter()
        .chain(filling)
        .map(|slices| problem.k.div_ceil(slices).next_multiple_of(tile.k))
        .map(|slice| (time(slice), slice))
        .min_by(|a, b| a.0.total_cmp(&b.0))?;

    let resident = match variant.method {
        Method::Wgmma(Size::Small) => 2 * machine.cores,
        Method::Wgmma(_) => machine.cores,
        _ => usize::MAX,
    };
    let grid = Grid { groups: resident.min(tasks * problem.slices(slice)), group_size: tile.group };
    Some((time, Plan { variant, forms, block, slice, grid }))
}
