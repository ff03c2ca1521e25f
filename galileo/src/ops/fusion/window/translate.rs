//! Turns a pass of a window into its launch. Pure: no device is involved.

use arrayvec::ArrayVec;
use galileo_kernels::families::Number;
use galileo_kernels::families::fusion::{OPERANDS, PREVIOUS, STEPS, Step};
use galileo_kernels::{BinaryOp, DType, Scalar, Target};

use super::super::code::{Code, Instruction, Source, most_constants};
use super::super::geometry::Geometry;
use super::super::launch::StagePlan;
use super::list::{Input, List, Op, Views, members};
use super::plan::Fusion;
use super::recipe::{MOST_STEPS, Recipe, Term};
use crate::ops::operand::decode;
use crate::runtime::Slot;
use crate::tensor::{self, MapPlan};

/// The views behind the [`Slot::Operand`]s of a launch.
pub(super) type Operands = ArrayVec<usize, OPERANDS>;

impl List {
    /// Adds `view` to `operands`, and gives it as a plan sees it.
    fn as_operand(&self, view: usize, operands: &mut Operands) -> tensor::View<'_> {
        operands.push(view);
        let (slot, view) = (Slot::Operand(operands.len() - 1), &self.views[view]);
        tensor::View { slot, dtype: view.dtype, layout: &view.layout }
    }

    /// The launch of `op` by its own kernel.
    pub fn plan_alone(&self, op: &Op, target: &Target) -> (MapPlan, Operands) {
        let mut operands = Operands::new();
        let out = self.as_operand(op.out, &mut operands);
        let sources = op.inputs.iter().map(|input| match *input {
            Input::Number(number) => tensor::Source::Scalar(number),
            Input::View(view) => tensor::Source::View(self.as_operand(view, &mut operands)),
        });
        (MapPlan::new(op.signature.function, op.signature.dtype, sources, out, target), operands)
    }

    /// The launch of `fusion`, whose ops are `ops` with their places, unless it needs too many slots.
    pub fn plan_fused<'a>(
        &'a self,
        fusion: Fusion,
        ops: impl Iterator<Item = (usize, &'a Op)>,
        target: &'a Target,
    ) -> Option<(StagePlan<'a>, Operands)> {
        let mut program = Program::new(fusion);
        for (at, op) in ops {
            program.add(op, fusion.stores >> at & 1 == 1)?;
        }
        let Program { inputs, views, code: instructions, constants, .. } = program;
        let layouts: ArrayVec<_, OPERANDS> = views.iter().map(|&v| &self.views[v].layout).collect();
        let geometry = Geometry::new(&layouts.first()?.shape, &layouts)?;
        let mut code = Code::new(fusion.compute_type, &geometry, None, target);
        code.assemble(inputs, &instructions, target)?;

        let (mut launch, mut operands) = (StagePlan::new(&code, target), Operands::new());
        (0..).zip(constants).for_each(|(index, number)| launch.set_constant(index, number));
        let writers = |input: usize| {
            let overwrites = |k: usize| u16::from(self.views[input].shares >> views[k] & 1 == 1);
            (inputs..views.len()).map(|k| overwrites(k) << k).sum()
        };
        for (k, &view) in views.iter().enumerate() {
            match (k < inputs, self.as_operand(view, &mut operands)) {
                (true, x) => launch.set_input(k, x, writers(view)),
                (false, x) => launch.set_output(k, x),
            }
        }
        Some((launch, operands))
    }
}

/// The instructions of a fused launch, as they are put together.
struct Program {
    compute_type: DType,
    inputs: usize,
    /// The inputs, and then the outputs so far.
    views: Operands,
    /// What each view holds by now.
    values: [Option<Source>; Views::BITS as usize],
    code: ArrayVec<Instruction, STEPS>,
    constants: ArrayVec<Number, { PREVIOUS as usize }>,
    /// The constants that are NaN.
    nans: u64,
}

impl Program {
    fn new(Fusion { compute_type, loads, .. }: Fusion) -> Self {
        let (views, mut values): (Operands, _) = (members(loads).collect(), [None; _]);
        (0..).zip(&views).for_each(|(k, &view)| values[view] = Some(Source::Tile(k)));
        let (code, constants) = (ArrayVec::new(), ArrayVec::new());
        Self { compute_type, inputs: views.len(), views, values, code, constants, nans: 0 }
    }

    fn constant(&mut self, value: Scalar) -> Option<Source> {
        let number = value.encode(self.compute_type)?;
        let is_it = |known: &Number| bytemuck::bytes_of(known) == bytemuck::bytes_of(&number);
        let index = self.constants.iter().position(is_it).unwrap_or(self.constants.len());
        if index == self.constants.len() {
            (index < most_constants(self.compute_type)).then_some(())?;
            self.constants.push(number);
            self.nans |= u64::from(value.complex().is_nan()) << index;
        }
        Some(Source::Constant(index))
    }

    fn push(&mut self, step: Step, mut sources: ArrayVec<Source, 3>) -> Option<Source> {
        // A GPU likes a constant second. The order decides only which of two NaNs is kept.
        let commutes = matches!(step, Step::Binary(BinaryOp::Add | BinaryOp::Multiply, false));
        if commutes && matches!(sources[0], Source::Constant(index) if self.nans >> index & 1 == 0)
        {
            sources.reverse();
        }
        self.code.try_push(Instruction { step, sources, fields: None }).ok()?;
        Some(Source::Tile(self.inputs + self.code.len() - 1))
    }

    fn add(&mut self, op: &Op, is_stored: bool) -> Option<()> {
        let recipe = Recipe::new(&op.signature, self.compute_type)?;
        let mut results = ArrayVec::<Source, MOST_STEPS>::new();
        let source = |program: &mut Self, results: &[Source], term: Term| match term {
            Term::Zero => program.constant(Scalar::Bool(false)),
            Term::Step(n) => Some(results[n]),
            Term::Input(n) => match op.inputs[n] {
                Input::View(view) => program.values[view],
                Input::Number(x) => program.constant(decode(x, op.signature.operand_type(n))),
            },
        };
        for (step, terms) in &recipe.steps {
            let sources: ArrayVec<_, 3> =
                terms.iter().map(|&term| source(self, &results, term)).collect::<Option<_>>()?;
            // A load has already given a real number its imaginary part.
            let is_done = *step == Step::Binary(BinaryOp::Complex, false)
                && matches!((sources[0], terms[1]), (Source::Tile(k), Term::Zero) if k < self.inputs);
            results.push(if is_done { sources[0] } else { self.push(*step, sources)? });
        }
        let mut result = source(self, &results, recipe.result)?;
        self.values[op.out] = Some(result);
        if is_stored {
            // A store takes a whole tile, which this makes of a constant.
            if let Source::Constant(_) = result {
                result = self.push(Step::Where, [result; 3].into())?;
            }
            self.code.try_push(Instruction::exit(result, self.views.len(), None)).ok()?;
            self.views.try_push(op.out).ok()?;
        }
        Some(())
    }
}
