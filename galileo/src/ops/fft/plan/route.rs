//! Breaks the transform along one axis into stages that kernels can run.

use galileo_kernels::families::Dim;
use galileo_kernels::families::fft::{
    Form, Lines, Role, balanced, is_smooth, next_product, rough_part,
};
use galileo_kernels::{DType, Target};

use super::side::{Side, UNLIMITED};
use super::stage::{Folding, Stage};
use super::{Memory, Step};
use crate::runtime::Table;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Domain {
    Complex,
    FromReals,
    ToReals,
}

/// The steps for one piece of a batch.
pub(super) struct Route {
    pub target: Target,
    pub dtype: DType,
    /// The size of each dimension of the batch.
    pub batch: Vec<i64>,
    pub steps: Vec<Step>,
    /// The bytes of each scratch memory, after the first `reserved`.
    pub scratch: Vec<usize>,
    reserved: usize,
}

impl Route {
    pub fn new(target: Target, dtype: DType, batch: &[Dim], reserved: usize) -> Self {
        let batch = batch.iter().map(|dim| dim.size).collect();
        Self { target, dtype, batch, steps: Vec::new(), scratch: Vec::new(), reserved }
    }

    pub fn transform(mut self, domain: Domain, length: usize, from: &Side, to: &Side) -> Self {
        match (domain, length.is_multiple_of(2)) {
            (Domain::Complex, _) => self.complex(Stage::new(length, from, to)),
            (Domain::FromReals, true) => self.pairs_to_bins(length / 2, &from.in_pairs(), to),
            (Domain::ToReals, true) => self.bins_to_pairs(length / 2, from, &to.in_pairs()),
            (Domain::FromReals, false) => {
                self.complex(Stage { is_real: true, ..Stage::new(length, from, to) });
            }
            (Domain::ToReals, false) => self.bins_to_odd(length, from, to),
        }
        self
    }

    /// Adds `stage` if one launch can run it well.
    pub fn try_whole(&mut self, stage: &Stage) -> bool {
        let step = is_smooth(stage.points).then(|| self.whole_step(stage)).flatten();
        self.steps.extend(step);
        step.is_some()
    }

    /// New memory for `points` of each sequence, with the batch inside or outside as in `like`.
    fn scratch(&mut self, points: usize, like: &Side) -> Side {
        let is_inner = |d: &usize| (1..like.stride.abs()).contains(&like.batch[*d].abs());
        let (inner, outer): (Vec<_>, Vec<_>) = (0..self.batch.len()).partition(is_inner);
        let (mut batch, mut parts) = (vec![0; self.batch.len()], 2);
        let mut lay_out = |dims: Vec<usize>, parts: &mut i64| {
            for d in dims {
                batch[d] = *parts;
                *parts *= self.batch[d];
            }
        };
        lay_out(inner, &mut parts);
        let stride = parts;
        parts *= points as i64;
        lay_out(outer, &mut parts);
        let memory = Memory::Scratch(self.reserved + self.scratch.len());
        self.scratch.push(parts as usize * self.dtype.part().size());
        Side::new(memory, self.dtype, 0, stride, UNLIMITED, batch)
    }

    /// `to` if it can hold `points` while `from` is read, and otherwise scratch.
    fn workspace(&mut self, points: usize, from: &Side, to: &Side) -> Side {
        let own = to.as_workspace(points).filter(|_| from.memory != to.memory);
        own.unwrap_or_else(|| self.scratch(points, from))
    }

    fn pairs_to_bins(&mut self, points: usize, from: &Side, to: &Side) {
        let to = Side { scale: to.scale.map(|scale| scale / 2.0), ..to.clone() };
        if !self.try_whole(&Stage { folding: Folding::Output, ..Stage::new(points, from, &to) }) {
            let work = self.workspace(points, from, &to).holding(points);
            self.complex(Stage::new(points, from, &work));
            self.steps.push(self.unfold_step(points, &work, &to));
        }
    }

    fn bins_to_pairs(&mut self, points: usize, from: &Side, to: &Side) {
        if !self.try_whole(&Stage { folding: Folding::Input, ..Stage::new(points, from, to) }) {
            let imaginary_count = from.imaginary_count.min(points);
            let from = Side { form: Form::Folded, end: points, imaginary_count, ..from.clone() };
            self.complex(Stage::new(points, &from, to));
        }
    }

    fn bins_to_odd(&mut self, points: usize, from: &Side, to: &Side) {
        let to = Side { form: Form::Hartley, end: points / 2 + 1, mirror: points, ..to.clone() };
        let stage = Stage { is_real: true, ..Stage::new(points, from, &to) };
        if !self.try_whole(&Stage { folding: Folding::Input, ..stage.clone() }) {
            self.complex(Stage {
                from: Side { form: Form::Hartley, end: points, ..from.clone() },
                ..stage
            });
        }
    }

    fn complex(&mut self, stage: Stage) {
        let (points, rough) = (stage.points, rough_part(stage.points));
        let longest = self.longest_pass(points, [&stage.from, &stage.to]);
        if rough == 1 {
            if !self.try_whole(&stage) {
                self.in_passes(stage, balanced(points, longest.min(points / 2)));
            }
        } else if self.splits_off(rough, points) {
            self.in_passes(stage, [vec![rough], balanced(points / rough, longest)].concat());
        } else {
            self.bluestein(stage);
        }
    }

    /// Whether the factor `rough` of `points`, which has no butterflies, gets a pass of its own. That
    /// beats one convolution that is too long for a group, or that is mostly padding.
    fn splits_off(&self, rough: usize, points: usize) -> bool {
        let [own, whole] = [rough, points].map(|length| (2 * length - 1).next_power_of_two());
        let saves = whole > 4096 && 4 * own * (points / rough) <= 3 * whole;
        rough < points && self.has_convolution(own) && (saves || !self.has_convolution(whole))
    }

    /// Cooley and Tukey's algorithm over memory. The first pass reads columns and leaves the digits
    /// of the input's positions in reverse order, so that all later ones work in place. Only the
    /// first of `factors` need not be smooth.
    fn in_passes(&mut self, Stage { points, from, to, is_real, .. }: Stage, factors: Vec<usize>) {
        // Real input makes half of the first pass's results the conjugates of the others.
        let mut kept = factors.clone();
        kept[0] = if is_real { factors[0] / 2 + 1 } else { factors[0] };
        let work = self.workspace(kept.iter().product(), &from, &to);
        let product = |factors: &[usize]| factors.iter().product::<usize>() as i64;
        let in_work = |digit: usize| product(&kept[..digit]) * work.stride;

        let later = (1..factors.len()).map(|digit| {
            let (size, place) = (factors[digit] as i64, product(&factors[digit + 1..]));
            Lines { size, input: place * from.stride, output: in_work(digit), place }
        });
        let columns = Side { step: points / factors[0], ..from.clone() };
        let first = Stage { lines: later.collect(), ..Stage::new(factors[0], &columns, &work) };
        self.steps.push(match is_smooth(factors[0]) {
            true => self.pass_step(&Stage { is_real, ..first }),
            false => self.convolving_pass(first, kept[0]),
        });

        for pass in 1..factors.len() {
            let (span, is_last) = (product(&factors[..pass]), pass + 1 == factors.len());
            let others = (0..factors.len()).filter(|&digit| digit != pass).map(|digit| {
                let place = if digit < pass { product(&factors[..digit]) } else { 0 };
                let output = if is_last { place * to.stride } else { in_work(digit) };
                Lines { size: kept[digit] as i64, input: in_work(digit), output, place }
            });
            let columns = Side { step: product(&kept[..pass]) as usize, ..work.clone() };
            let results =
                if is_last { Side { step: span as usize, ..to.clone() } } else { columns.clone() };
            let mut stage = Stage::new(factors[pass], &columns, &results);
            (stage.lines, stage.period) = (others.collect(), span as usize * factors[pass]);
            if is_last && is_real {
                // Where the first digit is not 0, a result also stands for its missing conjugate.
                let mut rest = Stage { first_place: 1, ..stage.clone() };
                (stage.lines[0].size, rest.lines[0].size) = (1, stage.lines[0].size - 1);
                (rest.to.end, rest.to.mirror) = (points, points);
                self.steps.push(self.pass_step(&rest));
            }
            self.steps.push(self.pass_step(&stage));
        }
    }

    /// The first `results` of each line of `stage`, by Bluestein's algorithm in one launch.
    fn convolving_pass(
        &self,
        Stage { points: length, from, to, lines, .. }: Stage,
        results: usize,
    ) -> Step {
        let points = (length + results - 1).next_power_of_two();
        let stage = Stage { lines, ..Stage::new(points, &from, &to.holding(results)) };
        let mut step = self.fixed_step(&stage, Role::Chirp).expect("the split has its kernel");
        let tables = [Table::Chirp { length }, Table::Filter { length, results, points }];
        step.tables[1..].copy_from_slice(&tables.map(Some));
        step.job.input.points = length as i32;
        step
    }

    /// Bluestein's algorithm: a convolution with a chirp, through two smooth transforms.
    fn bluestein(&mut self, Stage { points: length, from, to, .. }: Stage) {
        let results = to.end.min(length);
        let (needed, chirp) = (length + results - 1, Some(Table::Chirp { length }));
        let filter = |points: usize| Some(Table::Filter { length, results, points });

        let whole = Stage::new(needed.next_power_of_two(), &from, &to);
        let [from, to] = [from, to].map(|side| Side { factors: chirp, ..side });
        let fused = match self.is_cpu() {
            true => self.cpu_convolution(needed, &from, &to),
            false => self.convolution_step(&whole).zip(Some(whole.points)),
        };
        if let Some((mut step, points)) = fused {
            step.tables[1..].copy_from_slice(&[chirp, filter(points)]);
            return self.steps.push(step);
        }
        let points = 16 * next_product(needed.div_ceil(16), &[2, 3, 5]);
        let spectrum = self.scratch(points, &from);
        let filtered = Side { factors: filter(points), ..spectrum.holding(points) };
        self.complex(Stage::new(points, &from, &filtered));
        self.complex(Stage::new(points, &spectrum, &to));
    }
}
