//! `GALILEO_TARGETS`: what programs are compiled for. Only this folder names a vendor.

mod amd;
mod drivers;
mod form;
mod intel;
pub(crate) mod native;
mod nvidia;
mod pocl;
mod spirv;

use std::env;

pub use drivers::{LaunchCompiler, launch_compiler};
pub(crate) use drivers::{WorkerPass, worker_settings};
pub use form::Form;
use galileo_kernels::target::{self, BinaryTarget};
use galileo_kernels::{DType, Features, KernelVariant, Program, Target};
use nvidia::{Architecture, Toolchain};

use crate::clang::{self, Clang};
use crate::driver::{self, Device};
use crate::selection::{self, entries};
use crate::tool::Settings;
use crate::{Error, UnknownEntry, host, worker};

pub(crate) const VARIABLE: &str = "GALILEO_TARGETS";

/// The environment variables that decide what [`crate::build_pack`] returns.
pub const BUILD_VARIABLES: &[&str] = &[
    VARIABLE,
    selection::VARIABLE,
    clang::VARIABLE,
    spirv::CLANG_VARIABLE,
    spirv::TRANSLATOR_VARIABLE,
    nvidia::LIBCLC_VARIABLE,
    nvidia::PTXAS_VARIABLE,
    amd::LIBRARIES_VARIABLE,
    intel::OCLOC_VARIABLE,
    "OCL_ICD_VENDORS",
    "OCL_ICD_FILENAMES",
];

/// A kind of binary, with the means to make it.
pub(crate) enum BuildTarget {
    /// The binaries of a device's own driver.
    Driver { index: usize, device: &'static Device },
    /// PTX, and a cubin from it if the toolchain has an assembler.
    Nvidia(Toolchain),
    /// SPIR-V.
    Spirv(spirv::Toolchain),
    /// Code objects for ROCm.
    Amd(amd::Toolchain),
    /// Binaries for Intel's GPU driver.
    Intel(intel::Toolchain),
}

impl BuildTarget {
    pub fn name(&self) -> String {
        match self {
            Self::Driver { device, .. } => format!("host ({})", device.facts.name),
            Self::Nvidia(toolchain) => toolchain.target_name(),
            Self::Spirv(toolchain) => toolchain.target_name(),
            Self::Amd(toolchain) => toolchain.processor.clone(),
            Self::Intel(toolchain) => toolchain.target_name(),
        }
    }

    pub fn kernel_variant(&self) -> KernelVariant {
        match self {
            Self::Driver { device, .. } => device.facts.kernel_variant(),
            Self::Nvidia(toolchain) => target::nvidia::kernel_variant(toolchain.architecture.major),
            Self::Spirv(toolchain) => toolchain.kernel_variant.unwrap_or(KernelVariant::Gpu),
            Self::Amd(_) | Self::Intel(_) => KernelVariant::Gpu,
        }
    }

    pub fn has_fp64(&self) -> bool {
        match self {
            Self::Driver { device, .. } => device.facts.has_fp64,
            Self::Nvidia(_) | Self::Amd(_) => true,
            Self::Spirv(toolchain) => toolchain.has_fp64,
            Self::Intel(toolchain) => toolchain.has_fp64,
        }
    }

    pub fn has(&self, program: Program) -> bool {
        let own = match self {
            Self::Nvidia(toolchain) => toolchain.features(),
            Self::Driver { .. } | Self::Spirv(_) | Self::Amd(_) | Self::Intel(_) => Features::NONE,
        };
        let added = own.with(Features::FP64.when(self.has_fp64()));
        program.runs_on(&Target::baseline(self.kernel_variant()).with(added))
    }

    /// What the user should know of its tools.
    pub fn warning(&self) -> Option<&'static str> {
        match self {
            Self::Nvidia(toolchain) => toolchain.warning(),
            Self::Driver { .. } | Self::Spirv(_) | Self::Amd(_) | Self::Intel(_) => None,
        }
    }

    pub fn binary_target(&self) -> BinaryTarget {
        match self {
            Self::Driver { device, .. } => BinaryTarget::Driver {
                fingerprint: device.facts.fingerprint(self.kernel_variant()),
            },
            Self::Nvidia(toolchain) => toolchain.binary_target(),
            Self::Spirv(toolchain) if !toolchain.has_fp64 => BinaryTarget::SpirvWithoutFp64,
            Self::Spirv(toolchain) => {
                BinaryTarget::Spirv { kernel_variant: toolchain.kernel_variant }
            }
            Self::Amd(toolchain) => {
                BinaryTarget::CodeObject { processor: toolchain.processor.clone() }
            }
            Self::Intel(toolchain) => toolchain.binary_target(),
        }
    }

    /// All that a binary depends on apart from its source, for the build cache.
    pub fn identity(&self) -> String {
        match self {
            Self::Driver { device, .. } => worker::identity(&device.facts),
            Self::Nvidia(toolchain) => toolchain.identity(),
            Self::Spirv(toolchain) => toolchain.identity(),
            Self::Amd(toolchain) => toolchain.identity(),
            Self::Intel(toolchain) => toolchain.identity(),
        }
    }

    /// The clang that is its first stage, unless a driver or its compiler is that.
    pub fn clang(&self) -> Option<&Clang> {
        match self {
            Self::Driver { .. } | Self::Intel(_) => None,
            Self::Amd(toolchain) => Some(&toolchain.clang),
            Self::Nvidia(toolchain) => Some(&toolchain.clang),
            Self::Spirv(toolchain) => Some(&toolchain.clang),
        }
    }

    /// Itself, or one for each variant of built-in kernels where its devices differ in that.
    pub fn for_each_variant(self) -> Vec<Self> {
        let Self::Spirv(toolchain) = self else { return vec![self] };
        let cpus = [16, 32, 64].map(|vector_bytes| KernelVariant::Cpu { vector_bytes });
        [KernelVariant::Gpu]
            .into_iter()
            .chain(cpus)
            .map(|kernel_variant| toolchain.in_variant(kernel_variant))
            .chain([toolchain.without_fp64()])
            .map(Self::Spirv)
            .collect()
    }

    pub fn compile(&self, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        match self {
            Self::Driver { index, .. } => worker::compile(*index, source, settings),
            Self::Nvidia(toolchain) => toolchain.compile(source, settings),
            Self::Spirv(toolchain) => toolchain.compile(source, settings),
            Self::Amd(toolchain) => toolchain.compile(source, settings),
            Self::Intel(toolchain) => toolchain.compile(source, settings),
        }
    }
}

/// All that is compiled of a user's `text` for `target`, or without one for any driver.
pub(crate) fn source_for(target: Option<&BuildTarget>, dtype: Option<DType>, text: &str) -> String {
    let (kernel_variant, headers) = match target {
        Some(own @ BuildTarget::Nvidia(_)) => {
            (own.kernel_variant(), &[target::nvidia::LIBCLC_HEADER][..])
        }
        Some(
            BuildTarget::Driver { .. }
            | BuildTarget::Spirv(_)
            | BuildTarget::Amd(_)
            | BuildTarget::Intel(_),
        )
        | None => (KernelVariant::Gpu, &[][..]),
    };
    galileo_kernels::module::prelude(kernel_variant, headers, dtype, text) + text
}

/// A target for each device of this machine that meets the requirements. NVIDIA GPUs get cubins if
/// the tools are installed, since their driver's own binary is only PTX.
fn host_targets() -> impl Iterator<Item = BuildTarget> {
    host::candidates().map(|(index, device)| {
        let architecture = device.facts.compute_capability.map(Architecture::native);
        match architecture.map(Toolchain::for_cubins) {
            Some(Ok(toolchain)) => BuildTarget::Nvidia(toolchain),
            _ => BuildTarget::Driver { index, device },
        }
    })
}

pub(crate) fn setting(variable: &str) -> String {
    env::var_os(variable).unwrap_or_default().display().to_string()
}

/// The targets of `GALILEO_TARGETS` for a user's source, which always runs through a driver.
pub(crate) fn from_environment() -> Result<Vec<BuildTarget>, Error> {
    let list = setting(VARIABLE);
    let for_drivers: Vec<_> = entries(&list).filter(|entry| !native::is_named(entry)).collect();
    resolve(VARIABLE, &for_drivers.join(","))
}

/// The targets of [`listed`] for a user's source, whose errors must not be taken for a driver's.
/// Drivers that compile nothing at all are left out, unless no device would be left.
pub(crate) fn resolve(name: &'static str, list: &str) -> Result<Vec<BuildTarget>, Error> {
    let mut targets = listed(name, list)?;
    targets.retain(|target| match *target {
        BuildTarget::Driver { index, .. } => {
            host::probe_failure(index).is_none() || host::working().next().is_none()
        }
        _ => true,
    });
    Ok(targets)
}

/// The targets in `list`, which an error calls `name`, without repeats. An empty list means `host`,
/// and is the only one that may find nothing to build for.
pub(crate) fn listed(name: &'static str, list: &str) -> Result<Vec<BuildTarget>, Error> {
    let mut wanted = Vec::new();
    if entries(list).next().is_none() {
        wanted.extend(host_targets());
    }
    for entry in entries(list) {
        match entry {
            "none" => {}
            _ if name == VARIABLE && native::is_named(entry) => {}
            "host" if host::candidates().next().is_none() => {
                let (target, tool) = (entry.into(), "an OpenCL device that can build the kernels");
                return Err(Error::MissingTool {
                    target,
                    tool,
                    advice: driver::no_device_advice(),
                });
            }
            "host" => wanted.extend(host_targets()),
            "ptx" => wanted.push(BuildTarget::Nvidia(Toolchain::for_ptx()?)),
            "spirv" => wanted.push(BuildTarget::Spirv(spirv::Toolchain::find()?)),
            _ if amd::is_processor(entry) => {
                wanted.push(BuildTarget::Amd(amd::Toolchain::find(entry)?))
            }
            _ if entry.starts_with(intel::PREFIX) => {
                wanted.push(BuildTarget::Intel(intel::Toolchain::find(
                    &entry[intel::PREFIX.len()..],
                )?));
            }
            _ => {
                let architecture = Architecture::parse(entry).ok_or_else(|| {
                    let expected = if name == VARIABLE {
                        "host, native, x86-64-v2 to x86-64-v4, aarch64, ptx, spirv, none and \
                         GPUs such as sm_90a, gfx1100 and intel-acm-g10"
                    } else {
                        "host, ptx, spirv, none and GPUs such as sm_90a, gfx1100 and intel-acm-g10"
                    };
                    Error::Setting(name, UnknownEntry { entry: entry.into(), expected })
                })?;
                wanted.push(BuildTarget::Nvidia(Toolchain::for_cubins(architecture)?));
            }
        }
    }
    let mut targets: Vec<BuildTarget> = Vec::new();
    for target in wanted {
        if targets.iter().all(|known| known.binary_target() != target.binary_target()) {
            targets.push(target);
        }
    }
    Ok(targets)
}
