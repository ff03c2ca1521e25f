//! The instructions that give, bit for bit, what an op's own kernel gives.
//!
//! An explicit expression may compute in a wider type than its ops. The window may not, since a
//! result would then depend on what it happened to be fused with.

use arrayvec::ArrayVec;
use galileo_kernels::families::elementwise::Function;
use galileo_kernels::families::fusion::{Step, holds};
use galileo_kernels::{BinaryOp, DType, Kind};

use super::super::lowering::{Lowered, cast, op_step};

/// An op, apart from where its operands lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub function: Function,
    /// The type of its own kernel.
    pub dtype: DType,
    /// The type of each input, which is cast if it is not [`Signature::operand_type`].
    pub inputs: [Option<DType>; 3],
    pub out: DType,
}

impl Signature {
    /// The type in which the op takes input `n`.
    pub fn operand_type(&self, n: usize) -> DType {
        match self.function {
            Function::Where if n == 0 => DType::Bool,
            Function::Copy | Function::Where | Function::Cast => self.out,
            _ => self.dtype,
        }
    }

    /// Whether its own kernel can run it, which casts no input unless that is all that it does.
    pub fn has_own_kernel(&self) -> bool {
        let is_as_taken = |n: usize| self.inputs[n].is_none_or(|own| own == self.operand_type(n));
        matches!(self.function, Function::Cast | Function::Rescale) || (0..3).all(is_as_taken)
    }

    /// Whether its own kernel moves bits that a fusion kernel might change: a bool's byte other
    /// than 0 or 1, or the NaN of a 16-bit float.
    pub fn moves_raw_bits(&self) -> bool {
        matches!(self.function, Function::Copy | Function::Where)
            && (self.out == DType::Bool || self.out != self.out.computed())
    }
}

/// What an instruction of a [`Recipe`] reads.
#[derive(Clone, Copy, Debug)]
pub(super) enum Term {
    Input(usize),
    Zero,
    Step(usize),
}

/// The most instructions of one op.
pub(super) const MOST_STEPS: usize = 12;

pub(super) struct Recipe {
    compute_type: DType,
    pub steps: ArrayVec<(Step, ArrayVec<Term, 3>), MOST_STEPS>,
    pub result: Term,
}

impl Recipe {
    /// How the kernel of `compute_type` does the op, if it can.
    pub fn new(signature: &Signature, compute_type: DType) -> Option<Self> {
        let Signature { function, dtype, inputs, out } = *signature;
        (holds(compute_type, out) && out != DType::Complex32).then_some(())?;
        let mut recipe = Self { compute_type, steps: ArrayVec::new(), result: Term::Zero };
        let mut terms = ArrayVec::<Term, 3>::new();
        for (n, from) in inputs.into_iter().flatten().enumerate() {
            terms.push(recipe.cast(Term::Input(n), from, signature.operand_type(n))?);
        }
        recipe.result = match function {
            Function::Cast => terms[0],
            Function::Copy => recipe.is_exact_in(out).then_some(terms[0])?,
            Function::Where if recipe.is_exact_in(out) => recipe.push(Step::Where, &terms)?,
            Function::Clip => {
                let raised = recipe.bound(dtype, terms[0], terms[1], BinaryOp::Maximum)?;
                recipe.bound(dtype, raised, terms[2], BinaryOp::Minimum)?
            }
            Function::Unary(_) | Function::Binary(_) => {
                let result = recipe.op(function, dtype, &terms)?;
                if out == out.computed() {
                    result
                } else {
                    recipe.push(Step::Round(out), &[result])?
                }
            }
            Function::Where | Function::Rescale => return None,
        };
        Some(recipe)
    }

    /// Whether the kernel computes with numbers of `dtype` in their own precision.
    fn is_exact_in(&self, dtype: DType) -> bool {
        holds(self.compute_type, dtype)
            && (dtype.kind() < Kind::Float || dtype.computed().part() == self.compute_type.part())
    }

    fn push(&mut self, step: Step, terms: &[Term]) -> Option<Term> {
        step.exists_in(self.compute_type).then_some(())?;
        self.steps.try_push((step, terms.iter().copied().collect())).ok()?;
        Some(Term::Step(self.steps.len() - 1))
    }

    fn op(&mut self, function: Function, dtype: DType, terms: &[Term]) -> Option<Term> {
        let step = op_step(self.compute_type, function, dtype)?;
        let is_same = dtype == dtype.computed() || step.serves_narrow_floats();
        (self.is_exact_in(dtype) && is_same).then_some(())?;
        self.push(step, terms)
    }

    fn cast(&mut self, term: Term, from: DType, to: DType) -> Option<Term> {
        if from == to {
            return Some(term);
        }
        let narrows = from.part() == self.compute_type.part() && holds(self.compute_type, to);
        (to != DType::Complex32 && (self.is_exact_in(to) || narrows)).then_some(())?;
        match cast(self.compute_type, from, to)? {
            Lowered::Same => Some(term),
            Lowered::Step(step) => self.push(step, &[term]),
            Lowered::WithZero(step) => self.push(step, &[term, Term::Zero]),
            Lowered::Fold(_) => None,
        }
    }

    /// One side of a clip: the `extreme` of `x` and `bound`, but `x` if they are zeros.
    fn bound(&mut self, dtype: DType, x: Term, bound: Term, extreme: BinaryOp) -> Option<Term> {
        // Its own kernel encodes a 16-bit NaN again, and a constant here is not.
        (dtype == dtype.computed()).then_some(())?;
        let bounded = self.op(Function::Binary(extreme), dtype, &[x, bound])?;
        if dtype.kind() < Kind::Float {
            return Some(bounded);
        }
        let is_tie = self.op(Function::Binary(BinaryOp::Equal), dtype, &[x, bound])?;
        self.push(Step::Where, &[is_tie, x, bounded])
    }
}
