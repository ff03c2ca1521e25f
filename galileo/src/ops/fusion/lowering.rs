//! What each fusion kernel can do for a value.

use galileo_kernels::families::fusion::{FOLD_INDEX, FOLD_LEAST, FOLD_SUM, Step, holds};
use galileo_kernels::{BinaryOp, DType, Kind, OpRow, Output, ReduceOp, UnaryOp};

use super::typing::{Value, Work};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lowered {
    /// Nothing: it is its operand.
    Same,
    Step(Step),
    /// A step whose second operand is 0.
    WithZero(Step),
    /// A fold with these flags.
    Fold(u8),
}

/// Whether `machine` gets what `row` gives in `dtype`, or something more accurate.
fn computes(machine: DType, row: &OpRow, dtype: DType) -> bool {
    let is_exact = dtype == machine || row.output == Output::Bool;
    row.shortcut(dtype).is_none() && (is_exact || dtype.kind() >= Kind::Float)
}

fn cast(machine: DType, from: DType, to: DType) -> Option<Lowered> {
    let is_complex = from.kind() == Kind::Complex;
    Some(match to.kind() {
        // Loading an integer rounds it as the cast would.
        Kind::Float if !holds(machine, from) => {
            (from.kind() < Kind::Float && to == machine.part()).then_some(Lowered::Same)?
        }
        _ if !holds(machine, from) => return None,
        Kind::Complex if holds(to, from) && !is_complex => {
            Lowered::WithZero(Step::Binary(BinaryOp::Complex, false))
        }
        _ if holds(to, from) => Lowered::Same,
        Kind::Bool => Lowered::WithZero(Step::Binary(BinaryOp::NotEqual, is_complex)),
        Kind::Float if !is_complex => Lowered::Step(Step::Round(to)),
        _ => return None,
    })
}

fn fold(op: ReduceOp, dtype: DType) -> Option<u8> {
    match op {
        ReduceOp::Sum if matches!(dtype.kind(), Kind::Float | Kind::Bool) => Some(FOLD_SUM),
        ReduceOp::Max => Some(0),
        ReduceOp::Min => Some(FOLD_LEAST),
        ReduceOp::Argmax => Some(FOLD_INDEX),
        ReduceOp::Argmin => Some(FOLD_INDEX | FOLD_LEAST),
        _ => None,
    }
}

/// How the kernel of `machine` makes `values[index]`, if it can.
pub(super) fn lower(values: &[Value], index: usize, machine: DType) -> Option<Lowered> {
    use BinaryOp::*;
    let value = &values[index];
    // That of a `where` is its last operand's.
    let dtype = values[*value.operands.last()?].dtype;
    let (is_complex, is_bool) = (dtype.kind() == Kind::Complex, dtype == DType::Bool);
    let lowered = match value.work {
        Work::Reduce(op, _, Some(1..))
            if holds(machine, dtype) && machine.kind() >= Kind::Float =>
        {
            return fold(op, dtype).map(Lowered::Fold);
        }
        _ if !holds(machine, value.dtype) => return None,
        Work::Cast => cast(machine, dtype, value.dtype)?,
        _ if !holds(machine, dtype) => return None,
        Work::Where => Lowered::Step(Step::Where),
        Work::Unary(UnaryOp::BitwiseInvert) if is_bool => {
            Lowered::Step(Step::Unary(UnaryOp::LogicalNot, false))
        }
        Work::Unary(op) if computes(machine, op.row(), dtype) => {
            Lowered::Step(Step::Unary(op, is_complex))
        }
        Work::Binary(_) if values[value.operands[0]].dtype != dtype => return None,
        Work::Binary(Nextafter) if dtype != machine => return None,
        Work::Binary(op) if is_bool => Lowered::Step(Step::Binary(
            match op {
                Add | BitwiseOr | Maximum => LogicalOr,
                Multiply | BitwiseAnd | Minimum => LogicalAnd,
                BitwiseXor => LogicalXor,
                other => other,
            },
            false,
        )),
        Work::Binary(op) if computes(machine, op.row(), dtype) => {
            Lowered::Step(Step::Binary(op, is_complex))
        }
        _ => return None,
    };
    match lowered {
        Lowered::Step(step) | Lowered::WithZero(step) => step.exists_in(machine).then_some(lowered),
        _ => Some(lowered),
    }
}
