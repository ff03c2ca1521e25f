//! Fills the build cache with what the library's build script will ask for. Cargo hides a build
//! script's output, so `make` runs this first to show progress.
//!
//! With the arguments `--source PROGRAM`, prints that program's source for the first target. With
//! `--binaries FOLDER`, writes each binary to `FOLDER/TARGET/PROGRAM`.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use galileo_compiler::{Progress, build_pack, first_target_source, serve_if_worker};
use galileo_kernels::Program;
use galileo_kernels::pack::Pack;

fn precompile() -> Result<Vec<u8>, String> {
    let triple = env::var("CARGO_BUILD_TARGET").unwrap_or(env!("TRIPLE").into());
    let pack = build_pack(&triple, |Progress { done, total, program, target }| {
        eprintln!("  [{done:>3}/{total}] {program} for {target}");
    })
    .map_err(|error| error.to_string())?;
    for warning in &pack.warnings {
        eprintln!("warning: {warning}");
    }
    let linked: usize = pack.objects.iter().map(|object| object.bytes.len()).sum();
    let megabytes = (pack.bytes.len() + linked) as f64 / 1e6;
    println!(
        "{} kernels in {} programs ({megabytes:.1} MB); {} programs compiled, the rest cached",
        pack.kernels, pack.programs, pack.compiled
    );
    Ok(pack.bytes)
}

fn write_binaries(folder: &Path) -> Result<(), String> {
    let bytes = precompile()?;
    let pack = Pack::open(&bytes).ok_or("the pack cannot be read")?;
    for section in &pack.sections {
        let folder = folder.join(&section.target);
        fs::create_dir_all(&folder).map_err(|error| error.to_string())?;
        for name in Program::all().map(|program| program.to_string()) {
            if let Some(binary) = pack.binary(section, &name) {
                fs::write(folder.join(name), binary).map_err(|error| error.to_string())?;
            }
        }
    }
    Ok(())
}

fn print_source(name: &str) -> Result<(), String> {
    let program = Program::all().find(|program| program.to_string() == name);
    let program = program.ok_or_else(|| format!("there is no program {name:?}"))?;
    let source = first_target_source(program).map_err(|error| error.to_string())?;
    print!("{}", source.ok_or("there is no target")?);
    Ok(())
}

fn main() -> ExitCode {
    serve_if_worker();
    let arguments: Vec<_> = env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [] => precompile().map(drop),
        [flag, folder] if flag == "--binaries" => write_binaries(Path::new(folder)),
        [flag, name] if flag == "--source" => print_source(name),
        _ => Err("usage: galileo-compiler [--source PROGRAM | --binaries FOLDER]".into()),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
