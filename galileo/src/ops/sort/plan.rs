//! Plans a merge sort of rows that lie one after another. Pure: no device is involved.

use galileo_kernels::families::sort::{Instance, Ordering, Sorting, sorted_as, tile};
use galileo_kernels::{DType, Kernel, Kind, Target};

use crate::Result;
use crate::ops::shares::share_out;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};

/// The operands of a [`SortPlan`]. The spare one is as large as the others, if there are merges.
pub(super) const OUT: usize = 0;
pub(super) const SPARE: usize = 1;
pub(super) const INPUT: usize = 2;

/// What sorting a short row costs a CPU for each element, in elements of a simple op.
const COST: usize = 16;

/// Sorts runs, and then merges them in passes that go back and forth between two buffers.
pub(super) struct SortPlan {
    target: Target,
    dtype: DType,
    /// That of the first launch.
    job: Sorting,
    /// On a GPU, the bytes that tell where each tile of a merge starts.
    splits: Option<usize>,
}

impl SortPlan {
    /// There is at least one element.
    pub fn new(target: &Target, dtype: DType, [rows, length]: [usize; 2], order: Ordering) -> Self {
        let (tile, whole) = (tile(dtype, target), length.next_power_of_two());
        let run = if target.is_cpu() {
            // A work-item merges its run while that is in cache, so runs are as long as they can be
            // with work for each core.
            let runs = (4 * target.compute_units).div_ceil(rows);
            let runs = if target.compute_units == 1 { 1 } else { runs.next_power_of_two() };
            (whole / runs).max(whole.min(4 * tile)).max(tile)
        } else {
            whole.clamp(tile / target.group(), tile)
        };
        let passes = (whole / run).max(1).ilog2();
        let job = Sorting {
            first: [0; 3],
            rows: rows as i64,
            length: length as i64,
            run: run as i64,
            per_group: 0,
            passes: passes.into(),
            kept: -1,
            order,
        };
        let splits = (!target.is_cpu() && passes > 0).then(|| 8 * rows * length.div_ceil(tile));
        Self { target: *target, dtype, job, splits }
    }

    /// Whether it uses the spare operand.
    pub fn merges(&self) -> bool {
        self.job.length as usize > tile(self.dtype, &self.target)
    }

    /// The same for operands that start at `offsets`, and a result of which only the bits of `kept`
    /// are wanted.
    pub fn placed(self, offsets: [usize; 3], kept: i64) -> Self {
        Self { job: Sorting { first: offsets.map(|at| at as i64), kept, ..self.job }, ..self }
    }
}

impl Plan for SortPlan {
    fn scratch(&self) -> &[usize] {
        self.splits.as_slice()
    }

    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let Self { target, dtype, job, .. } = self;
        let mut launch = |instance, grid, buffers: &[Argument<Slot>], job: Sorting| {
            let arguments = &[buffers, &[Argument::value(&job)]].concat();
            visit(Launch { kernel: Kernel::Sort(instance, sorted_as(*dtype)), grid, arguments })
        };
        let (read, write) =
            (|i| Argument::Read(Slot::Operand(i)), |i| Argument::Write(Slot::Operand(i)));
        let [rows, length, run] = [job.rows, job.length, job.run].map(|size| size as usize);
        let (tile, runs) = (tile(*dtype, target), length.div_ceil(run));

        let (grid, per_group) =
            share_out(target, rows * runs, COST * run.min(length), tile / run.min(tile));
        let spare = if self.merges() { write(SPARE) } else { Argument::Unused };
        let buffers = [write(OUT), spare, read(INPUT)];
        launch(Instance::SortRuns, grid, &buffers, Sorting { per_group, ..*job })?;

        for (done, passes) in (0..job.passes).rev().enumerate() {
            let [to, from] = if passes % 2 == 0 { [OUT, SPARE] } else { [SPARE, OUT] };
            let first = [job.first[to], job.first[from], 0];
            let job = Sorting { first, run: job.run << done, passes, ..*job };
            if target.is_cpu() {
                let (grid, per_group) = share_out(target, rows * length, 1, 0);
                let job = Sorting { per_group, ..job };
                launch(Instance::MergeRuns, grid, &[write(to), read(from)], job)?;
            } else {
                let (splits, tiles) = (Slot::Scratch(0), rows * runs);
                let grid = Grid::new(tiles.div_ceil(target.group()), target.group());
                launch(Instance::SplitRuns, grid, &[Argument::Write(splits), read(from)], job)?;
                let buffers = [write(to), read(from), Argument::Read(splits)];
                launch(Instance::MergeRuns, Grid::new(tiles, target.group()), &buffers, job)?;
            }
        }

        if target.is_cpu() && self.merges() && dtype.kind() == Kind::Float {
            let (grid, per_group) = share_out(target, rows, length, 0);
            let job = Sorting { first: [job.first[OUT], job.first[INPUT], 0], per_group, ..*job };
            launch(Instance::RestoreRows, grid, &[write(OUT), read(INPUT)], job)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::target::samples::{PORTABLE_GPU, cpu};

    use super::*;

    fn grids(target: &Target, shape: [usize; 2]) -> Vec<usize> {
        let mut groups = Vec::new();
        let plan = SortPlan::new(target, DType::I32, shape, Ordering::of(DType::I32, false));
        plan.for_each_launch(&mut |launch| {
            groups.push(launch.grid.groups);
            Ok(())
        })
        .unwrap();
        groups
    }

    #[test]
    fn short_rows_share_groups_in_one_launch() {
        assert_eq!(grids(&PORTABLE_GPU, [1 << 20, 32]), [1 << 13]);
        assert_eq!(grids(&PORTABLE_GPU, [1000, 4096]), [1000]);
        assert_eq!(grids(&cpu(32, 4, 32 << 10), [1 << 20, 32]), [32]);
    }

    #[test]
    fn a_long_row_keeps_every_core_busy_in_every_pass() {
        let groups = grids(&cpu(32, 16, 32 << 10), [1, 1 << 24]);
        assert!(groups.len() == 7 && groups.iter().all(|&count| count >= 64), "{groups:?}");
        let groups = grids(&PORTABLE_GPU, [1, (1 << 32) + 1]);
        assert_eq!((groups.len(), groups[0]), (1 + 2 * 21, (1 << 20) + 1));
    }
}
