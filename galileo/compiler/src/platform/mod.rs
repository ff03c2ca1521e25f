//! All that depends on the operating system.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::alloc::{self, Layout};
use std::ptr::NonNull;

pub use system::{
    LOADER, LOADER_ADVICE, cache_folder, environment_entries, library_symbol, memory_bytes,
    on_fork, open_library, path_of, process_symbol, stay_loaded, temporary_file_in,
};

/// From this size on, memory comes straight from the system, and on huge pages if it has them.
const MAPPING_THRESHOLD: usize = 4 << 20;

/// That of OpenCL's widest vector.
const ALIGNMENT: usize = 128;

/// Host memory with unspecified contents, freed on drop.
pub struct Pages {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its memory, and hands out only a raw pointer.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    /// At least `bytes`, unless the system refuses.
    pub fn new(bytes: usize) -> Option<Self> {
        let layout = Layout::from_size_align(bytes.max(1), ALIGNMENT).ok()?;
        let start = match layout.size() {
            // SAFETY: the size is not 0.
            ..MAPPING_THRESHOLD => unsafe { alloc::alloc(layout) },
            bytes => system::map(bytes),
        };
        NonNull::new(start).map(|start| Self { start, layout })
    }

    /// The memory.
    pub fn bytes(&self) -> *mut [u8] {
        std::ptr::slice_from_raw_parts_mut(self.start.as_ptr(), self.layout.size())
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` got the memory in the matching way, and nothing uses it now.
        unsafe {
            match self.layout.size() {
                ..MAPPING_THRESHOLD => alloc::dealloc(self.start.as_ptr(), self.layout),
                bytes => system::unmap(self.start.as_ptr(), bytes),
            }
        }
    }
}
