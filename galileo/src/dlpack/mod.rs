//! Exchanging tensors with other libraries through [DLPack](https://dmlc.github.io/dlpack) 1.x.
//!
//! A CPU device shares its memory (`kDLCPU`). Such a consumer expects no work to be under way, so
//! ops on shared memory return only when they are done. Any other device hands over its `cl_mem`
//! (`kDLOpenCL`), or a copy on the host.

mod export;
mod import;

use std::ffi::c_void;

pub use export::{ExportOptions, device_of, export};
use galileo_kernels::{DType, Kind};
pub use import::import;

/// `kDLCPU`.
pub const CPU: i32 = 1;
/// `kDLOpenCL`.
pub const OPENCL: i32 = 4;

const READ_ONLY: u64 = 1;
const IS_COPIED: u64 = 2;

/// `DLDataType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
struct DataType {
    code: u8,
    bits: u8,
    lanes: u16,
}

impl DataType {
    fn of(dtype: DType) -> Self {
        let code = match dtype.kind() {
            Kind::Signed => 0,
            Kind::Unsigned => 1,
            Kind::Float if dtype == DType::Bf16 => 4,
            Kind::Float => 2,
            Kind::Complex => 5,
            _ => 6,
        };
        Self { code, bits: 8 * dtype.size() as u8, lanes: 1 }
    }
}

/// `DLTensor`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
#[repr(C)]
pub struct Description {
    data: *mut c_void,
    device: [i32; 2],
    ndim: i32,
    dtype: DataType,
    shape: *const usize,
    strides: *const isize,
    byte_offset: u64,
}

type Deleter<M> = Option<unsafe extern "C" fn(*mut M)>;

/// `DLManagedTensorVersioned`.
#[derive(Debug)]
#[repr(C)]
pub struct Versioned {
    version: [u32; 2],
    manager: *mut c_void,
    deleter: Deleter<Self>,
    flags: u64,
    tensor: Description,
}

/// `DLManagedTensor`, the form before DLPack 1.0, which cannot mark memory as read-only.
#[derive(Debug)]
#[repr(C)]
pub struct Unversioned {
    tensor: Description,
    manager: *mut c_void,
    deleter: Deleter<Self>,
}

mod sealed {
    use super::{Deleter, Description};

    pub trait Form: Sized + 'static {
        const HAS_FLAGS: bool;

        fn new(tensor: Description, flags: u64, deleter: Deleter<Self>) -> Self;

        /// The only field that every version has in the same place, besides the deleter.
        fn major_version(&self) -> u32;

        fn parts(&self) -> (Description, u64, Deleter<Self>);
    }
}

/// [`Versioned`] or [`Unversioned`].
pub trait Managed: sealed::Form {
    /// Calls the deleter of a tensor that nobody took.
    ///
    /// # Safety
    /// The caller owns `managed`, and does not use it again.
    unsafe fn delete(managed: *mut Self) {
        // SAFETY: the caller's duty.
        unsafe { (*managed).parts().2.into_iter().for_each(|deleter| deleter(managed)) }
    }
}

impl<M: sealed::Form> Managed for M {}

impl sealed::Form for Versioned {
    const HAS_FLAGS: bool = true;

    fn new(tensor: Description, flags: u64, deleter: Deleter<Self>) -> Self {
        Self { version: [1, 0], manager: std::ptr::null_mut(), deleter, flags, tensor }
    }

    fn major_version(&self) -> u32 {
        self.version[0]
    }

    fn parts(&self) -> (Description, u64, Deleter<Self>) {
        (self.tensor, self.flags, self.deleter)
    }
}

impl sealed::Form for Unversioned {
    const HAS_FLAGS: bool = false;

    fn new(tensor: Description, _: u64, deleter: Deleter<Self>) -> Self {
        Self { tensor, manager: std::ptr::null_mut(), deleter }
    }

    fn major_version(&self) -> u32 {
        1
    }

    fn parts(&self) -> (Description, u64, Deleter<Self>) {
        (self.tensor, 0, self.deleter)
    }
}
