//! Pinned host memory through which transfers to and from a discrete GPU pass. Its copy engine
//! reads and writes pinned memory several times faster than pageable memory, and starts sooner.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use galileo_compiler::driver::{self, DriverError};

use crate::Result;
use crate::runtime::backend::RawEvent;
use crate::runtime::backend::native::{Call, Workers, Workspace};
use crate::runtime::queue::interrupt;
use crate::runtime::queue::polling::await_ends;
use crate::runtime::{Context, PinnedBuffer, lock};

/// Bytes in a slot.
pub(in crate::runtime) const SLOT_BYTES: usize = 4 << 20;

/// The most idle slots that a context keeps.
const MAX_SLOTS: usize = 16;

/// One core cannot copy as fast as the bus, and these many can.
const MAX_COPIERS: usize = 8;

/// Bytes in a slot for short transfers.
pub(in crate::runtime) const SHORT_BYTES: usize = 256 << 10;

/// With this many of those in use, a transfer does without one.
const MAX_SHORT_SLOTS: usize = 8;

/// Pinning takes long, so it waits until this many short transfers suggest a loop.
const UNSTAGED_SHORTS: usize = 8;

pub(in crate::runtime) struct Slot {
    /// Only `drop` takes it.
    bytes: Option<PinnedBuffer>,
    /// The transfer that is using the slot.
    pub busy: Option<RawEvent>,
}

impl Slot {
    fn new(context: &Context, bytes: usize) -> Result<Self> {
        Ok(Self { bytes: Some(PinnedBuffer::new(context, bytes)?), busy: None })
    }

    /// The bytes that its transfer has brought.
    pub fn fetched_bytes(&mut self) -> Result<&[u8], DriverError> {
        self.busy.take().map_or(Ok(()), |transfer| transfer.wait())?;
        Ok(self.bytes.as_deref().unwrap_or_default())
    }

    /// Its bytes, for new use. A failure of the last transfer is for that one's queue to report.
    pub fn idle_bytes(&mut self) -> &mut [u8] {
        let _ = self.fetched_bytes();
        self.bytes.as_deref_mut().unwrap_or_default()
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let transfer = Vec::from_iter(self.busy.take());
        if !driver::is_forked_child() && await_ends(&transfer, false).is_err() {
            interrupt::postpone_drop(self.bytes.take(), transfer);
        }
    }
}

#[derive(Default)]
pub(in crate::runtime) struct Staging {
    idle: Mutex<Vec<Slot>>,
    short: Mutex<Vec<Slot>>,
    shorts_seen: AtomicUsize,
    copiers: OnceLock<Workers>,
}

impl Staging {
    /// Copies between a slot and the caller's memory, on several cores.
    pub fn copy(&self, to: &mut [u8], from: &[u8]) -> Result<()> {
        assert_eq!(to.len(), from.len());
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let copiers = self.copiers.get_or_init(|| Workers::new(cores().min(MAX_COPIERS)));
        let call = Call::copy(to.as_mut_ptr(), from.as_ptr(), from.len(), copiers.threads);
        // SAFETY: both ranges are borrowed until the copy has ended.
        Ok(Workspace::with(|workspace| unsafe { copiers.run(&call, workspace) })?)
    }

    /// The slot that has been idle longest, or a new one.
    pub fn take(&self, context: &Context) -> Result<Slot> {
        let mut idle = lock(&self.idle);
        if !idle.is_empty() {
            return Ok(idle.remove(0));
        }
        drop(idle);
        Slot::new(context, SLOT_BYTES)
    }

    pub fn give_back(&self, slot: Slot) {
        let mut idle = lock(&self.idle);
        if idle.len() < MAX_SLOTS {
            idle.push(slot);
        }
    }

    /// Lends `work` a short slot, unless that would mean a wait.
    pub fn with_short<T>(&self, context: &Context, work: impl FnOnce(&mut Slot) -> T) -> Option<T> {
        if self.shorts_seen.fetch_add(1, Relaxed) < UNSTAGED_SHORTS {
            return None;
        }
        let is_free = |slot: &Slot| slot.busy.iter().all(RawEvent::has_ended);
        let mut slots = lock(&self.short);
        let mut slot = match slots.iter().position(is_free) {
            Some(place) => slots.remove(place),
            None if slots.len() >= MAX_SHORT_SLOTS => return None,
            None => Slot::new(context, SHORT_BYTES).ok()?,
        };
        drop(slots);
        let outcome = work(&mut slot);
        lock(&self.short).push(slot);
        Some(outcome)
    }

    pub fn clear(&self) {
        for slots in [&self.idle, &self.short] {
            let slots = std::mem::take(&mut *lock(slots));
            drop(slots);
        }
    }
}
