//! Compiles some values to the program of one launch.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::fusion::{
    self, CONSTANT_BYTES, FOLD_FINAL, FOLD_INDEX, Job, OPERANDS, PREVIOUS, SLOTS, STEPS, Step,
};
use galileo_kernels::{BinaryOp, DType, Scalar};

use super::geometry::{Geometry, cut};
use super::lowering::{Lowered, lower};
use super::plan::Planner;
use super::typing::{Number, Value, Work};
use crate::tensor::Shape;

/// A value that leaves the stage through the kernel's pointer `operand`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exit {
    pub value: usize,
    pub operand: usize,
    /// The flags of its fold, if it is one.
    pub fold: Option<u8>,
}

#[derive(Debug)]
pub(super) struct Stage {
    pub compute_type: DType,
    pub shape: Shape,
    pub inputs: Vec<usize>,
    pub exits: Vec<Exit>,
    /// Each with the type to which it is rounded.
    pub constants: Vec<(Number, DType)>,
    /// All but the constants, the inputs' offsets and the places of the exits.
    pub job: Job,
    pub tiles: usize,
    pub slots: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Constant(usize),
    /// Input `n`, or past the inputs an instruction's result.
    Tile(usize),
}

struct Instruction {
    step: Step,
    sources: ArrayVec<Source, 3>,
    /// For a store or a fold, its flags and its operand.
    exit: Option<[u8; 2]>,
}

/// The instructions' words and how many slots they use, unless that is more than `most`.
fn assemble(inputs: usize, code: &[Instruction], most: usize) -> Option<(Vec<u32>, usize)> {
    // A tile needs a slot until the last instruction that cannot take it as the previous result.
    let (mut previous, mut last_use) = (None, vec![None; inputs + code.len()]);
    let mut is_previous = Vec::new();
    for (at, Instruction { sources, exit, .. }) in code.iter().enumerate() {
        let is_at_hand = |n: usize| n < 2 && sources.get(n).copied() == previous;
        is_previous.push([0, 1, 2].map(is_at_hand));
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

    let mut holders: Vec<Option<usize>> = (0..inputs).map(Some).collect();
    let mut words = Vec::new();
    for (at, Instruction { step, sources, exit }) in code.iter().enumerate() {
        let mut fields = [PREVIOUS; 4];
        for (n, source) in sources.iter().enumerate().filter(|(n, _)| !is_previous[at][*n]) {
            fields[n] = match *source {
                Source::Constant(index) => SLOTS + index as u8,
                Source::Tile(tile) => holders.iter().position(|&held| held == Some(tile))? as u8,
            };
        }
        if let Some(exit) = exit {
            fields[1..3].copy_from_slice(exit);
        }
        // A fold needs a slot only while it runs.
        if last_use[inputs + at].is_some() || *step == Step::Fold {
            let is_free = |held: &Option<usize>| held.is_none_or(|tile| last_use[tile] <= Some(at));
            let slot = holders.iter().position(is_free).unwrap_or(holders.len());
            holders.resize(holders.len().max(slot + 1), None);
            (holders[slot], fields[3]) = (Some(inputs + at), slot as u8);
        }
        words.push(step.encode(fields));
    }
    (holders.len() <= most).then_some((words, holders.len()))
}

impl Stage {
    /// The stage that makes `members` in `compute_type`, unless they exceed a limit.
    pub fn new(
        planner: &Planner,
        compute_type: DType,
        shape: &Shape,
        members: &[usize],
    ) -> Option<Self> {
        let values = &planner.values;
        let mut inputs = Vec::new();
        for &operand in members.iter().flat_map(|&member| &values[member].operands) {
            let is_constant = matches!(values[operand].work, Work::Constant(_));
            if !is_constant && !members.contains(&operand) && !inputs.contains(&operand) {
                inputs.push(operand);
            }
        }
        (inputs.len() < OPERANDS).then_some(())?;
        let layouts = inputs.iter().map(|&input| planner.layouts[input].as_ref());
        let mut job = Job::zeroed();
        Geometry::new(shape, &layouts.collect::<Option<Vec<_>>>()?)?.describe(&mut job);
        let folded = members.iter().find_map(|&member| match values[member].work {
            Work::Reduce(.., folded) => folded,
            _ => None,
        });
        let tiles =
            cut(&mut job, fusion::tile(compute_type, planner.target.kernel_variant), folded);

        let (shape, exits, constants) = (shape.clone(), Vec::new(), Vec::new());
        let mut stage =
            Self { compute_type, shape, inputs, exits, constants, job, tiles, slots: 0 };
        let code = stage.translate(planner, members)?;
        let most_constants =
            (CONSTANT_BYTES / compute_type.size()).min(usize::from(PREVIOUS - SLOTS));
        let fits = stage.operands() <= OPERANDS && stage.constants.len() <= most_constants;
        (fits && code.len() <= STEPS).then_some(())?;
        let words;
        (words, stage.slots) = assemble(
            stage.inputs.len(),
            &code,
            fusion::slots(planner.target.kernel_variant).into(),
        )?;
        stage.job.code[..words.len()].copy_from_slice(&words);
        (stage.job.inputs, stage.job.steps) = (stage.inputs.len() as u16, words.len() as u16);
        Some(stage)
    }

    /// How many of the kernel's pointers it uses.
    fn operands(&self) -> usize {
        let has_indices = |exit: &Exit| exit.fold.is_some_and(|flags| flags & FOLD_INDEX != 0);
        let end = |exit: &Exit| exit.operand + 1 + usize::from(has_indices(exit));
        self.exits.last().map_or(self.inputs.len(), end)
    }

    fn constant(&mut self, number: Number, dtype: DType) -> Source {
        // As numbers, -0 and 0 would be equal.
        let is_same =
            |known: &(Number, DType)| format!("{known:?}") == format!("{:?}", (number, dtype));
        let known = self.constants.iter().position(|known| known.0 == number && is_same(known));
        Source::Constant(known.unwrap_or_else(|| {
            self.constants.push((number, dtype));
            self.constants.len() - 1
        }))
    }

    fn exit(&mut self, value: usize, fold: Option<u8>, source: Source) -> Instruction {
        let operand = self.operands();
        self.exits.push(Exit { value, operand, fold });
        let step = if fold.is_some() { Step::Fold } else { Step::Store };
        let exit = Some([fold.unwrap_or(0), operand as u8]);
        Instruction { step, sources: [source].into_iter().collect(), exit }
    }

    fn translate(&mut self, planner: &Planner, members: &[usize]) -> Option<Vec<Instruction>> {
        let (values, inputs) = (&planner.values, self.inputs.len());
        let mut known: Vec<_> = self.inputs.iter().copied().zip((0..).map(Source::Tile)).collect();
        let mut code = Vec::new();
        for &member in members {
            let mut sources = ArrayVec::<Source, 3>::new();
            for &operand in &values[member].operands {
                sources.push(match values[operand].work {
                    Work::Constant(number) => self.constant(number, values[operand].dtype),
                    _ => known.iter().find(|(value, _)| *value == operand)?.1,
                });
            }
            let (mut result, lowered) = (sources[0], lower(values, member, self.compute_type)?);
            match lowered {
                Lowered::Same => {}
                Lowered::Fold(flags) => {
                    let is_storable =
                        flags & FOLD_INDEX != 0 || values[member].dtype == self.compute_type.part();
                    let last = if self.job.pieces == 1 && is_storable { FOLD_FINAL } else { 0 };
                    code.push(self.exit(member, Some(flags | last), result));
                    continue;
                }
                Lowered::Step(step) | Lowered::WithZero(step) => {
                    if lowered == Lowered::WithZero(step) {
                        sources
                            .push(self.constant(Number::Given(Scalar::Bool(false)), DType::Bool));
                    }
                    // A GPU likes the previous result first, and a constant second.
                    result = Source::Tile(inputs + code.len());
                    let commutes =
                        matches!(step, Step::Binary(BinaryOp::Add | BinaryOp::Multiply, _));
                    let previous = code.len().checked_sub(1).map(|at| Source::Tile(inputs + at));
                    let is_constant = matches!(sources[0], Source::Constant(_));
                    if commutes && (is_constant || Some(sources[1]) == previous) {
                        sources.reverse();
                    }
                    code.push(Instruction { step, sources, exit: None });
                }
            }
            known.push((member, result));
            let is_read_later =
                planner.consumers[member].iter().any(|user| !members.contains(user));
            if is_read_later || planner.outputs.contains(&member) {
                code.push(self.exit(member, None, result));
            }
        }
        Some(code)
    }

    /// Each value that it leaves in memory, with its shape there.
    pub fn made<'a>(&'a self, values: &'a [Value]) -> impl Iterator<Item = (usize, Shape)> + 'a {
        let shape =
            |exit: &Exit| if exit.fold.is_some() { &values[exit.value].shape } else { &self.shape };
        self.exits.iter().map(move |exit| (exit.value, shape(exit).clone()))
    }
}
