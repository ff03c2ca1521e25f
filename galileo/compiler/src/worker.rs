//! Runs an OpenCL driver's compiler as a child process.
//!
//! A driver compiles inside the process that calls it, one program at a time, and reads its
//! settings from the environment. So the running executable starts a copy of itself for each
//! program, which [`serve_if_worker`] turns into a compiler.

use std::ffi::OsStr;
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs};

use galileo_kernels::DeviceFacts;
use galileo_kernels::module::{Group, Signature};
use tempfile::TempDir;

use crate::Error;
use crate::driver::{self, Program, pocl};
use crate::module::reflect;
use crate::tool::Settings;

const FLAG: &str = "--galileo-compile-worker";

/// Without this, PoCL's binary holds no machine code for a launch, and the first one runs LLVM
/// and the linker. It covers what the CPU skeletons use: groups of one, in small grids.
const POCL_SPECIALIZE: (&str, &str) = ("POCL_BINARY_SPECIALIZE_WG", pocl::CPU_LAUNCH);

static CAN_SERVE: AtomicBool = AtomicBool::new(false);

/// All that a worker's binary of a built-in program depends on apart from its source.
pub(crate) fn identity(facts: &DeviceFacts) -> String {
    format!("{} {} {POCL_SPECIALIZE:?}", facts.fingerprint(facts.style()), facts.build_options())
}

/// Runs a worker whose PoCL keeps its work in `cache`, and makes these `variants` of each kernel.
fn start(
    (task, device): (&str, usize),
    (cache, variants): (&TempDir, &str),
    source: &str,
    settings: &Settings,
) -> Result<Vec<u8>, Error> {
    let mut command = Command::new(env::current_exe()?);
    command.args([FLAG, task, &device.to_string(), &settings.optimization.to_string()]);
    command.env(POCL_SPECIALIZE.0, variants);
    command.env("POCL_KERNEL_CACHE", "1").env("POCL_CACHE_DIR", cache.path());
    settings.translate("the driver's compiler", &mut command, ("p.cl", source.as_bytes()))
}

/// Has the driver of device number `device` compile `source`.
pub(crate) fn compile(device: usize, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
    let cache = tempfile::tempdir()?;
    let task = if settings.warn.is_some() { "compile-and-warn" } else { "compile" };
    let pass = |variants: &str| start((task, device), (&cache, variants), source, settings);
    let groups = settings.groups.filter(|_| driver::devices()[device].facts.is_pocl());
    let Some(groups) = groups else { return pass(POCL_SPECIALIZE.1) };
    // Each group has code with and without an offset, and for small and large ranges. One process
    // makes it for only one size of range, but its binary holds all that is in its cache.
    let variants = |range: &str| {
        let both = |&[x, y, z]: &Group| format!("{x}-{y}-{z}{range},{x}-{y}-{z}-goffs0{range}");
        groups.iter().map(both).collect::<Vec<_>>().join(",")
    };
    pass(&variants("-smallgrid"))?;
    pass(&variants(""))
}

/// Has that driver describe the kernels in `source`.
pub(crate) fn describe(
    device: usize,
    source: &str,
    settings: &Settings,
) -> Result<Vec<Signature>, Error> {
    let cache = tempfile::tempdir()?;
    let bytes = start(("describe", device), (&cache, POCL_SPECIALIZE.1), source, settings)?;
    let answer: Result<_, String> =
        postcard::from_bytes(&bytes).expect("a worker is this same executable");
    answer.map_err(Error::Input)
}

/// Whether this executable can be its own worker.
pub fn has_workers() -> bool {
    CAN_SERVE.load(Ordering::Relaxed)
}

/// Has a worker compile a built-in program for device number `device`. It needs [`has_workers`].
pub fn compile_in_worker(device: usize, source: &str) -> Result<Vec<u8>, Error> {
    compile(device, source, &Settings::BUILT_IN)
}

fn serve(task: &OsStr, device: &driver::Device, level: u8, source: &str) -> Result<Vec<u8>, Error> {
    let context = device.create_context()?;
    let options = driver::optimization_option(level);
    if task == "compile-and-warn" {
        let (program, log) = Program::with_warnings(&context, device, source, options)?;
        eprintln!("{log}");
        return Ok(program.binary()?);
    }
    if task == "compile" {
        return Ok(Program::from_source(&context, device, source, options)?.binary()?);
    }
    let answer = match reflect::signatures(&reflect::Driver { context, device }, source) {
        Err(Error::Input(message)) => Err(message),
        other => Ok(other?),
    };
    Ok(postcard::to_stdvec(&answer).expect("signatures always serialise"))
}

/// If this process was started as a worker, does the work and exits. Every executable that
/// compiles for the `host` target must call this first.
pub fn serve_if_worker() {
    CAN_SERVE.store(true, Ordering::Relaxed);
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [flag, task, device, level, input, _, output] = &arguments[..] else { return };
    if flag != FLAG {
        return;
    }
    let [device, level] = [device, level].map(|number| {
        number.to_str().and_then(|text| text.parse::<u8>().ok()).expect("the parent gave a number")
    });
    let device = &driver::devices()[usize::from(device)];
    let work = || -> Result<(), Error> {
        Ok(fs::write(output, serve(task, device, level, &fs::read_to_string(input)?)?)?)
    };
    process::exit(work().inspect_err(|error| eprintln!("{error}")).map_or(1, |()| 0));
}
