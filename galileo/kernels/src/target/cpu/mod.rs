//! Any processor that is best driven by one work-item for each core.

mod level;

pub use level::{LOCAL_BYTES, Level};

use super::{Costs, Features, FusionCost, Quirks, Skeleton, Target, portable};
use crate::KernelVariant;

pub(super) const fn target(vector_bytes: usize) -> Target {
    Target {
        kernel_variant: KernelVariant::Cpu { vector_bytes },
        skeleton: Skeleton::Cpu,
        compute_units: 1,
        subgroup_width: 1,
        max_group: 1,
        local_bytes: 32 << 10,
        large_local_bytes: 32 << 10,
        vector_bytes,
        // AVX-512 doubles the number of registers as well as their width.
        vector_registers: if vector_bytes == 64 { 32 } else { 16 },
        features: Features::NONE,
        quirks: Quirks::NONE,
        costs: &COSTS,
    }
}

/// Only the fusion planner has a model of a CPU.
static COSTS: Costs = Costs {
    fusion: FusionCost {
        launch_bytes: 16000.0,
        instruction_share: 0.45,
        copy_instructions: 1.5,
        row_bytes: 200.0,
    },
    ..portable::COSTS
};

pub(super) const NEON: Target =
    Target { kernel_variant: KernelVariant::Neon, vector_registers: 32, ..target(16) };

/// What makes a CPU program compile with no driver: OpenCL's built-in functions.
pub fn builtins() -> String {
    let mut source = crate::source::Source::default();
    source.include("cpu/cl/builtins.cl");
    source.finish()
}
