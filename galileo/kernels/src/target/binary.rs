//! Which devices a stored binary is for.

use serde::{Deserialize, Serialize};

use super::{KernelVariant, nvidia};
use crate::DeviceFacts;

/// The devices on which a binary runs. Module files store this, so new variants go last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryTarget {
    /// Those whose driver would have made the same binary.
    Driver {
        /// From [`crate::DeviceFacts::fingerprint`].
        fingerprint: String,
    },
    /// NVIDIA GPUs of this major compute capability and this minor one or, unless `exact`, a
    /// later one.
    #[allow(missing_docs)]
    Cubin { major: u32, minor: u32, exact: bool },
    /// NVIDIA GPUs of compute capability 8.0 or later, after the driver has assembled it.
    Ptx,
    /// Those whose driver takes SPIR-V, and compiles it. Built-in kernels have a variant.
    #[allow(missing_docs)]
    Spirv { kernel_variant: Option<KernelVariant> },
}

impl BinaryTarget {
    /// Whether its binaries are machine code, which no driver has to compile.
    pub fn is_native(&self) -> bool {
        !matches!(self, Self::Ptx | Self::Spirv { .. })
    }

    /// Whether its binaries run on `device`, in a context whose kernels have `kernel_variant`.
    pub fn includes(&self, device: &DeviceFacts, kernel_variant: KernelVariant) -> bool {
        match (self, device.compute_capability) {
            (Self::Driver { fingerprint }, _) => *fingerprint == device.fingerprint(kernel_variant),
            (Self::Spirv { kernel_variant: None }, _) => device.takes_spirv,
            (Self::Spirv { kernel_variant: Some(own) }, _) => {
                device.takes_spirv && device.has_fp64 && *own == kernel_variant
            }
            (&Self::Cubin { major, minor, exact }, Some((own_major, own_minor))) => {
                let minor_fits = if exact { own_minor == minor } else { own_minor >= minor };
                own_major == major && minor_fits && kernel_variant == nvidia::kernel_variant(major)
            }
            (Self::Ptx, Some(_)) => kernel_variant == KernelVariant::Nvidia,
            (_, None) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DeviceKind;

    fn runs(binary_target: &BinaryTarget, capability: Option<(u32, u32)>) -> bool {
        let mut facts = DeviceFacts::minimal(DeviceKind::Gpu);
        (facts.compute_capability, facts.max_group, facts.local_bytes) =
            (capability, 1024, 48 << 10);
        binary_target.includes(&facts, facts.kernel_variant())
    }

    #[test]
    fn a_cubin_runs_on_its_own_generation_and_ptx_on_later_ones() {
        let sm_80 = BinaryTarget::Cubin { major: 8, minor: 0, exact: false };
        let sm_90a = BinaryTarget::Cubin { major: 9, minor: 0, exact: true };
        assert!(runs(&sm_80, Some((8, 6))) && !runs(&sm_80, Some((9, 0))) && !runs(&sm_80, None));
        assert!(runs(&sm_90a, Some((9, 0))) && !runs(&sm_90a, Some((9, 1))));
        assert!(runs(&BinaryTarget::Ptx, Some((12, 0))) && !runs(&BinaryTarget::Ptx, Some((7, 5))));
    }
}
