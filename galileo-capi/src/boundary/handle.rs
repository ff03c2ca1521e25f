//! Ownership: every handle is an `Arc` that has been turned into a pointer.

use std::sync::Arc;

use crate::boundary::arguments::store;
use crate::boundary::status::{Result, galileo_status, guard};

/// Runs a call that makes a handle, and gives the caller one reference to it.
///
/// # Safety
/// `out` is NULL or writable.
#[inline]
pub(crate) unsafe fn create<T>(
    out: *mut *mut T,
    make: impl FnOnce() -> Result<T>,
) -> galileo_status {
    // SAFETY: the caller's duty.
    unsafe { store(out, || Ok(share(make()?))) }
}

#[inline]
pub(crate) fn share<T>(value: T) -> *mut T {
    Arc::into_raw(Arc::new(value)).cast_mut()
}

/// # Safety
/// `handle` is NULL or alive.
pub(crate) unsafe fn retain<T>(handle: *mut T) -> *mut T {
    if !handle.is_null() {
        // SAFETY: a live handle came from `share`.
        unsafe { Arc::increment_strong_count(handle) };
    }
    handle
}

/// # Safety
/// `handle` is NULL, or the caller owns a reference to it.
pub(crate) unsafe fn release<T>(handle: *mut T) {
    if !handle.is_null() {
        guard(|| {
            // SAFETY: a live handle came from `share`.
            unsafe { Arc::decrement_strong_count(handle) };
            Ok(())
        });
    }
}
