//! OpenCL's error codes.

use std::ffi::c_void;
use std::fmt;

use super::ffi::{self, cl_int};
use bytemuck::Pod;
#[cfg(unix)]
use num_traits::FromPrimitive;

/// A failed OpenCL call.
#[derive(Clone, Debug, thiserror::Error)]
pub struct DriverError {
    /// The function, or the work whose event failed.
    pub call: &'static str,
    /// Its error code.
    pub code: cl_int,
    /// The compiler's log, if it was a build.
    pub log: String,
}

/// The `call` of a command that was to make the driver find memory for a buffer.
const ALLOCATION: &str = "allocating a buffer";

impl DriverError {
    /// The same failure, of a command that is a buffer's first use. Many drivers allocate then.
    pub fn of_allocation(self) -> Self {
        let is_ambiguous = self.code == ffi::CL_OUT_OF_RESOURCES;
        Self { call: if is_ambiguous { ALLOCATION } else { self.call }, ..self }
    }

    /// Whether freeing memory might let the call succeed.
    pub fn is_out_of_memory(&self) -> bool {
        match self.code {
            ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE
            | ffi::CL_OUT_OF_HOST_MEMORY
            | ffi::CL_INVALID_BUFFER_SIZE => true,
            // From any other call, it can also mean that a kernel has faulted.
            ffi::CL_OUT_OF_RESOURCES => {
                matches!(self.call, ALLOCATION | "clCreateBuffer" | "clCreateSubBuffer")
            }
            _ => false,
        }
    }
}

impl fmt::Display for DriverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} failed with OpenCL error {}", self.call, self.code)?;
        #[cfg(unix)]
        if let Some(status) = ocl::core::Status::from_i32(self.code) {
            write!(f, " ({status:?})")?;
        }
        if self.log.is_empty() { Ok(()) } else { write!(f, ":\n{}", self.log) }
    }
}

/// Turns the code that `call` returned into a result.
#[inline]
pub fn check(call: &'static str, code: cl_int) -> Result<(), DriverError> {
    if code == ffi::CL_SUCCESS {
        Ok(())
    } else {
        Err(DriverError { call, code, log: String::new() })
    }
}

/// The fact of fixed size that `get` stores, given room for it.
pub fn query<T: Pod>(
    call: &'static str,
    get: impl FnOnce(usize, *mut c_void) -> cl_int,
) -> Result<T, DriverError> {
    let mut value = T::zeroed();
    check(call, get(size_of::<T>(), (&raw mut value).cast()))?;
    Ok(value)
}
