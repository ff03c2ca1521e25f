//! Any GPU, through plain OpenCL C 1.2.

use super::{
    Costs, Features, FusionCost, Headers, KernelVariant, Quirks, Skeleton, Target, TileCost,
};

pub(super) const TARGET: Target = Target {
    kernel_variant: KernelVariant::Gpu,
    skeleton: Skeleton::Gpu,
    compute_units: 1,
    subgroup_width: 32,
    max_group: 256,
    local_bytes: 32 << 10,
    large_local_bytes: 32 << 10,
    vector_bytes: 16,
    vector_registers: 64 << 10,
    features: Features::NONE,
    quirks: Quirks::NONE,
    costs: &COSTS,
};

pub(super) const SMALL_TARGET: Target = Target {
    kernel_variant: KernelVariant::SmallGpu,
    max_group: 64,
    local_bytes: 16 << 10,
    large_local_bytes: 16 << 10,
    ..TARGET
};

pub(super) static HEADERS: Headers = Headers { folder: "portable/cl", matrix: None };

/// A starting point, taken from one large discrete GPU. An unknown one is taken to be half as fast.
pub(super) static COSTS: Costs = Costs {
    launch_cycles: 7000.0,
    bytes_per_cycle: 12.0,
    items_per_unit: 1024,
    sector_bytes: 32,
    prefetch_bytes: 48 << 10,
    least_streamed_bytes: 8 << 20,
    argument_local_bytes: 48 << 10,
    unit_local_bytes: 227 << 10,
    f32_rate: 64.0,
    i64_rate: 8.0,
    i32_rate: 32.0,
    f64_rate: 32.0,
    matrix_f64_rate: 128.0,
    matrix_i8_rate: 4096.0,
    matrix_byte_rate: 4096.0,
    tiled: [
        TileCost::new(0.62, 12.0, 1000.0),
        TileCost::new(0.74, 12.0, 1500.0),
        TileCost::new(0.87, 9.0, 4000.0),
    ],
    matrix_small: TileCost::new(0.3, 8.0, 1500.0),
    matrix_small_f64: TileCost::new(0.9, 8.0, 1500.0),
    matrix_tiny_f64: TileCost::new(0.75, 8.0, 1200.0),
    matrix_large: TileCost::new(0.4, 8.0, 4000.0),
    group_matrix: [
        TileCost::new(0.4, 0.0, 1500.0),
        TileCost::new(0.68, 0.0, 2500.0),
        TileCost::new(0.8, 0.0, 4000.0),
    ],
    fusion: FusionCost {
        launch_bytes: 84000.0,
        instruction_share: 0.3,
        copy_instructions: 1.0,
        row_bytes: 32.0,
    },
    samples: &[],
};
