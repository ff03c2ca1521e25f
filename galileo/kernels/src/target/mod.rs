//! What a device is, as data. Templates and planners read a [`Target`], and never ask who made it.
//!
//! Each kind of device describes itself in a module of its own, and only this file lists them.

mod costs;
mod cpu;
mod features;
pub mod nvidia;
mod pocl;
mod portable;
pub mod samples;

pub use costs::{Costs, TileCost};
pub use features::{Features, Quirks};

use crate::{DeviceFacts, Style};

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
    pub style: Style,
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
    /// What all devices that run the kernels of `style` have in common. Sources depend on no more.
    #[inline]
    pub const fn baseline(style: Style) -> Self {
        match style {
            Style::Cpu { vector_bytes } => cpu::target(vector_bytes),
            Style::Gpu => portable::TARGET,
            Style::Nvidia => nvidia::TARGET,
        }
    }

    /// `device`, when it runs the kernels of `style`.
    pub fn new(device: &DeviceFacts, style: Style) -> Self {
        let baseline = Self::baseline(style);
        let fp64 = Features::FP64.when(device.has_fp64);
        Self {
            compute_units: device.compute_units,
            local_bytes: device.local_bytes as usize,
            features: baseline.features.with(fp64).with(nvidia::features(device, style)),
            quirks: Quirks::of(device),
            ..baseline
        }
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
        nvidia::quirks(device).or_else(|| pocl::quirks(device)).unwrap_or(Self::NONE)
    }
}
