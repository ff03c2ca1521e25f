//! `galileo precompile`

use clap::{Arg, ArgMatches, Command};

use crate::{Outcome, devices, progress};

pub fn command() -> Command {
    Command::new("precompile")
        .about("Fill the disk cache with the programs that are not embedded for a device")
        .args([
            devices::option(),
            Arg::new("kernels")
                .long("kernels")
                .value_name("LIST")
                .help("Only these families and types, such as fft,matmul,f32"),
        ])
}

pub fn run(given: &ArgMatches) -> Outcome {
    let context = devices::open(given)?;
    let selection = given.get_one::<String>("kernels").map_or("", String::as_str);
    let count = progress::shown(|report| context.precompile(selection, report))?;
    let name = &context.device().own_facts().name;
    let rest = if context.caches_machine_code() {
        "the rest were ready"
    } else {
        "its driver still turns each cached program into machine code at first use"
    };
    crate::print(&format!("{count} programs compiled for {name}; {rest}\n"));
    Ok(())
}
