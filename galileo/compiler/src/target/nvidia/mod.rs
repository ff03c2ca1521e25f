//! NVIDIA binaries without a GPU: clang and libclc make PTX, and ptxas makes a cubin of it.

mod ptx;

use std::path::{self, PathBuf};
use std::process::Command;
use std::{env, fmt, fs};

use galileo_kernels::Features;
use galileo_kernels::target::BinaryTarget;
use galileo_kernels::target::nvidia::HOPPER_FEATURES;

use crate::Error;
use crate::clang::{Clang, Product, find_program};
use crate::tool::{Settings, run};

pub(crate) const LIBCLC_VARIABLE: &str = "GALILEO_LIBCLC";
pub(crate) const PTXAS_VARIABLE: &str = "GALILEO_PTXAS";

/// The devices of `sm_90a`.
const HOPPER: BinaryTarget = BinaryTarget::Cubin { major: 9, minor: 0, exact: true };

const CLANG_FLAGS: &[&str] =
    &["-cl-std=CL1.2", "-cl-fp32-correctly-rounded-divide-sqrt", "--target=nvptx64-nvidia-nvcl"];

/// The assemblers of CUDA 12.8 and 12.9 refuse this.
const LARGE_LOCAL_PROBE: &str =
    "kernel void probe(global int *x) { local volatile int cells[40000]; *x = cells[*x]; }";

/// A GPU generation, such as `sm_80`, or `sm_90a` with the features of that chip alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Architecture {
    pub major: u32,
    minor: u32,
    exact: bool,
}

impl Architecture {
    const AMPERE: Self = Self { major: 8, minor: 0, exact: false };

    pub fn parse(name: &str) -> Option<Self> {
        let rest = name.strip_prefix("sm_")?;
        let digits = rest.strip_suffix('a').unwrap_or(rest);
        let number: u32 = digits.parse().ok()?;
        Some(Self { major: number / 10, minor: number % 10, exact: digits != rest })
    }

    /// The best architecture for a GPU of this compute capability.
    pub fn native((major, minor): (u32, u32)) -> Self {
        Self { major, minor, exact: (major, minor) == (9, 0) }
    }

    /// The version of its PTX. Drivers from 520 on take 7.8, and Hopper's tensor maps need 8.3.
    fn ptx_feature(self) -> &'static str {
        if self.for_clang().exact { "+ptx83" } else { "+ptx78" }
    }

    /// The architecture that clang is asked for. It knows none after Hopper, and ptxas assembles
    /// older PTX for newer chips.
    fn for_clang(self) -> Self {
        if self.major > 9 { Self::AMPERE } else { self }
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}{}{}", self.major, self.minor, if self.exact { "a" } else { "" })
    }
}

pub(crate) struct Toolchain {
    pub architecture: Architecture,
    pub clang: Clang,
    ptxas: Option<PathBuf>,
    versions: String,
    /// Whether it makes `sm_90a` binaries with more than 48 KB of local memory.
    has_large_local: bool,
}

impl Toolchain {
    pub fn for_ptx() -> Result<Self, Error> {
        Self::find("ptx", Architecture::AMPERE, false)
    }

    pub fn for_cubins(architecture: Architecture) -> Result<Self, Error> {
        Self::find(&architecture.to_string(), architecture, true)
    }

    fn find(target: &str, architecture: Architecture, assembles: bool) -> Result<Self, Error> {
        let missing = |tool, advice| Error::MissingTool { target: target.into(), tool, advice };
        let mut clang = Clang::find(target, CLANG_FLAGS)?;
        let libclc = env::var_os(LIBCLC_VARIABLE).filter(|path| !path.is_empty());
        let libclc = path::absolute(libclc.unwrap_or("/usr/lib/clc/nvptx64--nvidiacl.bc".into()))?;
        let library = fs::read(&libclc).map_err(|_| {
            let advice = "install the package libclc-19, or set GALILEO_LIBCLC to the path of \
                          nvptx64--nvidiacl.bc";
            missing("libclc", advice)
        })?;
        let ptxas = assembles.then(|| find_program(PTXAS_VARIABLE, "ptxas").ok_or(()));
        let ptxas = ptxas.transpose().map_err(|()| {
            let advice = "install the CUDA toolkit or the Python package nvidia-cuda-nvcc, \
                          and put it on PATH or set GALILEO_PTXAS to its path";
            missing("ptxas", advice)
        })?;

        let mut versions = blake3::hash(&library).to_string();
        for tool in std::iter::once(&clang.path).chain(&ptxas) {
            versions += &run(&tool.display().to_string(), Command::new(tool).arg("--version"))?;
        }
        clang.flags.extend(
            ["-Xclang", "-target-feature", "-Xclang", architecture.ptx_feature()].map(Into::into),
        );
        // Clang would take the version of a CUDA toolkit that it finds, if that is later.
        clang.flags.extend((!architecture.for_clang().exact).then(|| "--cuda-path=/".into()));
        clang.flags.push(format!("-march={}", architecture.for_clang()).into());
        clang.flags.extend(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"].map(Into::into));
        clang.flags.push(libclc.into());
        let mut tools = Self { architecture, clang, ptxas, versions, has_large_local: false };
        tools.has_large_local = tools.binary_target() == HOPPER
            && tools.compile(LARGE_LOCAL_PROBE, &Settings::BUILT_IN).is_ok();
        Ok(tools)
    }

    pub fn target_name(&self) -> String {
        if self.ptxas.is_some() { self.architecture.to_string() } else { "ptx".into() }
    }

    pub fn binary_target(&self) -> BinaryTarget {
        let Architecture { major, minor, exact } = self.architecture;
        if self.ptxas.is_some() {
            BinaryTarget::Cubin { major, minor, exact }
        } else {
            BinaryTarget::Ptx
        }
    }

    /// What its binaries can use beyond their variant's baseline.
    pub fn features(&self) -> Features {
        HOPPER_FEATURES.when(self.has_large_local)
    }

    pub fn warning(&self) -> Option<&'static str> {
        (self.binary_target() == HOPPER && !self.has_large_local).then_some(
            "this ptxas refuses large local arrays, so sm_90a will lack its fastest matmul and \
             FFT kernels: use the ptxas of CUDA 13 or 12.6",
        )
    }

    pub fn identity(&self) -> String {
        format!(
            "{} {CLANG_FLAGS:?} {} {}",
            self.target_name(),
            self.architecture.ptx_feature(),
            self.versions
        )
    }

    pub fn ptx(&self, source: &str, settings: &Settings) -> Result<String, Error> {
        let assembly = self.clang.compile(source, Product::Assembly, settings)?;
        Ok(ptx::amend(&String::from_utf8_lossy(&assembly)))
    }

    pub fn compile(&self, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        let assembly = self.ptx(source, settings)?;
        let Some(ptxas) = &self.ptxas else { return Ok(assembly.into_bytes()) };
        let mut command = Command::new(ptxas);
        command.arg(format!("-arch={}", self.architecture));
        command.arg(format!("-O{}", settings.optimization));
        settings.translate("ptxas", &mut command, ("p.ptx", assembly.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        for name in ["sm_75", "sm_90a", "sm_120"] {
            assert_eq!(Architecture::parse(name).unwrap().to_string(), name);
        }
        assert_eq!(Architecture::parse("sm_90; ls"), None);
        assert_eq!(Architecture::native((9, 0)).to_string(), "sm_90a");
    }
}
