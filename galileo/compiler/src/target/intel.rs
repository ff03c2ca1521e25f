//! Intel GPU binaries without a GPU, from `ocloc`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use galileo_kernels::target::BinaryTarget;
use galileo_kernels::target::intel::{OPTIONS, design_version};

use crate::Error;
use crate::clang::find_program;
use crate::driver::optimization_option;
use crate::tool::{Settings, run};

pub(crate) const OCLOC_VARIABLE: &str = "GALILEO_OCLOC";

/// What a target has before ocloc's name for its device.
pub(crate) const PREFIX: &str = "intel-";

const LARGE_REGISTERS: &str = "-cl-intel-256-GRF-per-thread";
const FIRST_WITH_LARGE_REGISTERS: u32 = design_version(12, 50);

const FP64_PROBE: &str =
    "#ifndef cl_khr_fp64\n#error\n#endif\nkernel void probe(global double *x) { *x += 1; }";

pub(crate) struct Toolchain {
    /// Such as `acm-g10`.
    device: String,
    ocloc: PathBuf,
    design_version: u32,
    pub has_fp64: bool,
    version: String,
}

impl Toolchain {
    pub fn find(device: &str) -> Result<Self, Error> {
        let target = format!("{PREFIX}{device}");
        let advice = "install the package intel-opencl-icd or intel-ocloc, as `make intel` does, or \
                      set GALILEO_OCLOC to its path";
        let ocloc = find_program(OCLOC_VARIABLE, "ocloc").ok_or(Error::MissingTool {
            target,
            tool: "ocloc",
            advice,
        })?;

        // It prints each design that the name stands for, as architecture.release.revision.
        let is_name = device.starts_with(char::is_alphabetic);
        let listed = is_name.then(|| run("ocloc", Command::new(&ocloc).args(["ids", device])).ok());
        let version = |line: &str| {
            let (architecture, rest) = line.trim().split_once('.')?;
            Some(design_version(architecture.parse().ok()?, rest.split_once('.')?.0.parse().ok()?))
        };
        let mut designs: Vec<_> =
            listed.flatten().unwrap_or_default().lines().filter_map(version).collect();
        designs.dedup();
        let [design_version] = designs[..] else {
            return Err(Error::Input(format!(
                "{device:?} is not one of ocloc's devices, such as tgllp, acm-g10 or pvc"
            )));
        };
        let folder = tempfile::tempdir()?;
        run(
            "ocloc",
            Command::new(&ocloc).args(["query", "OCL_DRIVER_VERSION"]).current_dir(&folder),
        )?;
        let version = fs::read_to_string(folder.path().join("OCL_DRIVER_VERSION"))?;
        let mut tools =
            Self { device: device.into(), ocloc, design_version, has_fp64: false, version };
        tools.has_fp64 = tools.compile(FP64_PROBE, &Settings::BUILT_IN).is_ok();
        Ok(tools)
    }

    pub fn target_name(&self) -> String {
        format!("{PREFIX}{}", self.device)
    }

    pub fn binary_target(&self) -> BinaryTarget {
        BinaryTarget::Zebin { design_version: self.design_version, has_fp64: self.has_fp64 }
    }

    pub fn identity(&self) -> String {
        format!("{} {OPTIONS} {LARGE_REGISTERS} {}", self.target_name(), self.version)
    }

    /// A built-in program that does not fit in the usual registers gets twice as many, on the designs
    /// that have them.
    pub fn compile(&self, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        if settings.groups.is_some() {
            return self.compile_with(source, optimization_option(settings.optimization), settings);
        }
        let usual = self.compile_with(source, OPTIONS, settings)?;
        if scratch_bytes(&usual) == 0 || self.design_version < FIRST_WITH_LARGE_REGISTERS {
            return Ok(usual);
        }
        let large = self.compile_with(source, &format!("{OPTIONS} {LARGE_REGISTERS}"), settings)?;
        // They halve the threads that run at once, so they must save much.
        Ok(if 2 * scratch_bytes(&large) < scratch_bytes(&usual) { large } else { usual })
    }

    /// The binary holds no SPIR-V, from which a driver might quietly compile it again.
    fn compile_with(&self, source: &str, own: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("p.cl"), source)?;
        let mut command = Command::new(&self.ocloc);
        command.args(["compile", "-file", "p.cl", "-device", &self.device, "--format", "zebin"]);
        command.args(["-exclude_ir", "-output", "output", "-output_no_suffix", "-options"]);
        command.arg(format!("-cl-fp32-correctly-rounded-divide-sqrt {own}")).current_dir(&folder);
        (settings.log)(&format!("{command:?}"));
        let printed = run("ocloc", &mut command)?;
        settings.warn.inspect(|warn| warn(&printed));
        // Later releases add the suffix all the same.
        let path = ["output", "output.bin"].map(|name| folder.path().join(name));
        Ok(fs::read(path.iter().find(|path| path.exists()).unwrap_or(&path[0]))?)
    }
}

/// The memory that the kernels of a binary take for private arrays and spills, from its metadata.
fn scratch_bytes(binary: &[u8]) -> usize {
    let size = |buffer: &str| {
        buffer.split_once("size:")?.1.split_whitespace().next()?.parse::<usize>().ok()
    };
    String::from_utf8_lossy(binary).split(" usage: ").skip(1).filter_map(size).sum()
}
