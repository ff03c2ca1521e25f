//! Compiles the kernels, for `src/runtime/embedded.rs` to embed.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Installing or removing a driver changes this folder.
const DRIVER_LIST: &str = "/etc/OpenCL/vendors";

fn main() {
    galileo_compiler::serve_if_worker();
    for variable in galileo_compiler::BUILD_VARIABLES {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    if Path::new(DRIVER_LIST).exists() {
        println!("cargo::rerun-if-changed={DRIVER_LIST}");
    }

    let pack = galileo_compiler::build_pack(|_| {}).unwrap_or_else(|error| {
        eprintln!("{error}");
        std::process::exit(1)
    });
    for warning in &pack.warnings {
        println!("cargo::warning={warning}");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("programs.pack"), pack.bytes).expect("OUT_DIR is writable");
}
