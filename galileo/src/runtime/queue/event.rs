//! Points in a queue's work.

use std::ffi::c_void;
use std::fmt;
use std::ptr::null_mut;
use std::sync::Arc;
use std::time::Duration;

use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check, query};

use super::interrupt;
use super::polling::poll;
use super::watch::Fault;
use crate::Result;
use crate::error::ensure;
use crate::runtime::memory::transfer::Release;
use crate::runtime::{Buffer, Context, Queue, refuse_forked_child};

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
    pub(in crate::runtime) raw: Arc<driver::Event>,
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

pub(in crate::runtime) fn raw_status(event: &driver::Event) -> Result<ffi::cl_int, DriverError> {
    let fact = ffi::CL_EVENT_COMMAND_EXECUTION_STATUS;
    // SAFETY: the event is valid, and `query` passes as much room as it says.
    query("clGetEventInfo", |room, to| unsafe {
        ffi::clGetEventInfo(event.raw(), fact, room, to, null_mut())
    })
}

/// Whether `event` has completed, or the error with which its work failed.
pub(in crate::runtime) fn state_of(event: &driver::Event) -> Result<bool, DriverError> {
    let status = raw_status(event)?;
    check("work on the device", status.min(0))?;
    Ok(status == ffi::CL_COMPLETE)
}

/// Some drivers report failed work only in the event's status, so that is read too.
pub(in crate::runtime) fn wait_for(event: &driver::Event) -> Result<(), DriverError> {
    // SAFETY: one valid event is passed.
    let wait = || check("clWaitForEvents", unsafe { ffi::clWaitForEvents(1, &event.raw()) });
    // If only the wait has failed, the device still uses memory that the caller is about to free.
    let waited = wait().or_else(|_| wait());
    state_of(event)?;
    waited
}

/// Has the driver run `action` once `event` has ended, or gives it back.
pub(in crate::runtime) fn call_back(event: &driver::Event, action: Release) -> Result<(), Release> {
    extern "C" fn call(_: ffi::cl_event, _: ffi::cl_int, action: *mut c_void) {
        // SAFETY: this is the box that was leaked below, and it is called back once.
        unsafe { Box::from_raw(action.cast::<Release>())() };
    }
    let action = Box::into_raw(Box::new(action));
    // SAFETY: the event is valid. The callback takes over the box, unless it is refused.
    unsafe {
        match ffi::clSetEventCallback(event.raw(), ffi::CL_COMPLETE, Some(call), action.cast()) {
            ffi::CL_SUCCESS => Ok(()),
            _ => Err(*Box::from_raw(action)),
        }
    }
}

impl Event {
    /// `raw` must have been flushed, or a poll might never see it complete.
    pub(in crate::runtime) fn new(queue: &Queue, raw: Arc<driver::Event>) -> Self {
        let fault = Some(queue.stream().fault.clone());
        Self { queue: fault, ..Self::foreign(queue.context(), raw) }
    }

    pub(in crate::runtime) fn foreign(context: &Context, raw: Arc<driver::Event>) -> Self {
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
        refuse_forked_child()?;
        match state_of(&self.raw) {
            Ok(false) => Ok(false),
            own => self.outcome(own.map(drop)).map(|()| true),
        }
    }

    /// How far its work has come.
    pub fn status(&self) -> Result<EventStatus> {
        refuse_forked_child()?;
        let status = raw_status(&self.raw)?;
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
        refuse_forked_child()?;
        self.outcome(wait_for(&self.raw))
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
        let (from, to) = (start.time(end)?, self.time(end)?);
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
        // SAFETY: the event is valid, and `query` passes as much room as it says.
        let time = query("clGetEventProfilingInfo", |room, to| unsafe {
            ffi::clGetEventProfilingInfo(self.raw.raw(), fact, room, to, null_mut())
        });
        ensure!(
            !time.as_ref().is_err_and(|error| error.code == ffi::CL_PROFILING_INFO_NOT_AVAILABLE),
            InvalidArgument,
            "an event comes from a queue that was created without timing"
        );
        Ok(time?)
    }

    /// Runs `release` once this event has completed or failed, perhaps on a thread of the driver.
    pub(crate) fn then(&self, release: Release) {
        if let Err(release) = call_back(&self.raw, release) {
            // The event still reports the outcome to whoever waits for it.
            let _ = wait_for(&self.raw);
            release();
        }
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("status", &self.status()).finish()
    }
}
