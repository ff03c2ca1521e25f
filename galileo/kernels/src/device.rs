//! A device as plain data, and the style of kernel that suits it.

use std::fmt;

/// What sort of processor a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum DeviceKind {
    /// The host's own processor.
    Cpu,
    /// A graphics processor.
    Gpu,
    /// Any other accelerator.
    Other,
}

/// Which skeletons and tile sizes a program is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Style {
    /// Groups of one work-item that loop over vectors. Runs on any device.
    Cpu {
        /// The width of a vector register: 16, 32 or 64.
        vector_bytes: usize,
    },
    /// Groups of up to [`Style::GPU_GROUP`] work-items that share [`Style::GPU_LOCAL_BYTES`].
    Gpu,
    /// The GPU skeletons with inline PTX and larger tiles, for compute capability 8.0 and later.
    Nvidia,
}

impl Style {
    /// The largest group that a GPU-style kernel uses.
    pub const GPU_GROUP: usize = 256;
    /// The most local memory that a [`Style::Gpu`] kernel uses.
    pub const GPU_LOCAL_BYTES: u64 = 32 << 10;

    /// The style for an NVIDIA GPU of compute capability `major`.
    pub fn for_nvidia(major: u32) -> Self {
        if major >= 8 { Self::Nvidia } else { Self::Gpu }
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu { vector_bytes } => write!(f, "cpu, {}-bit vectors", vector_bytes * 8),
            Self::Gpu => f.write_str("gpu, portable"),
            Self::Nvidia => f.write_str("gpu, inline PTX"),
        }
    }
}

/// What a driver says of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceFacts {
    /// The device's name.
    pub name: String,
    /// Its OpenCL version, as free text.
    pub version: String,
    /// Its driver's version, as free text.
    pub driver_version: String,
    /// The name of its OpenCL platform.
    pub platform: String,
    /// The platform's version, as free text.
    pub platform_version: String,
    /// What sort of processor it is.
    pub kind: DeviceKind,
    /// Cores of a CPU, or multiprocessors of a GPU.
    pub compute_units: usize,
    /// Bytes of global memory.
    pub memory_bytes: u64,
    /// The largest buffer that the driver promises.
    pub max_buffer_bytes: u64,
    /// Bytes of local memory that a group may use.
    pub local_bytes: u64,
    /// The most work-items in a group.
    pub max_group: usize,
    /// The width of a native vector of floats, in bytes.
    pub vector_bytes: usize,
    /// Whether it computes in f64.
    pub has_fp64: bool,
    /// Whether f32 division and square root can be correctly rounded.
    pub exact_divide_sqrt: bool,
    /// Whether it shares the host's memory.
    pub unified_memory: bool,
    /// Whether its driver takes SPIR-V.
    pub takes_spirv: bool,
    /// Bytes of global memory on the chip itself, from `cl_ti_msmc_buffers`.
    pub on_chip_bytes: u64,
    /// Major and minor compute capability, on NVIDIA's driver.
    pub compute_capability: Option<(u32, u32)>,
}

impl DeviceFacts {
    /// A nameless device of `kind` with nothing optional, to be filled in.
    #[doc(hidden)]
    pub fn minimal(kind: DeviceKind) -> Self {
        Self {
            name: String::new(),
            version: String::new(),
            driver_version: String::new(),
            platform: String::new(),
            platform_version: String::new(),
            kind,
            compute_units: 1,
            memory_bytes: 0,
            max_buffer_bytes: 0,
            local_bytes: 0,
            max_group: 1,
            vector_bytes: 4,
            has_fp64: false,
            exact_divide_sqrt: false,
            unified_memory: false,
            takes_spirv: false,
            on_chip_bytes: 0,
            compute_capability: None,
        }
    }

    /// The style that runs fastest here.
    #[doc(hidden)]
    pub fn style(&self) -> Style {
        match self.gpu_style() {
            Some(style) if self.kind != DeviceKind::Cpu => style,
            _ => self.cpu_style(),
        }
    }

    /// The CPU style at this device's vector width.
    #[doc(hidden)]
    pub fn cpu_style(&self) -> Style {
        Style::Cpu { vector_bytes: self.vector_bytes.clamp(16, 64).next_power_of_two() }
    }

    /// The best GPU style, if the device's groups are large enough for one.
    #[doc(hidden)]
    pub fn gpu_style(&self) -> Option<Style> {
        let fits = self.max_group >= Style::GPU_GROUP && self.local_bytes >= Style::GPU_LOCAL_BYTES;
        let best =
            self.compute_capability.map_or(Style::Gpu, |(major, _)| Style::for_nvidia(major));
        fits.then_some(best)
    }

    /// Whether it is the host's own processor, working in the host's memory.
    #[doc(hidden)]
    #[inline]
    pub fn is_the_host(&self) -> bool {
        self.kind == DeviceKind::Cpu && self.unified_memory
    }

    /// Whether its driver is PoCL, which makes machine code for each size of group.
    #[doc(hidden)]
    pub fn is_pocl(&self) -> bool {
        self.platform == "Portable Computing Language"
    }

    /// The options with which this device's driver builds a program.
    #[doc(hidden)]
    pub fn build_options(&self) -> &'static str {
        if self.exact_divide_sqrt { "-w -cl-fp32-correctly-rounded-divide-sqrt" } else { "-w" }
    }

    /// A hash of all that decides whether a driver's binary of `style` suits this device.
    #[doc(hidden)]
    pub fn fingerprint(&self, style: Style) -> String {
        let versions = (&self.platform_version, &self.version, &self.driver_version);
        let identity = (&self.platform, &self.name, versions, self.has_fp64, style.to_string());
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
    fn a_gpu_with_small_groups_runs_the_cpu_skeletons() {
        assert_eq!(gpu().style(), Style::Gpu);
        assert_eq!(DeviceFacts { max_group: 1, ..gpu() }.style(), Style::Cpu { vector_bytes: 16 });
    }

    #[test]
    fn inline_ptx_needs_compute_capability_8() {
        let nvidia = |major| DeviceFacts { compute_capability: Some((major, 0)), ..gpu() }.style();
        assert_eq!((nvidia(7), nvidia(8)), (Style::Gpu, Style::Nvidia));
    }

    #[test]
    fn another_driver_or_style_has_another_fingerprint() {
        let updated = DeviceFacts { driver_version: "3.0pre".into(), ..gpu() };
        assert_ne!(gpu().fingerprint(Style::Gpu), updated.fingerprint(Style::Gpu));
        assert_ne!(gpu().fingerprint(Style::Gpu), gpu().fingerprint(Style::Nvidia));
    }
}
