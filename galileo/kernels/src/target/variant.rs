//! The variants in which the built-in kernels are compiled, and which of them suits a device.

use std::fmt;

use super::{Target, mobile, nvidia, portable};
use crate::{DeviceFacts, DeviceKind};

/// Which skeletons and tile sizes a program is made from. Module files store this, so new
/// variants go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum KernelVariant {
    /// Groups of one work-item that loop over vectors. Runs on any device.
    Cpu {
        /// The width of a vector register: 16, 32 or 64.
        vector_bytes: usize,
    },
    /// Groups of many work-items that share local memory, in plain OpenCL C.
    Gpu,
    /// The GPU skeletons with inline PTX and larger tiles, for compute capability 8.0 and later.
    Nvidia,
    /// The CPU skeletons for 32 registers of 16 bytes, on the built-in CPU.
    Neon,
    /// The portable GPU skeletons with groups of 64 work-items and 16 KiB of local memory.
    SmallGpu,
}

impl KernelVariant {
    /// Every one that a device can have.
    pub const ALL: [Self; 7] = [
        Self::Cpu { vector_bytes: 16 },
        Self::Cpu { vector_bytes: 32 },
        Self::Cpu { vector_bytes: 64 },
        Self::Gpu,
        Self::Nvidia,
        Self::Neon,
        Self::SmallGpu,
    ];

    /// The width of its vector registers, if it has the CPU skeleton.
    #[inline]
    pub fn cpu_vector_bytes(self) -> Option<usize> {
        let target = Target::baseline(self);
        target.is_cpu().then_some(target.vector_bytes)
    }

    /// Whether it has the CPU skeleton.
    #[inline]
    pub fn is_cpu(self) -> bool {
        Target::baseline(self).is_cpu()
    }
}

impl fmt::Display for KernelVariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu { vector_bytes } => write!(f, "cpu, {}-bit vectors", vector_bytes * 8),
            Self::Gpu => f.write_str("gpu, portable"),
            Self::SmallGpu => f.write_str("gpu, portable, small groups"),
            Self::Nvidia => f.write_str("gpu, inline PTX"),
            Self::Neon => f.write_str("cpu, 32 128-bit vectors"),
        }
    }
}

impl DeviceFacts {
    /// The variant that runs fastest here.
    #[doc(hidden)]
    pub fn kernel_variant(&self) -> KernelVariant {
        match self.gpu_variant() {
            Some(kernel_variant) if self.kind != DeviceKind::Cpu => kernel_variant,
            _ => self.cpu_variant(),
        }
    }

    /// The CPU variant at this device's vector width.
    #[doc(hidden)]
    pub fn cpu_variant(&self) -> KernelVariant {
        KernelVariant::Cpu { vector_bytes: self.vector_bytes.clamp(16, 64).next_power_of_two() }
    }

    /// The best GPU variant, if the device's groups are large enough for one.
    #[doc(hidden)]
    pub fn gpu_variant(&self) -> Option<KernelVariant> {
        let portable = self.portable_variant(self.max_group)?;
        let is_own = portable == KernelVariant::Gpu;
        Some(
            self.compute_capability
                .filter(|_| is_own)
                .map_or(portable, |(major, _)| nvidia::kernel_variant(major)),
        )
    }

    /// The best portable GPU variant, if each kernel can have `items` work-items in a group.
    #[doc(hidden)]
    pub fn portable_variant(&self, items: usize) -> Option<KernelVariant> {
        let items = if mobile::profile(self).is_some() {
            items.min(portable::SMALL_TARGET.max_group)
        } else {
            items
        };
        let fits = |it: &Target| items >= it.max_group && self.local_bytes >= it.local_bytes as u64;
        [portable::TARGET, portable::SMALL_TARGET]
            .into_iter()
            .find(fits)
            .map(|it| it.kernel_variant)
    }

    /// A hash of all that decides whether a driver's binary of `kernel_variant` suits this device.
    #[doc(hidden)]
    pub fn fingerprint(&self, kernel_variant: KernelVariant) -> String {
        let versions = (&self.platform_version, &self.version, &self.driver_version);
        let identity =
            (&self.platform, &self.name, versions, self.has_fp64, kernel_variant.to_string());
        let bytes = postcard::to_stdvec(&identity).expect("strings always serialise");
        blake3::hash(&bytes).to_hex()[..32].to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gpu() -> DeviceFacts {
        DeviceFacts {
            max_group: 1024,
            local_bytes: 48 << 10,
            ..DeviceFacts::minimal(DeviceKind::Gpu)
        }
    }

    #[test]
    fn only_a_gpu_with_tiny_groups_runs_the_cpu_skeletons() {
        for small in [
            DeviceFacts { max_group: 128, ..gpu() },
            DeviceFacts { local_bytes: 16 << 10, ..gpu() },
        ] {
            assert_eq!(small.kernel_variant(), KernelVariant::SmallGpu);
        }
        assert_eq!(gpu().kernel_variant(), KernelVariant::Gpu);
        assert_eq!(
            DeviceFacts { max_group: 1, ..gpu() }.kernel_variant(),
            KernelVariant::Cpu { vector_bytes: 16 }
        );
    }

    #[test]
    fn inline_ptx_needs_compute_capability_8() {
        let nvidia =
            |major| DeviceFacts { compute_capability: Some((major, 0)), ..gpu() }.kernel_variant();
        assert_eq!((nvidia(7), nvidia(8)), (KernelVariant::Gpu, KernelVariant::Nvidia));
    }

    #[test]
    fn another_driver_or_variant_has_another_fingerprint() {
        let updated = DeviceFacts { driver_version: "3.0pre".into(), ..gpu() };
        assert_ne!(gpu().fingerprint(KernelVariant::Gpu), updated.fingerprint(KernelVariant::Gpu));
        assert_ne!(gpu().fingerprint(KernelVariant::Gpu), gpu().fingerprint(KernelVariant::Nvidia));
    }
}
