//! Mixing Galileo with the caller's own OpenCL code.
//!
//! An `adopt` function takes a reference of its own, and gives it up when Galileo has finished with
//! the object. A `cl_` function lends a handle: retain it to keep it longer than its owner.
//!
//! Galileo orders its own uses of a tensor. To order the caller's, share a queue or use events.

pub use crate::runtime::interop::{
    adopt_context, adopt_event, adopt_queue, cl_context, cl_device, cl_event, cl_queue,
};
pub use crate::tensor::foreign::{adopt_buffer, cl_buffer, sub_buffer};
