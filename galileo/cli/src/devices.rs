//! `galileo devices`

use clap::{Arg, ArgMatches, Command};
use galileo::{Context, ContextOptions, Device, DeviceChoice, DeviceFacts, EmbeddedTarget};

use crate::Outcome;

fn features(device: Device) -> String {
    let facts = device.facts();
    let mut features = vec![
        format!("{} compute units", facts.compute_units),
        format!("{:.1} GiB", facts.memory_bytes as f64 / f64::from(1 << 30)),
        if facts.has_fp64 { "fp64" } else { "no fp64" }.into(),
    ];
    features.extend((!facts.has_subnormals).then(|| "flushes f32 subnormals".into()));
    features.extend(facts.unified_memory.then(|| "shares host memory".into()));
    features.extend(facts.takes_spirv.then(|| "takes SPIR-V".into()));
    features.extend(
        (facts.on_chip_bytes > 0).then(|| format!("{} bytes on chip", facts.on_chip_bytes)),
    );
    features.extend(
        facts
            .compute_capability
            .map(|(major, minor)| format!("compute capability {major}.{minor}")),
    );
    features.join(", ")
}

fn verdict(target: &EmbeddedTarget, programs: usize) -> String {
    let (name, held) = (&target.name, target.programs);
    match (target.matches, target.native) {
        (false, _) => format!("{name}: does not match"),
        (true, true) => format!("{name}: matches, {held} of {programs} programs"),
        (true, false) => {
            format!("{name}: matches, {held} of {programs} programs, compiled at first use")
        }
    }
}

pub fn describe(device: Device, is_default: bool) -> String {
    let (facts, programs, targets) =
        (device.facts(), device.program_count(), device.embedded_targets());
    let mut lines = vec![
        format!(
            "{}  {}{}",
            device.label(),
            facts.name,
            if is_default { "  (default)" } else { "" }
        ),
        format!("  driver    {} {}", facts.platform, facts.driver_version),
        format!("  features  {}", features(device)),
    ];
    if device.driver_facts().is_none_or(|driver| driver.platform != facts.platform) {
        let name = |it: &DeviceFacts| format!("{} {}", it.platform, it.driver_version);
        let driver = device.driver_facts().map_or("need an OpenCL driver".into(), name);
        lines.push(format!("  modules   {driver}"));
    }
    if let Some(reason) = device.unusable_reason() {
        lines.push(format!("  unusable  {reason}\n"));
        return lines.join("\n");
    }
    lines.push(format!("  kernels   {}", device.kernel_variant()));
    lines.extend(targets.iter().map(|target| format!("  embedded  {}", verdict(target, programs))));
    if !targets.iter().any(|target| target.matches && target.programs >= programs) {
        lines.push("  what is not embedded is compiled from source at first use".into());
    }
    lines.join("\n") + "\n"
}

/// The option by which other commands are given a device.
pub fn option() -> Arg {
    Arg::new("device").long("device").value_name("NAME").help("cpu, gpu or gpu:N")
}

/// A context on the device that [`option`] names, or on the default one.
pub fn open(given: &ArgMatches) -> galileo::Result<Context> {
    let device = given.get_one::<String>("device").map(|name| Device::named(name));
    let device = device.unwrap_or_else(|| Device::choose(DeviceChoice::Auto))?;
    Context::new(device, &ContextOptions::default())
}

pub fn command() -> Command {
    Command::new("devices").about("List the devices, and which embedded binaries run on each")
}

/// Fails, after the listing, unless there is a default device and it is usable.
pub fn run() -> Outcome {
    let default = Device::choose(DeviceChoice::Auto);
    let blocks: Vec<_> = Device::all()
        .map(|device| describe(device, default.as_ref().is_ok_and(|&chosen| chosen == device)))
        .collect();
    crate::print(&blocks.join("\n"));
    let default = default?;
    default.unusable_reason().map_or(Ok(()), |reason| {
        Err(format!("GALILEO_DEVICE names {}, which is unusable: {reason}", default.label()).into())
    })
}
