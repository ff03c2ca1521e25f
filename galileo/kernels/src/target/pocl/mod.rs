//! PoCL, the usual OpenCL driver for CPUs.

use super::Quirks;
use crate::DeviceFacts;

pub(super) const MODULE_HEADER: &str = "pocl/cl/module.cl";

/// PoCL's macros put this before the name of each built-in function, even where a source uses that
/// name for a kernel, an argument or a type of its own.
pub(super) const RENAME_PREFIX: &str = "_cl_";

/// Whether it is the driver of `device`.
pub fn drives(device: &DeviceFacts) -> bool {
    device.platform == "Portable Computing Language"
}

pub(super) fn quirks(device: &DeviceFacts) -> Option<Quirks> {
    let quirks = Quirks {
        compiles_per_group_size: true,
        compiles_serially: true,
        renames_kernels: true,
        ..Quirks::NONE
    };
    drives(device).then_some(quirks)
}
