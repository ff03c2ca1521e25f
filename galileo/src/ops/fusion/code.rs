//! Assembles instructions into the program of one launch.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::fusion::{
    self, CONSTANT_BYTES, Job, OPERANDS, PREVIOUS, SLOTS, STEPS, Step,
};
use galileo_kernels::{DType, Target};

use super::geometry::{Geometry, cut};

/// What an instruction reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Constant(usize),
    /// Input `n`, or past the inputs an instruction's result.
    Tile(usize),
}

pub(super) struct Instruction {
    pub step: Step,
    pub sources: ArrayVec<Source, 3>,
    /// For a store or a fold, its flags and its operand.
    pub exit: Option<[u8; 2]>,
}

impl Instruction {
    /// Sends `source` to the kernel's pointer `operand`, through a fold with these flags if any.
    pub fn exit(source: Source, operand: usize, fold: Option<u8>) -> Self {
        let step = if fold.is_some() { Step::Fold } else { Step::Store };
        let exit = Some([fold.unwrap_or(0), operand as u8]);
        Self { step, sources: [source].into_iter().collect(), exit }
    }
}

/// The most constants in a program of `compute_type`.
pub(super) fn most_constants(compute_type: DType) -> usize {
    (CONSTANT_BYTES / compute_type.size()).min(usize::from(PREVIOUS - SLOTS))
}

/// Some of the kernel's pointers, as a bit for each.
pub(super) type Outputs = u16;

/// A program, and the elements that it runs on.
#[derive(Debug)]
pub(super) struct Code {
    pub compute_type: DType,
    /// All but the constants, and the types and offsets of the operands.
    pub job: Job,
    pub tiles: usize,
    pub slots: usize,
    /// For each input, a bit for each output that is stored before it is last read.
    pub earlier_outputs: [Outputs; OPERANDS],
}

impl Code {
    /// One with no instructions yet. Its folds, if it is to have any, take `folded` elements each.
    pub fn new(
        compute_type: DType,
        geometry: &Geometry,
        folded: Option<usize>,
        target: &Target,
    ) -> Self {
        let mut job = Job::zeroed();
        geometry.describe(&mut job);
        let tiles =
            cut(&mut job, fusion::tile(compute_type, target.kernel_variant), folded, target);
        Self { compute_type, job, tiles, slots: 0, earlier_outputs: [0; OPERANDS] }
    }

    /// Gives it `code`, which has so many `inputs`, unless that is too long or needs too many slots.
    pub fn assemble(&mut self, inputs: usize, code: &[Instruction], target: &Target) -> Option<()> {
        (code.len() <= STEPS && inputs <= OPERANDS).then_some(())?;
        // A tile needs a slot until the last instruction that cannot take it as the previous result.
        let (mut previous, mut last_use) = (None, [None; OPERANDS + STEPS]);
        let mut is_previous = [[false; 3]; STEPS];
        for (at, Instruction { sources, exit, .. }) in code.iter().enumerate() {
            let is_at_hand = |n: usize| n < 2 && sources.get(n).copied() == previous;
            is_previous[at] = [0, 1, 2].map(is_at_hand);
            for (n, source) in sources.iter().enumerate() {
                if let (&Source::Tile(tile), false) = (source, is_at_hand(n)) {
                    last_use[tile] = Some(at);
                }
            }
            previous = match exit {
                None => Some(Source::Tile(inputs + at)),
                Some(_) => previous.filter(|_| is_at_hand(0)),
            };
        }

        for (at, instruction) in code.iter().enumerate() {
            let Some([_, output]) = instruction.exit else { continue };
            for k in (0..inputs).filter(|&k| last_use[k] >= Some(at)) {
                self.earlier_outputs[k] |= 1 << output;
            }
        }

        let mut holders: ArrayVec<usize, { SLOTS as usize }> = (0..inputs).collect();
        for (at, Instruction { step, sources, exit }) in code.iter().enumerate() {
            let mut fields = [PREVIOUS; 4];
            for (n, source) in sources.iter().enumerate().filter(|(n, _)| !is_previous[at][*n]) {
                fields[n] = match *source {
                    Source::Constant(index) => SLOTS + index as u8,
                    Source::Tile(tile) => holders.iter().position(|&held| held == tile)? as u8,
                };
            }
            if let Some(exit) = exit {
                fields[1..3].copy_from_slice(exit);
            }
            // A fold, and on a GPU a store to several rows, need a slot only while they run.
            let has_rows = |[_, k]: [u8; 2]| self.job.is_flat[usize::from(k)] == 0;
            let borrows_slot =
                *step == Step::Fold || (!target.is_cpu() && exit.is_some_and(has_rows));
            if last_use[inputs + at].is_some() || borrows_slot {
                let free = holders.iter().position(|&tile| last_use[tile] <= Some(at));
                fields[3] = free.unwrap_or(holders.len()) as u8;
                match free {
                    Some(slot) => holders[slot] = inputs + at,
                    None => holders.try_push(inputs + at).ok()?,
                }
            }
            self.job.code[at] = step.encode(fields);
        }
        (self.job.inputs, self.job.steps) = (inputs as u16, code.len() as u16);
        self.slots = holders.len();
        (self.slots <= fusion::slots(target.kernel_variant).into()).then_some(())
    }
}
