//! The tiles and the grid of a stage on a CPU.

use galileo_kernels::families::fft::{Form, Lines, Port, next_product};

use super::Step;
use super::route::Route;
use super::side::Side;
use super::stage::{Folding, POINTS_PER_CPU_ITEM, Stage, WORK_PER_POINT};
use crate::runtime::{Grid, Table};

/// The most bytes of a CPU's tile, and of the tiles of one turn: about a second-level cache.
const CPU_TILE_BYTES: usize = 448 << 10;
const CPU_TURN_BYTES: usize = 288 << 10;

/// Larger turns leave no room in that cache for what would be prefetched.
const PREFETCHED_BYTES: usize = 160 << 10;

/// Past this length, a sequence across the lanes is faster than one in each.
const WIDE_FROM: usize = 2048;

/// Without factors it is faster sooner: where a tile with one in each would have more bytes than this.
const PLAIN_TALL_BYTES: usize = 120 << 10;

impl Stage {
    /// How many points at the start of each line a CPU can move as blocks of rows.
    fn row_points(&self, side: &Side, port: &Port, lanes: usize) -> usize {
        let (points, is_whole) = (port.points as usize, self.lines.is_empty());
        let has_pairs = side.line_stride() == 2 && side.imaginary == 1 && side.imaginary_count > 0;
        let has_reals = side.line_stride() == 1 && side.imaginary_count == 0;
        let (count, block) = match side.form {
            _ if side.is_half || !(has_pairs || has_reals) => return 0,
            Form::Plain if !side.is_bare() => return 0,
            Form::Plain if is_whole && has_reals => (points.min(side.real_count), lanes),
            Form::Plain if is_whole => (points.min(side.imaginary_count), lanes / 2),
            Form::Plain if side.factors.is_none() && self.fills(side, points) => {
                (points, lanes / 2)
            }
            Form::Hartley if is_whole && side.mirror > 0 && side.factors.is_none() => {
                (side.mirror, lanes)
            }
            _ => return 0,
        };
        if count >= block { count } else { 0 }
    }
}

impl Route {
    pub(super) fn cpu_step(&self, stage: &Stage, mut step: Step) -> Option<Step> {
        let (job, lanes) = (&mut step.job, self.lanes());
        let tile_bytes = job.pitch as usize * lanes * self.dtype.size();
        let room = self.target.local_bytes.min(CPU_TILE_BYTES);
        let (first_dim, line_count) = (job.dim[0].size as usize, job.line_count as usize);
        let turns_of = |tiles: usize| line_count / first_dim * first_dim.div_ceil(tiles * lanes);
        // Neighbouring tiles share the fetching of pages and cache lines.
        let is_columnar = job.input.is_columnar + job.output.is_columnar > 0;
        let suits = |&tiles: &usize| {
            let budget = match (is_columnar, tiles) {
                (false, _) => 16 << 10,
                (true, ..=4) => CPU_TURN_BYTES,
                (true, _) => CPU_TURN_BYTES / 3,
            };
            tiles * tile_bytes <= room.min(budget) && turns_of(tiles) >= self.target.compute_units
        };
        let together = (1..=first_dim.div_ceil(lanes).min(16)).rfind(suits).unwrap_or(1);
        let pieces = (line_count * stage.points / POINTS_PER_CPU_ITEM).min(turns_of(together));
        step.grid = Grid::on_cpu(
            WORK_PER_POINT * line_count * stage.points,
            pieces,
            self.target.compute_units,
        );
        let has_quads = stage.from.form == Form::Quads;
        let reals =
            if has_quads { stage.to.real_count * lanes * self.dtype.part().size() } else { 0 };
        step.local_bytes = together * tile_bytes + reals;
        (job.together, job.groups) = (together as i32, step.grid.groups as i32);
        // Tiles that are dense on both sides are prefetched.
        let is_dense = |port: &Port, across: i64| {
            port.stride == 2 - i64::from(has_quads) && (across - 2 * stage.points as i64).abs() <= 2
        };
        if is_dense(&job.input, job.dim[0].input)
            && is_dense(&job.output, job.dim[0].output)
            && together * tile_bytes <= PREFETCHED_BYTES
        {
            job.ahead = (together * lanes) as i32 * job.dim[0].input as i32;
        }

        job.input.row_points = stage.row_points(&stage.from, &job.input, lanes) as i32;
        job.output.row_points = stage.row_points(&stage.to, &job.output, lanes) as i32;
        (tile_bytes <= room && step.local_bytes <= self.target.local_bytes).then_some(step)
    }

    /// A CPU's step in which the lanes of a vector share a sequence, if `stage` can have one. Its
    /// tile is no larger than the sequence.
    fn wide_step(&self, stage: &Stage) -> Option<Step> {
        let (Stage { from, to, .. }, lanes) = (stage, self.lanes());
        let points = stage.points / lanes;
        let are_rows = !from.is_columnar() && !to.is_columnar();
        if !(are_rows
            && stage.folding == Folding::None
            && from.form != Form::Quads
            && points * lanes == stage.points
            && points >= lanes)
        {
            return None;
        }
        let every = Side { step: lanes, ..from.clone() };
        let results = Side { step: if stage.convolves { lanes } else { points }, ..to.clone() };
        let across = Lines { size: lanes as i64, input: from.stride, output: to.stride, place: 1 };
        let mut shared = Stage::new(points, &every, &results);
        (shared.lines, shared.convolves) = (vec![across], stage.convolves);
        let mut step = self.step(&shared)?;
        step.tables[0] = Some(Table::Schedule { points, is_real: false, is_wide: false, lanes });
        let job = &mut step.job;
        let is_dense = from.stride == 2 && to.stride == 2 && step.local_bytes <= PREFETCHED_BYTES;
        job.ahead = if is_dense { job.dim[1].input.try_into().unwrap_or(0) } else { 0 };
        job.is_wide = 1;
        (job.dim[0] == across).then_some(step)
    }

    fn fills_lanes(&self, step: &Step) -> bool {
        2 * step.job.dim[0].size >= self.lanes() as i64
    }

    /// A CPU's step with a sequence in each lane, unless they are long and leave most lanes idle.
    fn tall_step(&self, stage: &Stage) -> Option<Step> {
        self.step(stage).filter(|step| stage.points < 1024 || self.fills_lanes(step))
    }

    pub(super) fn whole_cpu_step(&self, stage: &Stage) -> Option<Step> {
        let tall = self.tall_step(stage);
        let has_factors = stage.from.factors.is_some() || stage.to.factors.is_some();
        let is_small = stage.points * self.lanes() * self.dtype.size() <= PLAIN_TALL_BYTES;
        let is_short = stage.points <= WIDE_FROM && (has_factors || is_small);
        let is_best = tall.as_ref().is_some_and(|step| self.fills_lanes(step)) && is_short;
        let wide = if is_best { None } else { self.wide_step(stage) };
        wide.or(tall)
    }

    /// The step of Bluestein's algorithm with at least `needed` points, if one launch can run it
    /// well, and its points. The sides have the chirp as their factors.
    pub(super) fn cpu_convolution(
        &self,
        needed: usize,
        from: &Side,
        to: &Side,
    ) -> Option<(Step, usize)> {
        let lanes = self.lanes();
        let stage = |unit: usize| {
            let points = unit * next_product(needed.div_ceil(unit), &[2, 3, 5]);
            Stage { convolves: true, ..Stage::new(points, from, to) }
        };
        // The lanes of a wide tile are joined in square blocks.
        let (tall, wide) = (stage(16), stage(lanes * lanes));
        let step = self.tall_step(&tall);
        let is_best = |step: &Step| {
            let fills_cores = step.grid.groups >= self.target.compute_units;
            self.fills_lanes(step) && (tall.points <= WIDE_FROM || fills_cores)
        };
        let shared = if step.as_ref().is_some_and(is_best) { None } else { self.wide_step(&wide) };
        shared.zip(Some(wide.points)).or(step.zip(Some(tall.points)))
    }
}
