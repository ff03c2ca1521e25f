//! Elementwise, reduction, FFT and matmul kernels for any OpenCL device, compiled when the library
//! is built.
//!
//! A [`Context`] is one device. A [`Tensor`] is a strided view of a buffer on it. Every op and
//! transfer is a method of [`Queue`]: ops enqueue their work and return, and reads wait. A
//! [`Module`] holds kernels of your own, and [`interop`] shares objects with your OpenCL code.
//!
//! ```
//! use galileo::{BinaryOp, Context, UnaryOp};
//!
//! let queue = Context::auto()?.queue();
//! let x = queue.upload(&[1.0_f32, 4.0, 9.0, 16.0], &[2, 2])?;
//! let roots = queue.unary(UnaryOp::Sqrt, &x.permute(&[1, 0])?)?;
//! let doubled = queue.binary(BinaryOp::Multiply, &roots, 2.0)?;
//! assert_eq!(queue.read::<f32>(&doubled)?, [2.0, 6.0, 4.0, 8.0]);
//! # Ok::<(), galileo::Error>(())
//! ```

pub mod dlpack;
mod error;
pub mod interop;
mod module;
#[cfg(any(feature = "ndarray", feature = "ndarray-0-16"))]
mod ndarrays;
mod ops;
mod runtime;
mod sugar;
mod tensor;

pub use error::{Error, ErrorKind, Result};
pub use galileo_kernels::families::matmul::Precision;
pub use galileo_kernels::module::{Parameter, ParameterKind, Signature};
pub use galileo_kernels::{
    BinaryOp, ComplexF16, CumulativeOp, DType, DeviceFacts, DeviceKind, Distribution, Element,
    Kind, MAX_DIMS, ReduceOp, Scalar, UnaryOp, Visitor,
};
pub use module::{Argument, Kernel, Module, NdRange};
pub use ops::WindowKind;
pub use ops::{
    ConvolveMode, ConvolveOptions, CumulativeOptions, Expr, FftKind, FftNorm, FftOptions, FftPlan,
    Fused, Generator, MatmulOptions, MatrixNorm, MeshgridOptions, Operand, PadMode, ReduceOptions,
    next_fast_len,
};
pub use ops::{QuantileMethod, SearchSide, SortOrder};
pub use runtime::interrupt;
pub use runtime::{
    Backend, Context, ContextOptions, Device, DeviceChoice, EmbeddedTarget, EmbeddedUse, Event,
    EventStatus, Fusion, KernelStyle, LaunchStats, MapAccess, MemoryStats, OnChip, PinnedBuffer,
    ProgramStats, Progress, Queue, QueueOptions, TensorOptions, WaitOptions,
};
pub use sugar::Chain;
pub use tensor::{HostOptions, Location, Mapping, PendingRead, Subscript, Tensor};
pub use {bytemuck, half, num_complex};

const _: () = assert!(usize::BITS == 64, "sizes and strides cross to kernels as 64-bit integers");
