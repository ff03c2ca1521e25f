//! Arm's Mali and Qualcomm's Adreno. A kernel with many registers gets smaller groups there than the
//! device reports, so they run the kernels with the smallest. None has been measured.

use super::profile::Profile;
use super::{Costs, portable};
use crate::DeviceFacts;

static COSTS: Costs = Costs {
    f32_rate: 64.0,
    f64_rate: 1.0,
    i32_rate: 16.0,
    i64_rate: 4.0,
    bytes_per_cycle: 4.0,
    items_per_unit: 512,
    sector_bytes: 64,
    unit_local_bytes: 32 << 10,
    ..portable::COSTS
};

pub(super) fn profile(device: &DeviceFacts) -> Option<Profile> {
    let widths = [("Mali", 8), ("Immortalis", 16), ("Adreno", 64)];
    let (_, subgroup_width) = widths.into_iter().find(|(name, _)| device.name.contains(name))?;
    Some(Profile { units_per_core: 1, subgroup_width, costs: &COSTS })
}
