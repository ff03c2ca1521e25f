//! The type-erased tensor: its layout, its views, and moving its elements.

mod dims;
mod layout;
mod map;
mod reinterpret;
mod transfer;
mod views;
mod walk;

use std::fmt;
use std::sync::Arc;

pub(crate) use dims::{Dims, merge_dims};
use galileo_kernels::DType;
pub(crate) use layout::{
    AxisSet, Layout, Shape, axis_index, broadcast_shapes, checked_shape, tuple,
};
pub(crate) use map::Input;
pub use transfer::PendingRead;
pub(crate) use walk::{ELEMENTS_PER_CPU_ITEM, Walker};

use crate::error::{ensure, error};
use crate::runtime::Buffer;
use crate::{Context, Queue, Result};

/// A strided view of a buffer on a device.
///
/// Clones and views share the buffer, and writing through one shows in all. It may be used from
/// any thread, and dropped while work on it is still under way.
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
        Ok(Self { context: context.clone(), buffer: Arc::new(get(bytes)?), dtype, layout })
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

    /// Whether some element may lie in both tensors.
    #[inline]
    pub(crate) fn may_overlap(&self, other: &Tensor) -> bool {
        Arc::ptr_eq(&self.buffer, &other.buffer)
            && self.layout.may_overlap(self.dtype.size(), &other.layout, other.dtype.size())
    }

    /// Whether, in one buffer and broadcast to `other`, each element lies on the same one of it.
    pub(crate) fn coincides_with(&self, other: &Tensor) -> bool {
        self.dtype.size() == other.dtype.size() && self.layout.coincides_with(&other.layout)
    }

    /// The view in which each broadcast dimension has size 1.
    pub(crate) fn distinct(&self) -> Tensor {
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
