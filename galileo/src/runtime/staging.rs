//! Pinned host memory through which large transfers to and from a discrete GPU pass. Its copy
//! engine reads and writes pinned memory several times faster than pageable memory.

use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{self, DriverError};

use super::event::wait_for;
use super::{Context, PinnedBuffer, lock};
use crate::Result;

/// Bytes in a slot.
pub(super) const SLOT_BYTES: usize = 4 << 20;

/// The most idle slots that a context keeps.
pub(super) const MAX_SLOTS: usize = 16;

pub(super) struct Slot {
    bytes: PinnedBuffer,
    /// The transfer that is using the slot.
    pub busy: Option<Arc<driver::Event>>,
}

impl Slot {
    /// The bytes that its transfer has brought.
    pub fn fetched_bytes(&mut self) -> Result<&[u8], DriverError> {
        self.busy.take().map_or(Ok(()), |transfer| wait_for(&transfer))?;
        Ok(&self.bytes)
    }

    /// Its bytes, for new use. A failure of the last transfer is for that one's queue to report.
    pub fn idle_bytes(&mut self) -> &mut [u8] {
        let _ = self.fetched_bytes();
        &mut self.bytes
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if !driver::is_forked_child() {
            self.idle_bytes();
        }
    }
}

#[derive(Default)]
pub(super) struct Staging {
    idle: Mutex<Vec<Slot>>,
}

impl Staging {
    /// The slot that has been idle longest, or a new one.
    pub fn take(&self, context: &Context) -> Result<Slot> {
        let mut idle = lock(&self.idle);
        if !idle.is_empty() {
            return Ok(idle.remove(0));
        }
        drop(idle);
        Ok(Slot { bytes: PinnedBuffer::new(context, SLOT_BYTES)?, busy: None })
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
