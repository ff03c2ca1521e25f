//! Turns Galileo's programs into binaries.
//!
//! The library's build script calls [`build_pack`] to compile every program for every target.
//! At run time, the library uses [`driver`] and [`Cache`] for whatever that pack lacks.
//! [`ModuleBuilder`] compiles users' own kernels, for the `galileo` command and for build scripts.

mod cache;
mod clang;
mod compression;
#[doc(hidden)]
pub mod driver;
mod error;
mod host;
mod module;
mod pack;
mod parallel;
#[doc(hidden)]
pub mod platform;
mod selection;
mod target;
mod tool;
mod worker;

pub use error::Error;
pub use galileo_kernels::DType;
pub use module::{Compiled, Emitted, ModuleBuilder};
pub use target::Form;
pub use worker::serve_if_worker;
#[doc(hidden)]
pub use {
    cache::{Cache, cache_root},
    error::UnknownEntry,
    pack::{BuiltPack, FailedDevice, NativeObject, Progress, build_pack, first_target_source},
    parallel::in_parallel,
    selection::select,
    target::{BUILD_VARIABLES, LaunchCompiler, launch_compiler},
    worker::{compile_in_worker, has_workers},
};
