//! Chooses among the CPU's kernels.

use galileo_kernels::Target;
use galileo_kernels::families::Dim;
use galileo_kernels::families::matmul::{
    BATCHED_CELLS, BATCHED_SIDE, CpuTile, Method, Precision, SWEPT_BYTES, THIN_ROWS, sum_type,
};

use super::{Choice, Problem};
use crate::runtime::Grid;

/// Up to this many multiply-adds in a matrix, vectors do not repay setting them up.
const TINY: usize = 128;

/// The multiply-adds that repay waking another core.
const WORK_PER_CORE: usize = 1 << 16;

/// The fewest steps in a slice of K.
const LEAST_SLICE: usize = 1024;

/// The most steps that a thin kernel adds up in one run, which bounds its rounding errors.
const LONGEST_THIN_SLICE: usize = 1 << 16;

/// What copying an element of an input to scratch memory costs, in multiply-adds of a vector.
const COPY_COST: usize = 2;

pub(super) fn grid(problem: &Problem, tasks: usize, cores: usize) -> Grid {
    let work = problem.blocks([1, 1]).saturating_mul(problem.k.max(1));
    // A core does some 32 multiply-adds in the time of an element, unless it waits for the inputs.
    let [m, n] = problem.widths;
    Grid::on_cpu(work / m.min(n).clamp(1, 32), tasks.min(work.div_ceil(WORK_PER_CORE)), cores)
}

/// The choice of [`Method::Batched`], if the matrices are small and many. It turns the columns of a
/// shallow product with few rows into a batch, and puts the longest dimension of the batch first.
pub(super) fn batched(problem: &mut Problem, target: &Target) -> Option<Choice> {
    let ([m, n], k) = (problem.widths, problem.k);
    let lanes = CpuTile::of(problem.dtype, target).lanes;
    problem.variant(Method::Batched, Precision::Default, target).filter(|_| k > 0)?;
    let is_small = m.max(n).max(k) <= BATCHED_SIDE && (m + n) * k <= BATCHED_CELLS;
    let has_short_rows = problem.inputs[1].is_k_major() && m <= THIN_ROWS && k <= THIN_ROWS;
    if has_short_rows && n >= 8 * lanes && !problem.batch.is_full() {
        let stride = [problem.c.column_stride, 0, problem.inputs[1].row_stride, 0];
        problem.batch.insert(0, Dim { size: n as i64, stride });
        problem.widths[1] = 1;
    } else {
        let is_long = |dim: &Dim| dim.size as usize >= lanes;
        let d = problem.batch.iter().position(is_long).filter(|_| is_small)?;
        problem.batch[..=d].rotate_right(1);
    }
    let (each, across) =
        (problem.widths[0] * problem.widths[1] * k, problem.batch[0].size as usize);
    let block = [1, (WORK_PER_CORE / 8 / each).next_multiple_of(lanes)];
    let tasks = problem.matrices() / across * across.div_ceil(block[1]);
    Some(Choice::unpacked(Method::Batched, block, k, grid(problem, tasks, target.compute_units)))
}

pub(super) fn choose(problem: &Problem, forced: Option<Method>, target: &Target) -> Choice {
    let ([m, n], k, cores) = (problem.widths, problem.k, target.compute_units);
    let method = forced.unwrap_or(match m {
        _ if (m * n).saturating_mul(k) <= TINY && k < 32 => Method::Direct,
        ..=THIN_ROWS if problem.inputs[1].is_k_major() => Method::GemvDot,
        ..=THIN_ROWS => Method::GemvAxpy,
        _ => Method::Packed,
    });
    let tile = CpuTile::of(problem.dtype, target);
    let block = match method {
        Method::Direct => return Choice::direct(problem, target),
        Method::GemvDot => [THIN_ROWS, 64],
        Method::GemvAxpy => [THIN_ROWS, sweep_width(problem, tile, cores)],
        _ => packed_block(problem, tile, cores),
    };

    let tasks = problem.blocks(block);
    let for_accuracy = if method == Method::Packed { 1 } else { k.div_ceil(LONGEST_THIN_SLICE) };
    let wanted = if tasks < cores { cores / tasks } else { 1 };
    let slice = problem.slice_for(wanted.max(for_accuracy), LEAST_SLICE, 64);
    Choice::unpacked(method, block, slice, grid(problem, tasks * problem.slices(slice), cores))
}

/// Long runs of B stream best, so a deep K is shared out before the columns are.
fn sweep_width(problem: &Problem, tile: CpuTile, cores: usize) -> usize {
    let [m, n] = problem.widths;
    let most = SWEPT_BYTES / sum_type(problem.dtype).size() / m.min(THIN_ROWS) / tile.n * tile.n;
    let sharers = cores.div_ceil(problem.matrices());
    let mut cuts = n.div_ceil(most);
    if cuts > 1 || problem.k < sharers * LEAST_SLICE {
        cuts = cuts.next_multiple_of(sharers);
    }
    n.div_ceil(cuts).next_multiple_of(tile.n)
}

/// The block with which the busiest core ends first. Smaller ones share out more evenly, and copy
/// the inputs more often.
fn packed_block(problem: &Problem, tile: CpuTile, cores: usize) -> [usize; 2] {
    let [m, n] = problem.widths;
    let sides = |size: usize, most: usize, unit: usize| {
        let fewest = size.div_ceil(most);
        (fewest..fewest + cores.min(16)).map(move |cuts| size.div_ceil(cuts).next_multiple_of(unit))
    };
    let time = |&[rows, columns]: &[usize; 2]| {
        let each = rows * columns / tile.lanes + COPY_COST * (rows + columns);
        let tasks = problem.blocks([rows, columns]);
        let slices = (cores / tasks).min(problem.k / LEAST_SLICE).max(1);
        tasks.div_ceil(cores).saturating_mul(each) / slices
    };
    sides(m, tile.block_m, tile.m)
        .flat_map(|rows| sides(n, tile.block_n, tile.n).map(move |columns| [rows, columns]))
        .min_by_key(time)
        .expect("there is a core")
}
