//! Lists the templates for `src/template.rs`, each under the name by which `#include` finds it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The folders that names start from. `compile_flags.txt` gives an editor the same ones.
const ROOTS: [&str; 3] = ["cl", "src/families", "src/target"];

fn list(folder: &Path, prefix: &str, templates: &mut Vec<(String, PathBuf)>) {
    for entry in fs::read_dir(folder).expect("the sources are readable").flatten() {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{name}/"), templates);
        } else if name.ends_with(".cl") && !name.contains("defaults") {
            templates.push((name, entry.path()));
        }
    }
}

fn main() {
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let (mut templates, mut text) = (Vec::new(), String::new());
    for root in ROOTS {
        println!("cargo::rerun-if-changed={root}");
        list(&folder("CARGO_MANIFEST_DIR").join(root), "", &mut templates);
    }
    templates.sort();
    for (name, path) in templates {
        writeln!(text, "({name:?}, include_str!({path:?})),").expect("a string takes any text");
    }
    let path = folder("OUT_DIR").join("templates.rs");
    fs::write(path, format!("&[{text}]")).expect("OUT_DIR is writable");
}
