//! Comparisons of integers that no one type holds both of. NumPy 2 answers them exactly.

use galileo_kernels::{BinaryOp, DType, Kind, Scalar, UnaryOp};

use super::destination::Destination;
use super::operand::common_shape;
use crate::{Queue, Result, Tensor};

/// What `op` says of two different numbers, if it is a comparison.
fn verdict(op: BinaryOp, first_is_less: bool) -> Option<bool> {
    match op {
        BinaryOp::Less | BinaryOp::LessEqual => Some(first_is_less),
        BinaryOp::Greater | BinaryOp::GreaterEqual => Some(!first_is_less),
        BinaryOp::Equal => Some(false),
        BinaryOp::NotEqual => Some(true),
        _ => None,
    }
}

/// Whether `op` compares a signed integer with a u64.
pub(super) fn needs_exact_comparison(op: BinaryOp, a: DType, b: DType) -> bool {
    a != b
        && a.kind().max(b.kind()) == Kind::Signed
        && a.promote(b) == DType::F64
        && verdict(op, true).is_some()
}

/// Whether `number` lies below the range of the integers that it and `dtype` are promoted to, if
/// it is outside that range.
pub(super) fn is_below_range(number: Scalar, dtype: DType) -> Option<bool> {
    let is_integer = dtype.kind() < Kind::Float && number.kind() == Kind::Signed;
    let common = if dtype == DType::Bool { DType::I64 } else { dtype };
    (is_integer && number.encode(common).is_none()).then(|| number.integer() < Some(0))
}

/// If `op` compares a tensor of `dtype` with a number outside its range, every element has the same
/// answer. This is the comparison of the tensor with itself that gives it.
pub(super) fn with_itself(
    op: BinaryOp,
    dtype: DType,
    number: Scalar,
    number_is_first: bool,
) -> Option<BinaryOp> {
    verdict(op, true)?;
    let holds = verdict(op, is_below_range(number, dtype)? == number_is_first)?;
    Some(if holds { BinaryOp::Equal } else { BinaryOp::NotEqual })
}

/// Two numbers of one kind and class get the same answers from [`is_below_range`].
pub(super) fn range_class(number: Scalar) -> isize {
    let Some(value) = number.integer() else { return 0 };
    let limits = [7, 8, 15, 16, 31, 32, 63].map(|bits| 1_i128 << bits);
    let size = if value < 0 { !value } else { value };
    let class = limits.iter().filter(|&&limit| size >= limit).count() as isize;
    if value < 0 { !class } else { class }
}

impl Queue {
    /// `op` where [`needs_exact_comparison`] holds.
    #[cold]
    pub(super) fn compare_across_signs<D: Destination>(
        &self,
        op: BinaryOp,
        [a, b]: [&Tensor; 2],
        to: D,
    ) -> Result<D::Output> {
        let operands = [("a", a.into()), ("b", b.into())];
        self.promote(&operands)?;
        let (shape, a_is_signed) = (common_shape(op.into(), &operands)?, b.dtype() == DType::U64);
        let where_negative = verdict(op, a_is_signed) == Some(true);
        to.write(self, op.into(), &shape, DType::Bool, &[], |out| {
            let is_negative = self.unary(UnaryOp::Signbit, if a_is_signed { a } else { b })?;
            let (a, b) = (self.in_type(a, DType::U64)?, self.in_type(b, DType::U64)?);
            self.binary_into(op, &*a, &*b, out)?;
            self.masked_fill(&is_negative, where_negative, out)
        })
    }
}
