//! Transfers between the host and a tensor.

use std::ffi::c_void;
use std::ptr::null;

use crate::boundary::arguments;
use crate::boundary::handle;
use crate::boundary::status::{galileo_status, guard};
use crate::memory::tensor::{self, galileo_tensor};
use crate::runtime::event::{galileo_event, galileo_wait_options, wait_options};
use crate::runtime::queue::{self, galileo_queue};

/// Says that the caller's memory is no longer needed. It may run on a thread of the driver, and
/// must not call Galileo or OpenCL.
pub type galileo_release_callback = Option<unsafe extern "C" fn(user_data: *mut c_void)>;

pub(crate) struct Release(pub galileo_release_callback, pub *mut c_void);

// SAFETY: the header says that the callback may run on any thread.
unsafe impl Send for Release {}

impl Release {
    pub(crate) fn call(self) {
        if let Self(Some(callback), user_data) = self {
            // SAFETY: the caller gave this function for this pointer.
            unsafe { callback(user_data) };
        }
    }
}

/// Copies `bytes`, which must be the size of all elements, to `tensor` in row-major order. It has
/// finished with `data` on return.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_write(
    queue: *mut galileo_queue,
    tensor: *mut galileo_tensor,
    data: *const c_void,
    bytes: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { galileo_tensor_write_with(queue, tensor, data, bytes, null()) }
}

/// As galileo_tensor_write, with `options` for its wait for earlier work. After a timeout nothing
/// has been copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_write_with(
    queue: *mut galileo_queue,
    tensor: *mut galileo_tensor,
    data: *const c_void,
    bytes: usize,
    options: *const galileo_wait_options,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (tensor, data) = (tensor::tensor("tensor", tensor)?, &*arguments::bytes(data, bytes)?);
        let queue = queue::or_default(queue, tensor);
        Ok(queue.write_bytes_with(tensor, data, &wait_options(options)?)?)
    })
}

/// Waits for `tensor`, and copies all its elements to `data` in row-major order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_read(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    data: *mut c_void,
    bytes: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { galileo_tensor_read_with(queue, tensor, data, bytes, null()) }
}

/// As galileo_tensor_read, with `options` for its wait for earlier work. After a timeout `data` is
/// unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_read_with(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    data: *mut c_void,
    bytes: usize,
    options: *const galileo_wait_options,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (tensor, data) = (tensor::tensor("tensor", tensor)?, arguments::bytes(data, bytes)?);
        let queue = queue::or_default(queue, tensor);
        Ok(queue.read_bytes_with(tensor, &mut *data, &wait_options(options)?)?)
    })
}

/// Starts galileo_tensor_write. `data` must stay valid and unchanged until the event completes or
/// `release` (which may be NULL) is called. A call that fails does not call `release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_write_async(
    queue: *mut galileo_queue,
    tensor: *mut galileo_tensor,
    data: *const c_void,
    bytes: usize,
    release: galileo_release_callback,
    user_data: *mut c_void,
    out: *mut *mut galileo_event,
) -> galileo_status {
    let release = Release(release, user_data);
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let tensor = tensor::tensor("tensor", tensor)?;
            let queue = queue::or_default(queue, tensor);
            Ok(galileo_event(queue.write_borrowed(
                tensor,
                arguments::bytes(data, bytes)?,
                || release.call(),
            )?))
        })
    }
}

/// Starts galileo_tensor_read. `data` must stay valid and unused until the event completes or
/// `release` (which may be NULL) is called. A call that fails does not call `release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_read_async(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    data: *mut c_void,
    bytes: usize,
    release: galileo_release_callback,
    user_data: *mut c_void,
    out: *mut *mut galileo_event,
) -> galileo_status {
    let release = Release(release, user_data);
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let tensor = tensor::tensor("tensor", tensor)?;
            let queue = queue::or_default(queue, tensor);
            Ok(galileo_event(queue.read_borrowed(
                tensor,
                arguments::bytes(data, bytes)?,
                || release.call(),
            )?))
        })
    }
}

/// An event after which a read of `tensor` on `queue`, or if `writes` is 1 a write, has nothing to
/// wait for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_record_ready(
    queue: *mut galileo_queue,
    tensor: *const galileo_tensor,
    writes: i32,
    out: *mut *mut galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let (tensor, writes) =
                (tensor::tensor("tensor", tensor)?, arguments::flag("writes", writes)?);
            Ok(galileo_event(queue::or_default(queue, tensor).record_ready(tensor, writes)?))
        })
    }
}
