//! Points in a queue's work.

use std::fmt;
use std::time::Duration;

use galileo_compiler::driver::{DriverError, ffi};

use super::interrupt;
use super::polling::poll;
use super::watch::Fault;
use crate::Result;
use crate::error::{ensure, error};
use crate::runtime::backend::{RawEvent, native};
use crate::runtime::memory::transfer::Release;
use crate::runtime::{Buffer, Context, Queue};

/// The future of a launch or a transfer, or a point in a queue's work. It completes when the device
/// has done that work.
///
/// ```
/// use std::time::Duration;
/// use galileo::{Context, EventStatus, WaitOptions};
///
/// let event = Context::auto()?.queue().record()?;
/// let mut options = WaitOptions::default();
/// options.timeout = Some(Duration::from_secs(60));
/// event.wait_with(&options)?;
/// assert_eq!(event.status()?, EventStatus::Complete);
/// # Ok::<(), galileo::Error>(())
/// ```
#[derive(Clone)]
pub struct Event {
    pub(in crate::runtime) raw: RawEvent,
    pub(in crate::runtime) context: Context,
    /// That of its queue, unless it is the caller's event.
    queue: Option<Fault>,
    /// That of the buffer which it hands to the host.
    buffer: Option<Fault>,
}

/// How far an event's work has come. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
#[non_exhaustive]
pub enum EventStatus {
    /// It has not started.
    Pending = 0,
    /// The device is doing it. Not every driver tells this from `Pending`.
    Running = 1,
    /// It is done.
    Complete = 2,
    /// It has failed, and a wait says why.
    Failed = 3,
}

/// How to wait for an [`Event`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WaitOptions {
    /// When to give up, with [`crate::ErrorKind::Timeout`]. The work goes on.
    pub timeout: Option<Duration>,
    /// Whether the thread sleeps, where a driver would keep its core busy. The wait then ends up to
    /// 3% or 0.1 ms late, whichever is more.
    pub sleep: bool,
}

impl WaitOptions {
    /// Whether the driver's own wait does what they, and this thread, ask.
    pub(crate) fn is_plain(&self) -> bool {
        self.timeout.is_none() && !self.sleep && !interrupt::has_check()
    }
}

impl Event {
    /// `raw` must have been flushed, or a poll might never see it complete.
    pub(in crate::runtime) fn new(queue: &Queue, raw: RawEvent) -> Self {
        let fault = Some(queue.stream().fault.clone());
        Self { queue: fault, ..Self::foreign(queue.context(), raw) }
    }

    pub(in crate::runtime) fn foreign(context: &Context, raw: RawEvent) -> Self {
        Self { raw, context: context.clone(), queue: None, buffer: None }
    }

    /// The same event, which also fails if the elements of `buffer` are lost.
    pub(in crate::runtime) fn vouching_for(self, buffer: &Buffer) -> Self {
        Self { buffer: Some(buffer.fault.clone()), ..self }
    }

    /// It has ended, with `own`.
    fn outcome(&self, own: Result<(), DriverError>) -> Result<()> {
        let earlier = self.context.outcome(self.queue.as_ref(), self.buffer.as_ref());
        own?;
        earlier
    }

    /// Whether it has completed. An error means that the work failed.
    pub fn is_done(&self) -> Result<bool> {
        self.context.refuse_forked_child()?;
        match self.raw.is_complete() {
            Ok(false) => Ok(false),
            own => self.outcome(own.map(drop)).map(|()| true),
        }
    }

    /// How far its work has come.
    pub fn status(&self) -> Result<EventStatus> {
        self.context.refuse_forked_child()?;
        let status = self.raw.status()?;
        self.context.review()?;
        let is_spoilt = self.queue.iter().chain(&self.buffer).any(|fault| fault.code() != 0);
        Ok(match status {
            ..0 => EventStatus::Failed,
            ffi::CL_COMPLETE if is_spoilt => EventStatus::Failed,
            ffi::CL_COMPLETE => EventStatus::Complete,
            ffi::CL_RUNNING => EventStatus::Running,
            _ => EventStatus::Pending,
        })
    }

    /// Waits until it has completed. An error means that its work failed, or other work on its queue
    /// did and no wait has told of that yet.
    pub fn wait(&self) -> Result<()> {
        self.context.refuse_forked_child()?;
        self.outcome(self.raw.wait())
    }

    /// As [`Event::wait`], in the way that `options` say. An [`interrupt`] ends it too.
    pub fn wait_with(&self, options: &WaitOptions) -> Result<()> {
        if options.is_plain() {
            return self.wait();
        }
        poll(&self.raw, self.context.facts().is_the_host(), options, || self.is_done())
    }

    /// As [`Event::wait`], for a caller whose memory the work does not borrow.
    pub(crate) fn wait_interruptibly(&self) -> Result<()> {
        self.wait_with(&WaitOptions::default())
    }

    /// How long the device worked on this launch or transfer, after waiting for it. Its queue must
    /// have been created with [`crate::QueueOptions::timing`].
    pub fn device_time(&self) -> Result<Duration> {
        let start = self.time(ffi::CL_PROFILING_COMMAND_START)?;
        Ok(Duration::from_nanos(self.time(ffi::CL_PROFILING_COMMAND_END)?.saturating_sub(start)))
    }

    /// The device time from `start` to this event, after waiting for both. Both must come from
    /// queues of one context that were created with [`crate::QueueOptions::timing`].
    pub fn elapsed_since(&self, start: &Event) -> Result<Duration> {
        ensure!(
            self.context == start.context,
            WrongContext,
            "the two events belong to different contexts"
        );
        let end = ffi::CL_PROFILING_COMMAND_END;
        let (mut from, mut to) = (start.time(end)?, self.time(end)?);
        let offset = || Ok::<_, crate::Error>(self.context.opencl()?.clock_offset()?);
        match (&start.raw, &self.raw) {
            (RawEvent::Driver(_), RawEvent::Native(_)) => from = from.wrapping_add(offset()?),
            (RawEvent::Native(_), RawEvent::Driver(_)) => to = to.wrapping_add(offset()?),
            _ => {}
        }
        ensure!(
            from <= to,
            InvalidArgument,
            "the start event came {} ns after the end event",
            from - to
        );
        Ok(Duration::from_nanos(to - from))
    }

    fn time(&self, fact: ffi::cl_profiling_info) -> Result<u64> {
        self.wait_interruptibly()?;
        self.raw.time(fact)?.ok_or_else(|| {
            error!(InvalidArgument, "an event comes from a queue that was created without timing")
        })
    }

    /// Runs `release` once this event has completed or failed, perhaps on another thread.
    pub(crate) fn then(&self, release: Release) {
        let release = match &self.raw {
            RawEvent::Native(_) if self.raw.has_ended() => return release(),
            RawEvent::Native(_) => Box::new(|| native::call_back_aside(release)),
            RawEvent::Driver(_) => release,
        };
        if let Err(release) = self.raw.call_back(release) {
            // The event still reports the outcome to whoever waits for it.
            let _ = self.raw.wait();
            release();
        }
    }

    /// Its context.
    pub(crate) fn context(&self) -> &Context {
        &self.context
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("status", &self.status()).finish()
    }
}
