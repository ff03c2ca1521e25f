//! NVIDIA GPUs of compute capability 8.0 and later, whose kernels hold inline PTX.

mod matrix;

use super::profile::Profile;
use super::{
    Costs, Features, FusionCost, Headers, KernelVariant, Quirks, Skeleton, Target, TileCost,
};
use crate::DeviceFacts;

/// What an `sm_90a` binary adds to the baseline.
pub const HOPPER_FEATURES: Features = Features::GROUP_MATRIX.with(Features::LARGE_LOCAL);

/// Work-item functions for a user's source, in place of libclc's.
pub const LIBCLC_HEADER: &str = "nvidia/cl/ranges.cl";

pub(super) const TARGET: Target = Target {
    kernel_variant: KernelVariant::Nvidia,
    skeleton: Skeleton::Gpu,
    compute_units: 1,
    subgroup_width: 32,
    max_group: 1024,
    local_bytes: 48 << 10,
    large_local_bytes: 160 << 10,
    vector_bytes: 16,
    vector_registers: 64 << 10,
    features: Features::ASYNC_COPY.with(Features::MATRIX).with(Features::REGISTER_LIMIT),
    quirks: Quirks::NONE,
    costs: &COSTS,
};

pub(super) static HEADERS: Headers = Headers { folder: "nvidia/cl", matrix: Some(matrix::source) };

/// Measured on an H100. Blackwell's cards for data centres get them too.
static COSTS: Costs = Costs {
    launch_cycles: 7000.0,
    bytes_per_cycle: 12.0,
    items_per_unit: 1024,
    sector_bytes: 32,
    prefetch_bytes: 48 << 10,
    least_streamed_bytes: 8 << 20,
    argument_local_bytes: 48 << 10,
    unit_local_bytes: 227 << 10,
    f32_rate: 128.0,
    i64_rate: 16.0,
    i32_rate: 64.0,
    f64_rate: 64.0,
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

// The others are from the vendor's specifications, and `galileo tune` corrects them.
static A100: Costs = Costs {
    f32_rate: 64.0,
    f64_rate: 32.0,
    matrix_f64_rate: 64.0,
    matrix_i8_rate: 2048.0,
    matrix_byte_rate: 2048.0,
    matrix_small: TileCost::new(0.5, 8.0, 1500.0),
    matrix_large: TileCost::new(0.7, 8.0, 4000.0),
    bytes_per_cycle: 10.0,
    unit_local_bytes: 163 << 10,
    ..COSTS
};

/// From Ampere on. Its tf32 is no faster than its f32.
static GEFORCE: Costs = Costs {
    f32_rate: 128.0,
    f64_rate: 2.0,
    matrix_f64_rate: 2.0,
    matrix_i8_rate: 1024.0,
    matrix_byte_rate: 512.0,
    matrix_small: TileCost::new(0.7, 8.0, 1500.0),
    matrix_large: TileCost::new(0.9, 8.0, 4000.0),
    bytes_per_cycle: 4.0,
    unit_local_bytes: 99 << 10,
    ..COSTS
};

/// Turing and older cards, which run the portable kernels.
static TURING: Costs = Costs { f32_rate: 64.0, unit_local_bytes: 64 << 10, ..GEFORCE };

pub(super) fn profile(device: &DeviceFacts) -> Option<Profile> {
    let costs = match device.compute_capability? {
        (9 | 10, _) => &COSTS,
        (7 | 8, 0) => &A100,
        (8.., _) => &GEFORCE,
        _ => &TURING,
    };
    Some(Profile { units_per_core: 1, subgroup_width: 32, costs })
}

/// A GeForce card, for tests of its plans.
pub(super) const GEFORCE_TARGET: Target = Target { costs: &GEFORCE, ..TARGET };

/// Reads the compute capability, through `cl_nv_device_attribute_query`.
pub(super) fn read_facts(
    device: &mut DeviceFacts,
    has: &dyn Fn(&str) -> bool,
    number: &dyn Fn(u32) -> u32,
) {
    const MAJOR: u32 = 0x4000;
    const MINOR: u32 = 0x4001;
    device.compute_capability =
        has("cl_nv_device_attribute_query").then(|| (number(MAJOR), number(MINOR)));
}

/// The variant for a GPU of compute capability `major`.
pub fn kernel_variant(major: u32) -> KernelVariant {
    if major >= 8 { KernelVariant::Nvidia } else { KernelVariant::Gpu }
}

/// What `device` adds to [`TARGET`]: Hopper runs `sm_90a` binaries.
pub(super) fn features(device: &DeviceFacts, kernel_variant: KernelVariant) -> Features {
    let is_hopper =
        kernel_variant == KernelVariant::Nvidia && device.compute_capability == Some((9, 0));
    HOPPER_FEATURES.when(is_hopper)
}

/// The driver's binaries are PTX. Events slow its launches down.
pub(super) fn quirks(device: &DeviceFacts) -> Option<Quirks> {
    let quirks = Quirks {
        binaries_are_intermediate: true,
        faults_are_sticky: true,
        has_32_bit_ids: true,
        understates_local_memory: true,
        ..Quirks::NONE
    };
    device.compute_capability.map(|_| quirks)
}
