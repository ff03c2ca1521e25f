//! The built-in CPU: kernels that are linked into the library, and the threads that run them.

mod call;
mod event;
mod fork;
mod programs;
mod stream;
mod workers;

pub use call::{Call, Entry, Workspace};
pub use event::{Event, call_back_aside, now};
pub use programs::{BuiltInCpu, levels};
pub use stream::{Command, Stream};
pub use workers::Workers;

use galileo_compiler::driver::{DriverError, ffi};

/// The system has refused what `call` asked for.
fn refusal(call: &'static str) -> DriverError {
    DriverError { call, code: ffi::CL_OUT_OF_HOST_MEMORY, log: String::new() }
}
