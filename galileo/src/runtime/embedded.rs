//! The binaries that were compiled into the library, and which of them suit a device.

use std::fmt;
use std::sync::LazyLock;

use galileo_kernels::pack::{Audience, Pack, Section};
use galileo_kernels::{DeviceFacts, Program, Style};

use super::Recipe;
use crate::Result;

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

pub(super) fn describe(device: &DeviceFacts) -> Vec<EmbeddedTarget> {
    let describe = |section: &Section| EmbeddedTarget {
        name: section.target.clone(),
        programs: section.program_count(),
        matches: section.audience.includes(device, device.style()),
        native: section.audience.is_native(),
    };
    PACK.sections.iter().map(describe).collect()
}

/// Whether a section that suits `device` holds `program`.
pub(super) fn holds(program: Program, device: &DeviceFacts) -> bool {
    let name = program.to_string();
    let is_suitable = |section: &&Section| section.audience.includes(device, device.style());
    PACK.sections.iter().filter(is_suitable).any(|section| section.holds(&name))
}

/// One of the library's own programs, for one device and style.
pub(super) struct BuiltIn {
    pub program: Program,
    pub device: &'static DeviceFacts,
    pub style: Style,
}

impl Recipe for BuiltIn {
    fn binaries(&self, native: bool) -> impl Iterator<Item = (&Audience, Vec<u8>)> {
        let name = self.program.to_string();
        PACK.sections
            .iter()
            .filter(move |section| section.audience.is_native() == native)
            .filter(|section| section.audience.includes(self.device, self.style))
            .filter_map(move |section| Some((&section.audience, PACK.binary(section, &name)?)))
    }

    fn source(&self) -> Result<String> {
        Ok(self.program.source(self.style, self.device.has_fp64))
    }

    fn kernel_count(&self) -> usize {
        self.program.kernels(self.style).len()
    }

    fn has_cpu_launches(&self) -> bool {
        matches!(self.style, Style::Cpu { .. })
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the program {}", self.program)
    }
}
