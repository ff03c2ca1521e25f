//! OpenCL's types and constants from the `ocl` crate, and its functions from a loader that is opened
//! at first use. So a program that links Galileo starts on a machine that has none.
//!
//! Each function here hides the crate's own, which would link the loader. Their contracts are
//! OpenCL's. One that the machine lacks fails with `CL_INVALID_OPERATION`.

#![allow(non_snake_case, missing_docs, clippy::missing_safety_doc)]

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::LazyLock;

#[cfg(windows)]
pub use cl_sys::*;
#[cfg(unix)]
pub use ocl::ffi::*;

use crate::platform;

type Object = *mut c_void;
type Events = *const cl_event;

/// The address of the function `name`, or 0. One that the process has already comes first, as it
/// would for a linked program: that is how tracers and Oclgrind step in.
fn find(name: &CStr) -> usize {
    static LOADER: LazyLock<usize> = LazyLock::new(|| platform::open_library(platform::LOADER));
    match platform::process_symbol(name) {
        // SAFETY: the loader is open.
        0 if *LOADER != 0 => unsafe { platform::library_symbol(*LOADER, name) },
        address => address,
    }
}

pub fn has_loader() -> bool {
    find(c"clGetPlatformIDs") != 0
}

macro_rules! forward {
    ($name:ident ($($argument:ident: $type:ty),+) -> $result:ty, $missing:expr) => {
        pub unsafe extern "system" fn $name($($argument: $type),+) -> $result {
            type Function = Option<unsafe extern "system" fn($($type),+) -> $result>;
            static FUNCTION: LazyLock<Function> = LazyLock::new(|| {
                let name = CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes());
                // SAFETY: that function has this type, and 0 is `None`.
                unsafe { std::mem::transmute::<usize, Function>(name.map_or(0, find)) }
            });
            // SAFETY: the caller keeps OpenCL's contract.
            unsafe { FUNCTION.map_or_else(|| $missing, |function| function($($argument),+)) }
        }
    };
}

/// Functions that return a status.
macro_rules! calls {
    ($($($name:ident)|+: $parameters:tt;)+) => {$($(
        forward!($name $parameters -> cl_int, CL_INVALID_OPERATION);
    )+)+};
}

/// Functions that return an object, and store a status through one more argument.
macro_rules! makers {
    ($($name:ident($($argument:ident: $type:ty),+);)+) => {$(
        forward!($name($($argument: $type,)+ code: *mut cl_int) -> Object, {
            *code = CL_INVALID_OPERATION;
            null_mut()
        });
    )+};
}

calls! {
    clFinish | clFlush | clReleaseCommandQueue | clReleaseContext | clReleaseEvent
        | clReleaseKernel | clReleaseMemObject | clReleaseProgram | clRetainCommandQueue
        | clRetainContext | clRetainEvent | clRetainKernel | clRetainMemObject
        | clRetainProgram: (object: Object);
    clGetCommandQueueInfo | clGetContextInfo | clGetDeviceInfo | clGetEventInfo
        | clGetEventProfilingInfo | clGetKernelInfo | clGetMemObjectInfo | clGetPlatformInfo
        | clGetProgramInfo: (object: Object, fact: u32, room: usize, to: Object, size: *mut usize);
    clGetKernelWorkGroupInfo | clGetProgramBuildInfo: (
        object: Object, device: Object, fact: u32, room: usize, to: Object, size: *mut usize);
    clGetKernelArgInfo: (
        kernel: Object, index: u32, fact: u32, room: usize, to: Object, size: *mut usize);
    clGetPlatformIDs: (room: u32, to: *mut Object, count: *mut u32);
    clGetDeviceIDs: (platform: Object, kinds: u64, room: u32, to: *mut Object, count: *mut u32);
    clBuildProgram: (
        program: Object, count: u32, devices: *const Object, options: *const c_char,
        notify: Option<extern "C" fn()>, data: Object);
    clSetUserEventStatus: (event: Object, status: i32);
    clSetKernelArg: (kernel: Object, index: u32, size: usize, value: *const c_void);
    clSetEventCallback: (
        event: Object, state: i32, notify: Option<extern "C" fn(Object, i32, Object)>, data: Object);
    clSetMemObjectDestructorCallback: (
        memory: Object, notify: Option<extern "C" fn(Object, Object)>, data: Object);
    clWaitForEvents: (count: u32, waits: Events);
    clEnqueueBarrierWithWaitList
        | clEnqueueMarkerWithWaitList: (queue: Object, count: u32, waits: Events, out: *mut Object);
    clEnqueueReadBuffer | clEnqueueWriteBuffer: (
        queue: Object, memory: Object, blocks: u32, offset: usize, size: usize, host: Object,
        count: u32, waits: Events, out: *mut Object);
    clEnqueueFillBuffer: (
        queue: Object, memory: Object, pattern: *const c_void, pattern_size: usize, offset: usize,
        size: usize, count: u32, waits: Events, out: *mut Object);
    clEnqueueUnmapMemObject: (
        queue: Object, memory: Object, host: Object, count: u32, waits: Events, out: *mut Object);
    clEnqueueNDRangeKernel: (
        queue: Object, kernel: Object, dims: u32, offset: *const usize, size: *const usize,
        group: *const usize, count: u32, waits: Events, out: *mut Object);
}

makers! {
    clCreateContext(
        properties: *const isize, count: u32, devices: *const Object,
        notify: Option<extern "C" fn()>, data: Object);
    clCreateCommandQueue(context: Object, device: Object, properties: u64);
    clCreateBuffer(context: Object, flags: u64, size: usize, host: Object);
    clCreateSubBuffer(whole: Object, flags: u64, kind: u32, region: *const c_void);
    clCreateUserEvent(context: Object);
    clCreateKernel(program: Object, name: *const c_char);
    clCreateProgramWithSource(
        context: Object, count: u32, texts: *const *const c_char, lengths: *const usize);
    clCreateProgramWithIL(context: Object, il: *const c_void, length: usize);
    clCreateProgramWithBinary(
        context: Object, count: u32, devices: *const Object, lengths: *const usize,
        binaries: *const *const u8, statuses: *mut i32);
    clEnqueueMapBuffer(
        queue: Object, memory: Object, blocks: u32, flags: u64, offset: usize, size: usize,
        count: u32, waits: Events, out: *mut Object);
}
