//! The instruction sets for which the CPU's kernels are compiled to ordinary functions.

use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use crate::{DeviceFacts, DeviceKind, KernelVariant};

/// The local memory of the built-in CPU: room for the FFT's largest tile.
pub const LOCAL_BYTES: usize = 1 << 20;

/// An instruction set. Within an architecture, later ones are faster. It prints as its name in
/// `GALILEO_TARGETS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumIter, EnumString)]
pub enum Level {
    /// SSE 4.2.
    #[strum(serialize = "x86-64-v2")]
    V2,
    /// AVX2 and FMA.
    #[strum(serialize = "x86-64-v3")]
    V3,
    /// AVX-512.
    #[strum(serialize = "x86-64-v4")]
    V4,
    /// NEON.
    #[strum(serialize = "aarch64")]
    Aarch64,
}

impl Level {
    /// Those of `architecture`, the first word of a target triple.
    pub fn all_of(architecture: &str) -> impl Iterator<Item = Self> {
        Self::iter().filter(move |&level| {
            architecture == if level == Self::Aarch64 { "aarch64" } else { "x86_64" }
        })
    }

    /// The variant of its kernels.
    pub fn kernel_variant(self) -> KernelVariant {
        match self {
            Self::V2 => KernelVariant::Cpu { vector_bytes: 16 },
            Self::V3 => KernelVariant::Cpu { vector_bytes: 32 },
            Self::V4 => KernelVariant::Cpu { vector_bytes: 64 },
            Self::Aarch64 => KernelVariant::Neon,
        }
    }

    /// Whether this processor has it.
    #[cfg(target_arch = "x86_64")]
    pub fn is_supported(self) -> bool {
        macro_rules! has {
            ($($feature:tt)+) => { $(is_x86_feature_detected!($feature))&&+ };
        }
        match self {
            Self::V2 => has!("sse3" "ssse3" "sse4.1" "sse4.2" "popcnt"),
            Self::V3 => {
                Self::V2.is_supported() && has!("avx2" "bmi1" "bmi2" "f16c" "fma" "lzcnt" "movbe")
            }
            Self::V4 => {
                Self::V3.is_supported()
                    && has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl")
            }
            Self::Aarch64 => false,
        }
    }

    /// Whether this processor has it.
    #[cfg(not(target_arch = "x86_64"))]
    pub fn is_supported(self) -> bool {
        self == Self::Aarch64 && cfg!(target_arch = "aarch64")
    }

    /// This processor as a device that runs kernels of this level.
    pub fn facts(self, compute_units: usize, memory_bytes: u64) -> DeviceFacts {
        DeviceFacts {
            name: processor_name(),
            platform: "Galileo".into(),
            platform_version: env!("CARGO_PKG_VERSION").into(),
            driver_version: format!("built-in {self}"),
            compute_units,
            memory_bytes,
            max_buffer_bytes: memory_bytes,
            local_bytes: LOCAL_BYTES as u64,
            vector_bytes: crate::Target::baseline(self.kernel_variant()).vector_bytes,
            has_fp64: true,
            exact_divide_sqrt: true,
            unified_memory: true,
            has_coherent_host_memory: true,
            has_subnormals: true,
            ..DeviceFacts::minimal(DeviceKind::Cpu)
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe)]
fn processor_name() -> String {
    // SAFETY: every x86-64 processor has these leaves. The call is safe from Rust 1.94 on.
    let leaves =
        (0x8000_0002..=0x8000_0004).map(|leaf| unsafe { std::arch::x86_64::__cpuid(leaf) });
    let words = leaves.flat_map(|leaf| [leaf.eax, leaf.ebx, leaf.ecx, leaf.edx]);
    let bytes: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
    String::from_utf8_lossy(&bytes).trim_matches(['\0', ' ']).into()
}

#[cfg(not(target_arch = "x86_64"))]
fn processor_name() -> String {
    format!("{} processor", std::env::consts::ARCH)
}
