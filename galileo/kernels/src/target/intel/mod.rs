//! Intel's GPUs, which run the portable kernels, and its driver for CPUs. No GPU has been measured:
//! the figures are from the vendor's specifications, and `galileo tune` corrects them.

use super::profile::Profile;
use super::{Costs, Quirks, portable};
use crate::DeviceFacts;

const VENDOR_ID: u32 = 0x8086;

/// What its compilers are told for a built-in GPU program: see `compiler.cl`.
pub const OPTIONS: &str = "-cl-std=CL2.0 -DIS_FOR_INTEL";

/// An Xe core, of 128 lanes.
static COSTS: Costs = Costs {
    f32_rate: 128.0,
    f64_rate: 8.0,
    i32_rate: 32.0,
    i64_rate: 8.0,
    bytes_per_cycle: 6.0,
    sector_bytes: 64,
    unit_local_bytes: 64 << 10,
    ..portable::COSTS
};

/// The [`DeviceFacts::design_version`] of an architecture and its release, whatever the revision.
pub const fn design_version(architecture: u32, release: u32) -> u32 {
    architecture << 8 | release
}

/// Whether one of Intel's own drivers has `device`.
pub(super) fn drives(device: &DeviceFacts) -> bool {
    device.platform.starts_with("Intel(R) OpenCL")
}

/// Reads the IP version, through `cl_intel_device_attribute_query`.
pub(super) fn read_facts(
    device: &mut DeviceFacts,
    has: &dyn Fn(&str) -> bool,
    number: &dyn Fn(u32) -> u32,
) {
    const IP_VERSION: u32 = 0x4250;
    const REVISION_BITS: u32 = 14;
    if has("cl_intel_device_attribute_query") && device.kind == crate::DeviceKind::Gpu {
        device.design_version = number(IP_VERSION) >> REVISION_BITS;
    }
}

/// Whether `device` has that design.
pub(super) fn runs(version: u32, device: &DeviceFacts) -> bool {
    device.vendor_id == VENDOR_ID && device.design_version == version
}

pub(super) fn profile(device: &DeviceFacts) -> Option<Profile> {
    // Its compute units have 8 lanes, or 16 in Ponte Vecchio and from Xe2 on.
    let version = device.design_version;
    let is_wide = version == design_version(12, 60) || version >= design_version(20, 0);
    let units_per_core = if is_wide { 8 } else { 16 };
    (device.vendor_id == VENDOR_ID).then_some(Profile {
        units_per_core,
        subgroup_width: 16,
        costs: &COSTS,
    })
}

pub(super) fn quirks(device: &DeviceFacts) -> Option<Quirks> {
    drives(device).then_some(Quirks { gpu_options: OPTIONS, ..Quirks::NONE })
}
