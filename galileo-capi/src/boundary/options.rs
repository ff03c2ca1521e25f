//! Structs that may grow: the caller says how large its own version is.

use std::ptr;

use crate::boundary::status::{Failure, Result, galileo_status, guard};

/// No struct will grow past this, so a larger size is a field that was never set.
const MAX_SIZE: usize = 4096;

/// An options struct.
///
/// # Safety
/// It is `repr(C)`, starts with `struct_size: usize`, has no padding, and is valid for any bytes.
pub(crate) unsafe trait Options: Copy {
    const DEFAULT: Self;
}

fn check_size(name: &str, size: usize) -> Result<()> {
    if size == 0 || !size.is_multiple_of(8) || size > MAX_SIZE {
        return Err(Failure::invalid(format!(
            "{name} is {size}, which is not the size of any version of the struct"
        )));
    }
    Ok(())
}

/// Writes as much of `value` as fits `size` bytes, and zeros after it.
///
/// # Safety
/// `to` is NULL or has `size` writable bytes.
unsafe fn write_sized<T>(name: &str, to: *mut T, size: usize, value: &T) -> Result<()> {
    if to.is_null() {
        return Err(Failure::null(name));
    }
    check_size("size", size)?;
    // SAFETY: both writes stay inside `size` bytes.
    unsafe {
        to.cast::<u8>().write_bytes(0, size);
        ptr::copy_nonoverlapping(
            ptr::from_ref(value).cast::<u8>(),
            to.cast(),
            size.min(size_of::<T>()),
        );
    }
    Ok(())
}

/// Runs a call that fills in the caller's struct of `size` bytes.
///
/// # Safety
/// `out` is NULL or has `size` writable bytes.
pub(crate) unsafe fn fill<T>(
    out: *mut T,
    size: usize,
    make: impl FnOnce() -> Result<T>,
) -> galileo_status {
    // SAFETY: the caller's duty.
    guard(|| unsafe { write_sized("out", out, size, &make()?) })
}

/// # Safety
/// `options` is NULL or has `size` writable bytes.
pub(crate) unsafe fn init<T: Options>(options: *mut T, size: usize) -> galileo_status {
    guard(|| {
        // SAFETY: the caller's duty; `struct_size` is first and lies inside any valid size.
        unsafe {
            write_sized("options", options, size, &T::DEFAULT)?;
            options.cast::<usize>().write(size);
        }
        Ok(())
    })
}

/// The caller's options, with defaults for the fields that its version lacks.
///
/// # Safety
/// `options` is NULL or has as many bytes as its `struct_size` says.
#[inline]
pub(crate) unsafe fn read<T: Options>(options: *const T) -> Result<T> {
    let mut value = T::DEFAULT;
    if options.is_null() {
        return Ok(value);
    }
    // SAFETY: every version starts with its size.
    let size = unsafe { options.cast::<usize>().read() };
    check_size("options->struct_size", size)?;
    // SAFETY: the caller's duty.
    let bytes = unsafe { std::slice::from_raw_parts(options.cast::<u8>(), size) };
    let (known, unknown) = bytes.split_at(size.min(size_of::<T>()));
    if let Some(place) = unknown.iter().position(|&byte| byte != 0) {
        let at = known.len() + place;
        return Err(Failure::invalid(format!(
            "options sets a field at byte {at}, which this version of Galileo does not know"
        )));
    }
    // SAFETY: `known` is no longer than `T`, which is valid for any bytes.
    unsafe { ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut value).cast(), known.len()) };
    Ok(value)
}
