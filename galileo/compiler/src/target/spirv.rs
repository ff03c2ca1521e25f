//! SPIR-V: clang makes LLVM bitcode, llvm-spirv translates it, and spirv-val checks the result.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use galileo_kernels::KernelVariant;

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
    /// The variant of built-in kernels that it is for.
    pub kernel_variant: Option<KernelVariant>,
    pub has_fp64: bool,
    translator: PathBuf,
    validator: PathBuf,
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
        Ok(Self {
            clang,
            kernel_variant: None,
            has_fp64: true,
            translator,
            validator: find_tool("spirv-val")?,
            versions,
        })
    }

    pub fn in_variant(&self, kernel_variant: KernelVariant) -> Self {
        let mut tools = Self { kernel_variant: Some(kernel_variant), ..self.clone() };
        tools
            .clang
            .flags
            .extend((kernel_variant != KernelVariant::Gpu).then(|| "-DIS_FOR_REAL_CPU".into()));
        tools
    }

    /// For the portable GPU kernels, on a device that must see no double.
    pub fn without_fp64(&self) -> Self {
        let mut tools = Self { has_fp64: false, ..self.in_variant(KernelVariant::Gpu) };
        tools.clang.flags.extend(["-Xclang", "-cl-ext=-cl_khr_fp16,-cl_khr_fp64"].map(Into::into));
        tools
    }

    pub fn target_name(&self) -> String {
        let lack = if self.has_fp64 { "" } else { ", no fp64" };
        self.kernel_variant
            .map_or("spirv".into(), |kernel_variant| format!("spirv ({kernel_variant}{lack})"))
    }

    pub fn identity(&self) -> String {
        format!("spirv {:?} {TRANSLATOR_FLAGS:?} {}", self.clang.flags, self.versions)
    }

    pub fn compile(&self, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
        let ir = self.clang.compile(source, Product::Ir, settings)?;
        let ir = spread_conditions(&String::from_utf8_lossy(&ir));
        let mut command = Command::new(&self.clang.path);
        command.args(&self.clang.flags).args(["-w", "-c", "-emit-llvm"]);
        let bitcode = settings.translate("clang", &mut command, ("p.ll", ir.as_bytes()))?;
        let mut command = Command::new(&self.translator);
        command.args(TRANSLATOR_FLAGS);
        let binary = settings.translate("llvm-spirv", &mut command, ("p.bc", &bitcode))?;
        // A driver may crash on SPIR-V that is not valid.
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, &binary)?;
        let mut command = Command::new(&self.validator);
        (settings.log)(&format!("{:?}", command.arg(file.path())));
        run("spirv-val", &mut command)?;
        Ok(binary)
    }

    /// The assembly text of a SPIR-V binary.
    pub fn disassemble(binary: &[u8], settings: &Settings) -> Result<Vec<u8>, Error> {
        let mut command = Command::new(find_tool("spirv-dis")?);
        settings.translate("spirv-dis", &mut command, ("p.spv", binary))
    }
}

/// Before SPIR-V 1.4, a choice between vectors needs a condition for each lane, which llvm-spirv
/// does not see to.
fn spread_conditions(ir: &str) -> String {
    let spread = |number: usize, line: &str| {
        let (result, operands) = line.split_once(" = select i1 ")?;
        let (condition, choices) = operands.split_once(", ")?;
        let lanes = choices.strip_prefix('<')?.split_once(" x ")?.0;
        let (mask, one, all) =
            (format!("<{lanes} x i1>"), format!("%one.{number}"), format!("%all.{number}"));
        Some(format!(
            "{one} = insertelement {mask} undef, i1 {condition}, i32 0\n\
             {all} = shufflevector {mask} {one}, {mask} undef, <{lanes} x i32> zeroinitializer\n\
             {result} = select {mask} {all}, {choices}"
        ))
    };
    let lines = ir.split_inclusive('\n').enumerate();
    lines.map(|(number, line)| spread(number, line).unwrap_or_else(|| line.into())).collect()
}

fn find_tool(tool: &'static str) -> Result<PathBuf, Error> {
    let advice = "install the package spirv-tools";
    which::which(tool).map_err(|_| Error::MissingTool { target: "spirv".into(), tool, advice })
}
