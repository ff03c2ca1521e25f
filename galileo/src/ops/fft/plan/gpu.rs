//! The kernel and the grid of a stage on a GPU.

use galileo_kernels::Features;
use galileo_kernels::families::fft::{
    Fixed, Form, Job, LARGE_LOCAL_BYTES, Lines, Port, Role, Shape, Sharing, Variant, balanced,
    has_wide_radices, largest_radix, scheduled_registers,
};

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
        let is_dense = near == if job.input.imaginary_count == 0 { 1 } else { 2 };
        if is_dense && is_half == 0 && !is_narrow { (groups * lines) as i32 } else { 0 }
    }

    /// Fills in how a group of `together` lines moves them, and what it requests ahead.
    fn plan_moves(&self, stage: &Stage, job: &mut Job, together: usize) {
        let (costs, part) = (self.target.costs, self.dtype.part().size());
        let (has_quads, [inputs, results]) = (stage.from.form == Form::Quads, stage.ends());
        let point_bytes = |side: &Side, is_plain: bool| {
            let bytes = side.line_stride() * part as i64;
            let fits = bytes.abs().saturating_mul(stage.points as i64) < 1 << 31;
            if fits && is_plain { bytes as i32 } else { 0 }
        };
        let is_whole = |side: &Side, points: usize| side.is_simple() && stage.fills(side, points);
        let has_samples = || {
            let from = Side { imaginary_count: stage.from.real_count, ..stage.from.clone() };
            stage.from.imaginary_count == 0 && from.is_bare() && stage.fills(&from, stage.points)
        };
        let is_readable = is_whole(&stage.from, inputs) || (stage.is_real && has_samples());
        job.input.point_bytes = point_bytes(&stage.from, is_readable);
        job.output.point_bytes = point_bytes(&stage.to, is_whole(&stage.to, results));

        // Short rows go through cells, since their butterflies would not fill sectors.
        let last = job.passes.max(1) as usize - 1;
        let is_direct = |port: &Port, pass: usize| {
            let least = if port.is_columnar == 0 { costs.sector_bytes / (2 * part) } else { 1 };
            port.point_bytes != 0 && job.pass[pass].count as usize >= least
        };
        let is_untouched = stage.period == 0 && job.has_input_bins == 0;
        let reads = is_direct(&job.input, 0) && is_untouched && (!stage.is_real || has_samples());
        let writes = is_direct(&job.output, last) && !stage.is_real && job.has_output_bins == 0;
        (job.reads_directly, job.writes_directly) = (reads.into(), writes.into());
        let [across_in, across_out] = [job.input, job.output].map(|port| port.is_columnar != 0);
        for (i, pass) in job.pass[..job.passes as usize].iter_mut().enumerate() {
            let across =
                if reads && i == 0 { across_in } else { writes && i == last && across_out };
            pass.shared = Sharing::new(together, pass.count as usize, across);
        }

        let pieces = |side: &Side, has_bins: i32, points: usize| match has_bins {
            _ if has_quads => side.quads.count(),
            0 => points,
            _ => stage.points / 2 + 1,
        };
        let read = pieces(&stage.from, job.has_input_bins, stage.points);
        let written = pieces(&stage.to, job.has_output_bins, job.output.points as usize);
        job.reading = Sharing::new(together, read, across_in);
        job.writing = Sharing::new(together, written, across_out);

        // Only transforms of two passes wait for memory, and need to look ahead.
        job.ahead = if job.passes <= 2 { self.lines_ahead(job, together) / 2 } else { 0 };
        let elements = if has_quads { stage.from.real_count } else { job.input.points as usize };
        let (runs, length) = if across_in { (elements, together) } else { (together, elements) };
        let bytes = length * part * if stage.from.imaginary_count == 0 { 1 } else { 2 };
        let runs = if job.ahead == 0 { 0 } else { runs };
        job.prefetching = Sharing::new(runs, bytes.div_ceil(128), false);
    }

    pub(super) fn fixed_step(&self, stage: &Stage, role: Role) -> Option<Step> {
        let (fixed, shape) = self.fixed_shape(role, stage.points)?;
        let mut step = self.draft(stage, Variant::Fixed(fixed), Some(Table::Twiddles(fixed)));
        // Smaller groups are so many that some are always loading.
        if shape.lines * stage.points * self.dtype.size() >= 16_000
            && role != Role::Cosine
            && step.job.input.imaginary_count > 0
        {
            step.job.ahead = self.lines_ahead(&step.job, shape.lines);
        }
        let groups = (step.job.line_count as usize).div_ceil(shape.lines);
        let grid = Grid::new(groups, shape.lines * shape.team);
        Some(Step { grid, ..step })
    }

    /// The kernel for this very length, if there is one that takes both sides.
    pub(super) fn specialised_step(&self, stage: &Stage) -> Option<Step> {
        let Stage { from, to, .. } = stage;
        if from.form == Form::Quads && from.stride == 1 && to.stride == 1 {
            return self.fixed_step(stage, Role::Cosine);
        }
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

    /// Whether one launch can run Bluestein's convolution on `points`.
    pub(super) fn has_convolution(&self, points: usize) -> bool {
        self.fixed_shape(Role::Chirp, points).is_some()
    }

    /// Bluestein's convolution in one launch, if there is a kernel for it, without its factors.
    pub(super) fn convolution_step(&self, stage: &Stage) -> Option<Step> {
        let are_rows = !stage.from.is_columnar() && !stage.to.is_columnar();
        self.fixed_step(stage, Role::Chirp).filter(|_| are_rows || stage.points > 512)
    }

    pub(super) fn usual_local_bytes(&self) -> usize {
        self.target.local_bytes.min(self.target.costs.argument_local_bytes)
            - self.target.reserved_local_bytes()
            - size_of::<Lines>()
    }

    /// Whether the largest radices save a transform of `points` a pass.
    pub(super) fn takes_wide_radices(&self, points: usize) -> bool {
        let passes =
            |is_wide| balanced(points, largest_radix(self.target.kernel_variant, is_wide)).len();
        has_wide_radices(self.dtype, &self.target) && passes(true) < passes(false)
    }

    pub(super) fn gpu_step(&self, stage: &Stage, mut step: Step) -> Option<Step> {
        let (job, size, costs) = (&mut step.job, self.dtype.size(), self.target.costs);
        let (line_bytes, line_count) =
            (job.pitch as usize * size + size_of::<Lines>(), job.line_count as usize);
        let is_columnar = job.input.is_columnar + job.output.is_columnar > 0;
        let element = if stage.from.form == Form::Quads { size / 2 } else { size };
        let sector = if is_columnar { costs.sector_bytes / element } else { 1 };
        let usual = self.usual_local_bytes();
        // Columns whose rows start inside sectors go two sectors at a time, if they can.
        let starts_inside = |port: &Port| {
            port.is_columnar != 0
                && port.stride * i64::from(port.step) % (costs.sector_bytes / (size / 2)) as i64
                    != 0
        };
        let wanted = sector << u8::from(starts_inside(&job.input) || starts_inside(&job.output));
        let needs_large_local =
            self.target.has(Features::LARGE_LOCAL) && wanted.min(line_count) * line_bytes > usual;
        let room = if needs_large_local { LARGE_LOCAL_BYTES - size_of::<Lines>() } else { usual };
        let is_wide = step.variant == Variant::AnyWide
            || (needs_large_local && has_wide_radices(self.dtype, &self.target));

        let most =
            (room / line_bytes).min(line_count.div_ceil(self.target.compute_units).max(4 * sector));
        let passes = &job.pass[..job.passes as usize];
        let resident =
            self.target.vector_registers / scheduled_registers(self.dtype, is_wide) / 128 * 128;
        let max_group = (if needs_large_local { resident / 2 } else { self.target.group() })
            .min(self.target.max_group);

        let least_group = max_group.min(128);

        // A line's time: the turns that its group takes, over the lines that are at work at once.
        // Local memory that is left over caches the tables, and the sectors that two loads share.
        let time = |&(together, group): &(usize, usize)| {
            let fitting = costs.unit_local_bytes * 3 / 4 / (together * line_bytes + 1024);
            let groups = if needs_large_local { 2 } else { (resident / group).min(fitting).max(1) };
            let turns = passes.iter().map(|pass| (together * pass.count as usize).div_ceil(group));
            let narrowness = if is_columnar { 4 + 2 * wanted / together } else { 4 };
            (4 * turns.sum::<usize>() + 1) * narrowness * (1 << 16) / (groups * together)
        };
        // Whole powers of two of columns keep each subgroup inside its own cache lines.
        let suits =
            |together: &usize| !is_columnar || needs_large_local || together.is_power_of_two();
        let counts =
            (1..=most.min(least_group - 1) / sector).map(|sectors| sectors * sector).filter(suits);
        let shapes = counts.flat_map(|together| {
            (least_group..=max_group)
                .step_by(self.target.subgroup_width)
                .map(move |group| (together, group))
        });
        let (together, group_size) = shapes.min_by_key(time).unwrap_or((sector, max_group));
        let together = together.min(line_count);
        step.grid = Grid::new(line_count.div_ceil(together), group_size);
        let bytes = together * line_bytes + size_of::<Lines>();
        step.local_bytes = if needs_large_local { size } else { bytes };
        step.variant = if needs_large_local { Variant::AnyLarge } else { step.variant };
        job.together = together as i32;
        self.plan_moves(stage, job, together);
        (together * line_bytes <= room).then_some(step)
    }
}
