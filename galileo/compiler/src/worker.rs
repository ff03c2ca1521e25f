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
use galileo_kernels::module::Signature;
use tempfile::TempDir;

use crate::Error;
use crate::driver::{self, Program};
use crate::module::reflect;
use crate::target::{WorkerPass, worker_settings};
use crate::tool::Settings;

const FLAG: &str = "--galileo-compile-worker";

static CAN_SERVE: AtomicBool = AtomicBool::new(false);

/// All that a worker's binary of a built-in program depends on apart from its source.
pub(crate) fn identity(facts: &DeviceFacts) -> String {
    let fingerprint = facts.fingerprint(facts.kernel_variant());
    format!("{fingerprint} {} {}", facts.build_options(), worker_settings())
}

/// Runs a worker for one `pass`. Its driver keeps its work in `cache`.
fn start(
    (task, device): (&str, usize),
    (cache, pass): (&TempDir, &WorkerPass),
    source: &str,
    settings: &Settings,
) -> Result<Vec<u8>, Error> {
    let mut command = Command::new(env::current_exe()?);
    command.args([FLAG, task, &device.to_string(), &settings.optimization.to_string()]);
    pass.configure(&mut command, cache.path());
    settings.translate("the driver's compiler", &mut command, ("p.cl", source.as_bytes()))
}

/// Has the driver of device number `device` compile `source`.
pub(crate) fn compile(device: usize, source: &str, settings: &Settings) -> Result<Vec<u8>, Error> {
    let cache = tempfile::tempdir()?;
    let task = if settings.warn.is_some() { "compile-and-warn" } else { "compile" };
    let passes = match settings.groups {
        Some(groups) => WorkerPass::for_groups(&driver::devices()[device].facts, groups),
        None => vec![WorkerPass::built_in()],
    };
    passes
        .iter()
        .try_fold(Vec::new(), |_, pass| start((task, device), (&cache, pass), source, settings))
}

/// Has that driver describe the kernels in `source`.
pub(crate) fn describe(
    device: usize,
    source: &str,
    settings: &Settings,
) -> Result<Vec<Signature>, Error> {
    let cache = tempfile::tempdir()?;
    let bytes = start(("describe", device), (&cache, &WorkerPass::built_in()), source, settings)?;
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
