//! Turns Galileo's programs into binaries.
//!
//! The library's build script calls [`build_pack`] to compile every program for every target.
//! At run time, the library uses [`driver`] and [`Cache`] for whatever that pack lacks.

mod cache;
pub mod driver;
mod error;
mod nvidia;
mod pack;
mod selection;
mod target;
mod worker;

pub use cache::{Cache, cache_root};
pub use error::{Error, UnknownEntry};
pub use pack::{BUILD_VARIABLES, BuiltPack, Progress, build_pack, first_target_source};
pub use selection::select;
pub use worker::serve_if_worker;
