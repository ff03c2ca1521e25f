//! Compiles some values to the program of one launch.

use arrayvec::ArrayVec;
use galileo_kernels::families::fusion::{FOLD_FINAL, FOLD_INDEX, OPERANDS, Step};
use galileo_kernels::{BinaryOp, DType, Scalar};

use super::code::{Code, Instruction, Source, most_constants};
use super::geometry::Geometry;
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
    /// Whether it has fewer elements than the stage: those of a fold, or one for each row.
    pub is_reduced: bool,
}

#[derive(Debug)]
pub(super) struct Stage {
    pub code: Code,
    pub shape: Shape,
    pub inputs: Vec<usize>,
    pub exits: Vec<Exit>,
    /// Each with the type to which it is rounded.
    pub constants: Vec<(Number, DType)>,
}

impl Stage {
    /// The stage that makes `members` in `compute_type`, unless they exceed a limit.
    pub fn new(
        planner: &Planner,
        compute_type: DType,
        shape: &Shape,
        members: &[usize],
    ) -> Option<Self> {
        let mut stage = Self::empty(planner, compute_type, shape, members)?;
        let instructions = stage.translate(planner, members)?;
        stage.assembled(&instructions, planner)
    }

    /// The same with its inputs and its tiles, but no instruction yet.
    pub fn empty(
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
        let geometry = Geometry::new(shape, &layouts.collect::<Option<Vec<_>>>()?)?;
        let folded = members.iter().find_map(|&member| match values[member].work {
            Work::Reduce(.., folded) => folded,
            _ => None,
        });
        let code = Code::new(compute_type, &geometry, folded, &planner.target);
        let (shape, exits, constants) = (shape.clone(), Vec::new(), Vec::new());
        Some(Self { code, shape, inputs, exits, constants })
    }

    /// The same with `instructions`, unless they exceed a limit.
    pub fn assembled(mut self, instructions: &[Instruction], planner: &Planner) -> Option<Self> {
        let has_room = self.constants.len() <= most_constants(self.code.compute_type);
        (has_room && self.operands() <= OPERANDS).then_some(())?;
        self.code.assemble(self.inputs.len(), instructions, &planner.target)?;
        Some(self)
    }

    /// How many of the kernel's pointers it uses.
    fn operands(&self) -> usize {
        let has_indices = |exit: &Exit| exit.fold.is_some_and(|flags| flags & FOLD_INDEX != 0);
        let end = |exit: &Exit| exit.operand + 1 + usize::from(has_indices(exit));
        self.exits.last().map_or(self.inputs.len(), end)
    }

    pub fn constant(&mut self, number: Number, dtype: DType) -> Source {
        // As numbers, -0 and 0 would be equal.
        let is_same =
            |known: &(Number, DType)| format!("{known:?}") == format!("{:?}", (number, dtype));
        let known = self.constants.iter().position(|known| known.0 == number && is_same(known));
        Source::Constant(known.unwrap_or_else(|| {
            self.constants.push((number, dtype));
            self.constants.len() - 1
        }))
    }

    /// The instruction that sends `source` out as `value`.
    pub fn exit(
        &mut self,
        value: usize,
        fold: Option<u8>,
        is_reduced: bool,
        source: Source,
    ) -> Instruction {
        let operand = self.operands();
        self.exits.push(Exit { value, operand, fold, is_reduced });
        Instruction::exit(source, operand, fold)
    }

    /// Adds to `code` what `lowered`, which is no fold, does with `sources`, and gives its result.
    pub fn compute(
        &mut self,
        lowered: Lowered,
        mut sources: ArrayVec<Source, 3>,
        code: &mut Vec<Instruction>,
    ) -> Source {
        let (Lowered::Step(step) | Lowered::WithZero(step)) = lowered else { return sources[0] };
        if lowered == Lowered::WithZero(step) {
            // A load has already given a real number its imaginary part.
            let is_loaded = matches!(sources[0], Source::Tile(k) if k < self.inputs.len());
            if is_loaded && step == Step::Binary(BinaryOp::Complex, false) {
                return sources[0];
            }
            sources.push(self.constant(Number::Given(Scalar::Bool(false)), DType::Bool));
        }
        // A GPU likes the previous result first, and a constant second.
        let commutes = matches!(step, Step::Binary(BinaryOp::Add | BinaryOp::Multiply, _));
        let previous = code.len().checked_sub(1).map(|at| Source::Tile(self.inputs.len() + at));
        let is_constant = matches!(sources[0], Source::Constant(_));
        if commutes && (is_constant || Some(sources[1]) == previous) {
            sources.reverse();
        }
        code.push(Instruction { step, sources, fields: None });
        Source::Tile(self.inputs.len() + code.len() - 1)
    }

    fn translate(&mut self, planner: &Planner, members: &[usize]) -> Option<Vec<Instruction>> {
        let (values, compute_type) = (&planner.values, self.code.compute_type);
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
            let lowered = lower(values, member, compute_type)?;
            if let Lowered::Fold(flags) = lowered {
                let is_storable =
                    flags & FOLD_INDEX != 0 || values[member].dtype == compute_type.part();
                let last = if self.code.job.pieces == 1 && is_storable { FOLD_FINAL } else { 0 };
                code.push(self.exit(member, Some(flags | last), true, sources[0]));
                continue;
            }
            let result = self.compute(lowered, sources, &mut code);
            known.push((member, result));
            if planner.is_needed_after(members, member) {
                code.push(self.exit(member, None, false, result));
            }
        }
        Some(code)
    }

    /// Each value that it leaves in memory, with its shape there.
    pub fn made<'a>(&'a self, values: &'a [Value]) -> impl Iterator<Item = (usize, Shape)> + 'a {
        let shape =
            |exit: &Exit| if exit.is_reduced { &values[exit.value].shape } else { &self.shape };
        self.exits.iter().map(move |exit| (exit.value, shape(exit).clone()))
    }
}
