//! The type-erased tensor: its layout, its views, and moving its elements.

mod axes;
mod cover;
mod dims;
pub(crate) mod foreign;
mod host;
mod layout;
mod map;
mod map_plan;
mod mapping;
mod overlap;
mod reinterpret;
mod subscripts;
mod text;
mod transfer;
mod views;
mod walk;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use dims::{Dims, merge_dims};
use galileo_kernels::DType;
pub use host::HostOptions;
pub(crate) use layout::{
    AxisSet, Layout, Shape, axis_index, broadcast_shapes, checked_shape, tuple,
};
pub(crate) use map::Input;
pub(crate) use map_plan::{MapPlan, Source, View};
pub use mapping::Mapping;
pub(crate) use overlap::Span;
pub use subscripts::Subscript;
pub use transfer::PendingRead;
pub(crate) use walk::{ELEMENTS_PER_CPU_ITEM, Walker};

use crate::error::{ensure, error};
use crate::runtime::Buffer;
use crate::{Context, Queue, Result, TensorOptions};

/// Where a tensor's elements live. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
#[non_exhaustive]
pub enum Location {
    /// In the device's ordinary global memory.
    Device = 0,
    /// In global memory on the device's chip.
    OnChip = 1,
    /// In the caller's host memory, of which the device has no copy.
    Host = 2,
}

/// A strided view of a buffer on a device.
///
/// Clones and views share the buffer, and writing through one shows in all. It may be used from
/// any thread, and dropped while work on it is still under way.
///
/// Operators and shorthands use the context's default queue. Each gives a `Result`, and follows
/// NumPy: shapes broadcast, `/` of integers gives floats, and `%` takes the sign of the divisor.
///
/// ```
/// use galileo::{Context, Tensor, UnaryOp};
///
/// let a = Tensor::from_slice(&Context::auto()?, &[1.0_f32, 2.0, 3.0, 4.0], &[2, 2])?;
/// let gram = a.matmul(&a.matrix_transpose()?)?;
/// let y = (1 - (gram / &a.select(0, 0)?)?)?.unary(UnaryOp::Abs)?;
/// assert_eq!((&y * -2.0)?.to_vec::<f32>()?, [-8.0, -9.0, -20.0, -23.0]);
/// # Ok::<(), galileo::Error>(())
/// ```
#[derive(Clone)]
pub struct Tensor {
    context: Context,
    pub(crate) buffer: Arc<Buffer>,
    dtype: DType,
    pub(crate) layout: Layout,
}

impl Tensor {
    /// A row-major tensor whose contents are unspecified.
    pub fn empty(context: &Context, dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::allocate(context, dtype, shape, |bytes| context.allocate(bytes))
    }

    /// As [`Tensor::empty`], placed as `options` say.
    pub fn empty_with(
        context: &Context,
        dtype: DType,
        shape: &[usize],
        options: &TensorOptions,
    ) -> Result<Self> {
        Self::allocate(context, dtype, shape, |bytes| context.place(bytes, options))
    }

    #[inline]
    fn on(context: &Context, buffer: Buffer, dtype: DType, layout: Layout) -> Self {
        Self { context: context.clone(), buffer: Arc::new(buffer), dtype, layout }
    }

    #[inline]
    fn allocate(
        context: &Context,
        dtype: DType,
        shape: &[usize],
        get: impl FnOnce(usize) -> Result<Buffer>,
    ) -> Result<Self> {
        let layout = Layout::row_major(shape)?;
        let bytes = layout.count().checked_mul(dtype.size()).ok_or_else(|| {
            error!(OutOfMemory, "a {dtype} tensor of shape {} needs over 2^64 bytes", tuple(shape))
        })?;
        Ok(Self::on(context, get(bytes)?, dtype, layout))
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The type of its elements.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The size of each dimension.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// The distance between neighbours in each dimension, in elements.
    #[inline]
    pub fn strides(&self) -> &[isize] {
        &self.layout.strides
    }

    /// Where its first element lies in its buffer, in elements.
    pub fn offset(&self) -> usize {
        self.layout.offset
    }

    /// The number of dimensions.
    #[inline]
    pub fn ndim(&self) -> usize {
        self.layout.shape.len()
    }

    /// The number of elements.
    #[inline]
    pub fn count(&self) -> usize {
        self.layout.count()
    }

    /// Whether its elements lie in row-major order with no gaps.
    pub fn is_contiguous(&self) -> bool {
        self.layout.is_contiguous()
    }

    /// Where its elements live.
    pub fn location(&self) -> Location {
        match (self.buffer.is_on_chip(), self.buffer.is_in_host_memory()) {
            (true, _) => Location::OnChip,
            (_, true) => Location::Host,
            _ => Location::Device,
        }
    }

    /// Whether it lies in memory of the caller's that must not be written.
    pub fn is_read_only(&self) -> bool {
        self.buffer.is_read_only
    }

    #[inline]
    fn byte_offset(&self) -> usize {
        self.offset() * self.dtype.size()
    }

    /// The bytes of its buffer from its lowest element to its highest, unless it is empty.
    fn extent(&self) -> Option<Range<usize>> {
        self.layout.extent(self.dtype.size())
    }

    /// Whether each byte of its extent belongs to an element.
    fn is_dense(&self) -> bool {
        let unbroadcast = self.unbroadcast();
        !unbroadcast.layout.may_overlap_itself()
            && self
                .extent()
                .is_none_or(|bytes| bytes.len() == unbroadcast.count() * self.dtype.size())
    }

    /// Whether both start at one place of one buffer.
    pub(crate) fn starts_with(&self, other: &Tensor) -> bool {
        (self.buffer.origin, self.byte_offset()) == (other.buffer.origin, other.byte_offset())
    }

    /// Whether, broadcast to `other`, each element lies on the same one of it.
    pub(crate) fn coincides_with(&self, other: &Tensor) -> bool {
        self.dtype.size() == other.dtype.size()
            && self.starts_with(other)
            && self.layout.steps_like(&other.layout)
    }

    /// The view in which each broadcast dimension has size 1.
    pub(crate) fn unbroadcast(&self) -> Tensor {
        let mut layout = self.layout.clone();
        for (size, _) in layout.shape.iter_mut().zip(self.strides()).filter(|dim| *dim.1 == 0) {
            *size = (*size).min(1);
        }
        self.with_layout(layout)
    }

    /// Another view of the buffer. `layout` must stay inside this one's elements.
    pub(crate) fn with_layout(&self, layout: Layout) -> Self {
        Self {
            context: self.context.clone(),
            buffer: self.buffer.clone(),
            dtype: self.dtype,
            layout,
        }
    }
}

impl Queue {
    /// A row-major tensor whose contents are unspecified, for use on this queue.
    #[inline]
    pub fn empty(&self, dtype: DType, shape: &[usize]) -> Result<Tensor> {
        Tensor::allocate(self.context(), dtype, shape, |bytes| self.allocate(bytes))
    }

    /// Refuses the argument `name` if it comes from another context.
    #[inline]
    pub(crate) fn check_owns(&self, name: &str, tensor: &Tensor) -> Result<()> {
        ensure!(
            tensor.context == *self.context(),
            WrongContext,
            "{name} belongs to another context than the queue"
        );
        Ok(())
    }

    /// Refuses the argument `name` unless it can be written.
    #[inline]
    pub(crate) fn check_writable(&self, name: &str, tensor: &Tensor) -> Result<()> {
        self.check_owns(name, tensor)?;
        ensure!(!tensor.is_read_only(), Access, "{name} is read-only");
        ensure!(
            !tensor.layout.may_overlap_itself(),
            OverlappingOutput,
            "{name} cannot be written: with shape {} and strides {}, its elements overlap",
            tuple(tensor.shape()),
            tuple(tensor.strides())
        );
        Ok(())
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tensor")
            .field("dtype", &self.dtype)
            .field("shape", &self.shape())
            .field("strides", &self.strides())
            .field("offset", &self.offset())
            .finish()
    }
}
