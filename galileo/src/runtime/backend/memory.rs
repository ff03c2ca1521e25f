//! A block of memory, from a driver or from the host.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use galileo_compiler::driver::{self, DriverError, check, ffi};
use galileo_compiler::platform::Pages;
use once_cell::sync::OnceCell;

/// A driver's buffer. `flags` may ask for a special kind, or for it to lie at `host`.
///
/// # Safety
/// `host` is null, or memory that outlives the buffer.
unsafe fn create_at(
    context: &driver::Context,
    flags: ffi::cl_mem_flags,
    bytes: usize,
    host: *mut u8,
) -> Result<driver::Memory, DriverError> {
    // SAFETY: the caller's duty, and the call returns an owned buffer.
    unsafe {
        driver::Memory::create("clCreateBuffer", |code| {
            ffi::clCreateBuffer(context.raw(), flags, bytes, host.cast(), code)
        })
    }
}

/// A buffer in memory that the driver finds. `flags` may ask for a special kind.
pub fn create_buffer(
    context: &driver::Context,
    flags: ffi::cl_mem_flags,
    bytes: usize,
) -> Result<driver::Memory, DriverError> {
    // SAFETY: no host pointer is passed.
    unsafe { create_at(context, ffi::CL_MEM_READ_WRITE | flags, bytes, null_mut()) }
}

/// Host memory on which a CPU works, and whose address other libraries can be given.
pub struct HostMemory {
    pub bytes: *mut [u8],
    /// `None` if the memory is the caller's.
    pages: Option<Arc<Pages>>,
    access: ffi::cl_mem_flags,
    /// The driver's buffer on the same memory, once that has been needed.
    buffer: OnceCell<driver::Memory>,
}

// SAFETY: the memory is valid in any thread, and the queues order its uses.
unsafe impl Send for HostMemory {}
// SAFETY: as above.
unsafe impl Sync for HostMemory {}

impl HostMemory {
    pub fn new(bytes: usize) -> Result<Arc<Self>, DriverError> {
        let (call, code) = ("allocating host memory", ffi::CL_OUT_OF_HOST_MEMORY);
        let pages = Pages::new(bytes).ok_or(DriverError { call, code, log: String::new() })?;
        let (bytes, access) = (pages.bytes(), ffi::CL_MEM_READ_WRITE);
        Ok(Arc::new(Self { bytes, pages: Some(Arc::new(pages)), access, buffer: OnceCell::new() }))
    }

    /// # Safety
    /// `bytes` must outlive all work on them.
    pub unsafe fn borrowed(bytes: *mut [u8], is_read_only: bool) -> Arc<Self> {
        let access = if is_read_only { ffi::CL_MEM_READ_ONLY } else { ffi::CL_MEM_READ_WRITE };
        Arc::new(Self { bytes, pages: None, access, buffer: OnceCell::new() })
    }

    fn create_buffer(&self, context: &driver::Context) -> Result<driver::Memory, DriverError> {
        extern "C" fn free(_: ffi::cl_mem, pages: *mut c_void) {
            // SAFETY: this is the reference that was leaked below, and the driver calls back once.
            drop(unsafe { Arc::from_raw(pages.cast::<Pages>()) });
        }
        let flags = self.access | ffi::CL_MEM_USE_HOST_PTR;
        // SAFETY: the buffer keeps the pages, and borrowed memory outlives the work on it.
        let buffer = unsafe { create_at(context, flags, self.bytes.len(), self.bytes.cast()) }?;
        if let Some(pages) = self.pages.clone() {
            let pages = Arc::into_raw(pages).cast_mut().cast();
            // SAFETY: the buffer is valid, and the callback takes over the reference.
            let code =
                unsafe { ffi::clSetMemObjectDestructorCallback(buffer.raw(), Some(free), pages) };
            check("clSetMemObjectDestructorCallback", code)
                .inspect_err(|_| free(null_mut(), pages))?;
        }
        Ok(buffer)
    }
}

pub enum Memory {
    Driver(driver::Memory),
    Host(Arc<HostMemory>),
}

impl Memory {
    /// The memory itself, if the built-in CPU can work on it.
    #[inline]
    pub fn host(&self) -> Option<&Arc<HostMemory>> {
        match self {
            Self::Driver(_) => None,
            Self::Host(host) => Some(host),
        }
    }

    /// Its buffer in `context`, which is always the same one.
    #[inline]
    pub fn for_driver(&self, context: &driver::Context) -> Result<ffi::cl_mem, DriverError> {
        Ok(match self {
            Self::Driver(buffer) => buffer.raw(),
            Self::Host(host) => host.buffer.get_or_try_init(|| host.create_buffer(context))?.raw(),
        })
    }

    /// Whether a driver knows it.
    #[inline]
    pub fn has_buffer(&self) -> bool {
        self.host().is_none_or(|host| host.buffer.get().is_some())
    }
}
