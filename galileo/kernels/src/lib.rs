//! What Galileo's compiler and runtime must agree on: element types, op tables, the kernel
//! templates with their parameters, and the format in which binaries are stored.
//!
//! Nothing here touches a device.

mod device;
mod dtype;
mod element;
pub mod families;
mod instance;
pub mod module;
mod ops;
pub mod pack;
mod promotion;
mod scalar;
mod source;
pub mod target;

pub use device::{DeviceFacts, DeviceKind, Style};
pub use dtype::{DType, Kind, Visitor};
pub use element::{ComplexF16, Element};
pub use instance::{Family, Kernel, Page, Program};
pub use ops::{BinaryOp, CumulativeOp, OpRow, Output, ReduceOp, Shortcut, UnaryOp};
pub use scalar::Scalar;
pub use target::{Features, Target};

/// The most dimensions that a tensor can have.
pub const MAX_DIMS: usize = 16;
