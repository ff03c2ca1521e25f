//! The `galileo` command.

mod check;
mod compile;
mod devices;
mod embed;
mod inspect;
mod precompile;
mod progress;
mod tune;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;

/// A failure is only ever printed.
type Outcome = Result<(), Box<dyn std::error::Error>>;

fn print(report: &str) {
    // A reader that has gone away, such as `head`, is no failure of ours.
    let _ = io::stdout().write_all(report.as_bytes());
}

fn main() -> ExitCode {
    galileo_compiler::serve_if_worker();
    let command = Command::new("galileo")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Precompiled kernels for any OpenCL device")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            devices::command(),
            compile::command(),
            inspect::command(),
            precompile::command(),
            check::command(),
            tune::command(),
        ]);
    let outcome = match command.get_matches().subcommand() {
        Some(("devices", _)) => devices::run(),
        Some(("compile", given)) => compile::run(given),
        Some(("inspect", given)) => inspect::run(given),
        Some(("precompile", given)) => precompile::run(given),
        Some(("check", given)) => check::run(given),
        Some(("tune", given)) => tune::run(given),
        _ => unreachable!("clap requires a known subcommand"),
    };
    outcome
        .inspect_err(|error| eprintln!("galileo: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
