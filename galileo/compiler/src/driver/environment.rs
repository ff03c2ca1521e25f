//! Undoes what a loader and its drivers do to the process's environment while they start.
//!
//! The Khronos loader, which CUDA ships, splits `OCL_ICD_FILENAMES` and `OPENCL_LAYERS` by writing
//! NULs over their separators, so a child process would get only the first driver. PoCL sets
//! variables for hwloc.

use std::collections::HashMap;
use std::env;
use std::ffi::{CStr, OsString, c_char};

use crate::platform::environment_entries as entries;

fn variables() -> HashMap<OsString, OsString> {
    env::vars_os().collect()
}

/// Runs `work`, and then puts the environment back as it was.
pub(super) fn preserving<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: each entry ends in NUL.
    let copy = |entry: *mut c_char| (entry, unsafe { CStr::from_ptr(entry) }.to_bytes().to_vec());
    let texts: HashMap<_, _> = entries().into_iter().map(copy).collect();
    let before = variables();
    let result = work();

    // Strings are repaired in place, because the host may hold them from `getenv` or `envp`.
    for entry in entries() {
        let Some(text) = texts.get(&entry) else { continue };
        // SAFETY: the string is still in the environment, so it is alive and has its old room. It
        // is written only if `work` has written to it, so it is not read-only.
        unsafe {
            if CStr::from_ptr(entry).to_bytes() != text {
                entry.copy_from_nonoverlapping(text.as_ptr().cast(), text.len());
            }
        }
    }
    let after = variables();
    for name in after.keys().filter(|name| !before.contains_key(*name)) {
        // SAFETY: a driver has just changed this variable, which asks the same of other threads.
        unsafe { env::remove_var(name) };
    }
    for (name, value) in before.iter().filter(|&(name, value)| after.get(name) != Some(value)) {
        // SAFETY: as above.
        unsafe { env::set_var(name, value) };
    }
    result
}
