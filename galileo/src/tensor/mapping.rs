//! Direct access to a tensor's elements from the host.

use std::ptr::{dangling_mut, slice_from_raw_parts_mut};

use bytemuck::Pod;
use galileo_kernels::Element;

use super::{Tensor, tuple};
use crate::error::ensure;
use crate::{MapAccess, Queue, Result, WaitOptions};

/// A tensor's elements in host memory, from [`Queue::map_to_host`]. Dropping it unmaps them.
#[derive(Debug)]
pub struct Mapping {
    queue: Queue,
    tensor: Tensor,
    access: MapAccess,
    /// The address of its lowest element, unless it has none or is unmapped.
    lowest: Option<*mut u8>,
}

// SAFETY: the mapping is valid in any thread.
unsafe impl Send for Mapping {}
// SAFETY: a shared reference gives only shared access to the elements.
unsafe impl Sync for Mapping {}

impl Queue {
    /// Waits for `tensor`, and gives the host its elements, with its strides. On a CPU device that
    /// copies nothing.
    ///
    /// Until it is unmapped, its buffer refuses every use that conflicts with `access`, through any
    /// view.
    pub fn map_to_host(&self, tensor: &Tensor, mut access: MapAccess) -> Result<Mapping> {
        self.check_owns("the tensor", tensor)?;
        ensure!(
            !tensor.buffer.is_on_chip(),
            Unsupported,
            "the tensor is in on-chip memory, which cannot be mapped: read or write it instead"
        );
        if access == MapAccess::Write && !tensor.is_dense() {
            access = MapAccess::ReadWrite;
        }
        self.await_ready(tensor, access != MapAccess::Read, &WaitOptions::default())?;
        let lowest = tensor.extent().map(|bytes| self.map_buffer(&tensor.buffer, bytes, access));
        let lowest = lowest.transpose()?;
        Ok(Mapping { queue: self.clone(), tensor: tensor.clone(), access, lowest })
    }
}

impl Mapping {
    /// The address of the first element. The others lie at the tensor's strides from it.
    pub fn as_ptr(&self) -> *mut u8 {
        match self.lowest.zip(self.tensor.extent()) {
            Some((lowest, bytes)) => lowest.wrapping_add(self.tensor.byte_offset() - bytes.start),
            None => dangling_mut::<u128>().cast(),
        }
    }

    fn typed<T: Element>(&self) -> Result<*mut [T]> {
        let (tensor, start) = (&self.tensor, self.as_ptr().cast::<T>());
        tensor.check_element::<T>()?;
        ensure!(
            tensor.is_contiguous() && start.is_aligned(),
            Shape,
            "a slice needs contiguous, aligned elements, not shape {} and strides {} at {start:p}",
            tuple(tensor.shape()),
            tuple(tensor.strides())
        );
        Ok(slice_from_raw_parts_mut(start, tensor.count()))
    }

    /// The elements of a contiguous tensor.
    pub fn as_slice<T: Element + Pod>(&self) -> Result<&[T]> {
        // SAFETY: they are mapped while `self` lives, and nothing else may write them meanwhile.
        Ok(unsafe { &*self.typed()? })
    }

    /// The elements of a contiguous tensor that is mapped for writing.
    pub fn as_mut_slice<T: Element + Pod>(&mut self) -> Result<&mut [T]> {
        ensure!(self.access != MapAccess::Read, Access, "the tensor is mapped for reading only");
        // SAFETY: they are mapped while `self` lives, and nothing else may use them meanwhile.
        Ok(unsafe { &mut *self.typed()? })
    }

    /// Gives the elements back to the device. Unlike a drop, it reports a failure.
    pub fn unmap(mut self) -> Result<()> {
        self.end()
    }

    fn end(&mut self) -> Result<()> {
        let unmap = |lowest| self.queue.unmap_buffer(&self.tensor.buffer, lowest, self.access);
        self.lowest.take().map(unmap).transpose().map(drop)
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
