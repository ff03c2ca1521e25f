//! Mixing Galileo with the caller's own OpenCL code.
//!
//! An `adopt` function takes a reference of its own, and gives it up when Galileo has finished with
//! the object. A `cl_` function lends a handle: retain it to keep it longer than its owner.
//!
//! Galileo orders its own uses of a tensor. To order the caller's, share a queue or use events.
//!
//! On the built-in CPU, the first call that needs a handle opens the CPU's OpenCL driver. If there is
//! none, the `try_cl_` functions fail and say what to install, and the `cl_` functions panic.

use std::ffi::c_void;

pub use crate::runtime::interop::{
    adopt_context, adopt_event, adopt_queue, try_cl_context, try_cl_device, try_cl_event,
    try_cl_queue,
};
pub use crate::tensor::foreign::{adopt_buffer, sub_buffer, try_cl_buffer};
use crate::{Context, Device, Event, Queue, Result, Tensor};

fn required(handle: Result<*mut c_void>) -> *mut c_void {
    handle.unwrap_or_else(|cause| panic!("{cause}"))
}

/// As [`try_cl_context`], where there is a driver.
pub fn cl_context(context: &Context) -> *mut c_void {
    required(try_cl_context(context))
}

/// As [`try_cl_device`], where there is a driver.
pub fn cl_device(device: Device) -> *mut c_void {
    required(try_cl_device(device))
}

/// As [`try_cl_queue`], where there is a driver.
pub fn cl_queue(queue: &Queue) -> *mut c_void {
    required(try_cl_queue(queue))
}

/// As [`try_cl_event`], where there is a driver.
pub fn cl_event(event: &Event) -> *mut c_void {
    required(try_cl_event(event))
}

/// As [`try_cl_buffer`], where there is a driver.
pub fn cl_buffer(tensor: &Tensor) -> *mut c_void {
    required(try_cl_buffer(tensor))
}
