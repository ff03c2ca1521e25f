//! `GALILEO_TARGETS`: what programs are compiled for.

use galileo_kernels::pack::Audience;
use galileo_kernels::{Program, Style};

use crate::driver::{self, Device};
use crate::nvidia::{Architecture, Toolchain};
use crate::selection::entries;
use crate::{Error, UnknownEntry, worker};

pub(crate) const VARIABLE: &str = "GALILEO_TARGETS";

/// A kind of binary, with the means to make it.
pub(crate) enum Target {
    /// The binaries of a device's own driver.
    Driver { index: usize, device: &'static Device },
    /// PTX, and a cubin from it if the toolchain has an assembler.
    Nvidia(Toolchain),
}

impl Target {
    pub fn name(&self) -> String {
        match self {
            Self::Driver { device, .. } => format!("host ({})", device.facts.name),
            Self::Nvidia(toolchain) => toolchain.target_name(),
        }
    }

    pub fn style(&self) -> Style {
        match self {
            Self::Driver { device, .. } => device.facts.style(),
            Self::Nvidia(toolchain) => Style::for_nvidia(toolchain.architecture.major),
        }
    }

    pub fn has_fp64(&self) -> bool {
        match self {
            Self::Driver { device, .. } => device.facts.fp64,
            Self::Nvidia(_) => true,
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
        }
    }

    /// All that a binary depends on apart from its source, for the build cache.
    pub fn identity(&self) -> String {
        match self {
            Self::Driver { device, .. } => worker::identity(&device.facts),
            Self::Nvidia(toolchain) => toolchain.identity(),
        }
    }

    pub fn compile(&self, source: &str) -> Result<Vec<u8>, Error> {
        match self {
            Self::Driver { index, .. } => worker::compile(*index, source),
            Self::Nvidia(toolchain) => toolchain.compile(source),
        }
    }
}

/// A target for each device of this machine. NVIDIA GPUs get cubins if the tools are installed,
/// since their driver's own binary is only PTX.
fn host_targets() -> impl Iterator<Item = Target> {
    driver::devices().iter().enumerate().map(|(index, device)| {
        let architecture = device.facts.compute_capability.map(Architecture::native);
        match architecture.map(Toolchain::for_cubins) {
            Some(Ok(toolchain)) => Target::Nvidia(toolchain),
            _ => Target::Driver { index, device },
        }
    })
}

/// The targets that `list` names, without repeats. An empty list means `host`, and is the only
/// one that may find nothing to build for.
pub(crate) fn resolve(list: &str) -> Result<Vec<Target>, Error> {
    let mut wanted = Vec::new();
    if entries(list).next().is_none() {
        wanted.extend(host_targets());
    }
    for entry in entries(list) {
        match entry {
            "none" => {}
            "host" if driver::devices().is_empty() => {
                let (target, tool) = (entry.into(), "an OpenCL device");
                return Err(Error::MissingTool { target, tool, advice: driver::NO_DEVICE_ADVICE });
            }
            "host" => wanted.extend(host_targets()),
            "ptx" => wanted.push(Target::Nvidia(Toolchain::for_ptx()?)),
            _ => {
                let architecture = Architecture::parse(entry).ok_or_else(|| {
                    let expected = "host, ptx, none and NVIDIA architectures such as sm_90a";
                    Error::Setting(VARIABLE, UnknownEntry { entry: entry.into(), expected })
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
