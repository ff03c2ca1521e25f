//! The plain forms of a compiled source, for reading or for other tools.

use strum::{Display, EnumString, VariantNames};

use super::{BuildTarget, nvidia, spirv};
use crate::Error;
use crate::clang::{Clang, Product};
use crate::tool::Settings;

/// A plain form of a compiled source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Form {
    /// NVIDIA's assembly text.
    Ptx,
    /// NVIDIA's machine code.
    Cubin,
    /// A SPIR-V binary.
    Spirv,
    /// LLVM bitcode.
    LlvmBc,
    /// LLVM's IR as text.
    LlvmIr,
    /// The target's assembly text.
    Asm,
    /// AMD's machine code: a linked HSA code object.
    Hsaco,
    /// Intel's machine code.
    Zebin,
}

impl Form {
    /// What such a file's name usually ends in.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Ptx => "ptx",
            Self::Cubin => "cubin",
            Self::Spirv => "spv",
            Self::LlvmBc => "bc",
            Self::LlvmIr => "ll",
            Self::Asm => "s",
            Self::Hsaco => "hsaco",
            Self::Zebin => "zebin",
        }
    }

    /// The target that it is made for unless one is named.
    pub(crate) fn usual_target(self) -> &'static str {
        match self {
            Self::Ptx => "ptx",
            Self::Spirv => "spirv",
            _ => "host",
        }
    }

    /// Refuses a target that has no such form.
    pub(crate) fn check(self, target: &BuildTarget) -> Result<(), Error> {
        let needed = match (self, target) {
            (Self::Ptx, BuildTarget::Nvidia(_))
            | (Self::Spirv, BuildTarget::Spirv(_))
            | (Self::Hsaco, BuildTarget::Amd(_))
            | (Self::Zebin, BuildTarget::Intel(_)) => return Ok(()),
            (Self::Ptx, _) => "ptx, or one such as sm_90a",
            (Self::Cubin, BuildTarget::Nvidia(tools)) if tools.binary_target().is_native() => {
                return Ok(());
            }
            (Self::Cubin, _) => "one such as sm_90a",
            (Self::Spirv, _) => "spirv",
            (Self::Hsaco, _) => "one such as gfx1100",
            (Self::Zebin, _) => "one such as intel-acm-g10",
            (Self::Asm | Self::LlvmBc | Self::LlvmIr, BuildTarget::Intel(_)) => {
                "one that clang compiles for"
            }
            _ => return Ok(()),
        };
        let name = target.name();
        Err(Error::Input(format!("the target {name} has no form {self}; that needs {needed}")))
    }

    pub(crate) fn of(
        self,
        source: &str,
        target: &BuildTarget,
        settings: &Settings,
    ) -> Result<Vec<u8>, Error> {
        let product = match (self, target) {
            (Self::Cubin | Self::Spirv | Self::Hsaco | Self::Zebin, _) => {
                return target.compile(source, settings);
            }
            (Self::Ptx | Self::Asm, BuildTarget::Nvidia(tools)) => {
                return nvidia::Toolchain::ptx(tools, source, settings).map(String::into_bytes);
            }
            (Self::Asm, BuildTarget::Spirv(tools)) => {
                return spirv::Toolchain::disassemble(&tools.compile(source, settings)?, settings);
            }
            (Self::Ptx | Self::Asm, _) => Product::Assembly,
            (Self::LlvmBc, _) => Product::Bitcode,
            (Self::LlvmIr, _) => Product::Ir,
        };
        let clang = target.clang().cloned().map_or_else(Clang::for_this_cpu, Ok)?;
        clang.compile(source, product, settings)
    }
}
