//! Fused stages: for each type, a kernel that runs a small program of elementwise ops.
//! `cl/job.cl` describes the instructions.

mod arguments;
mod source;
mod step;

pub use arguments::{Job, Place};
pub use step::Step;

use crate::arguments::Layout;
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, KernelVariant, Kind, Target};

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

/// The bytes of the largest tile on a GPU.
fn gpu_slot_bytes(kernel_variant: KernelVariant) -> usize {
    (Target::baseline(kernel_variant).local_bytes / 8).min(4 << 10)
}

/// A fold adds. Otherwise it finds the greatest.
pub const FOLD_SUM: u8 = 1;
/// It finds the least.
pub const FOLD_LEAST: u8 = 2;
/// It tells where that is.
pub const FOLD_INDEX: u8 = 4;
/// Its results are final, not partial.
pub const FOLD_FINAL: u8 = 8;

/// The types that also have an [`Interpreter::Rows`].
pub const ROW_TYPES: [DType; 2] = [DType::F32, DType::F64];

/// A kernel that runs the instructions of a [`Job`]. Each is a program of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpreter {
    /// It runs them once on each tile.
    Tiles,
    /// It folds rows, and goes on with the results. See `cl/rows.cl`.
    Rows,
}

impl Family for Interpreter {
    type Group = Self;

    const ARGUMENTS: &[Layout] = &[Place::LAYOUT, Job::LAYOUT];

    fn programs() -> impl Iterator<Item = (Self, DType)> {
        let rows = ROW_TYPES.map(|dtype| (Self::Rows, dtype));
        TYPES.into_iter().map(|dtype| (Self::Tiles, dtype)).chain(rows)
    }

    fn group(self) -> Self {
        self
    }

    fn kernel_name(self, _: DType) -> String {
        match self {
            Self::Tiles => "fusion".into(),
            Self::Rows => "fusion_rows".into(),
        }
    }

    fn program_name(kernel: Self, dtype: DType) -> String {
        format!("{}_{dtype}", kernel.kernel_name(dtype))
    }

    fn selector(_: Self) -> &'static str {
        "fusion"
    }

    fn serves(_: Self, dtype: DType, wanted: DType) -> bool {
        dtype == wanted.computed()
    }

    fn requirements(_: Self, dtype: DType, _: &Target) -> Option<Features> {
        Some(Features::for_type(dtype))
    }

    fn kernels(kernel: Self, _: DType, _: &Target) -> Vec<Self> {
        vec![kernel]
    }

    fn source(kernel: Self, dtype: DType, target: &Target) -> Source {
        source::source(kernel, dtype, target)
    }
}

/// Whether every value of `dtype` is one of `wider`.
pub fn holds(wider: DType, dtype: DType) -> bool {
    let is_integer = matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
    let loses_digits = is_integer && wider.kind() >= Kind::Float && dtype.size() == 8;
    wider.promote(dtype) == wider && !loses_digits
}

/// Elements in a packet, and packets that a GPU's work-item holds.
fn packets(compute_type: DType, kernel_variant: KernelVariant) -> (usize, usize) {
    match kernel_variant.cpu_vector_bytes() {
        Some(vector_bytes) => ((2 * vector_bytes / compute_type.size()).min(16), 1),
        _ if compute_type.size() == 16 => (2, gpu_slot_bytes(kernel_variant) / GPU_GROUP / 32),
        _ => ((16 / compute_type.size()).min(4), gpu_slot_bytes(kernel_variant) / GPU_GROUP / 16),
    }
}

/// The elements in a tile.
pub fn tile(compute_type: DType, kernel_variant: KernelVariant) -> usize {
    let (lanes, per_thread) = packets(compute_type, kernel_variant);
    if kernel_variant.is_cpu() {
        2048 / compute_type.size()
    } else {
        GPU_GROUP * per_thread * lanes
    }
}

/// The slots that a stage may use. A GPU has them in the local memory that a launch can ask for.
pub fn slots(kernel_variant: KernelVariant) -> u8 {
    let target = Target::baseline(kernel_variant);
    if target.is_cpu() {
        return SLOTS;
    }
    // The kernel declares less than one slot of its own, for folds.
    (target.local_bytes / gpu_slot_bytes(kernel_variant) - 1).min(SLOTS.into()) as u8
}
