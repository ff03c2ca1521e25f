//! Runs compilers as child processes.
//!
//! An OpenCL driver compiles inside the process that calls it, one program at a time, and reads
//! its settings from the environment. So the running executable starts a copy of itself for each
//! program, which [`serve_if_worker`] turns into a compiler.

use std::path::Path;
use std::process::{self, Command};
use std::{env, fs};

use galileo_kernels::DeviceFacts;

use crate::Error;
use crate::driver::{self, Program};

const FLAG: &str = "--galileo-compile-worker";

/// Without this, PoCL's binary holds no machine code for a launch, and the first one runs LLVM
/// and the linker. It covers what the CPU skeletons use: groups of one, in small grids.
const POCL_SPECIALIZE: (&str, &str) = ("POCL_BINARY_SPECIALIZE_WG", "1-1-1-goffs0-smallgrid");

/// Runs a tool, and returns what it printed.
pub(crate) fn run(command: &mut Command) -> Result<String, Error> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(Error::Tool {
        tool: command.get_program().display().to_string(),
        output: format!("{}{}", String::from_utf8_lossy(&output.stderr), output.status),
    })
}

/// All that a worker's binary depends on apart from its source.
pub(crate) fn identity(facts: &DeviceFacts) -> String {
    format!("{} {} {POCL_SPECIALIZE:?}", facts.fingerprint(facts.style()), facts.build_options())
}

/// Has the driver of device number `device` compile `source`.
pub(crate) fn compile(device: usize, source: &str) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("p.cl"), folder.path().join("p.bin"));
    fs::write(&input, source)?;
    run(Command::new(env::current_exe()?)
        .args([FLAG, &device.to_string()])
        .args([&input, &output])
        .env(POCL_SPECIALIZE.0, POCL_SPECIALIZE.1)
        .env("POCL_CACHE_DIR", folder.path()))?;
    Ok(fs::read(output)?)
}

fn serve(device: &driver::Device, input: &Path, output: &Path) -> Result<(), Error> {
    let context = device.create_context()?;
    let program = Program::from_source(&context, device, &fs::read_to_string(input)?)?;
    Ok(fs::write(output, program.binary()?)?)
}

/// If this process was started as a worker, does the work and exits. Every executable that calls
/// [`crate::build_pack`] must call this first.
pub fn serve_if_worker() {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [flag, device, input, output] = &arguments[..] else { return };
    if flag != FLAG {
        return;
    }
    let device =
        device.to_str().and_then(|index| driver::devices().get(index.parse::<usize>().ok()?));
    let device = device.expect("a worker sees the devices that its parent saw");
    if let Err(error) = serve(device, input.as_ref(), output.as_ref()) {
        eprintln!("{error}");
        process::exit(1);
    }
    process::exit(0);
}
