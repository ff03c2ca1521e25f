//! `galileo precompile`

use std::ops::ControlFlow;

use clap::{Arg, ArgMatches, Command};
use galileo::{Context, ContextOptions, Device, DeviceChoice, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use crate::Outcome;

pub fn command() -> Command {
    Command::new("precompile")
        .about("Fill the disk cache with the programs that are not embedded for a device")
        .args([
            Arg::new("device").long("device").value_name("NAME").help("cpu, gpu or gpu:N"),
            Arg::new("kernels")
                .long("kernels")
                .value_name("LIST")
                .help("Only these families and types, such as fft,matmul,f32"),
        ])
}

pub fn run(given: &ArgMatches) -> Outcome {
    let device = given.get_one::<String>("device").map(|name| Device::named(name));
    let device = device.unwrap_or_else(|| Device::choose(DeviceChoice::Auto))?;
    let context = Context::new(device, &ContextOptions::default())?;
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left  {wide_msg}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let report = |Progress { done, total, program, .. }: Progress| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(program.to_owned());
        if bar.is_hidden() && done > 0 {
            eprintln!("[{done}/{total}] {program}");
        }
        ControlFlow::Continue(())
    };
    let selection = given.get_one::<String>("kernels").map_or("", String::as_str);
    let compiled = context.precompile(selection, report);
    bar.finish_and_clear();
    let (count, name) = (compiled?, &device.own_facts().name);
    let rest = if context.caches_machine_code() {
        "the rest were ready"
    } else {
        "its driver still turns each cached program into machine code at first use"
    };
    crate::print(&format!("{count} programs compiled for {name}; {rest}\n"));
    Ok(())
}
