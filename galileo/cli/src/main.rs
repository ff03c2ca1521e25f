//! The `galileo` command.

mod devices;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;

fn main() -> ExitCode {
    let command = Command::new("galileo")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Precompiled kernels for any OpenCL device")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(
            Command::new("devices")
                .about("List the devices, and which embedded binaries run on each"),
        );
    let (report, outcome) = match command.get_matches().subcommand_name() {
        Some("devices") => devices::report(),
        _ => unreachable!("clap requires a known subcommand"),
    };
    // A reader that has gone away, such as `head`, is no failure of ours.
    let _ = io::stdout().write_all(report.as_bytes());
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("galileo: {error}");
            ExitCode::FAILURE
        }
    }
}
