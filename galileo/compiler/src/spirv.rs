//! SPIR-V: clang makes LLVM bitcode, and llvm-spirv translates it.

use std::path::PathBuf;
use std::process::Command;

use galileo_kernels::Style;

use crate::Error;
use crate::clang::{Clang, Product, find_program};
use crate::tool::{Settings, run};

pub(crate) const TRANSLATOR_VARIABLE: &str = "GALILEO_LLVM_SPIRV";
pub(crate) const CLANG_VARIABLE: &str = "GALILEO_SPIRV_CLANG";

/// LLVM's passes make integer widths that SPIR-V lacks, and the driver runs its own anyway.
const CLANG_FLAGS: &[&str] = &[
    "-cl-std=CL1.2",
    "--target=spir64",
    "-Xclang",
    "-disable-llvm-passes",
    "-Xclang",
    "-cl-ext=-cl_khr_fp16",
];

/// OpenCL 2.1 and `cl_khr_il_program` promise no later version.
const TRANSLATOR_FLAGS: &[&str] = &["--spirv-max-version=1.0"];

#[derive(Clone)]
pub(crate) struct Toolchain {
    pub clang: Clang,
    /// The style of built-in kernels that it is for.
    pub style: Option<Style>,
    translator: PathBuf,
    versions: String,
}

impl Toolchain {
    /// The newest translator that has a clang of its own version, whose bitcode alone it reads.
    pub fn find() -> Result<Self, Error> {
        let pair = |version| {
            let translator = find_program(TRANSLATOR_VARIABLE, &format!("llvm-spirv-{version}"))?;
            Some((translator, find_program(CLANG_VARIABLE, &format!("clang-{version}"))?))
        };
        let (translator, path) = (15..=22).rev().find_map(pair).ok_or(Error::MissingTool {
            target: "spirv".into(),
            tool: "llvm-spirv with a clang of the same version",
            advice: "install packages such as llvm-spirv-15 and clang-15, or set \
                     GALILEO_LLVM_SPIRV and GALILEO_SPIRV_CLANG to their paths",
        })?;
        let versions = run("clang", Command::new(&path).arg("--version"))?
            + &run("llvm-spirv", Command::new(&translator).arg("--version"))?;
        let clang = Clang { path, flags: CLANG_FLAGS.iter().map(Into::into).collect() };
        Ok(Self { clang, style: None, translator, versions })
    }

    pub fn in_style(&self, style: Style) -> Self {
        let mut tools = Self { style: Some(style), ..self.clone() };
        tools.clang.flags.extend((style != Style::Gpu).then(|| "-DIS_FOR_REAL_CPU".into()));
        tools
    }

    pub fn target_name(&self) -> String {
        self.style.map_or("spirv".into(), |style| format!("spirv ({style})"))
    }

    pub fn identity(&self) -> String {
        format!("spirv {:?} {TRANSLATOR_FLAGS:?} {}", self.clang.flags, self.versions)
    }

    pub fn compile(&self, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        let bitcode = self.clang.compile(source, Product::Bitcode, settings)?;
        let mut command = Command::new(&self.translator);
        settings.translate("llvm-spirv", command.args(TRANSLATOR_FLAGS), ("p.bc", &bitcode))
    }

    /// The assembly text of a SPIR-V binary.
    pub fn disassemble(binary: &[u8], settings: &Settings) -> Result<Vec<u8>, Error> {
        let tool = which::which("spirv-dis").map_err(|_| Error::MissingTool {
            target: "spirv".into(),
            tool: "spirv-dis",
            advice: "install the package spirv-tools",
        })?;
        settings.translate("spirv-dis", &mut Command::new(tool), ("p.spv", binary))
    }
}
