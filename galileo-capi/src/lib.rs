//! The C ABI. Each function checks and converts its arguments, and calls the Rust API.
//!
//! # Safety
//! Every function has the same contract, which `galileo.h` states: each pointer is NULL or valid
//! for its type and length, and each handle is alive.

#![allow(non_camel_case_types, missing_docs, clippy::missing_safety_doc)]

mod boundary;
mod memory;
mod modules;
mod ops;
mod python;
mod runtime;
mod types;

/// The library's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn galileo_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
