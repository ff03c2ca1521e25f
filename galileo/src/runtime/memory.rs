//! Asks the driver for memory.

use std::ffi::c_void;
use std::ptr::{null_mut, slice_from_raw_parts_mut};

use galileo_compiler::driver::{self, DriverError, check};
use ocl::ffi;

/// A buffer in memory that the driver finds. `flags` may ask for a special kind.
pub(super) fn create(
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
pub(super) unsafe fn create_on(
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
pub(super) const HUGE_PAGE_THRESHOLD: usize = 4 << 20;

/// Anonymous pages, unmapped on drop.
struct Pages {
    start: *mut c_void,
    bytes: usize,
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: these pages were mapped by `create_on_huge_pages`, and nothing uses them now.
        unsafe { libc::munmap(self.start, self.bytes) };
    }
}

/// A buffer for a CPU device, on memory for which the kernel is asked to use huge pages. Drivers
/// use small ones, whose first touch costs more than most ops do.
pub(super) fn create_on_huge_pages(
    context: &driver::Context,
    bytes: usize,
) -> Result<driver::Memory, DriverError> {
    extern "C" fn unmap(_: ffi::cl_mem, pages: *mut c_void) {
        // SAFETY: this is the box that was leaked below, and the driver calls back once.
        drop(unsafe { Box::from_raw(pages.cast::<Pages>()) });
    }

    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping touches no existing memory.
    let start = unsafe { libc::mmap(null_mut(), bytes, access, kind, -1, 0) };
    check("mmap", if start == libc::MAP_FAILED { ffi::CL_OUT_OF_HOST_MEMORY } else { 0 })?;
    let pages = Box::new(Pages { start, bytes });
    #[cfg(target_os = "linux")]
    // SAFETY: the range is the mapping above, and the advice does not change its contents.
    unsafe {
        libc::madvise(start, bytes, libc::MADV_HUGEPAGE)
    };

    let host = slice_from_raw_parts_mut(start.cast(), bytes);
    // SAFETY: the pages outlive the buffer.
    let memory = unsafe { create_on(context, ffi::CL_MEM_READ_WRITE, host) }?;
    let pages = Box::into_raw(pages).cast();
    // SAFETY: the buffer is valid, and the callback takes over the box.
    let code = unsafe { ffi::clSetMemObjectDestructorCallback(memory.raw(), Some(unmap), pages) };
    if let Err(error) = check("clSetMemObjectDestructorCallback", code) {
        drop(memory);
        unmap(null_mut(), pages);
        return Err(error);
    }
    Ok(memory)
}
