//! clang, set up for one kind of processor.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{env, path};

use crate::Error;
use crate::tool::Settings;

pub(crate) const VARIABLE: &str = "GALILEO_CLANG";

/// What clang is to write.
#[derive(Clone, Copy)]
pub(crate) enum Product {
    Preprocessed,
    Object,
    /// An object that has been through the linker.
    Linked,
    Assembly,
    Bitcode,
    Ir,
    /// IR that names each kernel's arguments, and is not worth optimising.
    Declarations,
}

#[derive(Clone)]
pub(crate) struct Clang {
    pub path: PathBuf,
    pub flags: Vec<OsString>,
}

/// The program that the environment variable names, else the one called `usual`.
pub(crate) fn find_program(variable: &str, usual: &str) -> Option<PathBuf> {
    path::absolute(which::which(env::var_os(variable).unwrap_or(usual.into())).ok()?).ok()
}

impl Clang {
    /// clang 19, with these flags.
    pub fn find(target: &str, flags: &[&str]) -> Result<Self, Error> {
        let path = find_program(VARIABLE, "clang-19").ok_or_else(|| Error::MissingTool {
            target: target.into(),
            tool: "clang 19",
            advice: "install the package clang-19, or set GALILEO_CLANG to its path",
        })?;
        Ok(Self { path, flags: flags.iter().map(Into::into).collect() })
    }

    pub fn for_this_cpu() -> Result<Self, Error> {
        let cpu = if cfg!(target_arch = "x86_64") { "-march=native" } else { "-mcpu=native" };
        Self::find("host", &["-cl-std=CL1.2", cpu])
    }

    pub fn compile(
        &self,
        source: &str,
        product: Product,
        settings: &Settings,
    ) -> Result<Vec<u8>, Error> {
        let mut command = Command::new(&self.path);
        command.args(&self.flags).arg(format!("-O{}", settings.optimization));
        command.arg(if settings.warn.is_some() { "-fno-caret-diagnostics" } else { "-w" });
        command.args(match product {
            Product::Preprocessed => &["-E"][..],
            Product::Object => &["-c"],
            Product::Linked => &[],
            Product::Assembly => &["-S"],
            Product::Bitcode => &["-c", "-emit-llvm"],
            Product::Ir => &["-S", "-emit-llvm"],
            Product::Declarations => &["-S", "-emit-llvm", "-O0", "-cl-kernel-arg-info"],
        });
        settings.translate("clang", &mut command, ("p.cl", source.as_bytes()))
    }
}
