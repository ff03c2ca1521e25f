//! Lists the steps of a transform as launches for the executor.

use galileo_kernels::families::fft::{Job, Variant};
use galileo_kernels::{DType, Kernel, Target};

use super::stage::chirp_step;
use super::{Memory, Plan, Step};
use crate::Result;
use crate::runtime::{self, Argument, Launch, Slot, Table};

impl Memory {
    fn slot(self) -> Slot {
        match self {
            Self::Output => Slot::Operand(0),
            Self::Input => Slot::Operand(1),
            Self::Scratch(i) => Slot::Scratch(i),
        }
    }
}

impl Step {
    /// Visits its launch with `job`. It reads `from` and then its three tables.
    #[inline]
    fn visit(
        &self,
        dtype: DType,
        job: &Job,
        reads: [Option<Slot>; 4],
        visit: &mut impl FnMut(Launch) -> Result<()>,
    ) -> Result<()> {
        let [from, table, before, after] =
            reads.map(|slot| slot.map_or(Argument::Unused, Argument::Read));
        let (to, job) = (Argument::Write(self.to.slot()), Argument::value(job));
        let arguments: &[_] =
            if matches!(self.variant, Variant::Any | Variant::AnyWide | Variant::AnyLarge) {
                &[to, from, table, before, after, Argument::Local(self.local_bytes), job]
            } else {
                &[to, from, table, before, after, job]
            };
        visit(Launch { kernel: Kernel::Fft(self.variant, dtype), grid: self.grid, arguments })
    }
}

/// A [`Plan`], which serves tensors at any offset, for those of one call. Its operands are the
/// output and the input, and its tables are [`Plan::tables`].
pub(in crate::ops::fft) struct PlacedPlan<'a> {
    pub plan: &'a Plan,
    /// What the offsets of the input and the output add to the planned ones, in real numbers.
    pub input_start: i64,
    pub output_start: i64,
}

impl runtime::Plan for PlacedPlan<'_> {
    fn scratch(&self) -> &[usize] {
        &self.plan.scratch
    }

    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let start_of = |memory: Memory| match memory {
            Memory::Input => self.input_start,
            Memory::Output => self.output_start,
            Memory::Scratch(_) => 0,
        };
        let slot_of = |table: Option<Table>| {
            let table = table?;
            self.plan.tables.iter().position(|&known| known == table).map(Slot::Table)
        };
        for sweep in &self.plan.sweeps {
            for repeat in 0..sweep.repeat_count() {
                for step in &sweep.steps {
                    let mut job = step.job;
                    job.input.offset += start_of(step.from) + sweep.shift(repeat, step.from);
                    job.output.offset += start_of(step.to) + sweep.shift(repeat, step.to);
                    let [table, before, after] = step.tables.map(slot_of);
                    let reads = [Some(step.from.slot()), table, before, after];
                    step.visit(self.plan.dtype, &job, reads, visit)?;
                }
            }
        }
        Ok(())
    }
}

/// The launch that writes Bluestein's chirp to its only operand.
pub(in crate::ops::fft) struct ChirpPlan(Step, DType);

impl ChirpPlan {
    /// The chirp of `length` on a circle of `points`, from `1 - length` up to `results`.
    pub fn new(
        length: usize,
        results: usize,
        points: usize,
        dtype: DType,
        target: &Target,
    ) -> Self {
        Self(chirp_step(length, results, points, dtype, target), dtype)
    }
}

impl runtime::Plan for ChirpPlan {
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let Self(step, dtype) = self;
        step.visit(*dtype, &step.job, [None; 4], visit)
    }
}
