//! Contexts, their options and their counters.

use std::ffi::c_char;

use galileo::{
    Backend, Context, ContextOptions, Device, DeviceChoice, EmbeddedUse, Fusion, KernelStyle,
};

use crate::boundary::arguments::{known, path, required, store, text};
use crate::boundary::handle;
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Result, galileo_status, guard};
use crate::runtime::device::galileo_device;
use crate::types::dtype::galileo_dtype;

/// An open device, with its loaded programs, its memory pool and a default queue.
pub struct galileo_context(pub(crate) Context);

/// For each setting of a context: what its environment variable says, else the usual value.
pub const GALILEO_DEFAULT: i32 = -1;

/// Load any binary of the library or a module that suits the device.
pub const GALILEO_EMBEDDED_ALL: i32 = 0;
/// Load PTX or SPIR-V, but no native binary.
pub const GALILEO_EMBEDDED_PORTABLE: i32 = 1;
/// Take programs from the disk cache or from source.
pub const GALILEO_EMBEDDED_NONE: i32 = 2;

/// Run the fastest kernels for the device. The other styles are for testing.
pub const GALILEO_STYLE_AUTO: i32 = 0;
pub const GALILEO_STYLE_CPU: i32 = 1;
pub const GALILEO_STYLE_GPU: i32 = 2;

/// Run the built-in kernels on the built-in CPU where it can, unless other options need a driver.
pub const GALILEO_BACKEND_AUTO: i32 = 0;
/// Run them on the built-in CPU, as functions in the library.
pub const GALILEO_BACKEND_NATIVE: i32 = 1;
/// Run them through the device's OpenCL driver.
pub const GALILEO_BACKEND_OPENCL: i32 = 2;

/// Fuse ordinary calls where that is faster, and needs no compiler.
pub const GALILEO_FUSION_AUTO: i32 = 0;
/// Launch each call's own kernels at once.
pub const GALILEO_FUSION_OFF: i32 = 1;
/// Fuse wherever it can be done. This is for testing.
pub const GALILEO_FUSION_ALWAYS: i32 = 2;

/// Each number is GALILEO_DEFAULT unless it is set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_context_options {
    pub struct_size: usize,
    /// 1 if programs may be compiled at run time, 0 if not. Usually 1; 0 if GALILEO_NO_JIT=1.
    pub jit: i32,
    /// 1 to keep compiled programs on disk, 0 not to. Usually 1; 0 if GALILEO_NO_CACHE=1.
    pub disk_cache: i32,
    /// A GALILEO_EMBEDDED constant. Its variable is GALILEO_EMBEDDED.
    pub embedded: i32,
    /// A GALILEO_STYLE constant. Its variable is GALILEO_KERNEL_STYLE.
    pub style: i32,
    /// The disk cache's folder. NULL: GALILEO_CACHE_DIR, else one in the user's cache folder.
    pub cache_dir: *const c_char,
    /// The most bytes of device memory held, in use or pooled. Usually all of the device's.
    pub memory_limit: i64,
    /// The most bytes that the pool keeps for reuse. Usually a quarter of the device's memory.
    pub pool_limit: i64,
    /// A GALILEO_BACKEND constant. Its variable is GALILEO_BACKEND.
    pub backend: i32,
    /// The most threads that work on one launch of the built-in CPU, from 1 to 1024. Usually
    /// GALILEO_THREADS, else the cores that the affinity mask and the cgroup's quota allow.
    pub threads: i32,
    /// A GALILEO_FUSION constant. Its variable is GALILEO_FUSION.
    pub fusion: i32,
    /// 1 if an index in a tensor that is out of range makes the next wait on its queue fail with
    /// GALILEO_ERROR_INDEX. By default 0, unless GALILEO_CHECK_INDICES is 1.
    pub check_indices: i32,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_context_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        jit: GALILEO_DEFAULT,
        disk_cache: GALILEO_DEFAULT,
        embedded: GALILEO_DEFAULT,
        style: GALILEO_DEFAULT,
        cache_dir: std::ptr::null(),
        memory_limit: GALILEO_DEFAULT as i64,
        pool_limit: GALILEO_DEFAULT as i64,
        backend: GALILEO_DEFAULT,
        threads: GALILEO_DEFAULT,
        fusion: GALILEO_DEFAULT,
        check_indices: GALILEO_DEFAULT,
    };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_options_init(
    options: *mut galileo_context_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// Where a context's programs have come from.
#[repr(C)]
pub struct galileo_program_stats {
    /// Programs loaded as machine code, from the library or a module.
    pub embedded: u64,
    /// Programs loaded from the disk cache as machine code.
    pub disk_cache: u64,
    /// Programs that the driver compiled from PTX or SPIR-V.
    pub intermediate: u64,
    /// Programs that the driver compiled from source.
    pub source: u64,
    /// Kernels in the last two groups.
    pub kernels_compiled: u64,
}

/// The counters of a context's memory pool. Bytes include the rounding up of each buffer.
#[repr(C)]
pub struct galileo_memory_stats {
    pub used_bytes: u64,
    /// The most that `used_bytes` has been.
    pub peak_bytes: u64,
    /// Bytes kept for reuse.
    pub pooled_bytes: u64,
    pub pool_limit: u64,
    pub memory_limit: u64,
    /// Buffers that came from the driver.
    pub driver_allocations: u64,
    /// Buffers that came from the pool.
    pub reuses: u64,
}

/// A context's calls against its launches, of built-in kernels on all its queues.
#[repr(C)]
pub struct galileo_launch_stats {
    /// The kernels that calls have asked for. An op that is made of several counts for each.
    pub calls: u64,
    /// The kernels that have been launched for them.
    pub launches: u64,
}

pub(crate) const SWITCHES: &[(i32, bool)] = &[(0, false), (1, true)];

const EMBEDDED_USES: &[(i32, EmbeddedUse)] = &[
    (GALILEO_EMBEDDED_ALL, EmbeddedUse::All),
    (GALILEO_EMBEDDED_PORTABLE, EmbeddedUse::Portable),
    (GALILEO_EMBEDDED_NONE, EmbeddedUse::None),
];

const STYLES: &[(i32, KernelStyle)] = &[
    (GALILEO_STYLE_AUTO, KernelStyle::Auto),
    (GALILEO_STYLE_CPU, KernelStyle::Cpu),
    (GALILEO_STYLE_GPU, KernelStyle::Gpu),
];

const BACKENDS: &[(i32, Backend)] = &[
    (GALILEO_BACKEND_AUTO, Backend::Auto),
    (GALILEO_BACKEND_NATIVE, Backend::Native),
    (GALILEO_BACKEND_OPENCL, Backend::OpenCl),
];

const FUSIONS: &[(i32, Fusion)] = &[
    (GALILEO_FUSION_AUTO, Fusion::Auto),
    (GALILEO_FUSION_OFF, Fusion::Off),
    (GALILEO_FUSION_ALWAYS, Fusion::Always),
];

/// `None` for the default, else the choice with that constant.
pub(crate) fn setting<T: Copy>(name: &str, value: i32, choices: &[(i32, T)]) -> Result<Option<T>> {
    let choice = |value| choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1);
    (value != GALILEO_DEFAULT).then(|| known(name, value, choice)).transpose()
}

fn limit(name: &str, bytes: i64) -> Result<Option<u64>> {
    let given =
        (bytes != GALILEO_DEFAULT.into()).then(|| crate::boundary::arguments::size(name, bytes));
    Ok(given.transpose()?.map(|bytes| bytes as u64))
}

/// # Safety
/// `given.cache_dir` is NULL or ends in NUL.
pub(crate) unsafe fn convert(given: &galileo_context_options) -> Result<ContextOptions> {
    let mut options = ContextOptions::default();
    options.jit = setting("options->jit", given.jit, SWITCHES)?;
    options.disk_cache = setting("options->disk_cache", given.disk_cache, SWITCHES)?;
    options.embedded = setting("options->embedded", given.embedded, EMBEDDED_USES)?;
    options.style = setting("options->style", given.style, STYLES)?;
    // SAFETY: the caller's duty.
    let folder = || unsafe { path("options->cache_dir", given.cache_dir) }.map(Into::into);
    options.cache_dir = (!given.cache_dir.is_null()).then(folder).transpose()?;
    options.memory_limit = limit("options->memory_limit", given.memory_limit)?;
    options.pool_limit = limit("options->pool_limit", given.pool_limit)?;
    options.backend = setting("options->backend", given.backend, BACKENDS)?;
    options.threads = limit("options->threads", given.threads.into())?.map(|count| count as usize);
    options.fusion = setting("options->fusion", given.fusion, FUSIONS)?;
    options.check_indices = setting("options->check_indices", given.check_indices, SWITCHES)?;
    Ok(options)
}

/// Opens `device`, or GALILEO_DEVICE_AUTO if it is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_new(
    device: *const galileo_device,
    options: *const galileo_context_options,
    out: *mut *mut galileo_context,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let options = convert(&options::read(options)?)?;
            let device = device
                .as_ref()
                .map_or_else(|| Device::choose(DeviceChoice::Auto), |given| Ok(given.device))?;
            Ok(galileo_context(Context::new(device, &options)?))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_device(
    context: *const galileo_context,
    out: *mut *mut galileo_device,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { handle::create(out, || Ok(required("context", context)?.0.device().into())) }
}

/// What runs its built-in kernels: GALILEO_BACKEND_NATIVE or GALILEO_BACKEND_OPENCL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_backend(
    context: *const galileo_context,
    out: *mut i32,
) -> galileo_status {
    let number = |context: &galileo_context| match context.0.backend() {
        Backend::Native => GALILEO_BACKEND_NATIVE,
        _ => GALILEO_BACKEND_OPENCL,
    };
    // SAFETY: the C contract.
    unsafe { store(out, || required("context", context).map(number)) }
}

/// The type that integers become where an op needs floats: f64, or f32 without fp64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_default_float(
    context: *const galileo_context,
    out: *mut galileo_dtype,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(required("context", context)?.0.default_float() as galileo_dtype)) }
}

/// Loads programs now rather than at first use. `selection` lists families and types, as in
/// "fft,matmul,f32"; NULL or "" means all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_warm(
    context: *const galileo_context,
    selection: *const c_char,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let selection = if selection.is_null() { "" } else { text("selection", selection)? };
        Ok(required("context", context)?.0.warm(selection)?)
    })
}

/// Fills in `*out`, whose size is `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_program_stats(
    context: *const galileo_context,
    out: *mut galileo_program_stats,
    size: usize,
) -> galileo_status {
    let describe = |context: &galileo_context| {
        let galileo::ProgramStats {
            embedded,
            disk_cache,
            intermediate,
            source,
            kernels_compiled,
            ..
        } = context.0.program_stats();
        galileo_program_stats { embedded, disk_cache, intermediate, source, kernels_compiled }
    };
    // SAFETY: the C contract.
    unsafe { options::fill(out, size, || required("context", context).map(describe)) }
}

/// Fills in `*out`, whose size is `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_memory_stats(
    context: *const galileo_context,
    out: *mut galileo_memory_stats,
    size: usize,
) -> galileo_status {
    let describe = |context: &galileo_context| {
        let stats = context.0.memory_stats();
        galileo_memory_stats {
            used_bytes: stats.used_bytes,
            peak_bytes: stats.peak_bytes,
            pooled_bytes: stats.pooled_bytes,
            pool_limit: stats.pool_limit,
            memory_limit: stats.memory_limit,
            driver_allocations: stats.driver_allocations,
            reuses: stats.reuses,
        }
    };
    // SAFETY: the C contract.
    unsafe { options::fill(out, size, || required("context", context).map(describe)) }
}

/// Launches the ops that still wait to be fused, and fills in `*out`, whose size is `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_launch_stats(
    context: *const galileo_context,
    out: *mut galileo_launch_stats,
    size: usize,
) -> galileo_status {
    let describe = |context: &galileo_context| {
        let galileo::LaunchStats { calls, launches, .. } = context.0.launch_stats();
        galileo_launch_stats { calls, launches }
    };
    // SAFETY: the C contract.
    unsafe { options::fill(out, size, || required("context", context).map(describe)) }
}

/// Sets the most bytes that the pool keeps for reuse, and frees what is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_set_pool_limit(
    context: *mut galileo_context,
    bytes: u64,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe { required("context", context) }.map(|context| context.0.set_pool_limit(bytes)))
}

/// Gives the driver back all memory that no tensor uses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_trim(context: *mut galileo_context) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe { required("context", context) }.map(|context| context.0.trim()))
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_retain(
    context: *mut galileo_context,
) -> *mut galileo_context {
    // SAFETY: the C contract.
    unsafe { handle::retain(context) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_release(context: *mut galileo_context) {
    // SAFETY: the C contract.
    unsafe { handle::release(context) }
}
