//! The two ways in which work runs: through an OpenCL driver, or as functions on the host's cores.
//!
//! A context on the built-in CPU opens the driver only when something needs it. From then on both
//! serve it, so each event, block of memory and stream here can belong to either.

mod event;
mod memory;
pub(super) mod native;
mod opencl;
mod stream;

pub(super) use event::RawEvent;
pub(super) use memory::{HostMemory, Memory, create_buffer};
pub(super) use opencl::OpenCl;
pub(super) use stream::Stream;
