//! The instructions of a fused stage, and how they are encoded.

use super::{PREVIOUS, SLOTS};
use crate::ops::ProgramGroup;
use crate::{BinaryOp, DType, Kind, OpRow, Output, UnaryOp};

/// What an instruction does. An op's flag says that its operands are complex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Step {
    Unary(UnaryOp, bool),
    /// Rounds to a narrower float.
    Round(DType),
    Binary(BinaryOp, bool),
    Where,
    Store,
    Fold,
    /// This and the next two are those of [`super::Interpreter::Rows`].
    Phase,
    FoldRows,
    Spread,
}

pub(super) const ROUNDED: [DType; 3] = [DType::F16, DType::Bf16, DType::F32];

/// An instruction has its number in these low bits, then three fields of 6 bits, and in the last 4
/// bits the slot for its result.
pub(super) const OP_BITS: u32 = 10;
/// What the kernels read of those. Older versions of LLVM narrow a switch to the width of its mask,
/// and Oclgrind miscomputes 10-bit integers, so it is one byte for as long as the numbers fit one.
pub(super) const OP_MASK: u32 = if Step::Spread.number() < 256 { 255 } else { (1 << OP_BITS) - 1 };
/// In an instruction's last 4 bits, no slot.
pub(super) const NO_SLOT: u8 = 15;

// The numbers follow the tables with no gaps between them, which keeps the kernels' switches dense.
const FIRST_ROUND: u32 = 2 * UnaryOp::END;
pub(super) const FIRST_BINARY: u32 = FIRST_ROUND + 16;
const FIRST_OTHER: u32 = FIRST_BINARY + 2 * BinaryOp::END;

const _: () = assert!(Step::Spread.number() < 1 << OP_BITS && SLOTS < NO_SLOT);

impl Step {
    pub(super) const fn number(self) -> u32 {
        match self {
            Self::Unary(op, is_complex) => 2 * op as u32 + is_complex as u32,
            Self::Round(dtype) => FIRST_ROUND + dtype as u32,
            Self::Binary(op, is_complex) => FIRST_BINARY + 2 * op as u32 + is_complex as u32,
            Self::Where => FIRST_OTHER,
            Self::Store => FIRST_OTHER + 1,
            Self::Fold => FIRST_OTHER + 2,
            Self::Phase => FIRST_OTHER + 3,
            Self::FoldRows => FIRST_OTHER + 4,
            Self::Spread => FIRST_OTHER + 5,
        }
    }

    /// The instruction with three sources or other fields, and the slot for its result.
    pub fn encode(self, [a, b, c, slot]: [u8; 4]) -> u32 {
        let fields = [a, b, c, if slot == PREVIOUS { NO_SLOT } else { slot }];
        (0..)
            .zip(fields)
            .fold(self.number(), |word, (n, field)| word | u32::from(field) << (OP_BITS + 6 * n))
    }

    fn row(self) -> Option<(&'static OpRow, bool)> {
        match self {
            Self::Unary(op, is_complex) => Some((op.row(), is_complex)),
            Self::Binary(op, is_complex) => Some((op.row(), is_complex)),
            _ => None,
        }
    }

    /// Whether the kernel of `compute_type` has it.
    pub fn exists_in(self, compute_type: DType) -> bool {
        let is_float = compute_type.kind() >= Kind::Float;
        let Some((row, is_complex)) = self.row() else {
            return match self {
                // From f64, the narrowest types would be rounded twice.
                Self::Round(dtype) => is_float && 2 * dtype.size() == compute_type.part().size(),
                Self::Fold => is_float,
                _ => true,
            };
        };
        let (has_pairs, dtype) = (
            compute_type.parts() == 2,
            if is_complex { compute_type } else { compute_type.part() },
        );
        let needs_pairs = is_complex || row.output == Output::Complex;
        let is_excluded = has_pairs && self == Self::Binary(BinaryOp::Nextafter, false);
        (has_pairs || !needs_pairs)
            && !is_excluded
            && row.header.is_none()
            && row.formula(dtype).is_some()
            && row.shortcut(dtype).is_none()
    }

    /// Whether, on a 16-bit float in f32, it computes just what that type's own kernel does. The
    /// longer functions have cheaper forms there, and some ops work on the stored bits.
    pub fn serves_narrow_floats(self) -> bool {
        let is_plain = |row: &OpRow| row.group == ProgramGroup::Basic && row.bits.is_none();
        self == Self::Binary(BinaryOp::Divide, false)
            || self.row().is_some_and(|(row, is_complex)| is_plain(row) && !is_complex)
    }

    /// Whether a GPU has its formula once for each packet, which is faster and longer.
    pub(super) fn is_common(self) -> bool {
        use UnaryOp::*;
        match self {
            Self::Unary(Abs | Negative | Conj | Real | Imag | Square, true) => true,
            Self::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, true) => true,
            Self::Unary(Sqrt | Rsqrt | Exp | Log | Log10 | Tanh | Sigmoid | Erf, false) => true,
            Self::Binary(BinaryOp::Divide, false) => true,
            Self::Binary(BinaryOp::Fmax | BinaryOp::Fmin, _) => false,
            _ => self
                .row()
                .is_none_or(|(row, is_complex)| row.group == ProgramGroup::Basic && !is_complex),
        }
    }

    /// Its entry in a list of ops: its number, whether its result is real, and that result.
    pub(super) fn entry(self, compute_type: DType) -> String {
        let (is_real, formula) = match (self, self.row()) {
            (_, Some((row, is_complex))) => {
                let dtype = if is_complex { compute_type } else { compute_type.part() };
                let mut text = row.formula(dtype).expect("it exists").to_owned();
                if is_complex {
                    text = text.replace("is_nonzero", "is_nonzero_pair");
                }
                let is_of_bits = dtype.kind() == Kind::Float && row.float.is_none();
                let formula = match row.output {
                    Output::Bool if is_of_bits => format!("TO(PART, {text})"),
                    Output::Bool => format!("FROM_MASK({text})"),
                    _ if is_of_bits => format!("AS_LANES({text})"),
                    _ => text,
                };
                (row.result_type(dtype).kind() != Kind::Complex, formula)
            }
            (Self::Round(DType::F32), _) => (true, "TO(PART, TO(float, a))".into()),
            (Self::Round(dtype), _) => (true, format!("re_{dtype}(encode_{dtype}(a))")),
            _ => unreachable!("the skeletons have the others"),
        };
        format!("X({}, {}, ({formula})) ", self.number(), u8::from(is_real))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn every_step_has_its_own_number_on_its_own_side() {
        let both = [false, true];
        let unary = UnaryOp::iter().flat_map(|op| both.map(|c| Step::Unary(op, c)));
        let binary = BinaryOp::iter().flat_map(|op| both.map(|c| Step::Binary(op, c)));
        let mut seen = HashSet::new();
        for step in unary.chain(ROUNDED.map(Step::Round)) {
            assert!(step.number() < FIRST_BINARY && seen.insert(step.number()), "{step:?}");
        }
        assert!(binary.map(Step::number).all(|n| n < Step::Where.number() && seen.insert(n)));
    }

    #[test]
    fn the_fields_of_an_instruction_do_not_overlap() {
        let word = Step::Fold.encode([PREVIOUS, 0, 62, SLOTS - 1]);
        let field = |word: u32, n: u32| (word >> (OP_BITS + 6 * n) & 63) as u8;
        assert_eq!(word & OP_MASK, Step::Fold.number());
        assert_eq!([0, 1, 2, 3].map(|n| field(word, n)), [PREVIOUS, 0, 62, SLOTS - 1]);
        assert_eq!(field(Step::Store.encode([0, 0, 0, PREVIOUS]), 3), NO_SLOT);
    }
}
