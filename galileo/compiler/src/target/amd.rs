//! AMD code objects without a GPU: clang compiles with ROCm's device libraries, and lld links.

use std::path::{self, PathBuf};
use std::process::Command;
use std::{env, fs};

use galileo_kernels::target::amd::OPTIONS;

use crate::Error;
use crate::clang::{Clang, Product};
use crate::tool::{Settings, run};

pub(crate) const LIBRARIES_VARIABLE: &str = "GALILEO_ROCM_LIBS";

const CLANG_FLAGS: &[&str] = &[
    "-cl-std=CL1.2",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "--target=amdgcn-amd-amdhsa",
    // A loop that stays rolled indexes its arrays in scratch memory.
    "-mllvm",
    "-pragma-unroll-threshold=1000000",
];

pub(crate) struct Toolchain {
    /// Such as `gfx90a` or `gfx11-generic`.
    pub processor: String,
    pub clang: Clang,
    versions: String,
}

/// Whether `name` has the form of a processor.
pub(crate) fn is_processor(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-';
    name.strip_prefix("gfx").is_some_and(|rest| !rest.is_empty() && rest.chars().all(is_plain))
}

impl Toolchain {
    pub fn find(processor: &str) -> Result<Self, Error> {
        let missing = |tool, advice| Error::MissingTool { target: processor.into(), tool, advice };
        let mut clang = Clang::find(processor, CLANG_FLAGS)?;
        let folder = env::var_os(LIBRARIES_VARIABLE).filter(|path| !path.is_empty());
        let folder =
            path::absolute(folder.map_or("/opt/rocm/amdgcn/bitcode".into(), PathBuf::from))?;
        let mut hasher = blake3::Hasher::new();
        for library in ["opencl.bc", "ocml.bc", "ockl.bc"] {
            hasher.update(&fs::read(folder.join(library)).map_err(|_| {
                let advice = "install rocm-device-libs 6.3 or 6.4, as `make amd` does, and set \
                              GALILEO_ROCM_LIBS to the folder that has ocml.bc";
                missing("ROCm's device libraries", advice)
            })?);
        }
        if !folder.join(format!("oclc_isa_version_{}.bc", &processor[3..])).exists() {
            return Err(Error::Input(format!(
                "ROCm's device libraries know no processor {processor}"
            )));
        }
        let linker = run("clang", Command::new(&clang.path).arg("-print-prog-name=ld.lld"))?;
        let versions = run("ld.lld", Command::new(linker.trim()).arg("--version"))
            .map_err(|_| missing("lld", "install the package lld-19"))?;
        let versions = format!(
            "{versions} {} {}",
            run("clang", Command::new(&clang.path).arg("--version"))?,
            hasher.finalize()
        );

        // Generic targets came with version 6, which ROCm loads from 6.4 on.
        let format = if processor.ends_with("generic") { 6 } else { 5 };
        let mut libraries = std::ffi::OsString::from("--rocm-device-lib-path=");
        libraries.push(folder);
        clang.flags.extend([
            format!("-mcpu={processor}").into(),
            format!("-mcode-object-version={format}").into(),
            libraries,
        ]);
        Ok(Self { processor: processor.into(), clang, versions })
    }

    pub fn identity(&self) -> String {
        format!("{} {CLANG_FLAGS:?} {OPTIONS} {}", self.processor, self.versions)
    }

    pub fn compile(&self, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        let mut clang = self.clang.clone();
        if settings.groups.is_none() {
            clang.flags.extend(OPTIONS.split(' ').map(Into::into));
        }
        clang.compile(source, Product::Linked, settings)
    }
}
