//! AMD GPUs, which run the portable kernels. None has been measured: the figures are from the
//! vendor's specifications, and `galileo tune` corrects them.

use super::profile::Profile;
use super::{Costs, Quirks, portable};
use crate::DeviceFacts;

const VENDOR_ID: u32 = 0x1002;

/// What its compiler is told for a built-in program: see `compiler.cl`.
pub const OPTIONS: &str = "-cl-std=CL2.0 -cl-uniform-work-group-size";

/// The processors that run the code objects of each generic target, by the start of their names.
const GENERIC: [(&str, &[&str]); 3] = [
    ("gfx10-3-generic", &["gfx103"]),
    ("gfx11-generic", &["gfx110", "gfx115"]),
    ("gfx12-generic", &["gfx120"]),
];

/// A compute unit of GCN and CDNA.
static CDNA: Costs = Costs {
    f32_rate: 64.0,
    f64_rate: 64.0,
    i32_rate: 16.0,
    i64_rate: 4.0,
    bytes_per_cycle: 8.0,
    sector_bytes: 64,
    unit_local_bytes: 64 << 10,
    ..portable::COSTS
};

/// A pair of RDNA's compute units, which its driver counts as one.
static RDNA: Costs = Costs {
    f32_rate: 128.0,
    f64_rate: 4.0,
    i32_rate: 32.0,
    i64_rate: 8.0,
    bytes_per_cycle: 7.0,
    unit_local_bytes: 128 << 10,
    ..CDNA
};

/// The processor of `device`, if ROCm drives it. That names a device as in `gfx90a:sramecc+:xnack-`.
pub fn processor(device: &DeviceFacts) -> Option<&str> {
    let name = device.name.split(':').next()?;
    (device.vendor_id == VENDOR_ID && name.starts_with("gfx")).then_some(name)
}

/// Whether `device` runs code objects for `target`, which may be generic. They are built for any
/// setting of `sramecc` and `xnack`, so by ROCm's rule only the processor counts.
pub(super) fn runs(target: &str, device: &DeviceFacts) -> bool {
    let family = GENERIC.iter().find(|(generic, _)| *generic == target).map_or(&[][..], |it| it.1);
    processor(device)
        .is_some_and(|own| own == target || family.iter().any(|it| own.starts_with(it)))
}

pub(super) fn profile(device: &DeviceFacts) -> Option<Profile> {
    let is_cdna = device.name.starts_with("gfx9");
    let (subgroup_width, costs) = if is_cdna { (64, &CDNA) } else { (32, &RDNA) };
    (device.vendor_id == VENDOR_ID).then_some(Profile { units_per_core: 1, subgroup_width, costs })
}

pub(super) fn quirks(device: &DeviceFacts) -> Option<Quirks> {
    processor(device).map(|_| Quirks { gpu_options: OPTIONS, ..Quirks::NONE })
}
