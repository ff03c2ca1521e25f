//! Pinned host memory through which large transfers to and from a discrete GPU pass. Its copy
//! engine reads and writes pinned memory several times faster than pageable memory.

use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{self, DriverError, check};
use ocl::ffi;

use super::event::wait_for;
use super::{Context, lock, memory};

/// Bytes in a slot.
pub(super) const SLOT_BYTES: usize = 4 << 20;

/// The most idle slots that a context keeps.
pub(super) const MAX_SLOTS: usize = 16;

/// A pinned buffer that stays mapped.
pub(super) struct Slot {
    memory: driver::Memory,
    /// Maps and unmaps, without waiting behind the caller's work.
    queue: Arc<driver::Queue>,
    bytes: *mut u8,
    /// The transfer that is using the slot.
    pub busy: Option<Arc<driver::Event>>,
}

// SAFETY: the mapping belongs to the slot alone, and is valid in any thread.
unsafe impl Send for Slot {}

impl Slot {
    fn new(context: &Context, queue: Arc<driver::Queue>) -> Result<Self, DriverError> {
        let memory = memory::create(&context.0.raw, ffi::CL_MEM_ALLOC_HOST_PTR, SLOT_BYTES)?;
        let (access, mut code) = (ffi::CL_MAP_READ | ffi::CL_MAP_WRITE, 0);
        // SAFETY: the handles are valid, and the range is the whole buffer.
        let bytes = unsafe {
            ffi::clEnqueueMapBuffer(
                queue.raw(),
                memory.raw(),
                ffi::CL_TRUE,
                access,
                0,
                SLOT_BYTES,
                0,
                null(),
                null_mut(),
                &mut code,
            )
        };
        check("clEnqueueMapBuffer", code)?;
        Ok(Self { memory, queue, bytes: bytes.cast(), busy: None })
    }

    /// The slot's bytes, once its transfer has ended.
    pub fn idle_bytes(&mut self) -> Result<&mut [u8], DriverError> {
        self.busy.take().map_or(Ok(()), |transfer| wait_for(&transfer))?;
        // SAFETY: the mapping has this length, and no transfer is using it.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.bytes, SLOT_BYTES) })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if !driver::is_forked_child() {
            // Whatever the transfer's outcome, the memory is free of it afterwards.
            let _ = self.idle_bytes();
            // SAFETY: this pointer is the buffer's one mapping, and is not used again.
            unsafe {
                ffi::clEnqueueUnmapMemObject(
                    self.queue.raw(),
                    self.memory.raw(),
                    self.bytes.cast(),
                    0,
                    null(),
                    null_mut(),
                );
                ffi::clFinish(self.queue.raw());
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Staging {
    idle: Mutex<Vec<Slot>>,
    queue: once_cell::sync::OnceCell<Arc<driver::Queue>>,
}

impl Staging {
    /// The slot that has been idle longest, or a new one.
    pub fn take(&self, context: &Context) -> Result<Slot, DriverError> {
        let mut idle = lock(&self.idle);
        if !idle.is_empty() {
            return Ok(idle.remove(0));
        }
        drop(idle);
        let queue = self.queue.get_or_try_init(|| {
            super::queue::create_raw(&context.0.raw, context.device(), 0).map(Arc::new)
        })?;
        Slot::new(context, queue.clone())
    }

    pub fn give_back(&self, slot: Slot) {
        let mut idle = lock(&self.idle);
        if idle.len() < MAX_SLOTS {
            idle.push(slot);
        }
    }

    pub fn clear(&self) {
        let slots = std::mem::take(&mut *lock(&self.idle));
        drop(slots);
    }
}
