//! Host memory that a GPU's copy engine reaches directly.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::{null, null_mut, slice_from_raw_parts_mut};
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check};

use super::allocation;
use crate::error::ensure;
use crate::runtime::{Context, lock, refuse_forked_child};
use crate::{Error, Result};

/// The start and end of each of a context's pinned buffers.
pub(in crate::runtime) type PinnedRanges = Arc<Mutex<BTreeMap<usize, usize>>>;

/// Bytes of page-locked host memory, with unspecified contents.
///
/// Transfers between any part of it and its context's tensors run at the speed of the bus, and
/// alongside kernels. The transfer calls recognise it by its address.
pub struct PinnedBuffer {
    memory: driver::Memory,
    queue: Arc<driver::Queue>,
    bytes: *mut [u8],
    ranges: PinnedRanges,
}

// SAFETY: the mapping belongs to this value alone, and is valid in any thread.
unsafe impl Send for PinnedBuffer {}
// SAFETY: a shared reference gives only shared access to the bytes.
unsafe impl Sync for PinnedBuffer {}

/// A new page-locked buffer, and the address at which it is mapped.
fn pin(
    context: &Context,
    queue: &driver::Queue,
    bytes: usize,
) -> Result<(driver::Memory, *mut u8), DriverError> {
    let memory = allocation::create(&context.0.raw, ffi::CL_MEM_ALLOC_HOST_PTR, bytes)?;
    let (access, mut code) = (ffi::CL_MAP_READ | ffi::CL_MAP_WRITE, 0);
    // SAFETY: the handles are valid, and the range is the whole buffer.
    let start = unsafe {
        ffi::clEnqueueMapBuffer(
            queue.raw(),
            memory.raw(),
            ffi::CL_TRUE,
            access,
            0,
            bytes,
            0,
            null(),
            null_mut(),
            &mut code,
        )
    };
    check("clEnqueueMapBuffer", code)?;
    Ok((memory, start.cast()))
}

impl PinnedBuffer {
    /// Allocates `bytes`. That takes long, so keep it and use it again.
    pub fn new(context: &Context, bytes: usize) -> Result<Self> {
        refuse_forked_child()?;
        let (queue, room) = (context.side_queue()?.clone(), bytes.max(1));
        let most = context.facts().max_buffer_bytes;
        ensure!(
            room as u64 <= most,
            OutOfMemory,
            "cannot pin {bytes} bytes: the device's largest buffer is {most}"
        );
        let failure = |cause: DriverError| {
            let cause = Error::from(cause.of_allocation());
            Error::new(cause.kind(), format!("cannot pin {bytes} bytes: {cause}"))
        };
        let pinned = pin(context, &queue, room).or_else(|_| {
            context.free_cached_buffers();
            pin(context, &queue, room)
        });
        let (memory, start) = pinned.map_err(failure)?;
        let ranges = context.0.pinned.clone();
        lock(&ranges).insert(start.addr(), start.addr() + bytes);
        Ok(Self { memory, queue, bytes: slice_from_raw_parts_mut(start, bytes), ranges })
    }

    /// Its bytes, for [`crate::Tensor::from_host`] and the transfers that borrow memory.
    pub fn as_raw(&self) -> *mut [u8] {
        self.bytes
    }
}

impl Context {
    /// Whether `data` lies in one of its pinned buffers.
    pub(in crate::runtime) fn has_pinned(&self, data: &[u8]) -> bool {
        let (start, ranges) = (data.as_ptr().addr(), lock(&self.0.pinned));
        ranges.range(..=start).next_back().is_some_and(|(_, &end)| start + data.len() <= end)
    }
}

impl Deref for PinnedBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the mapping lasts until drop.
        unsafe { &*self.bytes }
    }
}

impl DerefMut for PinnedBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and `self` is borrowed mutably.
        unsafe { &mut *self.bytes }
    }
}

impl Drop for PinnedBuffer {
    fn drop(&mut self) {
        if driver::is_forked_child() {
            return;
        }
        lock(&self.ranges).remove(&self.bytes.addr());
        let (queue, memory, start) = (self.queue.raw(), self.memory.raw(), self.bytes.cast());
        // SAFETY: this pointer is the buffer's one mapping, and is not used again.
        unsafe {
            ffi::clEnqueueUnmapMemObject(queue, memory, start, 0, null(), null_mut());
            ffi::clFinish(queue);
        }
    }
}

impl fmt::Debug for PinnedBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PinnedBuffer").field("bytes", &self.bytes.len()).finish()
    }
}
