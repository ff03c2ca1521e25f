//! Compiles the kernels, for `src/runtime/programs/embedded.rs` to embed, and lists the devices
//! whose drivers failed to, for `src/runtime/device.rs`.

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
    let lines = pack.failed_devices.iter().map(|it| format!("{} {}\n", it.fingerprint, it.reason));
    fs::write(folder.join("failed_devices.txt"), lines.collect::<String>())
        .expect("OUT_DIR is writable");
}
