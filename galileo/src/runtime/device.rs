//! Listing and choosing devices.

use std::fmt;
use std::sync::OnceLock;

use galileo_compiler::driver;
use galileo_kernels::{DeviceFacts, DeviceKind, KernelVariant, Program, Target};

use super::EmbeddedTarget;
use super::backend::native::BuiltInCpu;
use super::options::{hides_built_in_cpu, variable};
use super::programs::embedded;
use crate::Result;
use crate::error::{ensure, error};

/// A line for each device whose driver failed during the build: its fingerprint, and the reason.
const FAILED_DEVICES: &str = include_str!(concat!(env!("OUT_DIR"), "/failed_devices.txt"));

/// The built-in CPU, or a device of an OpenCL driver.
///
/// The built-in CPU is `cpu:0`. If the drivers' first CPU is the same processor, that is not listed
/// again: it runs what needs a driver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Device(Which);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Which {
    BuiltIn,
    /// Its place among the drivers' devices.
    Driver(usize),
}

fn first_driver_cpu() -> Option<usize> {
    driver::devices().iter().position(|device| device.facts.kind == DeviceKind::Cpu)
}

/// The drivers' device that goes with the built-in CPU.
fn host_driver() -> Option<usize> {
    first_driver_cpu().filter(|&index| {
        let device = Device(Which::Driver(index));
        device.own_facts().is_the_host() && device.unusable_reason().is_none()
    })
}

fn lists_built_in_cpu() -> bool {
    BuiltInCpu::get().is_some() && !hides_built_in_cpu()
}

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

/// The index of the strongest usable device of `kind`: one with its own memory first, then by speed.
fn best(devices: &[Listed], kind: DeviceKind) -> Option<usize> {
    let strength = |facts: &DeviceFacts| {
        (!facts.unified_memory, facts.estimated_speed() as u64, facts.memory_bytes)
    };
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
        } else if driver::devices().is_empty() {
            words += &format!(". For others, {}", driver::no_device_advice());
        }
        error!(NoDevice, "{words}")
    })
}

impl Device {
    /// The built-in CPU and every device of every installed driver, including those that are
    /// [unusable](Device::unusable_reason).
    pub fn all() -> impl ExactSizeIterator<Item = Device> {
        let mut all: Vec<_> = (0..driver::devices().len()).map(Which::Driver).collect();
        if lists_built_in_cpu() {
            let place = first_driver_cpu().unwrap_or(all.len());
            all.splice(place..place + usize::from(host_driver().is_some()), [Which::BuiltIn]);
        }
        all.into_iter().map(Device)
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
        let device = |name: &str| {
            let name = name.trim();
            // Listing starts every driver, which takes far longer than a first call on the CPU.
            let is_cpu = ["cpu", "cpu:0"].iter().any(|cpu| name.eq_ignore_ascii_case(cpu));
            if is_cpu && lists_built_in_cpu() {
                return Ok(Self(Which::BuiltIn));
            }
            let list =
                |it: &Self| Listed { facts: it.own_facts(), unusable_reason: it.unusable_reason() };
            let all: Vec<_> = Self::all().collect();
            let found = all[find(&all.iter().map(list).collect::<Vec<_>>(), name)?];
            let is_best_cpu = found.own_facts().kind == DeviceKind::Cpu && !name.contains(':');
            Ok::<_, crate::Error>(if is_best_cpu && lists_built_in_cpu() {
                Self(Which::BuiltIn)
            } else {
                found
            })
        };
        match variable("GALILEO_DEVICE").filter(|_| name.trim().eq_ignore_ascii_case("auto")) {
            Some(chosen) => device(&chosen).map_err(|error| {
                crate::Error::new(error.kind(), format!("GALILEO_DEVICE: {error}"))
            }),
            None => device(name),
        }
    }

    /// Its place in [`Device::all`].
    pub fn index(self) -> usize {
        let is_same = |other: Self| other == self || self.is_first_cpu() && other.is_first_cpu();
        Self::all().position(is_same).unwrap_or(driver::devices().len())
    }

    /// A name that [`Device::named`] takes, such as `gpu:0`.
    pub fn label(self) -> String {
        let kind = self.own_facts().kind;
        let earlier = || Self::all().take(self.index()).filter(|it| it.own_facts().kind == kind);
        format!("{kind}:{}", if self.0 == Which::BuiltIn { 0 } else { earlier().count() })
    }

    /// What its driver says of it. The built-in CPU speaks for itself, except that the OpenCL version
    /// and the limits of users' kernels are those of its driver, if it has one.
    pub fn facts(self) -> &'static DeviceFacts {
        static WITH_DRIVER: OnceLock<DeviceFacts> = OnceLock::new();
        let Some(index) = self.built_in().and_then(|_| host_driver()) else {
            return self.own_facts();
        };
        WITH_DRIVER.get_or_init(|| {
            let (mut facts, driver) = (self.own_facts().clone(), &driver::devices()[index].facts);
            (facts.version, facts.takes_spirv) = (driver.version.clone(), driver.takes_spirv);
            (facts.max_group, facts.local_bytes) = (driver.max_group, driver.local_bytes);
            facts
        })
    }

    /// As [`Device::facts`], without starting the drivers for the built-in CPU.
    #[doc(hidden)]
    pub fn own_facts(self) -> &'static DeviceFacts {
        match self.0 {
            Which::BuiltIn => &BuiltInCpu::get().expect("it has been listed").facts,
            Which::Driver(index) => &driver::devices()[index].facts,
        }
    }

    /// What the driver that runs users' kernels on it says, if it has one.
    #[doc(hidden)]
    pub fn driver_facts(self) -> Option<&'static DeviceFacts> {
        self.driver().map(|device| &device.facts)
    }

    /// The variant of the built-in kernels that it runs.
    #[doc(hidden)]
    pub fn kernel_variant(self) -> KernelVariant {
        let of_driver = || self.own_facts().kernel_variant();
        self.built_in().map_or_else(of_driver, |cpu| cpu.level.kernel_variant())
    }

    /// Why the kernels cannot be built for it, or `None` if it is usable. An unusable device is
    /// never the best of its kind, and no context opens on it.
    pub fn unusable_reason(self) -> Option<&'static str> {
        let Which::Driver(index) = self.0 else { return None };
        let driver::Device { facts, unmet_requirement, .. } = &driver::devices()[index];
        let failure = || {
            let mut failed = FAILED_DEVICES.lines().filter_map(|line| line.split_once(' '));
            failed
                .find(|(fingerprint, _)| *fingerprint == facts.fingerprint(facts.kernel_variant()))
        };
        unmet_requirement.as_deref().or_else(|| Some(failure()?.1))
    }

    /// The library's embedded targets, and whether each runs here.
    pub fn embedded_targets(self) -> Vec<EmbeddedTarget> {
        embedded::describe(self.built_in().map(|cpu| cpu.level), self.driver_facts())
    }

    /// How many programs the library has for this device, embedded or as source.
    pub fn program_count(self) -> usize {
        let facts = self.own_facts();
        let target = &Target::new(facts, self.kernel_variant());
        let is_available = |&program: &Program| {
            program.runs_on(target)
                && (!program.is_native_only(target)
                    || embedded::targets_of(program, facts).next().is_some())
        };
        Program::all().filter(is_available).count()
    }

    /// How many of those are embedded as machine code for it.
    #[doc(hidden)]
    pub fn native_program_count(self) -> usize {
        let of_driver = || {
            let targets = self.embedded_targets().into_iter().filter(|it| it.matches && it.native);
            targets.map(|target| target.programs).max().unwrap_or(0)
        };
        self.built_in().map_or_else(of_driver, |cpu| cpu.program_count)
    }

    pub(super) fn built_in(self) -> Option<&'static BuiltInCpu> {
        (self.0 == Which::BuiltIn).then(BuiltInCpu::get)?
    }

    /// Whether it is the built-in CPU, or the drivers' device that goes with that.
    pub(super) fn is_first_cpu(self) -> bool {
        self.0 == Which::BuiltIn || Some(self.0) == host_driver().map(Which::Driver)
    }

    pub(super) fn driver(self) -> Option<&'static driver::Device> {
        match self.0 {
            Which::BuiltIn => host_driver(),
            Which::Driver(index) => Some(index),
        }
        .map(|index| &driver::devices()[index])
    }

    /// The place of its driver's device among all those, if there is one and it is usable.
    pub(super) fn driver_index(self) -> Result<usize> {
        let Which::Driver(index) = self.0 else {
            return host_driver().ok_or_else(|| {
                let advice = driver::no_device_advice();
                error!(
                    NoDevice,
                    "this needs an OpenCL driver for the CPU, and there is none: {advice}"
                )
            });
        };
        self.unusable_reason().map_or(Ok(index), |reason| {
            Err(error!(NoDevice, "{} ({}) is unusable: {reason}", self.label(), self.facts().name))
        })
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({}, {})", self.label(), self.own_facts().name)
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
