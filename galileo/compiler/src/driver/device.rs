//! Lists devices and reads their facts.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use super::ffi::{self, cl_int, cl_uint};
use bytemuck::Pod;
use galileo_kernels::{DeviceFacts, DeviceKind};

use super::requirements::Claims;
use super::{Context, DriverError, Queue, environment, handle, query};

/// What to do when no device is listed, or no CPU.
pub fn no_device_advice() -> &'static str {
    if !ffi::has_loader() {
        return crate::platform::LOADER_ADVICE;
    }
    "install an OpenCL driver, such as your GPU vendor's or the package pocl-opencl-icd for the CPU \
     (PoCL lists no device unless HOME or POCL_CACHE_DIR names a writable folder)"
}

// From OpenCL 2.1 and cl_khr_il_program.
const IL_VERSION: cl_uint = 0x105b;

// From cl_ti_msmc_buffers.
const MSMC_MEM_SIZE_TI: cl_uint = 0x4060;

/// An OpenCL device.
#[derive(Debug)]
pub struct Device {
    id: ffi::cl_device_id,
    /// What its driver says of it.
    pub facts: DeviceFacts,
    /// Why the kernels cannot be built for it, if that follows from what its driver says.
    pub unmet_requirement: Option<String>,
}

// SAFETY: a device id is valid in every thread for as long as the process runs.
unsafe impl Send for Device {}
// SAFETY: as above.
unsafe impl Sync for Device {}

impl Device {
    /// Its `cl_device_id`.
    pub fn raw(&self) -> ffi::cl_device_id {
        self.id
    }

    /// A new context for this device alone.
    pub fn create_context(&self) -> Result<Context, DriverError> {
        // SAFETY: one valid device id is passed, and the call returns an owned context.
        unsafe {
            Context::create("clCreateContext", |code| {
                ffi::clCreateContext(null(), 1, &self.id, None, null_mut(), code)
            })
        }
    }

    /// A new queue for this device, in a context that has it.
    pub fn create_queue(
        &self,
        context: &Context,
        properties: ffi::cl_command_queue_properties,
    ) -> Result<Queue, DriverError> {
        // SAFETY: the handles are valid, and the call returns an owned queue.
        unsafe {
            Queue::create("clCreateCommandQueue", |code| {
                ffi::clCreateCommandQueue(context.raw(), self.id, properties, code)
            })
        }
    }
}

/// Every available device, in the loader's order. Listed once: some drivers give two threads
/// different answers while they start.
pub fn devices() -> &'static [Device] {
    static DEVICES: OnceLock<Vec<Device>> = OnceLock::new();
    DEVICES.get_or_init(|| {
        handle::watch_for_forks();
        // SAFETY: `list` passes room for as many ids as it says.
        let get = |room, ids, count| unsafe { ffi::clGetPlatformIDs(room, ids, count) };
        environment::preserving(|| list(get).into_iter().flat_map(devices_of).collect())
    })
}

fn devices_of(platform: ffi::cl_platform_id) -> impl Iterator<Item = Device> {
    // SAFETY: the platform is valid, and `list` passes room for as many ids as it says.
    let ids = list(|room, ids, count| unsafe {
        ffi::clGetDeviceIDs(platform, ffi::CL_DEVICE_TYPE_ALL, room, ids, count)
    });
    ids.into_iter().filter(|&id| number::<u32>(id, ffi::CL_DEVICE_AVAILABLE) != 0).map(move |id| {
        Device { id, facts: facts(platform, id), unmet_requirement: unmet_requirement(id) }
    })
}

/// The ids that `get` lists. A platform that fails has none, and does not hide the others.
fn list(get: impl Fn(cl_uint, *mut *mut c_void, *mut cl_uint) -> cl_int) -> Vec<*mut c_void> {
    let mut count = 0;
    if get(0, null_mut(), &mut count) != ffi::CL_SUCCESS || count == 0 {
        return Vec::new();
    }
    let mut ids = vec![null_mut(); count as usize];
    if get(count, ids.as_mut_ptr(), null_mut()) == ffi::CL_SUCCESS { ids } else { Vec::new() }
}

/// The string that `get` stores, given room and a place for its size. Empty if it fails.
pub(super) fn text(get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> String {
    let mut size = 0;
    get(0, null_mut(), &mut size);
    let mut bytes = vec![0_u8; size];
    get(size, bytes.as_mut_ptr().cast(), null_mut());
    String::from_utf8_lossy(&bytes).trim_matches(['\0', ' ', '\n']).to_owned()
}

/// A numeric fact, if the driver knows it.
fn known_number<T: Pod>(device: ffi::cl_device_id, fact: cl_uint) -> Option<T> {
    // SAFETY: the device is valid, and `query` passes as much room as it says.
    let get = |room, to| unsafe { ffi::clGetDeviceInfo(device, fact, room, to, null_mut()) };
    query("clGetDeviceInfo", get).ok()
}

/// A numeric fact, or 0 if the driver does not know it.
fn number<T: Pod>(device: ffi::cl_device_id, fact: cl_uint) -> T {
    known_number(device, fact).unwrap_or(T::zeroed())
}

fn device_text(device: ffi::cl_device_id, fact: cl_uint) -> String {
    // SAFETY: the device is valid, and `text` passes as much room as it says.
    text(|room, to, size| unsafe { ffi::clGetDeviceInfo(device, fact, room, to, size) })
}

/// A question that the driver fails to answer does not count against the device.
fn unmet_requirement(id: ffi::cl_device_id) -> Option<String> {
    let may_be = |fact, wanted| known_number::<u32>(id, fact).is_none_or(|x| (x != 0) == wanted);
    Claims {
        version: &device_text(id, ffi::CL_DEVICE_VERSION),
        language_version: &device_text(id, ffi::CL_DEVICE_OPENCL_C_VERSION),
        has_compiler: may_be(ffi::CL_DEVICE_COMPILER_AVAILABLE, true),
        has_int64: device_text(id, ffi::CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE"
            || device_text(id, ffi::CL_DEVICE_EXTENSIONS).contains("cles_khr_int64"),
        has_host_byte_order: may_be(ffi::CL_DEVICE_ENDIAN_LITTLE, cfg!(target_endian = "little")),
    }
    .unmet_requirement()
}

fn facts(platform: ffi::cl_platform_id, id: ffi::cl_device_id) -> DeviceFacts {
    let of_device = |fact| device_text(id, fact);
    let of_platform = |fact| {
        // SAFETY: the platform is valid, and `text` passes as much room as it says.
        text(|room, to, size| unsafe { ffi::clGetPlatformInfo(platform, fact, room, to, size) })
    };
    let extensions = of_device(ffi::CL_DEVICE_EXTENSIONS);
    let has = |extension: &str| extensions.split_whitespace().any(|name| name == extension);

    let mut facts = DeviceFacts::minimal(match number::<u64>(id, ffi::CL_DEVICE_TYPE) {
        bits if bits & ffi::CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
        bits if bits & ffi::CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
        _ => DeviceKind::Other,
    });
    facts.name = of_device(ffi::CL_DEVICE_NAME);
    facts.version = of_device(ffi::CL_DEVICE_VERSION);
    facts.driver_version = of_device(ffi::CL_DRIVER_VERSION);
    facts.platform = of_platform(ffi::CL_PLATFORM_NAME);
    facts.platform_version = of_platform(ffi::CL_PLATFORM_VERSION);
    facts.compute_units = number::<u32>(id, ffi::CL_DEVICE_MAX_COMPUTE_UNITS).max(1) as usize;
    facts.memory_bytes = number(id, ffi::CL_DEVICE_GLOBAL_MEM_SIZE);
    facts.max_buffer_bytes = number(id, ffi::CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    facts.local_bytes = number(id, ffi::CL_DEVICE_LOCAL_MEM_SIZE);
    facts.max_group = number(id, ffi::CL_DEVICE_MAX_WORK_GROUP_SIZE);
    facts.vector_bytes = 4 * number::<u32>(id, ffi::CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) as usize;
    facts.has_fp64 = has("cl_khr_fp64");
    facts.exact_divide_sqrt = number::<u64>(id, ffi::CL_DEVICE_SINGLE_FP_CONFIG)
        & ffi::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
        != 0;
    facts.unified_memory = number::<u32>(id, ffi::CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    facts.has_subnormals =
        number::<u64>(id, ffi::CL_DEVICE_SINGLE_FP_CONFIG) & ffi::CL_FP_DENORM != 0;
    facts.clock_mhz = number(id, ffi::CL_DEVICE_MAX_CLOCK_FREQUENCY);
    facts.vendor_id = number(id, ffi::CL_DEVICE_VENDOR_ID);
    facts.takes_spirv = of_device(IL_VERSION).contains("SPIR-V");
    if has("cl_ti_msmc_buffers") {
        facts.on_chip_bytes = number(id, MSMC_MEM_SIZE_TI);
    }
    galileo_kernels::target::read_vendor_facts(&mut facts, &has, &|fact| number(id, fact));
    facts
}
