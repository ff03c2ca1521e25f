//! Squares the numbers below 3 and takes the root of the others, in a kernel with a parameter struct.
//!
//! `cargo run --package galileo-example-branch -- [cpu | gpu | auto]`

use std::env;
use std::process::ExitCode;

use galileo::{Argument, Context, ContextOptions, DType, Device, DeviceChoice, Module, NdRange};

#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Settings {
    threshold: f32,
    count: u32,
}

const GROUP: usize = 64;

fn run() -> galileo::Result<()> {
    let device = match env::args().nth(1).as_deref() {
        None | Some("auto") => Device::choose(DeviceChoice::Auto),
        Some(name) => Device::named(name),
    }?;
    let context = Context::new(device, &ContextOptions::default())?;
    let module = Module::from_bytes(&context, galileo::include_module!("branch.gmod"))?;
    let (kernel, queue) = (module.kernel("branch", None)?, context.queue());

    let numbers = [-2.0_f32, 0.5, 2.5, 4.0, 9.0, 100.0];
    let x = queue.upload(&numbers, &[numbers.len()])?;
    let y = queue.empty(DType::F32, x.shape())?;
    let settings = Settings { threshold: 3.0, count: numbers.len() as u32 };
    let items = [numbers.len().next_multiple_of(GROUP)];
    let arguments = [(&x).into(), (&y).into(), Argument::bytes_of(&settings)];
    // SAFETY: the kernel touches only the first `count` elements of each tensor.
    let launch =
        unsafe { kernel.launch(&queue, NdRange::new(&items).group(&[GROUP]), &arguments) }?;
    launch.wait()?;

    println!("on {}: {numbers:?} -> {:?}", device.label(), queue.read::<f32>(&y)?);
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
