//! Listing and choosing devices.

use std::fmt;

use galileo_compiler::driver;
use galileo_kernels::{DeviceFacts, DeviceKind, Program};

use super::options::variable;
use super::{EmbeddedTarget, embedded};
use crate::Result;
use crate::error::{ensure, error};

/// An OpenCL device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Device(usize);

/// Which device to take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceChoice {
    /// What `GALILEO_DEVICE` names; without it the best GPU, else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// The best GPU.
    Gpu,
}

/// The index of the strongest device of `kind`: one with its own memory first, then by size.
fn best(devices: &[&DeviceFacts], kind: DeviceKind) -> Option<usize> {
    let strength =
        |facts: &DeviceFacts| (!facts.unified_memory, facts.compute_units, facts.memory_bytes);
    // `max_by_key` keeps the last of equals, and the first is wanted.
    (0..devices.len())
        .rev()
        .filter(|&i| devices[i].kind == kind)
        .max_by_key(|&i| strength(devices[i]))
}

fn find(devices: &[&DeviceFacts], name: &str) -> Result<usize> {
    let invalid =
        || error!(InvalidArgument, "{name:?} names no device: use auto, cpu, gpu or gpu:N");
    let (kind, number) = match name.split_once(':') {
        Some((kind, number)) => (kind, Some(number.parse::<usize>().map_err(|_| invalid())?)),
        None => (name, None),
    };
    let kinds: &[DeviceKind] = match kind.to_ascii_lowercase().as_str() {
        "auto" if number.is_none() => &[DeviceKind::Gpu, DeviceKind::Cpu, DeviceKind::Other],
        "cpu" => &[DeviceKind::Cpu],
        "gpu" => &[DeviceKind::Gpu],
        "other" => &[DeviceKind::Other],
        _ => return Err(invalid()),
    };
    ensure!(
        !devices.is_empty(),
        NoDevice,
        "no OpenCL device was found: {}",
        driver::no_device_advice()
    );
    let found = match number {
        Some(number) => (0..devices.len()).filter(|&i| devices[i].kind == kinds[0]).nth(number),
        None => kinds.iter().find_map(|&kind| best(devices, kind)),
    };
    found.ok_or_else(|| {
        let present: Vec<_> =
            devices.iter().map(|facts| format!("{} ({})", facts.name, facts.kind)).collect();
        let mut words =
            format!("there is no device {name:?}; this machine has {}", present.join(", "));
        if kinds == [DeviceKind::Cpu] && best(devices, DeviceKind::Cpu).is_none() {
            words += &format!(". For a CPU, {}", driver::no_device_advice());
        }
        error!(NoDevice, "{words}")
    })
}

impl Device {
    /// Every device of every installed driver.
    pub fn all() -> impl ExactSizeIterator<Item = Device> {
        (0..driver::devices().len()).map(Device)
    }

    /// The device that `choice` stands for.
    pub fn choose(choice: DeviceChoice) -> Result<Device> {
        Self::named(match choice {
            DeviceChoice::Auto => "auto",
            DeviceChoice::Cpu => "cpu",
            DeviceChoice::Gpu => "gpu",
        })
    }

    /// The device `"cpu"`, `"gpu"` (the best of each), `"gpu:N"` (in listing order), or `"auto"`:
    /// what `GALILEO_DEVICE` names, else the best of all.
    pub fn named(name: &str) -> Result<Device> {
        let facts: Vec<_> = Self::all().map(Device::facts).collect();
        let device = |name: &str| find(&facts, name.trim()).map(Device);
        match variable("GALILEO_DEVICE").filter(|_| name.trim().eq_ignore_ascii_case("auto")) {
            Some(chosen) => device(&chosen).map_err(|error| {
                crate::Error::new(error.kind(), format!("GALILEO_DEVICE: {error}"))
            }),
            None => device(name),
        }
    }

    /// Its place in [`Device::all`].
    pub fn index(self) -> usize {
        self.0
    }

    /// A name that [`Device::named`] takes, such as `gpu:0`.
    pub fn label(self) -> String {
        let kind = self.facts().kind;
        let earlier = Self::all().take(self.0).filter(|device| device.facts().kind == kind);
        format!("{kind}:{}", earlier.count())
    }

    /// What its driver says of it.
    pub fn facts(self) -> &'static DeviceFacts {
        &self.raw().facts
    }

    /// The library's embedded targets, and whether each runs here.
    pub fn embedded_targets(self) -> Vec<EmbeddedTarget> {
        embedded::describe(self.facts())
    }

    /// How many programs the library has for this device, embedded or as source.
    pub fn program_count(self) -> usize {
        let (facts, style) = (self.facts(), self.facts().style());
        let is_available = |&program: &Program| {
            let suits = |is_hopper| program.suits(style, facts.has_fp64, is_hopper);
            suits(false) || (suits(true) && embedded::holds(program, facts))
        };
        Program::all().filter(is_available).count()
    }

    pub(super) fn raw(self) -> &'static driver::Device {
        &driver::devices()[self.0]
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({}, {})", self.label(), self.facts().name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    fn device(kind: DeviceKind, unified_memory: bool, compute_units: usize) -> DeviceFacts {
        let mut facts = DeviceFacts::minimal(kind);
        (facts.unified_memory, facts.compute_units) = (unified_memory, compute_units);
        facts
    }

    #[test]
    fn auto_prefers_the_first_strongest_discrete_gpu() {
        let cpu = device(DeviceKind::Cpu, true, 256);
        let (integrated, discrete) =
            (device(DeviceKind::Gpu, true, 96), device(DeviceKind::Gpu, false, 20));
        let all = [&cpu, &integrated, &discrete, &discrete];
        for (name, index) in [("auto", 2), ("gpu", 2), ("GPU:0", 1), ("gpu:2", 3), ("cpu", 0)] {
            assert_eq!(find(&all, name).unwrap(), index, "{name}");
        }
        assert_eq!(find(&[&cpu], "auto").unwrap(), 0);
        assert!(find(&all[1..], "cpu").unwrap_err().to_string().contains("pocl-opencl-icd"));
        assert_eq!(find(&all, "gpu:3").unwrap_err().kind(), ErrorKind::NoDevice);
        assert_eq!(find(&all, "gpu:x").unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}
