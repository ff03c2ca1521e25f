//! Linux and macOS.

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::fs::Permissions;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::{env, io};

use tempfile::NamedTempFile;

const IS_MACOS: bool = cfg!(target_os = "macos");

/// The name by which the OpenCL loader is opened.
pub const LOADER: &CStr = if IS_MACOS {
    c"/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    c"libOpenCL.so.1"
};

/// What to do if it cannot be.
pub const LOADER_ADVICE: &str = if IS_MACOS {
    "OpenCL.framework cannot be opened, so install an OpenCL driver"
} else {
    "the OpenCL loader libOpenCL.so.1 cannot be opened, so install it (the package \
     ocl-icd-libopencl1) and a driver, such as your GPU vendor's or pocl-opencl-icd"
};

/// The handle of the library `name`, or 0. It is never closed.
pub fn open_library(name: &CStr) -> usize {
    // SAFETY: the name ends in NUL.
    unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_NOW) }.expose_provenance()
}

/// The address of `name` in `library`, or 0.
///
/// # Safety
/// `library` is open.
pub unsafe fn library_symbol(library: usize, name: &CStr) -> usize {
    // SAFETY: the caller's duty, and the name ends in NUL.
    unsafe { libc::dlsym(library as *mut c_void, name.as_ptr()) }.expose_provenance()
}

/// The address of `name` in what the process has loaded, or 0.
pub fn process_symbol(name: &CStr) -> usize {
    // SAFETY: this handle is always valid.
    unsafe { library_symbol(libc::RTLD_DEFAULT.expose_provenance(), name) }
}

/// Keeps the library loaded for good, as a thread of its own needs. On Linux it is linked so, and
/// macOS never unloads a library that has thread-local variables.
pub fn stay_loaded() {}

/// Has each fork call `before` in the parent, and `in_child`, which may only store to atomics.
pub fn on_fork(before: extern "C" fn(), in_child: extern "C" fn()) {
    // SAFETY: the library is never unloaded, so the handlers stay valid.
    unsafe { libc::pthread_atfork(Some(before), None, Some(in_child)) };
}

/// The machine's memory.
pub fn memory_bytes() -> u64 {
    // SAFETY: sysconf only reads.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as u64 * libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// New memory, or null. The first touch of small pages costs more than most ops do.
pub(super) fn map(bytes: usize) -> *mut u8 {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
    // SAFETY: a new anonymous mapping touches no existing memory.
    let start = unsafe { libc::mmap(null_mut(), bytes, access, kind, -1, 0) };
    if start == libc::MAP_FAILED {
        return null_mut();
    }
    #[cfg(target_os = "linux")]
    // SAFETY: the range is the mapping above, and the advice does not change its contents.
    unsafe {
        libc::madvise(start, bytes, libc::MADV_HUGEPAGE)
    };
    start.cast()
}

/// # Safety
/// The memory came from [`map`], and nothing uses it.
pub(super) unsafe fn unmap(start: *mut u8, bytes: usize) {
    // SAFETY: the caller's duty.
    unsafe { libc::munmap(start.cast(), bytes) };
}

/// The user's folder for caches, unless neither `XDG_CACHE_HOME` nor `HOME` is set.
pub fn cache_folder() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual = if IS_MACOS { "Library/Caches" } else { ".cache" };
    folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(usual)))
}

/// The path that a C program means by `bytes`.
pub fn path_of(bytes: &[u8]) -> Option<&Path> {
    Some(OsStr::from_bytes(bytes).as_ref())
}

/// A new file in `folder` with the permissions of an ordinary one, to be renamed when it is whole.
pub fn temporary_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)
}

/// The address of each `NAME=value` string that `getenv` hands out parts of.
pub fn environment_entries() -> Vec<*mut c_char> {
    #[cfg(not(target_os = "macos"))]
    unsafe extern "C" {
        static mut environ: *const *mut c_char;
    }
    // SAFETY: the list is null, or ends with a null pointer. POSIX lets no thread change it while
    // another reads it, as every OpenCL loader does too.
    unsafe {
        #[cfg(not(target_os = "macos"))]
        let list = environ;
        #[cfg(target_os = "macos")]
        let list = *libc::_NSGetEnviron();
        let entry = |index| (!list.is_null()).then(|| *list.add(index)).filter(|at| !at.is_null());
        (0..).map_while(entry).collect()
    }
}
