//! Adopts the caller's OpenCL objects, and hands out ours.

use std::ffi::c_void;

use galileo::{DType, interop};

use crate::boundary::arguments::{known, optional_axes, required, size, sizes, store};
use crate::boundary::handle;
use crate::boundary::options;
use crate::boundary::status::{Failure, Result, galileo_status};
use crate::memory::tensor::{self, galileo_tensor};
use crate::runtime::context::{self, galileo_context, galileo_context_options};
use crate::runtime::device::galileo_device;
use crate::runtime::event::galileo_event;
use crate::runtime::queue::galileo_queue;
use crate::types::dtype::galileo_dtype;

/// What a cl_context points at. These five need no OpenCL header, and agree with one.
pub struct _cl_context;
pub struct _cl_device_id;
pub struct _cl_command_queue;
pub struct _cl_mem;
pub struct _cl_event;

fn given<T>(name: &str, raw: *mut T) -> Result<*mut c_void> {
    if raw.is_null() { Err(Failure::null(name)) } else { Ok(raw.cast()) }
}

/// A context that works in the caller's. `queue` becomes its default queue; if that is NULL, it
/// makes one. `device` may be NULL if there is a `queue`, or if `context` has one device.
///
/// Each _adopt call takes references of its own, and gives them up when Galileo has finished with
/// the objects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_adopt(
    context: *mut _cl_context,
    device: *mut _cl_device_id,
    queue: *mut _cl_command_queue,
    options: *const galileo_context_options,
    out: *mut *mut galileo_context,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let (raw, options) = (given("context", context)?, options::read(options)?);
            let options = context::convert(&options)?;
            Ok(galileo_context(interop::adopt_context(raw, device.cast(), queue.cast(), &options)?))
        })
    }
}

/// A queue that adds its work to the caller's, which must be in-order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_adopt(
    context: *mut galileo_context,
    queue: *mut _cl_command_queue,
    out: *mut *mut galileo_queue,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let context = &required("context", context)?.0;
            Ok(galileo_queue(interop::adopt_queue(context, given("queue", queue)?)?))
        })
    }
}

/// The caller's event, for waits on the host or in a queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_adopt(
    context: *mut galileo_context,
    event: *mut _cl_event,
    out: *mut *mut galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let context = &required("context", context)?.0;
            Ok(galileo_event(interop::adopt_event(context, given("event", event)?)?))
        })
    }
}

/// A tensor in the caller's buffer. `strides` (NULL: row-major) and `offset` count elements. Galileo
/// orders its own uses of the tensor; to order the caller's, share a queue or use events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_adopt(
    context: *mut galileo_context,
    buffer: *mut _cl_mem,
    dtype: galileo_dtype,
    ndim: usize,
    shape: *const i64,
    strides: *const i64,
    offset: i64,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        tensor::create(out, || {
            Ok(interop::adopt_buffer(
                &required("context", context)?.0,
                given("buffer", buffer)?,
                known("dtype", dtype, DType::from_repr)?,
                sizes("shape", ndim, shape)?,
                optional_axes("strides", ndim, strides)?,
                size("offset", offset)?,
            )?)
        })
    }
}

/// Each _get_cl call lends a handle: retain it to keep it longer than its owner. On the built-in CPU
/// it opens the CPU's OpenCL driver, and fails with GALILEO_ERROR_NO_DEVICE if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_cl(
    context: *const galileo_context,
    out: *mut *mut _cl_context,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(interop::try_cl_context(&required("context", context)?.0)?.cast())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_device_get_cl(
    device: *const galileo_device,
    out: *mut *mut _cl_device_id,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(interop::try_cl_device(required("device", device)?.device)?.cast())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_get_cl(
    queue: *const galileo_queue,
    out: *mut *mut _cl_command_queue,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(interop::try_cl_queue(&required("queue", queue)?.0)?.cast())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_get_cl(
    event: *const galileo_event,
    out: *mut *mut _cl_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(interop::try_cl_event(&required("event", event)?.0)?.cast())) }
}

/// The buffer in which `tensor` lies, at its offset and strides. It may be longer than the tensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_get_cl(
    tensor: *const galileo_tensor,
    out: *mut *mut _cl_mem,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(interop::try_cl_buffer(tensor::tensor("tensor", tensor)?)?.cast())) }
}

/// A new sub-buffer that is exactly the contiguous `tensor`. The caller must release it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_new_sub_buffer(
    tensor: *const galileo_tensor,
    out: *mut *mut _cl_mem,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(interop::sub_buffer(tensor::tensor("tensor", tensor)?)?.cast())) }
}
