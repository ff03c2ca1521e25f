//! PoCL, the usual OpenCL driver for CPUs.

use super::Quirks;
use crate::DeviceFacts;

pub(super) fn quirks(device: &DeviceFacts) -> Option<Quirks> {
    let quirks = Quirks { compiles_per_group_size: true, compiles_serially: true, ..Quirks::NONE };
    (device.platform == "Portable Computing Language").then_some(quirks)
}
