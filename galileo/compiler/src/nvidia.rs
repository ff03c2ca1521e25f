//! NVIDIA binaries without a GPU: clang and libclc make PTX, and ptxas makes a cubin of it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs};

use galileo_kernels::pack::Audience;

use crate::Error;
use crate::worker::run;

pub(crate) const CLANG_VARIABLE: &str = "GALILEO_CLANG";
pub(crate) const LIBCLC_VARIABLE: &str = "GALILEO_LIBCLC";
pub(crate) const PTXAS_VARIABLE: &str = "GALILEO_PTXAS";

const CLANG_FLAGS: &[&str] = &[
    "-cl-std=CL1.2",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "--target=nvptx64-nvidia-nvcl",
    "-O3",
    "-S",
    "-Xclang",
    "-target-feature",
    "-Xclang",
    "+ptx83",
];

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
    clang: PathBuf,
    libclc: PathBuf,
    ptxas: Option<PathBuf>,
    versions: String,
    /// Whether it makes `sm_90a` binaries with more than 48 KB of local memory.
    pub has_large_local: bool,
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
        let setting = |variable, default: &str| env::var_os(variable).unwrap_or(default.into());

        let clang = which::which(setting(CLANG_VARIABLE, "clang-19")).map_err(|_| {
            missing("clang 19", "install the package clang-19, or set GALILEO_CLANG to its path")
        })?;
        let libclc = PathBuf::from(setting(LIBCLC_VARIABLE, "/usr/lib/clc/nvptx64--nvidiacl.bc"));
        let library = fs::read(&libclc).map_err(|_| {
            let advice = "install the package libclc-19, or set GALILEO_LIBCLC to the path of \
                          nvptx64--nvidiacl.bc";
            missing("libclc", advice)
        })?;
        let ptxas = assembles.then(|| which::which(setting(PTXAS_VARIABLE, "ptxas")));
        let ptxas = ptxas.transpose().map_err(|_| {
            let advice = "install the CUDA toolkit or the Python package nvidia-cuda-nvcc, \
                          and put it on PATH or set GALILEO_PTXAS to its path";
            missing("ptxas", advice)
        })?;

        let mut versions = blake3::hash(&library).to_string();
        for tool in std::iter::once(&clang).chain(&ptxas) {
            versions += &run(Command::new(tool).arg("--version"))?;
        }
        let mut tools =
            Self { architecture, clang, libclc, ptxas, versions, has_large_local: false };
        tools.has_large_local =
            tools.audience() == Audience::HOPPER && tools.compile(LARGE_LOCAL_PROBE).is_ok();
        Ok(tools)
    }

    pub fn target_name(&self) -> String {
        if self.ptxas.is_some() { self.architecture.to_string() } else { "ptx".into() }
    }

    pub fn audience(&self) -> Audience {
        let Architecture { major, minor, exact } = self.architecture;
        if self.ptxas.is_some() { Audience::Cubin { major, minor, exact } } else { Audience::Ptx }
    }

    pub fn identity(&self) -> String {
        format!("{} {CLANG_FLAGS:?} {}", self.target_name(), self.versions)
    }

    pub fn compile(&self, source: &str) -> Result<Vec<u8>, Error> {
        let folder = tempfile::tempdir()?;
        let [cl, ptx, cubin] = ["p.cl", "p.ptx", "p.cubin"].map(|name| folder.path().join(name));
        let translate =
            |tool: &mut Command, from: &Path, to: &Path| run(tool.arg(from).arg("-o").arg(to));

        fs::write(&cl, source)?;
        let mut clang = Command::new(&self.clang);
        clang.args(CLANG_FLAGS).arg(format!("-march={}", self.architecture.for_clang()));
        clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(&self.libclc);
        translate(&mut clang, &cl, &ptx)?;

        let assembly = hoist_directives(&fs::read_to_string(&ptx)?);
        let Some(ptxas) = &self.ptxas else { return Ok(assembly.into_bytes()) };
        fs::write(&ptx, assembly)?;
        translate(Command::new(ptxas).arg(format!("-arch={}", self.architecture)), &ptx, &cubin)?;
        Ok(fs::read(cubin)?)
    }
}

/// Moves what follows each "kernel directive" comment in front of its kernel's body. OpenCL C has
/// no way to ask clang for a directive such as a limit on registers.
fn hoist_directives(ptx: &str) -> String {
    let mut pieces = ptx.split("\n{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for body in pieces {
        for (_, directive) in
            body.lines().filter_map(|line| line.split_once("// kernel directive:"))
        {
            text += &format!("\n{directive}");
        }
        text += &format!("\n{{{body}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_goes_before_the_body_of_its_own_kernel() {
        let ptx = ".entry a()\n{\n}\n.entry b()\n{\n\t// kernel directive: .maxnreg 64\n}";
        assert!(hoist_directives(ptx).starts_with(".entry a()\n{\n}\n.entry b()\n .maxnreg 64\n{"));
    }

    #[test]
    fn names_round_trip() {
        for name in ["sm_75", "sm_90a", "sm_120"] {
            assert_eq!(Architecture::parse(name).unwrap().to_string(), name);
        }
        assert_eq!(Architecture::parse("sm_90; ls"), None);
        assert_eq!(Architecture::native((9, 0)).to_string(), "sm_90a");
    }
}
