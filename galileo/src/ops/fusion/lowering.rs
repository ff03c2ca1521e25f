//! What each fusion kernel can do for a value.

use galileo_kernels::families::elementwise::Function;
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

/// Whether `compute_type` gets what `row` gives in `dtype`, or something more accurate.
fn computes(compute_type: DType, row: &OpRow, dtype: DType) -> bool {
    let is_exact = dtype == compute_type || row.output == Output::Bool;
    row.shortcut(dtype).is_none() && (is_exact || dtype.kind() >= Kind::Float)
}

/// How the kernel of `compute_type` casts, if it can. It must hold `to`.
pub(super) fn cast(compute_type: DType, from: DType, to: DType) -> Option<Lowered> {
    let is_complex = from.kind() == Kind::Complex;
    Some(match to.kind() {
        // Loading an integer rounds it as the cast would.
        Kind::Float if !holds(compute_type, from) => {
            (from.kind() < Kind::Float && to == compute_type.part()).then_some(Lowered::Same)?
        }
        _ if !holds(compute_type, from) => return None,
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

/// The step of `compute_type`'s kernel for a unary or binary op on operands of `dtype`.
pub(super) fn op_step(compute_type: DType, function: Function, dtype: DType) -> Option<Step> {
    use BinaryOp::*;
    let (is_complex, is_bool) = (dtype.kind() == Kind::Complex, dtype == DType::Bool);
    Some(match function {
        Function::Unary(UnaryOp::BitwiseInvert) if is_bool => {
            Step::Unary(UnaryOp::LogicalNot, false)
        }
        Function::Unary(op) if computes(compute_type, op.row(), dtype) => {
            Step::Unary(op, is_complex)
        }
        Function::Binary(Nextafter) if dtype != compute_type => return None,
        Function::Binary(op) if is_bool => Step::Binary(
            match op {
                Add | BitwiseOr | Maximum | Fmax => LogicalOr,
                Multiply | BitwiseAnd | Minimum | Fmin => LogicalAnd,
                BitwiseXor => LogicalXor,
                other => other,
            },
            false,
        ),
        Function::Binary(op) if computes(compute_type, op.row(), dtype) => {
            Step::Binary(op, is_complex)
        }
        _ => return None,
    })
}

/// How the kernel of `compute_type` makes `values[index]`, if it can.
pub(super) fn lower(values: &[Value], index: usize, compute_type: DType) -> Option<Lowered> {
    let value = &values[index];
    // That of a `where` is its last operand's.
    let dtype = values[*value.operands.last()?].dtype;
    let lowered = match value.work {
        Work::Reduce(op, _, Some(1..))
            if holds(compute_type, dtype) && compute_type.kind() >= Kind::Float =>
        {
            return fold(op, dtype).map(Lowered::Fold);
        }
        _ if !holds(compute_type, value.dtype) => return None,
        Work::Cast => cast(compute_type, dtype, value.dtype)?,
        _ if !holds(compute_type, dtype) => return None,
        Work::Where => Lowered::Step(Step::Where),
        Work::Unary(op) => Lowered::Step(op_step(compute_type, Function::Unary(op), dtype)?),
        Work::Binary(op) if values[value.operands[0]].dtype == dtype => {
            Lowered::Step(op_step(compute_type, Function::Binary(op), dtype)?)
        }
        _ => return None,
    };
    match lowered {
        Lowered::Step(step) | Lowered::WithZero(step) => {
            step.exists_in(compute_type).then_some(lowered)
        }
        _ => Some(lowered),
    }
}
