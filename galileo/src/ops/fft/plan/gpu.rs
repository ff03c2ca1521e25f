//! The kernel and the grid of a stage on a GPU.

use galileo_kernels::families::fft::{
    Fixed, Job, LARGE_LOCAL_BYTES, Lines, Port, Role, Shape, Variant,
};
use galileo_kernels::{Features, KernelVariant};

use super::Step;
use super::route::Route;
use super::side::Side;
use super::stage::{Folding, Stage};
use crate::runtime::{Grid, Table};

impl Route {
    fn fixed_shape(&self, role: Role, points: usize) -> Option<(Fixed, Shape)> {
        let fixed =
            Fixed::all().find(|fixed| (fixed.role, fixed.points as usize) == (role, points))?;
        Some((fixed, fixed.shape_on(self.dtype, &self.target)?))
    }

    /// How many lines ahead a GPU with `lines` in a group should request memory, or 0.
    fn lines_ahead(&self, job: &Job, lines: usize) -> i32 {
        let Port { stride, step, is_columnar, is_half, points, .. } = job.input;
        let near = if is_columnar != 0 { job.dim[0].input } else { stride * i64::from(step) };
        let bytes = lines * points as usize * self.dtype.size();
        let groups = (self.target.costs.prefetch_bytes * self.target.compute_units).div_ceil(bytes);
        let is_narrow =
            is_columnar != 0 && lines * self.dtype.size() <= self.target.costs.sector_bytes;
        if near == 2 && is_half == 0 && !is_narrow { (groups * lines) as i32 } else { 0 }
    }

    fn fixed_step(&self, stage: &Stage, role: Role) -> Option<Step> {
        let (fixed, shape) = self.fixed_shape(role, stage.points)?;
        let mut step = self.draft(stage, Variant::Fixed(fixed), Some(Table::Twiddles(fixed)));
        // Smaller groups are so many that some are always loading.
        if shape.lines * stage.points * self.dtype.size() >= 16_000 {
            step.job.ahead = self.lines_ahead(&step.job, shape.lines);
        }
        let groups = (step.job.line_count as usize).div_ceil(shape.lines);
        let grid = Grid::new(groups, shape.lines * shape.team);
        Some(Step { grid, ..step })
    }

    /// The kernel for this very length, if there is one that takes both sides.
    pub(super) fn specialised_step(&self, stage: &Stage) -> Option<Step> {
        let Stage { from, to, .. } = stage;
        if stage.is_real
            || !(from.is_simple() && to.is_simple() && stage.fills(to, stage.ends()[1]))
        {
            return None;
        }
        let is_whole = stage.lines.is_empty();
        let role = match (is_whole && from.line_stride() == 2, to.line_stride() == 2, stage.folding)
        {
            (true, true, Folding::None) => Role::Rows,
            (true, true, Folding::Output) => Role::RealForward,
            (true, true, Folding::Input) => Role::RealInverse,
            (false, true, Folding::None) if stage.period == 0 => Role::Transposing,
            (_, _, Folding::None) => Role::Columns,
            _ => return None,
        };
        self.fixed_step(stage, role)
    }

    /// The longest first pass of a long transform that has a kernel of its own.
    pub(super) fn longest_transposing(&self) -> Option<usize> {
        [2048, 1024, 512, 256]
            .into_iter()
            .find(|&points| self.fixed_shape(Role::Transposing, points).is_some())
    }

    /// Bluestein's convolution in one launch, if there is a kernel for it, without its factors.
    pub(super) fn convolution_step(&self, stage: &Stage) -> Option<Step> {
        let are_rows = !stage.from.is_columnar() && !stage.to.is_columnar();
        self.fixed_step(stage, Role::Chirp).filter(|_| are_rows || stage.points > 512)
    }

    pub(super) fn usual_local_bytes(&self) -> usize {
        self.target.local_bytes.min(self.target.costs.argument_local_bytes) - 64
    }

    pub(super) fn gpu_step(&self, stage: &Stage, mut step: Step) -> Option<Step> {
        let (job, size, costs) = (&mut step.job, self.dtype.size(), self.target.costs);
        let (line_bytes, line_count) =
            (job.pitch as usize * size + size_of::<Lines>(), job.line_count as usize);
        let is_columnar = job.input.is_columnar + job.output.is_columnar > 0;
        let sector = if is_columnar { costs.sector_bytes / size } else { 1 };
        let usual = self.usual_local_bytes();
        let has_large_local = self.target.has(Features::LARGE_LOCAL);
        let needs_large_local = has_large_local && sector.min(line_count) * line_bytes > usual;
        let room = if needs_large_local { LARGE_LOCAL_BYTES } else { usual };

        let most =
            (room / line_bytes).min(line_count.div_ceil(self.target.compute_units).max(4 * sector));
        let passes = &job.pass[..job.passes as usize];
        let max_group = KernelVariant::GPU_GROUP << u8::from(needs_large_local);

        // A line's time: the turns that its group takes, over the lines that are at work at once.
        let time = |&(together, group): &(usize, usize)| {
            let bytes = if needs_large_local { room } else { together * line_bytes };
            let groups = (costs.unit_point_bytes / size / group)
                .min(costs.unit_local_bytes / (bytes + 1024))
                .max(1);
            let turns = passes.iter().map(|pass| (together * pass.count as usize).div_ceil(group));
            let narrowness = if is_columnar { 4 + 4 * sector / together } else { 4 };
            (2 * turns.sum::<usize>() + 2) * narrowness * (1 << 16) / (groups * together)
        };
        let subgroup = self.target.subgroup_width;
        let counts = (1..=most.min(128) / sector).map(|sectors| sectors * sector);
        let shapes = counts.flat_map(|together| {
            (128..=max_group).step_by(subgroup).map(move |group| (together, group))
        });
        let (together, group_size) = shapes.min_by_key(time).unwrap_or((sector, max_group));
        let together = together.min(line_count);
        step.grid = Grid::new(line_count.div_ceil(together), group_size);
        step.local_bytes = if needs_large_local { size } else { together * line_bytes };
        step.variant = if needs_large_local { Variant::AnyLarge } else { Variant::Any };
        job.together = together as i32;

        // Short rows go through cells, since their butterflies would not fill sectors.
        let [first, last] = [0, job.passes.max(1) - 1].map(|i| job.pass[i as usize].count as usize);
        let is_wide = |port: &Port, butterflies: usize| {
            butterflies >= if port.is_columnar == 0 { costs.sector_bytes / size } else { 1 }
        };
        let is_whole = |side: &Side| side.is_simple() && stage.fills(side, stage.points);
        let has_samples = || {
            let from = Side { imaginary_count: stage.from.real_count, ..stage.from.clone() };
            stage.from.imaginary_count == 0 && from.is_bare() && stage.fills(&from, stage.points)
        };
        let is_readable = if stage.is_real { has_samples() } else { is_whole(&stage.from) };
        let is_untouched = stage.period == 0 && job.has_input_bins == 0;
        job.reads_directly = (is_readable && is_untouched && is_wide(&job.input, first)).into();
        let is_writable = is_whole(&stage.to) && !stage.is_real && job.has_output_bins == 0;
        job.writes_directly = (is_writable && is_wide(&job.output, last)).into();
        (together * line_bytes <= room).then_some(step)
    }
}
