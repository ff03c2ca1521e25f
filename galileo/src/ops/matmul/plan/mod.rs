//! Chooses the kernel for a batch of matrix products. Pure: no device is involved.

mod cpu;
mod gpu;
mod packing;
#[cfg(test)]
mod tests;

use galileo_kernels::Style;
use galileo_kernels::families::matmul::{Method, Precision, THIN_ROWS, Variant, sum_type};

pub(super) use self::packing::{Form, Pack};
use super::problem::Problem;
use crate::runtime::Grid;

/// One work-item adds up all the slices of an element.
const MAX_SLICES: usize = 512;

/// The device that is planned for.
#[derive(Clone, Copy)]
pub(super) struct Machine {
    pub style: Style,
    pub cores: usize,
    /// Whether it runs the kernels that need an `sm_90a` binary.
    pub is_hopper: bool,
    /// The method to use wherever it exists.
    pub forced: Option<Method>,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub variant: Variant,
    /// The form that each input must first be copied to, if any.
    pub forms: [Option<Form>; 2],
    /// The rows and columns of C in one task.
    pub block: [usize; 2],
    /// The steps of K in one task. With more than one such slice, their sums are combined after.
    pub slice: usize,
    pub grid: Grid,
}

impl Machine {
    /// The form of `method` that multiplies `problem` in `precision` here.
    fn variant(self, method: Method, precision: Precision, problem: &Problem) -> Option<Variant> {
        [precision, Precision::Default]
            .map(|precision| Variant { method, precision })
            .into_iter()
            .find(|variant| {
                let is_large = variant.is_large(problem.dtype, self.style);
                is_large.is_some_and(|is_large| self.is_hopper || !is_large)
            })
    }
}

impl Problem {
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

    pub(super) fn slices(&self, slice: usize) -> usize {
        self.k.div_ceil(slice).max(1)
    }
}

impl Plan {
    /// Also turns `problem` the way that the kernel wants it.
    pub fn new(problem: &mut Problem, precision: Precision, machine: Machine) -> Self {
        let exists = |&method: &Method| machine.variant(method, precision, problem).is_some();
        let machine = Machine { forced: machine.forced.filter(exists), ..machine };

        // Thin kernels want few rows. The others write rows of C, which should be dense.
        let [m, n] = problem.widths;
        let is_thin = m.min(n) <= THIN_ROWS;
        let is_c_turned = problem.c.across.abs() < problem.c.along.abs();
        let is_one_side_thin = is_thin && (m.max(n) > THIN_ROWS || m.min(n) == 1);
        let is_better_turned = if is_one_side_thin { n < m } else { is_c_turned };
        if is_better_turned {
            problem.transpose();
        }
        match machine.style {
            _ if problem.k == 0 => Self::direct(problem, machine),
            Style::Cpu { vector_bytes } => cpu::plan(problem, machine, vector_bytes),
            Style::Gpu | Style::Nvidia => gpu::plan(problem, precision, machine),
        }
    }

    /// The plan for [`Method::Direct`].
    fn direct(problem: &Problem, machine: Machine) -> Self {
        let is_cpu = matches!(machine.style, Style::Cpu { .. });
        let block = [1, if is_cpu { 256 } else { 1 }];
        let tasks = problem.blocks(block);
        let (slice, grid) = if is_cpu {
            (problem.k.max(1), cpu::grid(problem, tasks, machine.cores))
        } else {
            let slice = problem.slice_for(gpu::ITEMS_PER_CORE * machine.cores / tasks, 64, 1);
            let groups = (tasks * problem.slices(slice)).div_ceil(Style::GPU_GROUP);
            (slice, Grid { groups, group_size: Style::GPU_GROUP })
        };
        Self::unpacked(Method::Direct, block, slice, grid)
    }

    /// The plan that adds up the `problem.k` slices of each element of C.
    pub fn combining(problem: &Problem, machine: Machine) -> Self {
        let Self { block, grid, .. } = Self::direct(problem, machine);
        if matches!(machine.style, Style::Cpu { .. }) {
            return Self::unpacked(Method::Combine, block, problem.k, grid);
        }
        let count = problem.blocks(block);
        let wanted = (gpu::ITEMS_PER_CORE * machine.cores / count).min(problem.k / 4);
        let sharers = 1 << wanted.clamp(1, Style::GPU_GROUP).ilog2();
        let groups = (count * sharers).div_ceil(Style::GPU_GROUP);
        Self::unpacked(Method::Combine, [sharers, 1], problem.k, Grid { groups, ..grid })
    }

    fn unpacked(method: Method, block: [usize; 2], slice: usize, grid: Grid) -> Self {
        Self { variant: method.into(), forms: [None; 2], block, slice, grid }
    }
}
