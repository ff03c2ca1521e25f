//! What a driver says of a device.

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
    /// Whether its kernels and the host see each other's writes to that memory without a map.
    pub has_coherent_host_memory: bool,
    /// Whether it computes with subnormal f32 numbers, and does not flush them to zero.
    pub has_subnormals: bool,
    /// Its highest clock rate in MHz, or 0 if that is unknown.
    pub clock_mhz: u32,
    /// Its vendor's PCI or Khronos number.
    pub vendor_id: u32,
    /// The version of its design, where its vendor's driver tells that, and otherwise 0.
    pub design_version: u32,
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
            has_coherent_host_memory: false,
            has_subnormals: false,
            clock_mhz: 0,
            vendor_id: 0,
            design_version: 0,
            takes_spirv: false,
            on_chip_bytes: 0,
            compute_capability: None,
        }
    }

    /// Whether it is the host's own processor, working in the host's memory.
    #[doc(hidden)]
    #[inline]
    pub fn is_the_host(&self) -> bool {
        self.kind == DeviceKind::Cpu && self.has_coherent_host_memory
    }

    /// The options with which this device's driver builds a program.
    #[doc(hidden)]
    pub fn build_options(&self) -> &'static str {
        if self.exact_divide_sqrt { "-w -cl-fp32-correctly-rounded-divide-sqrt" } else { "-w" }
    }
}
