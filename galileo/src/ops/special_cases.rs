//! Binary ops that treat a number specially, on their own and in fused expressions alike.

use galileo_kernels::{BinaryOp, DType, Kind, Scalar};

/// Such an op asks of a number only whether it is zero.
pub(super) fn is_logical(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::LogicalXor)
}

/// As in NumPy, the commonest power is exact and fast.
pub(super) fn is_square(op: BinaryOp, base: DType, exponent: Scalar) -> bool {
    op == BinaryOp::Pow
        && base.kind() >= Kind::Float
        && matches!(exponent, Scalar::Int(2) | Scalar::Float(2.0))
}
