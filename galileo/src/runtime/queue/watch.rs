//! Finds the work that failed after it was enqueued.
//!
//! A driver may tell that only in the command's own event, and go on as if nothing had happened. So
//! each event is kept until it has ended. A failure then marks its queue until the next wait, and
//! for good the buffers that it should have written, and those that were computed from them.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{DriverError, check, ffi};

use super::order::Mode;
use crate::runtime::backend::RawEvent;
use crate::runtime::lock;
use crate::{Error, Result};

/// The OpenCL error of failed work, or 0. Clones share it.
#[derive(Clone, Default)]
pub(in crate::runtime) struct Fault(Arc<AtomicI32>);

impl Fault {
    #[inline]
    pub fn code(&self) -> ffi::cl_int {
        self.0.load(Relaxed)
    }

    pub fn set(&self, code: ffi::cl_int) {
        self.0.store(code, Relaxed);
    }

    /// Whether the two are clones of one.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Reports that of a queue, once.
    pub fn take(&self) -> Result<(), DriverError> {
        check("earlier work on the queue", self.0.swap(0, Relaxed))
    }

    /// Reports that of a buffer.
    #[inline]
    pub fn check(&self) -> Result<()> {
        check("work that it depends on", self.code()).map_err(|cause| {
            let message = format!("a tensor's elements are lost, so make a new one: {cause}");
            Error::from(cause).with_message(message)
        })
    }
}

pub(in crate::runtime) struct Watched {
    pub event: RawEvent,
    pub queue: Fault,
    pub buffers: Vec<(Fault, Mode)>,
}

impl Watched {
    /// Passes on the error of its `status`, or of a buffer that it has used.
    fn end(&self, status: ffi::cl_int) {
        let inherited = self.buffers.iter().map(|(buffer, _)| buffer.code());
        if let Some(code) = [status].into_iter().chain(inherited).find(|&code| code != 0) {
            self.queue.set(code);
            let written = self.buffers.iter().filter(|(_, mode)| *mode == Mode::Write);
            written.for_each(|(buffer, _)| buffer.set(code));
        }
    }
}

#[derive(Default)]
struct Commands {
    /// In the order of enqueueing.
    list: Vec<Watched>,
    /// How many of them the last review found under way.
    left: usize,
}

impl Commands {
    fn review(&mut self) -> Result<(), DriverError> {
        // Asked latest first, no command is seen to end before one that it waits for.
        let statuses = self.list.iter().rev().map(|watched| watched.event.status());
        let mut statuses = statuses.collect::<Result<Vec<_>, _>>()?;
        self.list.retain(|watched| {
            let status = statuses.pop().expect("each has one");
            let has_ended = status <= ffi::CL_COMPLETE;
            if has_ended {
                watched.end(status);
            }
            !has_ended
        });
        self.left = self.list.len();
        Ok(())
    }
}

/// A context's commands whose outcome has not been seen.
#[derive(Default)]
pub(in crate::runtime) struct Watch(Mutex<Commands>);

impl Watch {
    /// The caller holds the context's `kernels` lock.
    pub fn add(&self, watched: Watched) {
        let mut commands = lock(&self.0);
        commands.list.push(watched);
        if commands.list.len() >= 2 * commands.left + 64 {
            // The next wait asks again.
            let _ = commands.review();
        }
    }

    /// Brings the faults up to date with the commands that have ended.
    pub fn review(&self) -> Result<(), DriverError> {
        lock(&self.0).review()
    }
}
