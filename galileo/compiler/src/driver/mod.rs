//! The OpenCL calls that building ahead and running have in common: listing devices, and turning
//! source or a binary into a program.
//!
//! These go through `ocl::ffi`. The crate's higher layers panic on error codes that they do not
//! know, and sleep for ten seconds when there is no platform.

mod declarations;
mod device;
mod environment;
pub mod ffi;
mod handle;
mod program;
mod requirements;
mod status;

pub(crate) use declarations::{DeclaredArgument, DeclaredKernel, Space, collect};
pub use device::{Device, devices, no_device_advice};
pub use handle::{Context, Event, Handle, Kernel, Memory, Queue, is_forked_child};
pub use program::{Program, optimization_option};
pub use status::{DriverError, check, query};
