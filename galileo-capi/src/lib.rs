//! The C ABI. Each function checks and converts its arguments, and calls the Rust API.
//!
//! # Safety
//! Every function has the same contract, which `galileo.h` states: each pointer is NULL or valid
//! for its type and length, and each handle is alive.

#![allow(non_camel_case_types, missing_docs, clippy::missing_safety_doc)]

mod arguments;
mod context;
mod convolve;
mod creation;
mod device;
mod dlpack;
mod dtype;
mod elementwise;
mod event;
mod fft;
mod fft_plan;
mod frequencies;
mod fusion;
mod handle;
mod host;
mod interop;
mod join;
mod launch;
mod mapping;
mod matmul;
mod module;
mod options;
mod precompile;
mod python;
mod queue;
mod reduce;
mod scalar;
mod select;
mod status;
mod tensor;
mod transfer;
mod views;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn galileo_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
