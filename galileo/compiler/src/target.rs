//! `GALILEO_TARGETS`: what programs are compiled for.

use std::env;

use galileo_kernels::pack::Audience;
use galileo_kernels::{Program, Style};

use crate::clang::Clang;
use crate::driver::{self, Device};
use crate::nvidia::{Architecture, Toolchain};
use crate::selection::entries;
use crate::tool::Settings;
use crate::{Error, UnknownEntry, host, spirv, worker};

pub(crate) const VARIABLE: &str = "GALILEO_TARGETS";

/// A kind of binary, with the means to make it.
pub(crate) enum Target {
    /// The binaries of a device's own driver.
    Driver { index: usize, device: &'static Device },
    /// PTX, and a cubin from it if the toolchain has an assembler.
    Nvidia(Toolchain),
    /// SPIR-V.
    Spirv(spirv::Toolchain),
}

impl Target {
    pub fn name(&self) -> String {
        match self {
            Self::Driver { device, .. } => format!("host ({})", device.facts.name),
            Self::Nvidia(toolchain) => toolchain.target_name(),
            Self::Spirv(toolchain) => toolchain.target_name(),
        }
    }

    pub fn style(&self) -> Style {
        match self {
            Self::Driver { device, .. } => device.facts.style(),
            Self::Nvidia(toolchain) => Style::for_nvidia(toolchain.architecture.major),
            Self::Spirv(toolchain) => toolchain.style.unwrap_or(Style::Gpu),
        }
    }

    pub fn has_fp64(&self) -> bool {
        match self {
            Self::Driver { device, .. } => device.facts.has_fp64,
            Self::Nvidia(_) | Self::Spirv(_) => true,
        }
    }

    pub fn has(&self, program: Program) -> bool {
        let is_hopper = matches!(self, Self::Nvidia(toolchain) if toolchain.has_large_local);
        program.suits(self.style(), self.has_fp64(), is_hopper)
    }

    pub fn lacks_large_local(&self) -> bool {
        matches!(self, Self::Nvidia(toolchain) if !toolchain.has_large_local)
            && self.audience() == Audience::HOPPER
    }

    pub fn audience(&self) -> Audience {
        match self {
            Self::Driver { device, .. } => {
                Audience::Driver { fingerprint: device.facts.fingerprint(self.style()) }
            }
            Self::Nvidia(toolchain) => toolchain.audience(),
            Self::Spirv(toolchain) => Audience::Spirv { style: toolchain.style },
        }
    }

    /// All that a binary depends on apart from its source, for the build cache.
    pub fn identity(&self) -> String {
        match self {
            Self::Driver { device, .. } => worker::identity(&device.facts),
            Self::Nvidia(toolchain) => toolchain.identity(),
            Self::Spirv(toolchain) => toolchain.identity(),
        }
    }

    /// The clang that is its first stage, unless a driver compiles for it.
    pub fn clang(&self) -> Option<&Clang> {
        match self {
            Self::Driver { .. } => None,
            Self::Nvidia(toolchain) => Some(&toolchain.clang),
            Self::Spirv(toolchain) => Some(&toolchain.clang),
        }
    }

    /// Itself, or one for each style of built-in kernels where its devices differ in that.
    pub fn for_each_style(self) -> Vec<Self> {
        let Self::Spirv(toolchain) = self else { return vec![self] };
        let cpus = [16, 32, 64].map(|vector_bytes| Style::Cpu { vector_bytes });
        [Style::Gpu].into_iter().chain(cpus).map(|s| Self::Spirv(toolchain.in_style(s))).collect()
    }

    pub fn compile(&self, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        match self {
            Self::Driver { index, .. } => worker::compile(*index, source, settings),
            Self::Nvidia(toolchain) => toolchain.compile(source, settings),
            Self::Spirv(toolchain) => toolchain.compile(source, settings),
        }
    }
}

/// A target for each device of this machine that meets the requirements. NVIDIA GPUs get cubins if
/// the tools are installed, since their driver's own binary is only PTX.
fn host_targets() -> impl Iterator<Item = Target> {
    host::candidates().map(|(index, device)| {
        let architecture = device.facts.compute_capability.map(Architecture::native);
        match architecture.map(Toolchain::for_cubins) {
            Some(Ok(toolchain)) => Target::Nvidia(toolchain),
            _ => Target::Driver { index, device },
        }
    })
}

pub(crate) fn setting(variable: &str) -> String {
    env::var_os(variable).unwrap_or_default().display().to_string()
}

pub(crate) fn from_environment() -> Result<Vec<Target>, Error> {
    resolve(VARIABLE, &setting(VARIABLE))
}

/// The targets of [`listed`] for a user's source, whose errors must not be taken for a driver's.
/// Drivers that compile nothing at all are left out, unless no device would be left.
pub(crate) fn resolve(name: &'static str, list: &str) -> Result<Vec<Target>, Error> {
    let mut targets = listed(name, list)?;
    targets.retain(|target| match *target {
        Target::Driver { index, .. } => {
            host::probe_failure(index).is_none() || host::working().next().is_none()
        }
        _ => true,
    });
    Ok(targets)
}

/// The targets in `list`, which an error calls `name`, without repeats. An empty list means `host`,
/// and is the only one that may find nothing to build for.
pub(crate) fn listed(name: &'static str, list: &str) -> Result<Vec<Target>, Error> {
    let mut wanted = Vec::new();
    if entries(list).next().is_none() {
        wanted.extend(host_targets());
    }
    for entry in entries(list) {
        match entry {
            "none" => {}
            "host" if host::candidates().next().is_none() => {
                let (target, tool) = (entry.into(), "an OpenCL device that can build the kernels");
                return Err(Error::MissingTool {
                    target,
                    tool,
                    advice: driver::no_device_advice(),
                });
            }
            "host" => wanted.extend(host_targets()),
            "ptx" => wanted.push(Target::Nvidia(Toolchain::for_ptx()?)),
            "spirv" => wanted.push(Target::Spirv(spirv::Toolchain::find()?)),
            _ => {
                let architecture = Architecture::parse(entry).ok_or_else(|| {
                    let expected = "host, ptx, spirv, none and NVIDIA architectures such as sm_90a";
                    Error::Setting(name, UnknownEntry { entry: entry.into(), expected })
                })?;
                wanted.push(Target::Nvidia(Toolchain::for_cubins(architecture)?));
            }
        }
    }
    let mut targets: Vec<Target> = Vec::new();
    for target in wanted {
        if targets.iter().all(|known| known.audience() != target.audience()) {
            targets.push(target);
        }
    }
    Ok(targets)
}
