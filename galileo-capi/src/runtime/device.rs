//! Listing and choosing devices.

use std::ffi::{CString, c_char};
use std::ptr::null;

use galileo::{Device, DeviceKind};

use crate::boundary::arguments::{known, required, store, text};
use crate::boundary::handle;
use crate::boundary::options;
use crate::boundary::status::{Failure, GALILEO_ERROR_INDEX, galileo_status};

/// The built-in CPU, or a device of an OpenCL driver.
pub struct galileo_device {
    pub(crate) device: Device,
    /// The label, name, platform and driver version.
    texts: [CString; 4],
    unusable_reason: Option<CString>,
}

impl From<Device> for galileo_device {
    fn from(device: Device) -> Self {
        let facts = device.own_facts();
        let texts = [&device.label(), &facts.name, &facts.platform, &facts.driver_version];
        let c_string = |text: &str| CString::new(text).unwrap_or_default();
        Self {
            device,
            texts: texts.map(|text| c_string(text)),
            unusable_reason: device.unusable_reason().map(c_string),
        }
    }
}

/// One of the GALILEO_DEVICE constants.
pub type galileo_device_kind = i32;

/// What the variable GALILEO_DEVICE names; without it the best GPU, else the CPU.
pub const GALILEO_DEVICE_AUTO: galileo_device_kind = 0;
pub const GALILEO_DEVICE_CPU: galileo_device_kind = 1;
pub const GALILEO_DEVICE_GPU: galileo_device_kind = 2;
/// An accelerator of any other kind.
pub const GALILEO_DEVICE_OTHER: galileo_device_kind = 3;

/// Facts about a device. Its strings live as long as the device's handle.
#[repr(C)]
pub struct galileo_device_info {
    /// A name that galileo_device_named takes, such as "gpu:0".
    pub label: *const c_char,
    pub name: *const c_char,
    pub platform: *const c_char,
    pub driver_version: *const c_char,
    pub kind: galileo_device_kind,
    /// Whether it computes in f64.
    pub has_fp64: i32,
    /// Cores of a CPU, or multiprocessors of a GPU.
    pub compute_units: u64,
    pub memory_bytes: u64,
    /// The programs that the library has for it.
    pub programs: u64,
    /// How many of those are embedded as machine code for it.
    pub native_programs: u64,
    /// Its global memory on the chip itself, which few devices have.
    pub on_chip_bytes: u64,
    /// Why the kernels cannot be built for it, or NULL if it is usable. An unusable device is never
    /// the best of its kind, and a context on it fails with GALILEO_ERROR_NO_DEVICE.
    pub unusable_reason: *const c_char,
}

/// The number of devices, usable or not: the built-in CPU and those of all installed drivers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_count(out: *mut usize) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(Device::all().len())) }
}

/// The device at `index` of those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_get(
    index: usize,
    out: *mut *mut galileo_device,
) -> galileo_status {
    let missing = || {
        Failure::new(
            GALILEO_ERROR_INDEX,
            format!("index is {index}, and there are {} devices", Device::all().len()),
        )
    };
    // SAFETY: the C contract.
    unsafe { handle::create(out, || Ok(Device::all().nth(index).ok_or_else(missing)?.into())) }
}

/// The best device of `kind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_choose(
    kind: galileo_device_kind,
    out: *mut *mut galileo_device,
) -> galileo_status {
    let choose = |kind| match kind {
        GALILEO_DEVICE_AUTO => Some(Device::choose(galileo::DeviceChoice::Auto)),
        GALILEO_DEVICE_CPU => Some(Device::named("cpu")),
        GALILEO_DEVICE_GPU => Some(Device::named("gpu")),
        GALILEO_DEVICE_OTHER => Some(Device::named("other")),
        _ => None,
    };
    // SAFETY: the C contract.
    unsafe { handle::create(out, || Ok(known("kind", kind, choose)??.into())) }
}

/// The device "cpu", "gpu" (the best of each), "gpu:N" (in listing order), or "auto": what
/// GALILEO_DEVICE names, else the best of all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_named(
    name: *const c_char,
    out: *mut *mut galileo_device,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { handle::create(out, || Ok(Device::named(text("name", name)?)?.into())) }
}

/// Fills in `*out`, whose size is `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_get_info(
    device: *const galileo_device,
    out: *mut galileo_device_info,
    size: usize,
) -> galileo_status {
    let describe = |galileo_device { device, texts, unusable_reason }: &galileo_device| {
        let facts = device.own_facts();
        let [label, name, platform, driver_version] = texts.each_ref().map(|text| text.as_ptr());
        galileo_device_info {
            label,
            name,
            platform,
            driver_version,
            kind: match facts.kind {
                DeviceKind::Cpu => GALILEO_DEVICE_CPU,
                DeviceKind::Gpu => GALILEO_DEVICE_GPU,
                _ => GALILEO_DEVICE_OTHER,
            },
            has_fp64: facts.has_fp64.into(),
            compute_units: facts.compute_units as u64,
            memory_bytes: facts.memory_bytes,
            programs: device.program_count() as u64,
            native_programs: device.native_program_count() as u64,
            on_chip_bytes: facts.on_chip_bytes,
            unusable_reason: unusable_reason.as_ref().map_or(null(), |reason| reason.as_ptr()),
        }
    };
    // SAFETY: the C contract.
    unsafe { options::fill(out, size, || required("device", device).map(describe)) }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_retain(device: *mut galileo_device) -> *mut galileo_device {
    // SAFETY: the C contract.
    unsafe { handle::retain(device) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_release(device: *mut galileo_device) {
    // SAFETY: the C contract.
    unsafe { handle::release(device) }
}
