//! Turns C's pointers and integers into Rust's references and enums.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::ptr::{self, NonNull};

use galileo::MAX_DIMS;

use crate::boundary::status::{
    Failure, GALILEO_ERROR_INVALID_ARGUMENT, GALILEO_ERROR_OVERFLOW, GALILEO_ERROR_SHAPE, Result,
    galileo_status, guard,
};

/// # Safety
/// `pointer` is NULL or valid for `'a`.
#[inline]
pub(crate) unsafe fn required<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    // SAFETY: the caller's duty.
    unsafe { pointer.as_ref() }.ok_or_else(|| Failure::null(name))
}

/// Runs a call, and stores its result in `out` only if it succeeds.
///
/// # Safety
/// `out` is NULL or writable.
#[inline]
pub(crate) unsafe fn store<T>(out: *mut T, make: impl FnOnce() -> Result<T>) -> galileo_status {
    guard(|| {
        if out.is_null() {
            return Err(Failure::null("out"));
        }
        let value = make()?;
        // SAFETY: it is not NULL.
        unsafe { out.write(value) };
        Ok(())
    })
}

/// # Safety
/// `pointer` is NULL or ends in NUL.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's duty.
    let text = unsafe { CStr::from_ptr(required(name, pointer).map(|_| pointer)?) };
    text.to_str().map_err(|_| Failure::invalid(format!("{name} is not UTF-8")))
}

/// # Safety
/// `pointer` is NULL or ends in NUL.
pub(crate) unsafe fn path<'a>(name: &str, pointer: *const c_char) -> Result<&'a Path> {
    // SAFETY: the caller's duty.
    let text = unsafe { CStr::from_ptr(required(name, pointer).map(|_| pointer)?) };
    let invalid = || Failure::new(GALILEO_ERROR_INVALID_ARGUMENT, format!("{name} is not UTF-8"));
    galileo_compiler::platform::path_of(text.to_bytes()).ok_or_else(invalid)
}

/// The caller's `data`, which may be NULL if it has no bytes.
pub(crate) fn bytes(data: *const c_void, bytes: usize) -> Result<*mut [u8]> {
    if isize::try_from(bytes).is_err() {
        return Err(Failure::new(
            GALILEO_ERROR_OVERFLOW,
            format!("bytes is {bytes}, more than any memory holds"),
        ));
    }
    let start =
        if bytes == 0 { Some(NonNull::dangling()) } else { NonNull::new(data.cast_mut().cast()) };
    Ok(ptr::slice_from_raw_parts_mut(start.ok_or_else(|| Failure::null("data"))?.as_ptr(), bytes))
}

/// A list of a few things.
///
/// # Safety
/// `pointer` is NULL or points at `count` of them.
pub(crate) unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    const MOST: usize = 1 << 16;
    match (count, pointer.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(Failure::null(name)),
        // SAFETY: the caller's duty.
        (..=MOST, _) => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
        _ => Err(Failure::invalid(format!("{name} has {count} entries, and at most {MOST} fit"))),
    }
}

/// A list of numbers of any length.
///
/// # Safety
/// `pointer` is NULL or points at `count` of them.
pub(crate) unsafe fn floats<'a>(
    name: &str,
    pointer: *const f64,
    count: usize,
) -> Result<&'a [f64]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<f64>() {
        return Err(Failure::invalid(format!(
            "{name} has {count} entries, more than memory holds"
        )));
    }
    // SAFETY: the caller's duty.
    unsafe { required(name, pointer).map(|_| std::slice::from_raw_parts(pointer, count)) }
}

/// One integer for each of `ndim` dimensions.
///
/// # Safety
/// `pointer` is NULL or points at `ndim` integers.
pub(crate) unsafe fn per_dimension<'a>(
    name: &str,
    ndim: usize,
    pointer: *const i64,
) -> Result<&'a [isize]> {
    if ndim > MAX_DIMS {
        let message =
            format!("{name} has {ndim} entries, and a tensor has at most {MAX_DIMS} dimensions");
        return Err(Failure::new(GALILEO_ERROR_SHAPE, message));
    }
    match (ndim, pointer.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(Failure::null(name)),
        // SAFETY: the caller's duty; `isize` is 64 bits wide wherever Galileo builds.
        (_, false) => Ok(unsafe { std::slice::from_raw_parts(pointer.cast(), ndim) }),
    }
}

/// As [`per_dimension`], where NULL means that none are named.
///
/// # Safety
/// As [`per_dimension`].
pub(crate) unsafe fn optional_axes<'a>(
    name: &str,
    count: usize,
    pointer: *const i64,
) -> Result<Option<&'a [isize]>> {
    // SAFETY: the caller's duty.
    (!pointer.is_null()).then(|| unsafe { per_dimension(name, count, pointer) }).transpose()
}

pub(crate) fn flag(name: &str, value: i32) -> Result<bool> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Failure::invalid(format!("{name} is {value}, and must be 0 or 1"))),
    }
}

/// As [`per_dimension`], for integers that cannot be negative.
///
/// # Safety
/// As [`per_dimension`].
pub(crate) unsafe fn sizes<'a>(
    name: &str,
    ndim: usize,
    pointer: *const i64,
) -> Result<&'a [usize]> {
    // SAFETY: the caller's duty.
    let sizes = unsafe { per_dimension(name, ndim, pointer) }?;
    for (d, &value) in sizes.iter().enumerate() {
        size(format_args!("{name}[{d}]"), value as i64)?;
    }
    Ok(bytemuck::cast_slice(sizes))
}

pub(crate) fn size(name: impl std::fmt::Display, value: i64) -> Result<usize> {
    let negative = |_| {
        Failure::new(
            GALILEO_ERROR_SHAPE,
            format!("{name} is {value}, and a size cannot be negative"),
        )
    };
    value.try_into().map_err(negative)
}

/// The enum value that `parse` finds for `value`.
#[inline]
pub(crate) fn known<T>(name: &str, value: i32, parse: impl FnOnce(i32) -> Option<T>) -> Result<T> {
    parse(value).ok_or_else(|| {
        Failure::invalid(format!("{name} is {value}, which is not one of its constants"))
    })
}
