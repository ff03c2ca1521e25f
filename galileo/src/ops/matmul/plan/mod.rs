//! Plans a batch of matrix products. Pure: no device is involved.
//!
//! This file, `cpu` and `gpu` make the [`Choice`] of a kernel, and `launches` turns that into a plan.

mod cpu;
mod gpu;
mod launches;
mod packing;
#[cfg(test)]
mod tests;

use galileo_kernels::Target;
use galileo_kernels::families::matmul::{Method, Precision, THIN_ROWS, Variant, sum_type};

pub(super) use self::launches::ProductPlan;
use self::packing::Form;
use super::problem::Problem;
use crate::runtime::{Grid, Recent};

/// One work-item adds up all the slices of an element.
const MAX_SLICES: usize = 512;

/// Choosing a tile takes a search, so the last choices are kept. Thin products need none.
static CHOICES: Recent<(Problem, Precision, Option<Method>, Target), Choice> = Recent::new(64, 0);

/// The kernel that multiplies, and how its work is shared out.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub variant: Variant,
    /// The form that each input must first be copied to, if any.
    pub forms: [Option<Form>; 2],
    /// The rows and columns of C in one task.
    pub block: [usize; 2],
    /// The steps of K in one task. With more than one such slice, their sums are combined after.
    pub slice: usize,
    pub grid: Grid,
    /// The model's time for a tiled kernel of a GPU, and otherwise 0.
    pub cycles: f64,
}

impl Problem {
    /// The form of `method` that multiplies it in `precision` on `target`.
    fn variant(&self, method: Method, precision: Precision, target: &Target) -> Option<Variant> {
        [precision, Precision::Default]
            .map(|precision| Variant { method, precision })
            .into_iter()
            .find(|variant| variant.runs_on(self.dtype, target))
    }

    /// The most slices whose sums take no more room than `spare_bytes`.
    fn most_slices(&self, spare_bytes: usize) -> usize {
        (spare_bytes / sum_type(self.dtype).size() / self.blocks([1, 1])).clamp(1, MAX_SLICES)
    }

    /// The steps in each of about `wanted` slices: a multiple of `unit`, and if possible `least`.
    fn slice_for(&self, wanted: usize, least: usize, unit: usize) -> usize {
        let spare_bytes = self.input_bytes(0).saturating_add(self.input_bytes(1));
        let slices = wanted.min(self.k / least).clamp(1, self.most_slices(spare_bytes));
        self.k.div_ceil(slices).max(1).next_multiple_of(unit)
    }

    fn slices(&self, slice: usize) -> usize {
        self.k.div_ceil(slice).max(1)
    }
}

impl Choice {
    /// Takes the `forced` method wherever it exists. Also transposes `problem` if the kernel does
    /// better that way.
    pub fn new(
        problem: &mut Problem,
        precision: Precision,
        forced: Option<Method>,
        target: &Target,
    ) -> Self {
        let forced = forced.filter(|&method| problem.variant(method, precision, target).is_some());

        // Thin kernels want few rows. The others write rows of C, which should be dense.
        let [m, n] = problem.widths;
        let is_thin = m.min(n) <= THIN_ROWS;
        let is_c_transposed = problem.c.row_stride.abs() < problem.c.column_stride.abs();
        let is_one_side_thin = is_thin && (m.max(n) > THIN_ROWS || m.min(n) == 1);
        let is_better_transposed = if is_one_side_thin { n < m } else { is_c_transposed };
        if is_better_transposed {
            problem.transpose();
        }
        if target.is_cpu()
            && forced.is_none()
            && let Some(choice) = cpu::batched(problem, target)
        {
            return choice;
        }
        let choose = |problem: &Problem| match target.is_cpu() {
            _ if problem.k == 0 => Self::direct(problem, target),
            true => cpu::choose(problem, forced, target),
            false => gpu::choose(problem, precision, forced, target),
        };
        if is_thin {
            return choose(problem);
        }
        // Only the alignment of an offset matters to a choice.
        let mut key = (problem.clone(), precision, forced, *target);
        key.0.inputs.iter_mut().chain([&mut key.0.c]).for_each(|each| each.offset %= 16);
        CHOICES.get_or_insert_with(&key, || choose(&key.0))
    }

    /// The choice of [`Method::Direct`].
    fn direct(problem: &Problem, target: &Target) -> Self {
        let is_cpu = target.is_cpu();
        let block = [1, if is_cpu { 256 } else { 1 }];
        let tasks = problem.blocks(block);
        let (slice, grid) = if is_cpu {
            (problem.k.max(1), cpu::grid(problem, tasks, target.compute_units))
        } else {
            let slice = problem.slice_for(gpu::busy_items(target) / tasks, 64, 1);
            let groups = (tasks * problem.slices(slice)).div_ceil(target.group());
            (slice, Grid::new(groups, target.group()))
        };
        Self::unpacked(Method::Direct, block, slice, grid)
    }

    /// The choice that adds up the `problem.k` slices of each element of C.
    fn combining(problem: &Problem, target: &Target) -> Self {
        let Self { block, grid, .. } = Self::direct(problem, target);
        if target.is_cpu() {
            return Self::unpacked(Method::Combine, block, problem.k, grid);
        }
        let count = problem.blocks(block);
        let wanted = (gpu::busy_items(target) / count).min(problem.k / 4);
        let sharers = 1 << wanted.clamp(1, target.group()).ilog2();
        let groups = (count * sharers).div_ceil(target.group());
        Self::unpacked(Method::Combine, [sharers, 1], problem.k, Grid { groups, ..grid })
    }

    fn unpacked(method: Method, block: [usize; 2], slice: usize, grid: Grid) -> Self {
        Self { variant: method.into(), forms: [None; 2], block, slice, grid, cycles: 0.0 }
    }
}
