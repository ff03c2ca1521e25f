//! Which devices a stored binary is for.

use serde::{Deserialize, Serialize};

use super::{KernelVariant, amd, intel, nvidia};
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
    /// The same for the portable GPU kernels, on devices without fp64.
    SpirvWithoutFp64,
    /// AMD GPUs under ROCm with this processor, or one of this generic family.
    #[allow(missing_docs)]
    CodeObject { processor: String },
    /// Intel GPUs of this [`DeviceFacts::design_version`].
    #[allow(missing_docs)]
    Zebin { design_version: u32, has_fp64: bool },
}

impl BinaryTarget {
    /// Whether its binaries are machine code, which no driver has to compile.
    pub fn is_native(&self) -> bool {
        *self != Self::Ptx && !self.is_spirv()
    }

    /// Whether its binaries are SPIR-V.
    pub fn is_spirv(&self) -> bool {
        matches!(self, Self::Spirv { .. } | Self::SpirvWithoutFp64)
    }

    /// Whether its binaries are machine code from a compiler whose output has never run in Galileo's
    /// own tests, and so must first pass a probe.
    pub fn is_untried(&self) -> bool {
        match *self {
            Self::Cubin { major, minor, exact } => (major, minor, exact) != (9, 0, true),
            Self::CodeObject { .. } | Self::Zebin { .. } => true,
            Self::Driver { .. } | Self::Ptx | Self::Spirv { .. } | Self::SpirvWithoutFp64 => false,
        }
    }

    /// Whether its binaries run on `device`, in a context whose kernels have `kernel_variant`.
    pub fn includes(&self, device: &DeviceFacts, kernel_variant: KernelVariant) -> bool {
        let is_portable = kernel_variant == KernelVariant::Gpu;
        match (self, device.compute_capability) {
            (Self::SpirvWithoutFp64, _) => device.takes_spirv && !device.has_fp64 && is_portable,
            (Self::CodeObject { processor }, _) => amd::runs(processor, device) && is_portable,
            (&Self::Zebin { design_version, has_fp64 }, _) => {
                intel::runs(design_version, device) && has_fp64 == device.has_fp64 && is_portable
            }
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

    #[test]
    fn a_code_object_runs_on_its_processor_or_family_with_any_features() {
        let runs = |processor: &str, name: &str| {
            let device = DeviceFacts {
                name: name.into(),
                vendor_id: 0x1002,
                ..DeviceFacts::minimal(DeviceKind::Gpu)
            };
            BinaryTarget::CodeObject { processor: processor.into() }
                .includes(&device, KernelVariant::Gpu)
        };
        assert!(runs("gfx90a", "gfx90a:sramecc+:xnack-") && !runs("gfx90a", "gfx90c:xnack-"));
        assert!(runs("gfx11-generic", "gfx1151") && !runs("gfx10-3-generic", "gfx1012"));
        assert!(!runs("gfx1100", "gfx1101") && !runs("gfx1100", "AMD Radeon (radeonsi, gfx1100)"));
    }
}
