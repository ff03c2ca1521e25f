//! Windows.

use std::ffi::{CStr, c_char, c_void};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::{env, io};

use tempfile::NamedTempFile;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExA,
    GetProcAddress, LoadLibraryA,
};
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};
use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// The name by which the OpenCL loader is opened.
pub const LOADER: &CStr = c"OpenCL.dll";

/// What to do if it cannot be.
pub const LOADER_ADVICE: &str =
    "the OpenCL loader OpenCL.dll cannot be opened, so install your GPU's or CPU's OpenCL driver";

/// The handle of the library `name`, or 0. It is never closed.
pub fn open_library(name: &CStr) -> usize {
    // SAFETY: the name ends in NUL.
    unsafe { LoadLibraryA(name.as_ptr().cast()) }.expose_provenance()
}

/// The address of `name` in `library`, or 0.
///
/// # Safety
/// `library` is open.
pub unsafe fn library_symbol(library: usize, name: &CStr) -> usize {
    // SAFETY: the caller's duty, and the name ends in NUL.
    let found = unsafe { GetProcAddress(library as *mut c_void, name.as_ptr().cast()) };
    found.map_or(0, |function| function as usize)
}

/// The address of `name` in what the process has loaded, or 0.
pub fn process_symbol(name: &CStr) -> usize {
    let (mut modules, mut needed) = ([null_mut(); 4096], 0);
    let room = size_of_val(&modules) as u32;
    // SAFETY: there is as much room as the call is told, and it lists loaded modules.
    unsafe {
        K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), room, &mut needed);
        let loaded = modules.iter().take_while(|module| !module.is_null());
        let mut addresses = loaded.map(|module| library_symbol(module.expose_provenance(), name));
        addresses.find(|&address| address != 0).unwrap_or(0)
    }
}

/// Keeps the library loaded for good, as a thread of its own needs.
pub fn stay_loaded() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with these flags, the name is an address inside the module.
    unsafe { GetModuleHandleExA(flags, stay_loaded as *const u8, &mut null_mut()) };
}

/// Windows does not fork.
pub fn on_fork(_before: extern "C" fn(), _in_child: extern "C" fn()) {}

/// The machine's memory.
pub fn memory_bytes() -> u64 {
    let mut status =
        MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the struct holds its own size.
    unsafe { GlobalMemoryStatusEx(&mut status) };
    status.ullTotalPhys
}

/// New memory, or null. Large pages need a privilege that programs seldom have.
pub(super) fn map(bytes: usize) -> *mut u8 {
    // SAFETY: a new region touches no existing memory.
    unsafe { VirtualAlloc(null(), bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) }.cast()
}

/// # Safety
/// The memory came from [`map`], and nothing uses it.
pub(super) unsafe fn unmap(start: *mut u8, _bytes: usize) {
    // SAFETY: the caller's duty.
    unsafe { VirtualFree(start.cast(), 0, MEM_RELEASE) };
}

/// The user's folder for caches, unless `LOCALAPPDATA` is not set.
pub fn cache_folder() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The path that a C program means by `bytes`, if they are UTF-8.
pub fn path_of(bytes: &[u8]) -> Option<&Path> {
    str::from_utf8(bytes).ok().map(Path::new)
}

/// A new file in `folder`, to be renamed when it is whole.
pub fn temporary_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// None: the loader gets copies of the variables, so it cannot change them in place.
pub fn environment_entries() -> Vec<*mut c_char> {
    Vec::new()
}
