//! A context's settings, and the environment variables behind those that are left open.

use std::env;
use std::path::PathBuf;
use std::str::FromStr;

use galileo_kernels::families::matmul::Method;
use galileo_kernels::{DeviceFacts, KernelVariant};
use strum::{EnumString, VariantNames};

use super::Device;
use super::backend::native::BuiltInCpu;
use crate::Result;
use crate::error::{ensure, error};

/// The most threads of a context on the built-in CPU.
const MAX_THREADS: usize = 1024;

/// Which binaries, of the library and of modules, a context may load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum EmbeddedUse {
    /// Any that suits the device.
    #[default]
    All,
    /// PTX or SPIR-V, but no native binary.
    Portable,
    /// None: programs come from the disk cache or from source.
    None,
}

/// Which kernel skeletons a context runs. Anything but `Auto` is for testing, and usually
/// compiles from source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum KernelStyle {
    /// The fastest for the device.
    #[default]
    Auto,
    /// The CPU-shaped ones.
    Cpu,
    /// The portable GPU-shaped ones.
    Gpu,
}

/// What runs a context's built-in kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Backend {
    /// The built-in CPU where it can, unless other options ask for a driver's programs.
    #[default]
    Auto,
    /// The built-in CPU, whose kernels are functions in the library.
    Native,
    /// The device's OpenCL driver.
    OpenCl,
}

/// Whether a context's queues fuse ordinary calls. The results are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Fusion {
    /// Where that is faster, and needs no compiler.
    #[default]
    Auto,
    /// Never: each call launches its own kernels at once.
    Off,
    /// Wherever it can be done. This is for testing.
    Always,
}

/// How to open a [`crate::Context`]. Each `None` takes the default that its field names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ContextOptions {
    /// Whether programs may be compiled at run time. By default yes, unless `GALILEO_NO_JIT=1`.
    pub jit: Option<bool>,
    /// Whether compiled programs are kept on disk. By default yes, unless `GALILEO_NO_CACHE=1`.
    pub disk_cache: Option<bool>,
    /// The disk cache's folder. By default `GALILEO_CACHE_DIR`, else `galileo/programs` in the
    /// user's cache folder.
    pub cache_dir: Option<PathBuf>,
    /// Which embedded binaries may be loaded. By default `GALILEO_EMBEDDED`, else all.
    pub embedded: Option<EmbeddedUse>,
    /// Which skeletons run. By default `GALILEO_KERNEL_STYLE`, else the fastest.
    pub style: Option<KernelStyle>,
    /// The most bytes of device memory that the context holds, in use or pooled. By default all
    /// of the device's.
    pub memory_limit: Option<u64>,
    /// The most bytes that the pool keeps for reuse. By default a quarter of the device's memory.
    pub pool_limit: Option<u64>,
    /// What runs the built-in kernels. By default `GALILEO_BACKEND`, else the fastest.
    pub backend: Option<Backend>,
    /// The most threads that work on one launch of the built-in CPU, from 1 to 1024. By default
    /// `GALILEO_THREADS`, else the cores that the affinity mask and the cgroup's quota allow.
    pub threads: Option<usize>,
    /// Whether ordinary calls are fused. By default `GALILEO_FUSION`, else where that is faster.
    pub fusion: Option<Fusion>,
    /// Whether an index in a tensor that is out of range makes the next wait on its queue fail. By
    /// default no, unless `GALILEO_CHECK_INDICES=1`.
    pub check_indices: Option<bool>,
}

/// An environment variable that is set and not empty.
pub(super) fn variable(name: &str) -> Option<String> {
    env::var_os(name).filter(|value| !value.is_empty()).map(|value| value.display().to_string())
}

fn flag(name: &str) -> Result<bool> {
    match variable(name).map(|value| value.to_ascii_lowercase()).as_deref() {
        None | Some("0" | "false" | "no" | "off") => Ok(false),
        Some("1" | "true" | "yes" | "on") => Ok(true),
        Some(value) => Err(error!(InvalidArgument, "{name} is {value:?}; it takes 0 or 1")),
    }
}

fn choice<T: FromStr + VariantNames + Default>(given: Option<T>, name: &str) -> Result<T> {
    match (given, variable(name)) {
        (None, Some(value)) => value.parse().map_err(|_| {
            error!(InvalidArgument, "{name} is {value:?}; it takes {}", T::VARIANTS.join(", "))
        }),
        (given, _) => Ok(given.unwrap_or_default()),
    }
}

/// The kernel that `GALILEO_MATMUL_KERNEL` names, for tests and tuning.
pub(super) fn forced_matmul() -> Result<Option<Method>> {
    let Some(name) = variable("GALILEO_MATMUL_KERNEL") else { return Ok(None) };
    Method::all().find(|method| method.to_string() == name).map(Some).ok_or_else(|| {
        let names: Vec<_> = Method::all().map(|method| method.to_string()).collect();
        error!(InvalidArgument, "GALILEO_MATMUL_KERNEL is {name:?}; it takes {}", names.join(", "))
    })
}

/// Whether `GALILEO_LOG_LAUNCHES` asks for a line on stderr for each built-in kernel.
pub(super) fn logs_launches() -> Result<bool> {
    flag("GALILEO_LOG_LAUNCHES")
}

/// Whether `GALILEO_BACKEND` keeps the built-in CPU out of the list of devices.
pub(super) fn hides_built_in_cpu() -> bool {
    choice(None, "GALILEO_BACKEND").is_ok_and(|backend: Backend| backend == Backend::OpenCl)
}

impl ContextOptions {
    /// The built-in CPU, if that is to run the kernels of a context on `device`.
    pub(super) fn built_in_cpu_for(&self, device: Device) -> Result<Option<&'static BuiltInCpu>> {
        let backend = choice(self.backend, "GALILEO_BACKEND")?;
        self.thread_count()?;
        let needs_driver = self.embedded_use()? != EmbeddedUse::All
            || choice(self.style, "GALILEO_KERNEL_STYLE")? == KernelStyle::Gpu;
        if backend != Backend::Native {
            return Ok(device.built_in().filter(|_| backend == Backend::Auto && !needs_driver));
        }
        ensure!(
            !needs_driver,
            InvalidArgument,
            "the native back end runs only the embedded kernels of the cpu style"
        );
        let cpu = BuiltInCpu::get().ok_or_else(|| {
            error!(NoDevice, "this library was built without the native target for this processor")
        })?;
        ensure!(device.is_first_cpu(), NoDevice, "{} has no native back end", device.label());
        Ok(Some(cpu))
    }

    pub(super) fn thread_count(&self) -> Result<Option<usize>> {
        let (name, text) = match (self.threads, variable("GALILEO_THREADS")) {
            (Some(count), _) => ("the option threads", count.to_string()),
            (None, Some(text)) => ("GALILEO_THREADS", text),
            (None, None) => return Ok(None),
        };
        let count = text.trim().parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
        ensure!(
            count.is_some(),
            InvalidArgument,
            "{name} is {text:?}; it takes 1 to {MAX_THREADS}"
        );
        Ok(count)
    }

    pub(super) fn allows_jit(&self) -> Result<bool> {
        self.jit.map_or_else(|| Ok(!flag("GALILEO_NO_JIT")?), Ok)
    }

    pub(super) fn cache_folder(&self) -> Result<Option<PathBuf>> {
        if !self.disk_cache.map_or_else(|| flag("GALILEO_NO_CACHE").map(|off| !off), Ok)? {
            return Ok(None);
        }
        let named =
            || env::var_os("GALILEO_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = || Some(galileo_compiler::cache_root()?.join("programs"));
        Ok(self.cache_dir.clone().or_else(named).or_else(usual))
    }

    pub(super) fn fusion(&self) -> Result<Fusion> {
        choice(self.fusion, "GALILEO_FUSION")
    }

    pub(super) fn checks_indices(&self) -> Result<bool> {
        self.check_indices.map_or_else(|| flag("GALILEO_CHECK_INDICES"), Ok)
    }

    pub(super) fn embedded_use(&self) -> Result<EmbeddedUse> {
        choice(self.embedded, "GALILEO_EMBEDDED")
    }

    pub(super) fn variant_on(&self, device: &DeviceFacts) -> Result<KernelVariant> {
        match choice(self.style, "GALILEO_KERNEL_STYLE")? {
            KernelStyle::Auto => Ok(device.kernel_variant()),
            KernelStyle::Cpu => Ok(device.cpu_variant()),
            KernelStyle::Gpu => device.portable_variant(device.max_group).ok_or_else(|| {
                error!(
                    Unsupported,
                    "the work-groups of {} are too small for the gpu style", device.name
                )
            }),
        }
    }
}
