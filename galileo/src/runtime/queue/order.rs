//! Orders the uses of a buffer across queues.
//!
//! Each buffer remembers its last write and the reads since. While it stays on one queue, that
//! queue's own order is enough and it needs no event. Without one, its first use on a second queue
//! waits for all that the first one holds; from then on its commands keep their events, so later
//! waits are exact and independent work overlaps.

use std::iter::once;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use galileo_compiler::driver::{DriverError, check, ffi};

use super::interrupt;
use super::watch::Watched;
use crate::runtime::backend::{OpenCl, RawEvent, Stream};
use crate::runtime::{Buffer, Event, Queue, lock};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::runtime) enum Mode {
    Read,
    Write,
}

struct Use {
    stream: Arc<Stream>,
    event: Option<RawEvent>,
}

#[derive(Default)]
pub(in crate::runtime) struct History {
    write: Option<Use>,
    /// At most one for each stream.
    reads: Vec<Use>,
    has_crossed: bool,
    /// [`interrupt::count`] at the last use.
    interrupts: u64,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.write.is_none() && self.reads.is_empty()
    }

    /// Whether this thread's caller has given up waiting since the last use.
    pub fn predates_interrupt(&self) -> bool {
        self.interrupts != interrupt::count() && interrupt::has_check()
    }

    /// Whether a driver's queue has had a part in a use.
    pub fn has_met_driver(&self) -> bool {
        self.write.iter().chain(&self.reads).any(|earlier| earlier.stream.has_queue())
    }

    /// Flushed events that together follow every use.
    pub fn ends(&self) -> Vec<RawEvent> {
        let end_of = |Use { stream, event }: &Use| match event {
            Some(event) => {
                // A failure shows in the wait.
                let _ = stream.flush();
                Some(event.clone())
            }
            None => stream.marker().ok(),
        };
        self.write.iter().chain(&self.reads).filter_map(end_of).collect()
    }

    /// Adds to `waits` the events that a use on `stream` must follow.
    #[inline]
    fn conflicts(
        &mut self,
        stream: &Arc<Stream>,
        mode: Mode,
        waits: &mut Vec<RawEvent>,
    ) -> Result<(), DriverError> {
        let is_own = |earlier: &Use| Arc::ptr_eq(&earlier.stream, stream);
        // An earlier read on this stream has already waited for the write.
        let write = self.write.as_mut().filter(|_| !self.reads.iter().any(is_own));
        let reads = if mode == Mode::Write { &mut self.reads[..] } else { &mut [] };
        for earlier in write.into_iter().chain(reads).filter(|earlier| !is_own(earlier)) {
            self.has_crossed = true;
            let event = match &earlier.event {
                Some(event) => earlier.stream.flush().map(|()| event)?,
                None => earlier.event.insert(earlier.stream.marker()?),
            };
            // Whatever waits for a failed event fails too, though it is the memory's next owner.
            if event.status()? > ffi::CL_COMPLETE {
                waits.push(event.clone());
            }
        }
        Ok(())
    }

    #[inline]
    fn record(&mut self, stream: &Arc<Stream>, mode: Mode, event: Option<&RawEvent>) {
        self.interrupts = interrupt::count();
        let earlier = match mode {
            Mode::Read => &mut self.reads[..],
            Mode::Write => {
                self.reads.clear();
                self.write.as_mut_slice()
            }
        };
        if let Some(own) = earlier.iter_mut().find(|earlier| Arc::ptr_eq(&earlier.stream, stream)) {
            own.event = event.cloned();
            return;
        }
        let new = Use { stream: stream.clone(), event: event.cloned() };
        if mode == Mode::Write {
            self.write = Some(new);
        } else {
            self.reads.retain(|read| !read.stream.has_ended());
            self.reads.push(new);
        }
    }
}

/// The arguments that every `clEnqueue` function takes.
pub(in crate::runtime) struct Command {
    pub queue: ffi::cl_command_queue,
    pub wait_count: ffi::cl_uint,
    pub waits: *const ffi::cl_event,
    pub event: *mut ffi::cl_event,
}

impl Queue {
    /// The events that a command with `uses` must wait for, and whether it needs one of its own.
    #[inline]
    pub(super) fn conflicts<'a>(
        &self,
        uses: impl Iterator<Item = (&'a Buffer, Mode)>,
    ) -> Result<(Vec<RawEvent>, bool), DriverError> {
        let (mut waits, mut needs_event) = (Vec::new(), self.context().watch().is_some());
        for (buffer, mode) in uses {
            let mut history = lock(buffer.history());
            history.conflicts(self.stream(), mode, &mut waits)?;
            // With an event, giving lent memory back need not wait for the rest of the queue.
            needs_event |= history.has_crossed || buffer.loan.is_some();
        }
        Ok((waits, needs_event))
    }

    /// Notes that a command with `uses` and `event` has been enqueued.
    #[inline]
    pub(super) fn note_uses<'a>(
        &self,
        uses: impl Iterator<Item = (&'a Buffer, Mode)> + Clone,
        event: Option<&RawEvent>,
    ) {
        let stream = self.stream();
        if let Some((watch, event)) = self.context().watch().zip(event) {
            let buffers = uses.clone().map(|(buffer, mode)| (buffer.fault.clone(), mode)).collect();
            watch.add(Watched { event: event.clone(), queue: stream.fault.clone(), buffers });
        }
        for (buffer, mode) in uses {
            lock(buffer.history()).record(stream, mode, event);
            buffer.is_blank.store(false, Relaxed);
        }
    }

    /// Has the driver enqueue a command that makes `uses` of buffers, and returns its event if it
    /// `wants_event`. The caller holds the context's `kernels` lock, and the buffers have admitted
    /// the uses.
    ///
    /// # Safety
    /// `enqueue` must pass its argument's fields to one OpenCL function, and return the result.
    #[inline]
    pub(in crate::runtime) unsafe fn submit<'a>(
        &self,
        opencl: &OpenCl,
        call: &'static str,
        uses: impl Iterator<Item = (&'a Buffer, Mode)> + Clone,
        wants_event: bool,
        enqueue: impl Fn(Command) -> ffi::cl_int,
    ) -> Result<Option<RawEvent>, DriverError> {
        let (waits, needs_event) = self.conflicts(uses.clone())?;
        let (queue, wants_event) =
            (self.stream().enter_driver(opencl)?, wants_event || needs_event);
        let raw_waits: Vec<_> =
            waits.iter().map(|event| event.for_driver(&opencl.raw)).collect::<Result<_, _>>()?;
        let mut raw_event = null_mut();
        let mut attempt = || {
            let code = enqueue(Command {
                queue,
                wait_count: raw_waits.len() as ffi::cl_uint,
                waits: if raw_waits.is_empty() { null() } else { raw_waits.as_ptr() },
                event: if wants_event { &raw mut raw_event } else { null_mut() },
            });
            check(call, code)
        };
        // A driver that allocates lazily runs out of memory here, not when the buffer is created.
        attempt().or_else(|error| {
            let allocates = uses.clone().any(|(buffer, _)| lock(buffer.history()).is_empty());
            let classify =
                |error: DriverError| if allocates { error.of_allocation() } else { error };
            if !classify(error.clone()).is_out_of_memory() {
                return Err(error);
            }
            self.context().free_cached_buffers();
            // NVIDIA's driver is out of resources after a kernel's fault too, and then this fails.
            // SAFETY: the queue is valid.
            check("clFinish", unsafe { ffi::clFinish(queue) })?;
            attempt().map_err(classify)
        })?;

        // SAFETY: the call succeeded, so it stored an owned event where one was asked for.
        let event = wants_event.then(|| unsafe {
            RawEvent::of_call(call, |out| {
                *out = raw_event;
                ffi::CL_SUCCESS
            })
        });
        let event = event.transpose()?;
        self.note_uses(uses, event.as_ref());
        Ok(event)
    }

    /// An event that follows the work so far on this queue, and on others what conflicts with a
    /// use of `buffer` that reads it or, with `writes`, writes it.
    pub(crate) fn record_before(&self, buffer: &Buffer, writes: bool) -> crate::Result<Event> {
        self.context().refuse_forked_child()?;
        let (mode, mut waits) = (if writes { Mode::Write } else { Mode::Read }, Vec::new());
        let order = self.drain_and_lock_for(once((buffer, mode)));
        lock(buffer.history()).conflicts(self.stream(), mode, &mut waits)?;
        drop(order);
        let waits: Vec<_> = waits.into_iter().map(|raw| Event::new(self, raw)).collect();
        Ok(self.barrier(&waits.iter().collect::<Vec<_>>())?.vouching_for(buffer))
    }

    /// Waits for all uses of `buffer`, so that another library may read and write it.
    pub(crate) fn settle(&self, buffer: &Buffer) -> crate::Result<()> {
        buffer.admit(Mode::Read)?;
        self.record_before(buffer, true)?.wait_interruptibly()
    }

    /// As [`Queue::record`], with all work so far counting as a read of `buffer`.
    pub(crate) fn note_read(&self, buffer: &Buffer) -> crate::Result<Event> {
        self.context().refuse_forked_child()?;
        let _order = self.drain_and_lock_for(once((buffer, Mode::Read)));
        let event = Event::new(self, self.stream().marker()?);
        lock(buffer.history()).record(self.stream(), Mode::Read, Some(&event.raw));
        Ok(event)
    }
}
