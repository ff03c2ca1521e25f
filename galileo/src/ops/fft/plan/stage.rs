//! Stages: the transforms that one launch runs, and what their steps share on any device.

use bytemuck::Zeroable;
use galileo_kernels::families::fft::{Job, Lines, Variant, lanes};
use galileo_kernels::{DType, Target};

use super::route::Route;
use super::side::Side;
use super::{Memory, Step};
use crate::ops::fft::schedule::Schedule;
use crate::runtime::{Grid, Table};

/// Fewer points than this are not worth waking another core for.
pub(super) const POINTS_PER_CPU_ITEM: usize = 1 << 13;

/// The [`Grid::work`] of one point in one launch.
pub(super) const WORK_PER_POINT: usize = 4;

/// Which end of a stage has the bins of a real transform, with one more point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folding {
    None,
    Input,
    Output,
}

#[derive(Clone)]
pub(super) struct Stage {
    pub points: usize,
    pub from: Side,
    pub to: Side,
    /// The dimensions of its lines within each sequence, and the place of the first one.
    pub lines: Vec<Lines>,
    pub first_place: i64,
    pub period: usize,
    pub folding: Folding,
    /// Whether the points are real and odd in number, and only the lower half of the results count.
    pub is_real: bool,
    /// Whether a CPU filters the results and transforms them again.
    pub convolves: bool,
}

impl Stage {
    pub fn new(points: usize, from: &Side, to: &Side) -> Self {
        let (from, to, lines) = (from.clone(), to.clone(), Vec::new());
        Self {
            points,
            from,
            to,
            lines,
            first_place: 0,
            period: 0,
            folding: Folding::None,
            is_real: false,
            convolves: false,
        }
    }

    /// Whether memory has every point of every line on `side`.
    pub(super) fn fills(&self, side: &Side, points: usize) -> bool {
        let last_place: i64 = self.lines.iter().map(|dim| (dim.size - 1) * dim.place).sum();
        let last = (self.first_place + last_place) as usize + (points - 1) * side.step;
        last < side.end.min(side.imaginary_count)
    }

    /// The points of a line of the input and of the output.
    pub(super) fn ends(&self) -> [usize; 2] {
        let bins = if self.is_real { self.points / 2 + 1 } else { self.points + 1 };
        let has_bins =
            [self.folding == Folding::Input, self.folding == Folding::Output || self.is_real];
        has_bins.map(|has_bins| if has_bins { bins } else { self.points })
    }
}

fn pointwise_grid(job: &mut Job, target: &Target) -> Grid {
    let count = job.line_count as usize;
    let grid = if target.is_cpu() {
        Grid::on_cpu(WORK_PER_POINT * count, count / POINTS_PER_CPU_ITEM, target.compute_units)
    } else {
        Grid::new(count.div_ceil(target.group()), target.group())
    };
    job.groups = grid.groups as i32;
    grid
}

/// Writes the chirp of `length` on a circle of `points`, from `1 - length` up to `results`.
pub(super) fn chirp_step(
    length: usize,
    results: usize,
    points: usize,
    dtype: DType,
    target: &Target,
) -> Step {
    let to = Side { end: results, ..Side::new(Memory::Output, dtype, 0, 2, points, Vec::new()) };
    let (output, line_count) = (to.port(dtype, points, 0), points as i64);
    let mut job = Job { output, line_count, points: length as i32, ..Job::zeroed() };
    Step {
        variant: Variant::Chirp,
        grid: pointwise_grid(&mut job, target),
        job,
        local_bytes: 0,
        from: to.memory,
        to: to.memory,
        tables: [None; 3],
    }
}

impl Route {
    pub(super) fn lanes(&self) -> usize {
        lanes(self.dtype, self.target.kernel_variant)
    }

    pub(super) fn is_cpu(&self) -> bool {
        self.target.is_cpu()
    }

    /// The dimensions of all the lines of `stage`, merged, with the one that is best shared out
    /// among neighbouring lanes or work-items first.
    fn lines(&self, stage: &Stage) -> Vec<Lines> {
        let of_batch = self.batch.iter().enumerate().map(|(d, &size)| Lines {
            size,
            input: stage.from.batch[d],
            output: stage.to.batch[d],
            place: 0,
        });
        let mut dims: Vec<_> = of_batch.chain(stage.lines.iter().copied()).collect();
        dims.retain(|dim| dim.size > 1);
        let is_nearest =
            |dim: &Lines| (1..stage.from.line_stride().abs()).contains(&dim.input.abs());
        dims.sort_by_key(|dim| {
            if is_nearest(dim) { (0, dim.input.abs()) } else { (1, dim.output.abs()) }
        });
        dims.dedup_by(|outer, inner| {
            let strides =
                |dim: &Lines, times: i64| [dim.input, dim.output, dim.place].map(|s| s * times);
            let continues = strides(outer, 1) == strides(inner, inner.size);
            inner.size *= if continues { outer.size } else { 1 };
            continues
        });
        if dims.is_empty() {
            dims.push(Lines { size: 1, input: 0, output: 0, place: 0 });
        }
        // A tile stays within its dimension, so a short one would leave lanes idle.
        let is_long = |dim: &Lines| 2 * dim.size > self.lanes() as i64;
        let longest = || (0..dims.len()).max_by_key(|&d| dims[d].size);
        let first = dims.iter().position(is_long).or_else(longest).unwrap_or(0);
        dims[..=first].rotate_right(1);
        dims
    }

    /// A step that lacks only its grid.
    pub(super) fn draft(&self, stage: &Stage, variant: Variant, table: Option<Table>) -> Step {
        let (dims, [inputs, results]) = (self.lines(stage), stage.ends());
        let mut job = Job {
            input: stage.from.port(self.dtype, inputs, dims[0].input),
            output: stage.to.port(self.dtype, results, dims[0].output),
            line_count: dims.iter().map(|dim| dim.size).product(),
            ndim: dims.len() as i32,
            points: stage.points as i32,
            period: stage.period as i32,
            is_real: stage.is_real.into(),
            convolves: stage.convolves.into(),
            has_input_bins: (stage.folding == Folding::Input).into(),
            has_output_bins: (stage.folding == Folding::Output).into(),
            first_place: stage.first_place,
            ..Job::zeroed()
        };
        job.dim[..dims.len()].copy_from_slice(&dims);
        job.input.offset += stage.first_place * stage.from.stride;
        job.output.offset += stage.first_place * stage.to.stride;
        Step {
            variant,
            grid: Grid::new(0, 0),
            job,
            local_bytes: 0,
            from: stage.from.memory,
            to: stage.to.memory,
            tables: [table, stage.from.factors, stage.to.factors],
        }
    }

    pub(super) fn step(&self, stage: &Stage) -> Option<Step> {
        self.specialised_step(stage).or_else(|| {
            let Stage { points, is_real, .. } = *stage;
            // No local memory holds more, and the cells of a schedule have 15 bits.
            if points > 1 << 14 {
                return None;
            }
            let is_wide = self.takes_wide_radices(points);
            let schedule = Schedule::new(points, is_real, is_wide, self.dtype, &self.target);
            let mut step = self.draft(
                stage,
                if is_wide { Variant::AnyWide } else { Variant::Any },
                Some(Table::Schedule { points, is_real, is_wide, lanes: 1 }),
            );
            schedule.describe(&mut step.job);
            if self.is_cpu() { self.cpu_step(stage, step) } else { self.gpu_step(stage, step) }
        })
    }

    /// The step for whole sequences, unless several passes would do better or are needed.
    pub(super) fn whole_step(&self, stage: &Stage) -> Option<Step> {
        if self.is_cpu() { self.whole_cpu_step(stage) } else { self.step(stage) }
    }

    /// The step for one pass, which is no longer than [`Route::longest_pass`].
    pub(super) fn pass_step(&self, stage: &Stage) -> Step {
        self.step(stage).expect("a pass fits in local memory")
    }

    /// The most points of a pass of a transform of `points` between these sides.
    pub(super) fn longest_pass(&self, points: usize, sides: [&Side; 2]) -> usize {
        // Padding adds less than a third to a line.
        let fitting = |bytes: usize, cell_bytes: usize| (bytes / cell_bytes * 3 / 4).min(1024);
        if self.is_cpu() {
            return fitting(self.target.local_bytes, self.lanes() * self.dtype.size());
        }
        let has_kernels = points.is_power_of_two() && sides.iter().all(|side| side.is_simple());
        let specialised = self.longest_transposing().filter(|_| has_kernels);
        specialised.unwrap_or(fitting(self.usual_local_bytes(), self.target.costs.sector_bytes))
    }

    /// Turns the transform of `points` pairs of real samples into bins.
    pub(super) fn unfold_step(&self, points: usize, from: &Side, to: &Side) -> Step {
        let positions =
            Lines { size: points as i64 / 2 + 1, input: from.stride, output: to.stride, place: 1 };
        // With a long step, the positions are ordered among the dimensions like any other.
        let spread = Side { step: points.max(2), ..from.clone() };
        let stage = Stage { lines: vec![positions], ..Stage::new(points, &spread, to) };
        let mut step = self.draft(&stage, Variant::Unfold, None);
        step.grid = pointwise_grid(&mut step.job, &self.target);
        step
    }
}
