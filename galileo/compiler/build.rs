//! Lets programs link without OpenCL's development package.
//!
//! The `ocl` crate asks the linker for `-lOpenCL`, though Galileo calls none of its functions. This
//! answers with a linker script. The script names the loader, because a
//! program that depends on Galileo may call OpenCL itself, and its `-lOpenCL` finds the script too.
//! Without a loader, and on Windows, the answer is an empty archive. macOS always has the framework.

use std::path::PathBuf;
use std::{env, fs};

const EMPTY_ARCHIVE: &str = "!<arch>\n";

fn main() {
    println!("cargo::rustc-env=TRIPLE={}", env::var("TARGET").expect("cargo sets TARGET"));
    println!("cargo::rerun-if-env-changed=LIBRARY_PATH");
    // `cargo run` lets `dlopen` search this folder, so the script is not named `libOpenCL.so`.
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let answer_with = |name: &str, contents: &str| {
        fs::write(folder.join(name), contents).expect("OUT_DIR is writable");
        println!("cargo::rustc-link-search=native={}", folder.display());
    };
    match env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" => {}
        "windows" => {
            return ["libOpenCL.a", "OpenCL.lib"]
                .iter()
                .for_each(|it| answer_with(it, EMPTY_ARCHIVE));
        }
        _ => return,
    }
    // The compiler prints a library's full path, or only its name if it has no such file.
    let mut compiler = cc::Build::new().get_compiler().to_command();
    let answer = compiler.arg("-print-file-name=libOpenCL.so.1").output().expect("cc runs");
    let loader = PathBuf::from(String::from_utf8_lossy(&answer.stdout).trim());
    let script = if loader.is_absolute() {
        println!("cargo::rerun-if-changed={}", loader.display());
        format!("INPUT(AS_NEEDED(\"{}\"))\n", loader.display())
    } else {
        EMPTY_ARCHIVE.into()
    };
    answer_with("libOpenCL.a", &script);
}
