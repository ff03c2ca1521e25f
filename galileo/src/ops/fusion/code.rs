//! Assembles instructions into the program of one launch.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::fusion::{
    self, CONSTANT_BYTES, Interpreter, Job, OPERANDS, PREVIOUS, SLOTS, STEPS, Step,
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
    /// What stands in place of a second and a third source. A store or a fold has its flags and
    /// its operand there.
    pub fields: Option<[u8; 2]>,
}

impl Instruction {
    /// Sends `source` to the kernel's pointer `operand`, through a fold with these flags if any.
    pub fn exit(source: Source, operand: usize, fold: Option<u8>) -> Self {
        let step = if fold.is_some() { Step::Fold } else { Step::Store };
        let fields = Some([fold.unwrap_or(0), operand as u8]);
        Self { step, sources: [source].into_iter().collect(), fields }
    }

    /// The kernel's pointer that it writes, if any.
    fn output(&self) -> Option<usize> {
        let is_exit = matches!(self.step, Step::Store | Step::Fold);
        self.fields.filter(|_| is_exit).map(|[_, operand]| operand.into())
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
    pub kernel: Interpreter,
    pub compute_type: DType,
    /// All but the constants, and the types and offsets of the operands.
    pub job: Job,
    /// The pieces of work: tiles, or periods for the kernel of rows.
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
        let (kernel, earlier_outputs) = (Interpreter::Tiles, [0; OPERANDS]);
        Self { kernel, compute_type, job, tiles, slots: 0, earlier_outputs }
    }

    /// The same for the kernel of rows.
    pub fn for_rows(self) -> Self {
        Self { kernel: Interpreter::Rows, tiles: self.tiles / self.job.pieces as usize, ..self }
    }

    /// Gives it `code`, which has so many `inputs`, unless that is too long or needs too many slots.
    pub fn assemble(&mut self, inputs: usize, code: &[Instruction], target: &Target) -> Option<()> {
        (code.len() <= STEPS && inputs <= OPERANDS).then_some(())?;
        let (mut last_use, is_previous) = last_uses(inputs, code);
        for (at, output) in code.iter().enumerate().filter_map(|(at, it)| Some((at, it.output()?)))
        {
            for k in (0..inputs).filter(|&k| last_use[k] >= Some(at)) {
                self.earlier_outputs[k] |= 1 << output;
            }
        }
        // A phase that runs again loads its inputs again, and needs the same results of rows.
        let repeats = self.kernel == Interpreter::Rows && self.job.pieces > 1;
        last_use[..if repeats { inputs } else { 0 }].fill(Some(STEPS));
        for (at, instruction) in code.iter().enumerate() {
            if let (Step::Spread, [Source::Tile(tile)]) =
                (instruction.step, &instruction.sources[..])
            {
                // A spread cannot be done in place.
                let until = if repeats { STEPS } else { at + 1 };
                last_use[*tile] = last_use[*tile].max(Some(until));
            }
        }

        let mut holders: ArrayVec<usize, { SLOTS as usize }> = (0..inputs).collect();
        for (at, instruction @ Instruction { step, sources, .. }) in code.iter().enumerate() {
            let mut fields = [PREVIOUS; 4];
            for (n, source) in sources.iter().enumerate().filter(|(n, _)| !is_previous[at][*n]) {
                fields[n] = match *source {
                    Source::Constant(index) => SLOTS + index as u8,
                    Source::Tile(tile) => holders.iter().position(|&held| held == tile)? as u8,
                };
            }
            if let Some(own) = &instruction.fields {
                fields[1..3].copy_from_slice(own);
            }
            // A fold, and on a GPU a store to several rows, need a slot while they run.
            let has_rows = instruction.output().is_some_and(|k| self.job.is_flat[k] == 0);
            let borrows_slot =
                matches!(step, Step::Fold | Step::FoldRows) || (has_rows && !target.is_cpu());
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

/// For each tile, the last instruction that needs it in a slot. And for each source of each
/// instruction, whether it is the previous result instead.
fn last_uses(
    inputs: usize,
    code: &[Instruction],
) -> ([Option<usize>; OPERANDS + STEPS], [[bool; 3]; STEPS]) {
    let (mut last_use, mut is_previous) = ([None; _], [[false; 3]; _]);
    let mut previous = None;
    for (at, Instruction { step, sources, .. }) in code.iter().enumerate() {
        let is_at_hand =
            |n: usize| n < 2 && *step != Step::Spread && sources.get(n).copied() == previous;
        is_previous[at] = [0, 1, 2].map(is_at_hand);
        for (n, source) in sources.iter().enumerate() {
            if let (&Source::Tile(tile), false) = (source, is_at_hand(n)) {
                last_use[tile] = Some(at);
            }
        }
        previous = match step {
            Step::Store | Step::Fold => previous.filter(|_| is_at_hand(0)),
            Step::Phase => None,
            _ => Some(Source::Tile(inputs + at)),
        };
    }
    (last_use, is_previous)
}
