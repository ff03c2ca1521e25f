//! `galileo tune`

use clap::{ArgMatches, Command};

use crate::{Outcome, devices, progress};

pub fn command() -> Command {
    Command::new("tune")
        .about("Time the matmul kernels on a GPU, and keep its costs in the disk cache")
        .arg(devices::option())
}

pub fn run(given: &ArgMatches) -> Outcome {
    let context = devices::open(given)?;
    let timings = progress::shown(|report| context.queue().tune(report))?;
    let name = &context.device().facts().name;
    crate::print(&format!("{timings} timings of {name} are stored; new contexts plan with them\n"));
    Ok(())
}
