//! DLPack.

use galileo::dlpack::{self, ExportOptions, Managed, Unversioned, Versioned};

use crate::boundary::arguments::{flag, required, store};
use crate::boundary::options::{self, Options};
use crate::boundary::status::galileo_status;
use crate::memory::tensor::{self, galileo_tensor};
use crate::runtime::context::{SWITCHES, setting};
use crate::runtime::queue::{self, galileo_queue};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_dlpack_options {
    pub struct_size: usize,
    /// 1 always copies and 0 never does. By default GALILEO_DEFAULT: only where it has to.
    pub copy: i32,
    /// For an export, 1 if the result must be in host memory. By default 0.
    pub to_host: i32,
}

// SAFETY: its fields are integers, with no padding.
unsafe impl Options for galileo_dlpack_options {
    const DEFAULT: Self = Self { struct_size: size_of::<Self>(), copy: -1, to_host: 0 };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_dlpack_options_init(
    options: *mut galileo_dlpack_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

unsafe fn export<M: Managed>(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    options: *const galileo_dlpack_options,
    out: *mut *mut M,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        store(out, || {
            let (tensor, given) = (tensor::tensor("tensor", tensor)?, options::read(options)?);
            let mut options = ExportOptions::default();
            options.copy = setting("options->copy", given.copy, SWITCHES)?;
            options.to_host = flag("options->to_host", given.to_host)?;
            Ok(dlpack::export(&queue::or_default(queue, tensor), tensor, &options)?)
        })
    }
}

unsafe fn import<M: Managed>(
    queue: *mut galileo_queue,
    managed: *mut M,
    options: *const galileo_dlpack_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        tensor::create(out, || {
            let copy = setting("options->copy", options::read(options)?.copy, SWITCHES)?;
            required("managed", managed)?;
            Ok(dlpack::import(&required("queue", queue)?.0, managed, copy)?)
        })
    }
}

/// Waits for the work on `tensor`, and describes it for a consumer, who must call its deleter.
///
/// A CPU device shares its memory (kDLCPU), and ops on it then return only when they are done. Any
/// other hands over its cl_mem (kDLOpenCL). A copy that is needed but forbidden is
/// GALILEO_ERROR_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_to_dlpack(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    options: *const galileo_dlpack_options,
    out: *mut *mut Versioned,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { export(queue, tensor, options, out) }
}

/// A tensor of the context of `queue`, which may not be NULL, from host memory or a cl_mem of that
/// context. If the call succeeds, Galileo calls the deleter when it has finished with the memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_from_dlpack(
    queue: *mut galileo_queue,
    managed: *mut Versioned,
    options: *const galileo_dlpack_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { import(queue, managed, options, out) }
}

/// As galileo_tensor_to_dlpack, in the form before DLPack 1.0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_to_dlpack_unversioned(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    options: *const galileo_dlpack_options,
    out: *mut *mut Unversioned,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { export(queue, tensor, options, out) }
}

/// As galileo_tensor_from_dlpack, in the form before DLPack 1.0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_from_dlpack_unversioned(
    queue: *mut galileo_queue,
    managed: *mut Unversioned,
    options: *const galileo_dlpack_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { import(queue, managed, options, out) }
}

/// Stores two numbers: DLPack's type and id of the device on which it is exported without a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_get_dlpack_device(
    tensor: *const galileo_tensor,
    out: *mut i32,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out.cast(), || tensor::tensor("tensor", tensor).map(dlpack::device_of)) }
}
