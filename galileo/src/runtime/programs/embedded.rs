//! The binaries that were compiled into the library, and which of them suit a device.

use std::fmt;
use std::sync::LazyLock;

use galileo_kernels::pack::{Pack, Section};
use galileo_kernels::target::cpu::Level;
use galileo_kernels::target::{BinaryTarget, Quirks};
use galileo_kernels::{DeviceFacts, KernelVariant, Program};

use crate::Result;
use crate::runtime::Recipe;
use crate::runtime::backend::native;

static PACK: LazyLock<Pack<'static>> = LazyLock::new(|| {
    Pack::open(include_bytes!(concat!(env!("OUT_DIR"), "/programs.pack"))).unwrap_or_default()
});

/// The binaries of one build target, as seen from one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EmbeddedTarget {
    /// The target, such as `sm_90a`.
    pub name: String,
    /// How many programs it holds.
    pub programs: usize,
    /// Whether they run on the device.
    pub matches: bool,
    /// Whether they are machine code. PTX and SPIR-V are not: the driver must still compile them.
    pub native: bool,
}

/// All targets, as seen from a device that runs the functions of `level` and the binaries for
/// `device`.
pub(in crate::runtime) fn describe(
    level: Option<Level>,
    device: Option<&DeviceFacts>,
) -> Vec<EmbeddedTarget> {
    let linked = native::levels().map(|(own, programs)| EmbeddedTarget {
        name: own.to_string(),
        programs,
        matches: Some(own) == level,
        native: true,
    });
    let packed = PACK.sections.iter().map(|section| EmbeddedTarget {
        name: section.target.clone(),
        programs: section.program_count(),
        matches: device.is_some_and(|it| section.binary_target.includes(it, it.kernel_variant())),
        native: section.binary_target.is_native(),
    });
    packed.chain(linked).collect()
}

/// The targets that suit `device` and for which `program` is embedded.
pub(in crate::runtime) fn targets_of(
    program: Program,
    device: &DeviceFacts,
) -> impl Iterator<Item = &BinaryTarget> {
    let name = program.to_string();
    let is_suitable =
        |section: &&Section| section.binary_target.includes(device, device.kernel_variant());
    let holding = PACK.sections.iter().filter(is_suitable).filter(move |it| it.holds(&name));
    holding.map(|section| &section.binary_target)
}

/// One of the library's own programs, for one device and variant.
pub(in crate::runtime) struct BuiltIn {
    pub program: Program,
    pub device: &'static DeviceFacts,
    pub kernel_variant: KernelVariant,
}

impl Recipe for BuiltIn {
    fn binaries(&self, native: bool) -> impl Iterator<Item = (&BinaryTarget, Vec<u8>)> {
        let name = self.program.to_string();
        PACK.sections
            .iter()
            .filter(move |section| section.binary_target.is_native() == native)
            .filter(|section| section.binary_target.includes(self.device, self.kernel_variant))
            .filter_map(move |section| Some((&section.binary_target, PACK.binary(section, &name)?)))
    }

    fn source(&self) -> Result<String> {
        Ok(self.program.source(self.kernel_variant, self.device.has_fp64))
    }

    fn options(&self) -> &'static str {
        if self.kernel_variant.is_cpu() { "" } else { Quirks::of(self.device).gpu_options }
    }

    fn kernel_count(&self) -> usize {
        self.program.kernels(self.kernel_variant).len()
    }

    fn has_cpu_launches(&self) -> bool {
        self.kernel_variant.is_cpu()
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the program {}", self.program)
    }
}
