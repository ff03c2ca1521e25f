//! Plans how a reduction or a scan is shared out. Pure: no device is involved.

use bytemuck::Zeroable;
use galileo_kernels::Target;
use galileo_kernels::families::reduce::{CPU_SLOT_WIDTH, Reduction, STATE_BYTES, Stage};
use galileo_kernels::families::{Dim, OPERANDS};

use crate::runtime::Grid;
use crate::tensor::{AxisSet, Dims, ELEMENTS_PER_CPU_ITEM, Layout, Shape, merge_dims};

/// A reduction's merged dimensions, each list with the innermost first. The operands are those of
/// `reduce/walk.cl`.
pub(super) struct Problem {
    first: [i64; OPERANDS],
    kept: Dims,
    reduced: Dims,
    is_scan: bool,
}

impl Problem {
    /// `out` has the dimensions of `x`: with size 1 in `axes` for a reduction, and whole for a
    /// scan. It is not empty. Centres are row-major in its shape.
    #[inline]
    pub fn new(x: &Layout, axes: AxisSet, out: &Layout, is_scan: bool) -> Self {
        let sizes = |reduced: bool| -> Shape {
            let size = |d| if axes.contains(d) == reduced { x.shape[d] } else { 1 };
            (0..x.shape.len()).map(size).collect()
        };
        let (kept, reduced) = (sizes(false), sizes(true));
        let dense = |shape| Layout::row_major(shape).expect("it is no larger than x");
        let (centres, numbers) = (dense(&kept), dense(&reduced));
        let strides_of =
            |d| [x, out, &centres, &numbers].map(|l| l.broadcast_stride(d, x.shape.len()) as i64);

        let mut first = [x.offset as i64, out.offset as i64, 0, 0];
        let kept = merge_dims(&kept, strides_of, &mut first);
        let reduced = match reduced.iter().position(|&size| size == 0 || (is_scan && size > 1)) {
            // A scan keeps its direction.
            Some(d) => {
                [Dim { size: reduced[d] as i64, stride: strides_of(d) }].into_iter().collect()
            }
            None => merge_dims(&reduced, strides_of, &mut first),
        };
        Self { first, kept, reduced, is_scan }
    }

    /// Lanes run along memory, unless that leaves most of them idle. Idle lanes cost a GPU less than
    /// reading short rows once for each column would.
    fn has_lanes_across(&self, lanes: i64, is_cpu: bool) -> bool {
        let (kept, reduced) = (self.kept[0], self.reduced[0]);
        if kept.stride[0] < reduced.stride[0].abs() {
            kept.size > 1 && kept.size >= if is_cpu { lanes } else { lanes / 2 }.min(reduced.size)
        } else {
            reduced.size < lanes.min(kept.size)
        }
    }
}

/// The argument and the grid of one launch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub job: Reduction,
    pub grid: Grid,
}

/// How the input is divided among work-items.
#[derive(Debug)]
pub(super) struct Partition {
    /// Goes through the input. A scan runs with it too.
    pub main: Step,
    /// Combines the splits, if there are several, and the bytes of their states in each bin.
    pub merge: Option<(Step, usize)>,
}

fn power_of_two_below(n: usize) -> usize {
    1 << n.max(1).ilog2()
}

impl Partition {
    #[inline]
    pub fn new(problem: &Problem, lanes: usize, target: &Target) -> Self {
        let Problem { first, kept, reduced, is_scan } = problem;
        let (is_cpu, cores) = (target.is_cpu(), target.compute_units);
        let across = problem.has_lanes_across(lanes as i64, is_cpu);
        let (outputs, run) = (kept[0].size as usize, reduced[0].size as usize);
        let outer = |dims: &Dims| dims[1..].iter().map(|dim| dim.size as usize).product::<usize>();
        let (slot_width, steps_per_run) = match (across, is_cpu) {
            (true, true) => (outputs.min(CPU_SLOT_WIDTH), run),
            (true, false) => (lanes, run),
            (false, _) => (1, run.div_ceil(lanes)),
        };
        let slots_per_row = outputs.div_ceil(slot_width);
        let (slots, steps) = (slots_per_row * outer(kept), steps_per_run * outer(reduced));

        let mut job = Reduction {
            first: *first,
            slots: slots as i64,
            slots_per_row: slots_per_row as i64,
            slot_width: slot_width as i64,
            steps: steps as i64,
            steps_per_run: steps_per_run as i64,
            kept_end: kept.len() as i32 + 1,
            ndim: (kept.len() + reduced.len()) as i32,
            lanes_across: across.into(),
            ..Reduction::zeroed()
        };
        let dims = [&kept[..1], &reduced[..1], &kept[1..], &reduced[1..]].into_iter().flatten();
        job.dim.iter_mut().zip(dims).for_each(|(to, dim)| *to = *dim);

        let on_cpu =
            |elements: usize| Grid::on_cpu(elements, elements / ELEMENTS_PER_CPU_ITEM, cores);
        let elements = slots * steps * if across { slot_width } else { lanes };
        let (team, splits) = if is_cpu {
            // Splitting a scan costs a second pass, so it waits until cores would be idle.
            let wanted = on_cpu(elements).groups;
            (1, if *is_scan && slots >= cores { 1 } else { wanted.div_ceil(slots) })
        } else {
            // A scan pays for the size of its team at every step, but a group must have work.
            let fills_group = target.group() / power_of_two_below(slots).min(target.group());
            let limit =
                if *is_scan { target.subgroup_width.max(fills_group) } else { target.group() };
            Self::teams(slots, steps, across, limit, target)
        };
        // Each split of a scan adds up all those before it.
        let splits = splits.min(if *is_scan { steps.isqrt() } else { steps }).max(1);
        let steps_per_split = steps
            .div_ceil(splits)
            .max(1)
            .next_multiple_of(if *is_scan && !is_cpu { team * lanes } else { team });
        let splits = steps.div_ceil(steps_per_split).max(1);
        (job.steps_per_split, job.splits) = (steps_per_split as i64, splits as i64);

        let launch = |stage: Stage, team: usize, splits: usize, elements: usize| {
            let grid = match is_cpu {
                true => on_cpu(elements),
                false => Grid::new(slots.div_ceil(target.group() / team) * splits, target.group()),
            };
            let mut job = job;
            job.units_per_item = (slots * splits).div_ceil(grid.groups) as i64;
            (job.stage, job.team_bits) = (stage as i32, team.ilog2() as i32);
            Step { job, grid }
        };
        if splits == 1 {
            return Self { main: launch(Stage::Whole, team, 1, elements), merge: None };
        }
        let states = slots * splits * slot_width.next_multiple_of(lanes);
        let merging_team = power_of_two_below(splits / 2).min(target.group());
        Self {
            main: launch(Stage::Partial, team, splits, elements),
            merge: Some((launch(Stage::Merge, merging_team, 1, states), states * STATE_BYTES)),
        }
    }

    /// The work-items that share a slot on a GPU, and how many splits fill the device.
    fn teams(
        slots: usize,
        steps: usize,
        across: bool,
        limit: usize,
        target: &Target,
    ) -> (usize, usize) {
        let (wanted_groups, warp) = (target.compute_units * 8, target.subgroup_width);
        let largest = power_of_two_below(steps / 4).min(limit);
        // A warp's loads coalesce across slots or across a team, whichever runs along memory.
        let (smallest, largest) = match across {
            true => (1, largest.min(target.group() / slots.next_power_of_two().min(warp))),
            false => (largest.min(warp), largest),
        };
        let fills_device = (wanted_groups * target.group()).div_ceil(slots).next_power_of_two();
        let team = fills_device.max(power_of_two_below(steps / 64)).clamp(smallest, largest);
        let splits = wanted_groups / slots.div_ceil(target.group() / team);
        (team, splits.min(steps / (8 * team)))
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::target::samples::{PORTABLE_GPU, cpu};

    use super::*;

    fn plan(shape: &[usize], axes: Option<&[isize]>, target: Target) -> Partition {
        let (x, axes) =
            (Layout::row_major(shape).unwrap(), AxisSet::new(axes, shape.len()).unwrap());
        let kept: Vec<_> =
            (0..shape.len()).map(|d| if axes.contains(d) { 1 } else { shape[d] }).collect();
        Partition::new(
            &Problem::new(&x, axes, &Layout::row_major(&kept).unwrap(), false),
            4,
            &target,
        )
    }

    #[test]
    fn lanes_follow_memory_unless_rows_are_short() {
        let across =
            |shape: &[usize], axis| plan(shape, Some(&[axis]), PORTABLE_GPU).main.job.lanes_across;
        assert_eq!([across(&[900, 900], 0), across(&[900, 900], 1)], [1, 0]);
        assert_eq!([across(&[900, 3], 0), across(&[900, 3], 1)], [1, 1]);
    }

    #[test]
    fn few_outputs_are_split_to_fill_the_device_in_little_memory() {
        for target in [PORTABLE_GPU, cpu(16, 100, 32 << 10)] {
            for axes in [None, Some(&[0][..])] {
                let Partition { main, merge } = plan(&[1 << 14, 1 << 14], axes, target);
                assert!(main.grid.groups >= 400);
                assert!(merge.unwrap().1 < 1 << 25);
            }
        }
    }

    #[test]
    fn small_problems_and_many_rows_take_one_launch() {
        assert!(plan(&[1000], None, PORTABLE_GPU).merge.is_none());
        assert!(plan(&[1 << 14, 1 << 14], Some(&[1]), PORTABLE_GPU).merge.is_none());
    }
}
