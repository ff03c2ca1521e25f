//! Listing and choosing devices.

use std::fmt;

use galileo_compiler::driver;
use galileo_kernels::{DeviceFacts, DeviceKind, Program, Target};

use super::EmbeddedTarget;
use super::options::variable;
use super::programs::embedded;
use crate::Result;
use crate::error::{ensure, error};

/// A line for each device whose driver failed during the build: its fingerprint, and the reason.
const FAILED_DEVICES: &str = include_str!(concat!(env!("OUT_DIR"), "/failed_devices.txt"));

/// An OpenCL device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Device(usize);

/// Which device to take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceChoice {
    /// What `GALILEO_DEVICE` names; without it the best usable GPU, else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// The best GPU.
    Gpu,
}

/// What choosing needs to know of a device.
#[derive(Clone, Copy)]
struct Listed<'a> {
    facts: &'a DeviceFacts,
    unusable_reason: Option<&'a str>,
}

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unusable = self.unusable_reason.map(|reason| format!(", unusable: {reason}"));
        write!(f, "{} ({}{})", self.facts.name, self.facts.kind, unusable.unwrap_or_default())
    }
}

/// The index of the strongest usable device of `kind`: one with its own memory first, then by size.
fn best(devices: &[Listed], kind: DeviceKind) -> Option<usize> {
    let strength =
        |facts: &DeviceFacts| (!facts.unified_memory, facts.compute_units, facts.memory_bytes);
    // `max_by_key` keeps the last of equals, and the first is wanted.
    (0..devices.len())
        .rev()
        .filter(|&i| devices[i].facts.kind == kind && devices[i].unusable_reason.is_none())
        .max_by_key(|&i| strength(devices[i].facts))
}

fn find(devices: &[Listed], name: &str) -> Result<usize> {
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
        Some(number) => {
            (0..devices.len()).filter(|&i| devices[i].facts.kind == kinds[0]).nth(number)
        }
        None => kinds.iter().find_map(|&kind| best(devices, kind)),
    };
    found.ok_or_else(|| {
        let present: Vec<_> = devices.iter().map(Listed::to_string).collect();
        let mut words =
            format!("there is no device {name:?}; this machine has {}", present.join(", "));
        if kinds.contains(&DeviceKind::Cpu) && best(devices, DeviceKind::Cpu).is_none() {
            words += &format!(". For a CPU, {}", driver::no_device_advice());
        }
        error!(NoDevice, "{words}")
    })
}

impl Device {
    /// Every device of every installed driver, including those that are
    /// [unusable](Device::unusable_reason).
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

    /// The device `"cpu"`, `"gpu"` (the best usable one of each), `"gpu:N"` (in listing order), or
    /// `"auto"`: what `GALILEO_DEVICE` names, else the best of all.
    pub fn named(name: &str) -> Result<Device> {
        let list = |it: Device| Listed { facts: it.facts(), unusable_reason: it.unusable_reason() };
        let listed: Vec<_> = Self::all().map(list).collect();
        let device = |name: &str| find(&listed, name.trim()).map(Device);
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

    /// Why the kernels cannot be built for it, or `None` if it is usable. An unusable device is
    /// never the best of its kind, and no context opens on it.
    pub fn unusable_reason(self) -> Option<&'static str> {
        let facts = self.facts();
        let failure = || {
            let mut failed = FAILED_DEVICES.lines().filter_map(|line| line.split_once(' '));
            failed
                .find(|(fingerprint, _)| *fingerprint == facts.fingerprint(facts.kernel_variant()))
        };
        self.raw().unmet_requirement.as_deref().or_else(|| Some(failure()?.1))
    }

    pub(super) fn check_usable(self) -> Result<()> {
        self.unusable_reason().map_or(Ok(()), |reason| {
            Err(error!(NoDevice, "{} ({}) is unusable: {reason}", self.label(), self.facts().name))
        })
    }

    /// The library's embedded targets, and whether each runs here.
    pub fn embedded_targets(self) -> Vec<EmbeddedTarget> {
        embedded::describe(self.facts())
    }

    /// How many programs the library has for this device, embedded or as source.
    pub fn program_count(self) -> usize {
        let (facts, target) =
            (self.facts(), &Target::new(self.facts(), self.facts().kernel_variant()));
        let is_available = |&program: &Program| {
            program.runs_on(target)
                && (!program.is_native_only(target) || embedded::holds(program, facts))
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

    fn usable(facts: &DeviceFacts) -> Listed<'_> {
        Listed { facts, unusable_reason: None }
    }

    #[test]
    fn an_unusable_device_keeps_its_number_and_is_never_the_best() {
        let [cpu, weak, strong] =
            [(DeviceKind::Cpu, 2), (DeviceKind::Gpu, 4), (DeviceKind::Gpu, 80)]
                .map(|(kind, compute_units)| device(kind, false, compute_units));
        let old = Listed { facts: &strong, unusable_reason: Some("it is too old") };
        let all = [old, usable(&cpu), usable(&weak)];
        for (name, index) in [("auto", 2), ("gpu", 2), ("gpu:0", 0), ("gpu:1", 2)] {
            assert_eq!(find(&all, name).unwrap(), index, "{name}");
        }
        assert_eq!(find(&all[..2], "auto").unwrap(), 1);
        assert!(find(&all[..2], "gpu").unwrap_err().to_string().contains("it is too old"));
    }

    #[test]
    fn auto_prefers_the_first_strongest_discrete_gpu() {
        let cpu = device(DeviceKind::Cpu, true, 256);
        let (integrated, discrete) =
            (device(DeviceKind::Gpu, true, 96), device(DeviceKind::Gpu, false, 20));
        let all = [&cpu, &integrated, &discrete, &discrete].map(usable);
        for (name, index) in [("auto", 2), ("gpu", 2), ("GPU:0", 1), ("gpu:2", 3), ("cpu", 0)] {
            assert_eq!(find(&all, name).unwrap(), index, "{name}");
        }
        assert_eq!(find(&all[..1], "auto").unwrap(), 0);
        assert!(find(&all[1..], "cpu").unwrap_err().to_string().contains("pocl-opencl-icd"));
        assert_eq!(find(&all, "gpu:3").unwrap_err().kind(), ErrorKind::NoDevice);
        assert_eq!(find(&all, "gpu:x").unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}
