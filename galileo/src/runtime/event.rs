//! Points in a queue's work.

use std::fmt;
use std::ptr::null_mut;
use std::sync::Arc;
use std::time::Duration;

use galileo_compiler::driver::{self, DriverError, check};
use ocl::ffi;

use super::{Context, Queue, refuse_forked_child};
use crate::Result;
use crate::error::ensure;

/// A point in a queue's work, which completes when the device reaches it.
#[derive(Clone)]
pub struct Event {
    pub(super) raw: Arc<driver::Event>,
    pub(super) context: Context,
    timed: bool,
}

/// Whether `event` has completed, or the error with which its work failed.
pub(super) fn state_of(event: &driver::Event) -> Result<bool, DriverError> {
    let mut status: ffi::cl_int = 0;
    // SAFETY: the event is valid, and this fact is one cl_int.
    let code = unsafe {
        let fact = ffi::CL_EVENT_COMMAND_EXECUTION_STATUS;
        ffi::clGetEventInfo(
            event.raw(),
            fact,
            size_of_val(&status),
            (&raw mut status).cast(),
            null_mut(),
        )
    };
    check("clGetEventInfo", code)?;
    check("work on the device", status.min(0))?;
    Ok(status == ffi::CL_COMPLETE)
}

/// Some drivers report failed work only in the event's status, so that is read too.
pub(super) fn wait_for(event: &driver::Event) -> Result<(), DriverError> {
    // SAFETY: one valid event is passed.
    let code = unsafe { ffi::clWaitForEvents(1, &event.raw()) };
    state_of(event)?;
    check("clWaitForEvents", code)
}

impl Event {
    pub(super) fn new(queue: &Queue, raw: Arc<driver::Event>) -> Self {
        Self { raw, context: queue.context().clone(), timed: queue.stream().timing }
    }

    /// Whether it has completed. An error means that the work failed.
    pub fn is_done(&self) -> Result<bool> {
        refuse_forked_child()?;
        Ok(state_of(&self.raw)?)
    }

    /// Waits until it has completed.
    pub fn wait(&self) -> Result<()> {
        refuse_forked_child()?;
        Ok(wait_for(&self.raw)?)
    }

    /// The device time from `start` to this event, after waiting for both. Both must come from
    /// queues of one context that were created with [`crate::QueueOptions::timing`].
    pub fn elapsed_since(&self, start: &Event) -> Result<Duration> {
        ensure!(
            self.context == start.context,
            WrongContext,
            "the two events belong to different contexts"
        );
        ensure!(
            self.timed && start.timed,
            InvalidArgument,
            "an event comes from a queue that was created without timing"
        );
        let (from, to) = (start.end_time()?, self.end_time()?);
        ensure!(
            from <= to,
            InvalidArgument,
            "the start event came {} ns after the end event",
            from - to
        );
        Ok(Duration::from_nanos(to - from))
    }

    fn end_time(&self) -> Result<u64> {
        self.wait()?;
        let mut time = 0_u64;
        // SAFETY: the event is valid, and this fact is one cl_ulong.
        let code = unsafe {
            let fact = ffi::CL_PROFILING_COMMAND_END;
            ffi::clGetEventProfilingInfo(
                self.raw.raw(),
                fact,
                size_of_val(&time),
                (&raw mut time).cast(),
                null_mut(),
            )
        };
        check("clGetEventProfilingInfo", code)?;
        Ok(time)
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("done", &self.is_done()).finish()
    }
}
