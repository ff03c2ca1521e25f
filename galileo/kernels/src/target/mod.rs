//! What a device is, as data. Templates and planners read a [`Target`], and never ask who made it.
//!
//! Each kind of device describes itself in a module of its own. Only this folder names vendors.

pub mod amd;
mod binary;
mod costs;
pub mod cpu;
mod features;
mod headers;
pub mod intel;
mod mobile;
pub mod nvidia;
pub mod pocl;
mod portable;
mod profile;
pub mod samples;
mod tuning;
mod variant;

pub use binary::BinaryTarget;
pub use costs::{Costs, FusionCost, TileCost};
pub use features::{Features, Quirks};
pub(crate) use headers::{Headers, MatrixKernel, MatrixSource};
pub use tuning::{Sample, Tuning};
pub use variant::KernelVariant;

use self::profile::Profile;
use crate::DeviceFacts;

/// What drivers need before a user's source. Each header tests for its own driver.
pub(crate) const MODULE_HEADERS: &[&str] = &[pocl::MODULE_HEADER];

/// What a driver with [`Quirks::renames_kernels`] puts before a name. Module files may hold it.
pub const RENAME_PREFIX: &str = pocl::RENAME_PREFIX;

/// Fills in what only vendors' extensions tell of `device`. `has` says whether it has an extension,
/// and `number` asks `clGetDeviceInfo` for a `cl_uint`.
pub fn read_vendor_facts(
    device: &mut DeviceFacts,
    has: &dyn Fn(&str) -> bool,
    number: &dyn Fn(u32) -> u32,
) {
    nvidia::read_facts(device, has, number);
    intel::read_facts(device, has, number);
    // OpenCL promises it only after a map. These drivers' CPUs work on the host's pointer itself.
    device.has_coherent_host_memory = device.unified_memory
        && device.kind == crate::DeviceKind::Cpu
        && (pocl::drives(device) || intel::drives(device));
}

/// How kernels share out their work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Skeleton {
    /// Groups of one work-item that loop over vectors.
    Cpu,
    /// Groups of many work-items that share local memory.
    Gpu,
}

/// A device, as the built-in kernels see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The variant of the kernels that it runs.
    pub kernel_variant: KernelVariant,
    /// How those share out their work.
    pub skeleton: Skeleton,
    /// Cores of a CPU, or multiprocessors of a GPU.
    pub compute_units: usize,
    /// Work-items that run in step.
    pub subgroup_width: usize,
    /// The most work-items in a group of a built-in kernel.
    pub max_group: usize,
    /// The local memory that a group may use.
    pub local_bytes: usize,
    /// The local memory that a kernel may declare with [`Features::LARGE_LOCAL`].
    pub large_local_bytes: usize,
    /// The width of a vector register on a CPU, and of the widest access on a GPU.
    pub vector_bytes: usize,
    /// The vector registers of a CPU's core, or the 32-bit registers of a multiprocessor.
    pub vector_registers: usize,
    /// What it can do beyond OpenCL 1.2.
    pub features: Features,
    /// What its driver does that the runtime must allow for.
    pub quirks: Quirks,
    /// The figures by which planners compare their choices.
    pub costs: &'static Costs,
}

impl Target {
    /// What all devices that run `kernel_variant` have in common. Sources depend on no more.
    #[inline]
    pub const fn baseline(kernel_variant: KernelVariant) -> Self {
        match kernel_variant {
            KernelVariant::Cpu { vector_bytes } => cpu::target(vector_bytes),
            KernelVariant::Gpu => portable::TARGET,
            KernelVariant::SmallGpu => portable::SMALL_TARGET,
            KernelVariant::Nvidia => nvidia::TARGET,
            KernelVariant::Neon => cpu::NEON,
        }
    }

    /// `device`, when it runs the kernels of `kernel_variant`.
    pub fn new(device: &DeviceFacts, kernel_variant: KernelVariant) -> Self {
        let mut baseline =
            Self { compute_units: device.compute_units, ..Self::baseline(kernel_variant) };
        if !baseline.is_cpu() {
            let profile @ Profile { subgroup_width, costs, .. } = Profile::of(device);
            baseline =
                Self { compute_units: profile.cores(device), subgroup_width, costs, ..baseline };
        }
        let fp64 = Features::FP64.when(device.has_fp64);
        Self {
            local_bytes: device.local_bytes as usize,
            features: baseline.features.with(fp64).with(nvidia::features(device, kernel_variant)),
            quirks: Quirks::of(device),
            ..baseline
        }
    }

    /// The templates that hold its own instructions.
    pub(crate) fn headers(&self) -> &'static Headers {
        match self.kernel_variant {
            KernelVariant::Cpu { .. }
            | KernelVariant::Gpu
            | KernelVariant::SmallGpu
            | KernelVariant::Neon => &portable::HEADERS,
            KernelVariant::Nvidia => &nvidia::HEADERS,
        }
    }

    /// Itself with `features` as well.
    #[inline]
    pub const fn with(self, features: Features) -> Self {
        Self { features: self.features.with(features), ..self }
    }

    /// The usual work-items in a group of a built-in kernel.
    #[inline]
    pub fn group(&self) -> usize {
        self.max_group.min(portable::TARGET.max_group)
    }

    /// The local memory that a driver, or a copy of a kernel's last argument, may take for itself.
    pub fn reserved_local_bytes(&self) -> usize {
        if self.quirks.gpu_options.is_empty() { 64 } else { 1024 }
    }

    /// Whether its kernels have the CPU skeleton.
    #[inline]
    pub fn is_cpu(&self) -> bool {
        self.skeleton == Skeleton::Cpu
    }

    /// Whether it has all of `features`.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Itself without [`Features::NATIVE_ONLY`], for when a program that needs those does not load.
    #[inline]
    pub fn without_native_only(self) -> Self {
        Self { features: self.features.without(Features::NATIVE_ONLY), ..self }
    }
}

impl Quirks {
    /// Those of the driver of `device`.
    pub fn of(device: &DeviceFacts) -> Self {
        nvidia::quirks(device)
            .or_else(|| pocl::quirks(device))
            .or_else(|| intel::quirks(device))
            .or_else(|| amd::quirks(device))
            .unwrap_or(Self::NONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DeviceKind;

    #[test]
    fn only_hopper_with_its_own_kernels_has_the_native_features() {
        let has = |capability, kernel_variant| {
            let mut device = DeviceFacts::minimal(DeviceKind::Gpu);
            device.compute_capability = capability;
            Target::new(&device, kernel_variant).has(Features::NATIVE_ONLY)
        };
        assert!(has(Some((9, 0)), KernelVariant::Nvidia) && !has(Some((9, 0)), KernelVariant::Gpu));
        assert!(
            !has(Some((8, 0)), KernelVariant::Nvidia) && !has(Some((10, 0)), KernelVariant::Nvidia)
        );
    }

    #[test]
    fn each_target_has_the_headers_of_its_features() {
        for target in KernelVariant::ALL.map(Target::baseline) {
            assert_eq!(target.has(Features::MATRIX), target.headers().matrix.is_some());
        }
    }

    #[test]
    fn quirks_follow_the_driver() {
        let mut device = DeviceFacts::minimal(DeviceKind::Gpu);
        assert_eq!(Quirks::of(&device), Quirks::NONE);
        device.platform = "Portable Computing Language".into();
        let quirks = Quirks::of(&device);
        assert!(quirks.compiles_per_group_size && !quirks.has_32_bit_ids);

        let mut device = DeviceFacts::minimal(DeviceKind::Gpu);
        let has = |extension: &str| extension == "cl_nv_device_attribute_query";
        read_vendor_facts(&mut device, &has, &|fact| if fact == 0x4000 { 7 } else { 5 });
        assert_eq!(device.compute_capability, Some((7, 5)));
        let quirks = Quirks::of(&device);
        assert!(quirks.has_32_bit_ids && quirks.faults_are_sticky && !quirks.compiles_serially);
    }
}
