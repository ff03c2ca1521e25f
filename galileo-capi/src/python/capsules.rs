//! DLPack's capsules.

use std::ffi::{CStr, c_void};

use galileo::dlpack::{Managed, Unversioned, Versioned};

use super::interpreter::INTERPRETER;

/// The destructor for a CPython capsule that holds a DLPack tensor: it deletes one that no consumer
/// took. A binding cannot write this in Python, since it may run while an exception is pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_dlpack_capsule_destructor(capsule: *mut c_void) {
    let Some(python) = &*INTERPRETER else { return };
    // SAFETY: only CPython calls this, with its lock held, and a name tells what a capsule holds.
    unsafe {
        let held = |name: &CStr| {
            let is_held = (python.is_capsule_named)(capsule, name.as_ptr()) != 0;
            is_held.then(|| (python.open_capsule)(capsule, name.as_ptr()))
        };
        if let Some(managed) = held(c"dltensor_versioned") {
            Versioned::delete(managed.cast());
        } else if let Some(managed) = held(c"dltensor") {
            Unversioned::delete(managed.cast());
        }
    }
}
