//! Views of the caller's host memory.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use galileo::{DType, HostOptions, Tensor};

use crate::boundary::arguments::{flag, known, optional_axes, required, sizes};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Failure, galileo_status};
use crate::memory::tensor::{self, galileo_tensor};
use crate::memory::transfer::{Release, galileo_release_callback};
use crate::runtime::context::galileo_context;
use crate::runtime::event::{self, galileo_event};
use crate::runtime::queue::{self, galileo_queue};
use crate::types::dtype::galileo_dtype;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_host_options {
    pub struct_size: usize,
    /// In elements, for each dimension. NULL: row-major.
    pub strides: *const i64,
    /// Is called with `user_data` once the memory is no longer needed. May be NULL.
    pub release: galileo_release_callback,
    pub user_data: *mut c_void,
    /// 1 if the memory must not be written. By default 0.
    pub read_only: i32,
    /// Must be 0.
    pub reserved: i32,
}

// SAFETY: its fields are integers and nullable pointers, with no padding.
unsafe impl Options for galileo_host_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        strides: null(),
        release: None,
        user_data: null_mut(),
        read_only: 0,
        reserved: 0,
    };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_host_options_init(
    options: *mut galileo_host_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// A view of the host memory whose first element is at `data`. A CPU device works on that memory
/// itself. Any other has its own copy, which only the next two calls bring up to date.
///
/// Releasing the last view of it waits for the work on it, and then calls `options->release`. The
/// memory must stay valid until then. A call that fails does not call `release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_from_host(
    context: *mut galileo_context,
    dtype: galileo_dtype,
    ndim: usize,
    shape: *const i64,
    data: *mut c_void,
    options: *const galileo_host_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        tensor::create(out, || {
            let (context, given) = (&required("context", context)?.0, options::read(options)?);
            let (dtype, shape) =
                (known("dtype", dtype, DType::from_repr)?, sizes("shape", ndim, shape)?);
            known("options->reserved", given.reserved, |value| (value == 0).then_some(()))?;
            if data.is_null() && !shape.contains(&0) {
                return Err(Failure::null("data"));
            }
            let mut options = HostOptions::default();
            options.strides = optional_axes("options->strides", ndim, given.strides)?;
            options.read_only = flag("options->read_only", given.read_only)?;
            let release = Release(given.release, given.user_data);
            Ok(Tensor::from_host(context, data.cast(), dtype, shape, &options, || release.call())?)
        })
    }
}

/// Starts copying the host memory behind such a view, or a view of one, to the device. On a CPU it
/// copies nothing. `out` gets an event, after which the host may write again, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_copy_to_device(
    queue: *mut galileo_queue,
    tensor: *mut galileo_tensor,
    out: *mut *mut galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        event::offer(out, || {
            let tensor = tensor::tensor("tensor", tensor)?;
            Ok(queue::or_default(queue, tensor).copy_to_device(tensor)?)
        })
    }
}

/// Starts the copy the other way. `out` gets an event, after which the host may read, or is NULL.
/// Bytes between the elements keep their values, but must not be changed meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_copy_to_host(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    out: *mut *mut galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        event::offer(out, || {
            let tensor = tensor::tensor("tensor", tensor)?;
            Ok(queue::or_default(queue, tensor).copy_to_host(tensor)?)
        })
    }
}
