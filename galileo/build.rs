//! Compiles the kernels: binaries for `src/runtime/programs/embedded.rs`, and functions for
//! `src/runtime/native/programs.rs`. It also lists the devices whose drivers failed to.

use std::path::{Path, PathBuf};
use std::{env, fs};

use galileo_compiler::NativeObject;

/// Installing or removing a driver changes this folder.
const DRIVER_LIST: &str = "/etc/OpenCL/vendors";

/// Links `objects`, and gives the Rust that lists them.
fn link(objects: &[NativeObject], folder: &Path) -> String {
    let (mut archive, mut declarations, mut rows) =
        (cc::Build::new(), String::new(), String::new());
    for NativeObject { level, program, symbol, bytes } in objects {
        let path = folder.join(format!("{symbol}.o"));
        fs::write(&path, bytes).expect("OUT_DIR is writable");
        archive.object(path);
        declarations += &format!("fn {symbol}(kernel: usize) -> Option<Entry>;\n");
        rows += &format!("(Level::{level:?}, \"{program}\", {symbol}),\n");
    }
    if !objects.is_empty() {
        archive.compile("galileo_native");
    }
    format!("{{ unsafe extern \"C\" {{ {declarations} }} &[{rows}] }}")
}

fn main() {
    galileo_compiler::serve_if_worker();
    for variable in galileo_compiler::BUILD_VARIABLES {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    if Path::new(DRIVER_LIST).exists() {
        println!("cargo::rerun-if-changed={DRIVER_LIST}");
    }

    let triple = env::var("TARGET").expect("cargo sets TARGET");
    let pack = galileo_compiler::build_pack(&triple, |_| {}).unwrap_or_else(|error| {
        eprintln!("{error}");
        std::process::exit(1)
    });
    for warning in &pack.warnings {
        println!("cargo::warning={warning}");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("native.rs"), link(&pack.objects, &folder)).expect("OUT_DIR is writable");
    fs::write(folder.join("programs.pack"), pack.bytes).expect("OUT_DIR is writable");
    let lines = pack.failed_devices.iter().map(|it| format!("{} {}\n", it.fingerprint, it.reason));
    fs::write(folder.join("failed_devices.txt"), lines.collect::<String>())
        .expect("OUT_DIR is writable");
}
