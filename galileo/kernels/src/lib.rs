//! What Galileo's compiler and runtime must agree on: element types, op tables, the kernel
//! templates with their parameters, and the format in which binaries are stored.
//!
//! Nothing here touches a device.

pub mod arguments;
mod device;
mod dtype;
mod element;
pub mod families;
mod family;
pub mod module;
mod ops;
pub mod pack;
mod program;
mod promotion;
mod scalar;
mod source;
pub mod target;
mod template;

pub use device::{DeviceFacts, DeviceKind};
pub use dtype::{DType, Kind, Visitor};
pub use element::{ComplexF16, Element};
pub use ops::{
    BinaryOp, CumulativeOp, Distribution, Domain, OpRow, Output, ReduceOp, Shortcut, UnaryOp,
};
pub use program::{Kernel, Program};
pub use scalar::Scalar;
pub use target::{Features, KernelVariant, Target};

/// The most dimensions that a tensor can have.
pub const MAX_DIMS: usize = 16;
