//! Reports an index that was out of range at a later wait, if the context asks for that.
//!
//! An op enqueues a read of its least and greatest index before its own kernel. Each wait then
//! looks at the reads of its queue that have ended.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, Mutex};

use galileo_kernels::DType;

use super::watch::Fault;
use crate::error::error;
use crate::runtime::backend::RawEvent;
use crate::runtime::{Queue, lock};
use crate::{Error, Result, Tensor};

struct Check {
    op: String,
    /// That of the axis.
    size: i128,
    is_signed: bool,
    /// The bits of the two indices, once `read` has completed.
    extremes: Arc<[AtomicU64; 2]>,
    read: RawEvent,
    /// It stands for the queue.
    queue: Fault,
}

impl Check {
    /// The error, if the read has completed and one of the indices is out of range.
    fn error(&self) -> Option<Error> {
        let Self { op, size, .. } = self;
        self.read.is_complete().ok().filter(|&is_complete| is_complete)?;
        let value =
            |bits: u64| if self.is_signed { (bits as i64).into() } else { i128::from(bits) };
        let mut indices = self.extremes.iter().map(|bits| value(bits.load(Acquire)));
        let index = indices.find(|index| !(-size..*size).contains(index))?;
        Some(error!(Index, "an earlier {op} had the index {index} for an axis of size {size}"))
    }
}

/// A context's checks that have not ended, or have failed and not been reported.
#[derive(Default)]
pub(in crate::runtime) struct IndexChecks(Mutex<Vec<Check>>);

impl IndexChecks {
    /// Reports the first failed check of `queue`, and forgets all that have ended there.
    pub fn report(&self, queue: &Fault) -> Result<()> {
        let mut checks = lock(&self.0);
        let ended = checks.extract_if(.., |check| check.queue.is(queue) && check.read.has_ended());
        Vec::from_iter(ended).iter().find_map(Check::error).map_or(Ok(()), Err)
    }

    fn add(&self, check: Check) {
        let mut checks = lock(&self.0);
        // Without waits, the list must not grow with the checks that have passed.
        if checks.len().is_power_of_two() {
            checks.retain(|check| !check.read.has_ended() || check.error().is_some());
        }
        checks.push(check);
    }
}

impl Queue {
    /// Has a later wait fail unless both `extremes`, as i64 or u64, index an axis of `size`.
    pub(crate) fn watch_indices(&self, op: &str, extremes: &Tensor, size: usize) -> Result<()> {
        let Some(checks) = &self.context().0.index_checks else { return Ok(()) };
        let bits = Arc::new([const { AtomicU64::new(0) }; 2]);
        let room = std::ptr::slice_from_raw_parts_mut(bits.as_ptr().cast_mut().cast(), 16);
        let borrowed = bits.clone();
        // SAFETY: atomics may be written through a shared reference, the clone keeps them alive, and
        // they are not read before the event has completed.
        let event = unsafe { self.read_borrowed(extremes, room, || drop(borrowed)) }?;
        checks.add(Check {
            op: op.into(),
            size: size as i128,
            is_signed: extremes.dtype() == DType::I64,
            extremes: bits,
            read: event.raw,
            queue: self.stream().fault.clone(),
        });
        Ok(())
    }
}
