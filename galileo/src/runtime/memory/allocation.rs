//! Asks the driver for memory.

use std::ffi::c_void;
use std::ptr::{null_mut, slice_from_raw_parts_mut};

use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check};

/// A buffer in memory that the driver finds. `flags` may ask for a special kind.
pub(in crate::runtime) fn create(
    context: &driver::Context,
    flags: ffi::cl_mem_flags,
    bytes: usize,
) -> Result<driver::Memory, DriverError> {
    // SAFETY: no host pointer is passed, and the call returns an owned buffer.
    unsafe {
        driver::Memory::create("clCreateBuffer", |code| {
            ffi::clCreateBuffer(
                context.raw(),
                ffi::CL_MEM_READ_WRITE | flags,
                bytes,
                null_mut(),
                code,
            )
        })
    }
}

/// A buffer in the memory `host`.
///
/// # Safety
/// That must outlive the buffer.
pub(in crate::runtime) unsafe fn create_on(
    context: &driver::Context,
    access: ffi::cl_mem_flags,
    host: *mut [u8],
) -> Result<driver::Memory, DriverError> {
    let flags = access | ffi::CL_MEM_USE_HOST_PTR;
    // SAFETY: the caller's duty, and the call returns an owned buffer.
    unsafe {
        driver::Memory::create("clCreateBuffer", |code| {
            ffi::clCreateBuffer(context.raw(), flags, host.len(), host.cast(), code)
        })
    }
}

/// From this size on, a CPU device's buffers lie on huge pages.
const HUGE_PAGE_THRESHOLD: usize = 4 << 20;

/// That of OpenCL's widest vector.
const ALIGNMENT: usize = 128;

/// Host memory, freed on drop.
struct Pages {
    start: *mut c_void,
    bytes: usize,
}

impl Pages {
    /// Drivers use small pages, whose first touch costs more than most ops do.
    fn new(bytes: usize) -> Option<Self> {
        if bytes < HUGE_PAGE_THRESHOLD {
            // SAFETY: the size is a multiple of the alignment.
            let start =
                unsafe { libc::aligned_alloc(ALIGNMENT, bytes.next_multiple_of(ALIGNMENT)) };
            return (!start.is_null()).then(|| Self { start, bytes });
        }
        let (access, kind) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping touches no existing memory.
        let start = unsafe { libc::mmap(null_mut(), bytes, access, kind, -1, 0) };
        let pages = (start != libc::MAP_FAILED).then(|| Self { start, bytes })?;
        #[cfg(target_os = "linux")]
        // SAFETY: the range is the mapping above, and the advice does not change its contents.
        unsafe {
            libc::madvise(start, bytes, libc::MADV_HUGEPAGE)
        };
        Some(pages)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` got the memory in the matching way, and nothing uses it now.
        unsafe {
            match self.bytes {
                ..HUGE_PAGE_THRESHOLD => libc::free(self.start),
                bytes => _ = libc::munmap(self.start, bytes),
            }
        }
    }
}

/// A buffer for a CPU device, in host memory of our own, whose address other libraries can be given.
/// That address comes with it.
pub(in crate::runtime) fn create_in_host(
    context: &driver::Context,
    bytes: usize,
) -> Result<(driver::Memory, usize), DriverError> {
    extern "C" fn free(_: ffi::cl_mem, pages: *mut c_void) {
        // SAFETY: this is the box that was leaked below, and the driver calls back once.
        drop(unsafe { Box::from_raw(pages.cast::<Pages>()) });
    }

    let (call, code) = ("allocating host memory", ffi::CL_OUT_OF_HOST_MEMORY);
    let pages =
        Box::new(Pages::new(bytes).ok_or(DriverError { call, code, log: String::new() })?);
    let host = slice_from_raw_parts_mut(pages.start.cast(), bytes);
    // SAFETY: the pages outlive the buffer.
    let memory = unsafe { create_on(context, ffi::CL_MEM_READ_WRITE, host) }?;
    let pages = Box::into_raw(pages).cast();
    // SAFETY: the buffer is valid, and the callback takes over the box.
    let code = unsafe { ffi::clSetMemObjectDestructorCallback(memory.raw(), Some(free), pages) };
    if let Err(error) = check("clSetMemObjectDestructorCallback", code) {
        drop(memory);
        free(null_mut(), pages);
        return Err(error);
    }
    Ok((memory, host.addr()))
}
