//! Puts the source of each fusion kernel together.

use strum::IntoEnumIterator;

use super::step::{FIRST_BINARY, NO_SLOT, OP_BITS, OP_MASK, ROUNDED};
use super::{
    CONSTANT_BYTES, DIMS, FOLD_FINAL, FOLD_INDEX, FOLD_LEAST, FOLD_SUM, GPU_GROUP, Interpreter,
    OPERANDS, PREVIOUS, SLOTS, STEPS, Step, holds, packets, tile,
};
use crate::source::Source;
use crate::{BinaryOp, DType, Kind, Target, UnaryOp};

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

pub(super) fn source(kernel: Interpreter, compute_type: DType, target: &Target) -> Source {
    let ((lanes, per_thread), is_cpu) =
        (packets(compute_type, target.kernel_variant), target.is_cpu());
    let mut source = Source::of_packets(target, compute_type, compute_type, lanes);

    let is_held = |dtype: &DType| holds(compute_type, *dtype);
    let is_integer = |dtype: &DType| matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
    let is_loaded = |t: &DType| is_held(t) || (compute_type.kind() >= Kind::Float && is_integer(t));
    let load = |t: DType| format!("X({}, {t}, {}, {}) ", t as i32, t.size(), t.parts());
    let store = |t: DType| format!("X({}, {}, ({})) ", t as i32, t.size(), narrowing(t));
    let ops = |is_complex: bool, is_common: bool| -> String {
        let rounds = ROUNDED.into_iter().filter(|_| !is_complex).map(Step::Round);
        let unary = UnaryOp::iter().map(|op| Step::Unary(op, is_complex));
        (unary.chain(rounds).chain(BinaryOp::iter().map(|op| Step::Binary(op, is_complex))))
            .filter(|step| step.exists_in(compute_type) && step.is_common() == is_common)
            .map(|step| step.entry(compute_type))
            .collect()
    };
    source.define(&[
        ("FUSED_DIMS", &DIMS),
        ("FUSED_OPERANDS", &OPERANDS),
        ("MOST_STEPS", &STEPS),
        ("MOST_SLOTS", &SLOTS),
        ("CONSTANT_BYTES", &CONSTANT_BYTES),
        ("PREVIOUS", &PREVIOUS),
        ("NO_SLOT", &NO_SLOT),
        ("OP_BITS", &OP_BITS),
        ("OP_MASK", &OP_MASK),
        ("FIRST_BINARY", &FIRST_BINARY),
        ("OP_WHERE", &Step::Where.number()),
        ("OP_STORE", &Step::Store.number()),
        ("OP_FOLD", &Step::Fold.number()),
        ("OP_PHASE", &Step::Phase.number()),
        ("OP_FOLD_ROWS", &Step::FoldRows.number()),
        ("OP_SPREAD", &Step::Spread.number()),
        ("FOLD_SUM", &FOLD_SUM),
        ("FOLD_LEAST", &FOLD_LEAST),
        ("FOLD_INDEX", &FOLD_INDEX),
        ("FOLD_FINAL", &FOLD_FINAL),
        ("DTYPE_NUMBER", &(compute_type as i32)),
        ("TILE", &tile(compute_type, target.kernel_variant)),
        ("GROUP", &GPU_GROUP),
        ("PACKETS_PER_THREAD", &per_thread),
        ("REGISTERS", &if compute_type.part().size() == 8 { 128 } else { 80 }),
        ("LOADS(X)", &DType::iter().filter(is_loaded).map(load).collect::<String>()),
        ("STORES(X)", &DType::iter().filter(is_held).map(store).collect::<String>()),
        ("REAL_OPS(X)", &ops(false, true)),
        ("RARE_REAL_OPS(X)", &ops(false, false)),
        ("COMPLEX_OPS(X)", &ops(true, true)),
        ("RARE_COMPLEX_OPS(X)", &ops(true, false)),
    ]);
    if !is_cpu {
        let number = |op| Step::Binary(op, false).number();
        source.define(&[
            ("OP_ADD", &number(BinaryOp::Add)),
            ("OP_SUBTRACT", &number(BinaryOp::Subtract)),
            ("OP_MULTIPLY", &number(BinaryOp::Multiply)),
        ]);
    }
    source.include(match (kernel, is_cpu) {
        (Interpreter::Tiles, true) => "fusion/cl/cpu.cl",
        (Interpreter::Tiles, false) => "fusion/cl/gpu.cl",
        (Interpreter::Rows, true) => "fusion/cl/cpu_rows.cl",
        (Interpreter::Rows, false) => "fusion/cl/gpu_rows.cl",
    });
    source
}
