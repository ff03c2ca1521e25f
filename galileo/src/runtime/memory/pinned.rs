//! Host memory that a GPU's copy engine reaches directly.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::{null, null_mut, slice_from_raw_parts_mut};
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check};

use crate::error::ensure;
use crate::runtime::backend::{HostMemory, OpenCl, create_buffer};
use crate::runtime::{Context, lock};
use crate::{Error, Result};

/// The start and end of each of a context's pinned buffers.
pub(in crate::runtime) type PinnedRanges = Arc<Mutex<BTreeMap<usize, usize>>>;

/// Bytes of page-locked host memory, with unspecified contents.
///
/// Transfers between any part of it and its context's tensors run at the speed of the bus, and
/// alongside kernels. The transfer calls recognise it by its address.
pub struct PinnedBuffer {
    owner: Owner,
    bytes: *mut [u8],
    ranges: PinnedRanges,
}

enum Owner {
    /// A buffer, and the queue that has mapped it.
    Driver(driver::Memory, Arc<driver::Queue>),
    /// The built-in CPU reaches any memory directly.
    Host { _memory: Arc<HostMemory> },
}

// SAFETY: the mapping belongs to this value alone, and is valid in any thread.
unsafe impl Send for PinnedBuffer {}
// SAFETY: a shared reference gives only shared access to the bytes.
unsafe impl Sync for PinnedBuffer {}

/// A new page-locked buffer, and the address at which it is mapped.
fn pin(opencl: Option<&OpenCl>, bytes: usize) -> Result<(Owner, *mut u8), DriverError> {
    let Some(opencl) = opencl else {
        let _memory = HostMemory::new(bytes)?;
        let start = _memory.bytes.cast();
        return Ok((Owner::Host { _memory }, start));
    };
    let queue = opencl.side_queue()?;
    let memory = create_buffer(&opencl.raw, ffi::CL_MEM_ALLOC_HOST_PTR, bytes)?;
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
    Ok((Owner::Driver(memory, queue.clone()), start.cast()))
}

impl PinnedBuffer {
    /// Allocates `bytes`. That takes long, so keep it and use it again.
    pub fn new(context: &Context, bytes: usize) -> Result<Self> {
        context.refuse_forked_child()?;
        let (opencl, room) = (context.main_driver(), bytes.max(1));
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
        let pinned = pin(opencl, room).or_else(|_| {
            context.free_cached_buffers();
            pin(opencl, room)
        });
        let (owner, start) = pinned.map_err(failure)?;
        let ranges = context.0.pinned.clone();
        lock(&ranges).insert(start.addr(), start.addr() + bytes);
        Ok(Self { owner, bytes: slice_from_raw_parts_mut(start, bytes), ranges })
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
        if driver::is_forked_child() && matches!(self.owner, Owner::Driver(..)) {
            return;
        }
        lock(&self.ranges).remove(&self.bytes.addr());
        let Owner::Driver(memory, queue) = &self.owner else { return };
        let (queue, memory, start) = (queue.raw(), memory.raw(), self.bytes.cast());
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
