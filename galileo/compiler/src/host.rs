//! Which of this machine's devices the target `host` builds for.

use std::sync::OnceLock;

use crate::driver::{self, Device};
use crate::tool::Settings;
use crate::{Error, worker};

const PROBE: &str = "kernel void probe(global float *x) { x[get_global_id(0)] = sqrt(*x); }";

/// The devices that meet the kernels' requirements, with their places in the driver's list.
pub(crate) fn candidates() -> impl Iterator<Item = (usize, &'static Device)> {
    driver::devices().iter().enumerate().filter(|(_, device)| device.unmet_requirement.is_none())
}

/// What a driver's compiler printed, if `error` is its failure and not the machine's.
pub(crate) fn compiler_output(error: &Error) -> Option<&str> {
    match error {
        Error::Tool { output, .. } => Some(output),
        Error::Program { cause, .. } => compiler_output(cause),
        _ => None,
    }
}

/// What the driver of device number `index` printed, if it cannot compile even a trivial kernel.
/// A device that is the only candidate is not tried, since there would be no other to go on with.
pub(crate) fn probe_failure(index: usize) -> Option<&'static str> {
    static OUTCOMES: OnceLock<Vec<OnceLock<Option<String>>>> = OnceLock::new();
    let outcomes =
        OUTCOMES.get_or_init(|| driver::devices().iter().map(|_| OnceLock::new()).collect());
    let probe = || {
        candidates().nth(1)?;
        let error = worker::compile(index, PROBE, &Settings::BUILT_IN).err()?;
        compiler_output(&error).map(str::to_owned)
    };
    outcomes[index].get_or_init(probe).as_deref()
}

/// The candidates whose drivers compile, in the loader's order.
pub(crate) fn working() -> impl Iterator<Item = (usize, &'static Device)> {
    candidates().filter(|&(index, _)| probe_failure(index).is_none())
}
