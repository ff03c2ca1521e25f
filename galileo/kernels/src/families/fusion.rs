//! Fused stages: for each type, one kernel that runs a small program of elementwise ops.
//! `fusion/job.cl` describes the machine.

use bytemuck::{Pod, Zeroable};
use strum::IntoEnumIterator;

use crate::source::{Source, template};
use crate::{BinaryOp, DType, Kind, OpRow, Output, Page, Style, UnaryOp};

/// The types that have a kernel, cheapest first.
pub const TYPES: [DType; 12] = {
    use DType::*;
    [U8, I8, U16, I16, U32, I32, F32, U64, I64, F64, Complex64, Complex128]
};

/// The most dimensions of a stage, once they are merged.
pub const DIMS: usize = 4;
/// The most inputs and outputs of a stage together.
pub const OPERANDS: usize = 10;
/// The most instructions.
pub const STEPS: usize = 72;
/// The most bytes of constants.
pub const CONSTANT_BYTES: usize = 128;
/// Sources from this number on are constants.
pub const SLOTS: u8 = 12;
/// As a source, the previous result. As the place for a result, none.
pub const PREVIOUS: u8 = 63;

/// Work-items in a group of the GPU skeleton.
pub const GPU_GROUP: usize = 64;

/// A fold adds. Otherwise it finds the greatest.
pub const FOLD_SUM: u8 = 1;
/// It finds the least.
pub const FOLD_LEAST: u8 = 2;
/// It tells where that is.
pub const FOLD_INDEX: u8 = 4;
/// Its results are final, not partial.
pub const FOLD_FINAL: u8 = 8;

/// `place` in `job.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Place {
    pub first: i64,
    pub stride: [i64; DIMS],
}

/// `job` in `job.cl`. With the kernel's pointers, it fills the 1024 bytes that every device takes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Job {
    pub total: i64,
    pub period: i64,
    pub tiles_per_item: i64,
    pub pieces: u32,
    pub length: u32,
    pub segment: u32,
    pub ndim: i32,
    pub size: [i64; DIMS],
    pub operand: [Place; OPERANDS],
    pub dtype: [u8; OPERANDS],
    pub is_flat: [u8; OPERANDS],
    pub inputs: u16,
    pub steps: u16,
    pub constants: [u8; CONSTANT_BYTES],
    pub code: [u32; STEPS],
}

const _: () = assert!(size_of::<Job>() + 8 * (OPERANDS + 1) <= 1024);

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
}

const ROUNDED: [DType; 3] = [DType::F16, DType::Bf16, DType::F32];
const FIRST_BINARY: u32 = 128;

impl Step {
    fn number(self) -> u32 {
        match self {
            Self::Unary(op, is_complex) => 2 * op as u32 + u32::from(is_complex),
            Self::Round(dtype) => FIRST_BINARY - 16 + dtype as u32,
            Self::Binary(op, is_complex) => FIRST_BINARY + 2 * op as u32 + u32::from(is_complex),
            Self::Where => 208,
            Self::Store => 209,
            Self::Fold => 210,
        }
    }

    /// The instruction with three sources or other fields, and the slot for its result.
    pub fn encode(self, fields: [u8; 4]) -> u32 {
        (0..)
            .zip(fields)
            .fold(self.number(), |word, (n, field)| word | u32::from(field) << (8 + 6 * n))
    }

    fn row(self) -> Option<(&'static OpRow, bool)> {
        match self {
            Self::Unary(op, is_complex) => Some((op.row(), is_complex)),
            Self::Binary(op, is_complex) => Some((op.row(), is_complex)),
            _ => None,
        }
    }

    /// Whether the kernel of `machine` has it.
    pub fn exists_in(self, machine: DType) -> bool {
        let is_float = machine.kind() >= Kind::Float;
        let Some((row, is_complex)) = self.row() else {
            return match self {
                // From f64, the narrowest types would be rounded twice.
                Self::Round(dtype) => is_float && 2 * dtype.size() == machine.part().size(),
                Self::Fold => is_float,
                _ => true,
            };
        };
        let (has_pairs, dtype) =
            (machine.parts() == 2, if is_complex { machine } else { machine.part() });
        let needs_pairs = is_complex || row.output == Output::Complex;
        let is_excluded = has_pairs && self == Self::Binary(BinaryOp::Nextafter, false);
        (has_pairs || !needs_pairs)
            && !is_excluded
            && row.formula(dtype).is_some()
            && row.shortcut(dtype).is_none()
    }

    /// Whether a GPU has its formula once for each packet, which is faster and longer.
    fn is_common(self) -> bool {
        use UnaryOp::*;
        match self {
            Self::Unary(Abs | Negative | Conj | Real | Imag | Square, true) => true,
            Self::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, true) => true,
            Self::Unary(Sqrt | Rsqrt | Exp | Log | Log10 | Tanh | Sigmoid | Erf, false) => true,
            Self::Binary(BinaryOp::Divide, false) => true,
            _ => self.row().is_none_or(|(row, is_complex)| row.page == Page::Basic && !is_complex),
        }
    }

    /// Its entry in a list of ops: its number, whether its result is real, and that result.
    fn entry(self, machine: DType) -> String {
        let (is_real, formula) = match (self, self.row()) {
            (_, Some((row, is_complex))) => {
                let dtype = if is_complex { machine } else { machine.part() };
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

/// Whether every value of `dtype` is one of `wider`.
pub fn holds(wider: DType, dtype: DType) -> bool {
    let is_integer = matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
    let loses_digits = is_integer && wider.kind() >= Kind::Float && dtype.size() == 8;
    wider.promote(dtype) == wider && !loses_digits
}

/// Elements in a packet, and packets that a GPU's work-item holds.
fn packets(machine: DType, style: Style) -> (usize, usize) {
    match style {
        Style::Cpu { vector_bytes } => ((2 * vector_bytes / machine.size()).min(16), 1),
        _ if machine.size() == 16 => (2, 2),
        _ => ((16 / machine.size()).min(4), 4),
    }
}

/// The elements in a tile.
pub fn tile(machine: DType, style: Style) -> usize {
    let (lanes, held) = packets(machine, style);
    if matches!(style, Style::Cpu { .. }) {
        2048 / machine.size()
    } else {
        GPU_GROUP * held * lanes
    }
}

/// The slots that a stage may use. A GPU has them in the local memory that a launch can ask for.
pub fn slots(style: Style) -> u8 {
    match style {
        Style::Cpu { .. } => SLOTS,
        Style::Gpu => 7,
        Style::Nvidia => 11,
    }
}

/// The bits of an element of `dtype` from the value `x`.
fn narrowing(dtype: DType) -> String {
    let part = |name: &str| match dtype.part() {
        DType::F16 | DType::Bf16 => format!("encode_{}(TO(float, {name}))", dtype.part()),
        part => format!("encode_{part}(TO({}, {name}))", part.facts().cl_part),
    };
    match (dtype.parts(), dtype.size()) {
        _ if dtype == DType::Bool => "encode_bool(is_nonzero(RE(x)))".into(),
        (1, _) => part("RE(x)"),
        (_, 16) => format!("make_bits_16({}, {})", part("x.re"), part("x.im")),
        (_, bytes) => format!("join_{bytes}({}, {})", part("x.re"), part("x.im")),
    }
}

pub(crate) fn source(machine: DType, style: Style) -> Source {
    let ((lanes, held), is_cpu) = (packets(machine, style), matches!(style, Style::Cpu { .. }));
    let mut source = Source::of_packets(style, machine, machine, lanes);
    source.include_math(style, machine);

    let is_held = |dtype: &DType| holds(machine, *dtype);
    let is_integer = |dtype: &DType| matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
    let is_loaded = |t: &DType| is_held(t) || (machine.kind() >= Kind::Float && is_integer(t));
    let load = |t: DType| format!("X({}, {t}, {}, {}) ", t as i32, t.size(), t.parts());
    let store = |t: DType| format!("X({}, {}, ({})) ", t as i32, t.size(), narrowing(t));
    let ops = |is_complex: bool, is_common: bool| -> String {
        let rounds = ROUNDED.into_iter().filter(|_| !is_complex).map(Step::Round);
        let unary = UnaryOp::iter().map(|op| Step::Unary(op, is_complex));
        (unary.chain(rounds).chain(BinaryOp::iter().map(|op| Step::Binary(op, is_complex))))
            .filter(|step| step.exists_in(machine) && step.is_common() == is_common)
            .map(|step| step.entry(machine))
            .collect()
    };
    let quick = [BinaryOp::Add, BinaryOp::Subtract, BinaryOp::Multiply];
    source.define(&[
        ("FUSED_DIMS", &DIMS),
        ("FUSED_OPERANDS", &OPERANDS),
        ("MOST_STEPS", &STEPS),
        ("MOST_SLOTS", &SLOTS),
        ("CONSTANT_BYTES", &CONSTANT_BYTES),
        ("PREVIOUS", &PREVIOUS),
        ("FIRST_BINARY", &FIRST_BINARY),
        ("OP_WHERE", &Step::Where.number()),
        ("OP_STORE", &Step::Store.number()),
        ("OP_FOLD", &Step::Fold.number()),
        ("FOLD_SUM", &FOLD_SUM),
        ("FOLD_LEAST", &FOLD_LEAST),
        ("FOLD_INDEX", &FOLD_INDEX),
        ("FOLD_FINAL", &FOLD_FINAL),
        ("DTYPE_NUMBER", &(machine as i32)),
        ("TILE", &tile(machine, style)),
        ("GROUP", &GPU_GROUP),
        ("HELD", &held),
        ("REGISTERS", &if machine.part().size() == 8 { 128 } else { 80 }),
        ("LOADS(X)", &DType::iter().filter(is_loaded).map(load).collect::<String>()),
        ("STORES(X)", &DType::iter().filter(is_held).map(store).collect::<String>()),
        ("REAL_OPS(X)", &ops(false, true)),
        ("QUICK_OPS(X)", &quick.map(|op| Step::Binary(op, false).entry(machine)).concat()),
        ("RARE_REAL_OPS(X)", &ops(false, false)),
        ("COMPLEX_OPS(X)", &ops(true, true)),
        ("RARE_COMPLEX_OPS(X)", &ops(true, false)),
    ]);
    source.include(template!("fusion/job.cl"));
    if machine.kind() >= Kind::Float {
        source.include(template!("sums.cl"));
        source.include(template!("fusion/folds.cl"));
    }
    if style == Style::Nvidia {
        source.include(template!("nvidia/registers.cl"));
    }
    source.include(if is_cpu { template!("fusion/cpu.cl") } else { template!("fusion/gpu.cl") });
    source
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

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
}
