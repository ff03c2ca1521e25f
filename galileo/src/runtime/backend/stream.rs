//! One order of commands, over a driver's queue, the built-in CPU's stream, or both.
//!
//! Where there are both, each follows the other: the CPU's next command waits for a marker in the
//! driver's queue, and the driver's next command waits for a user event that the CPU sets.

use std::ptr::{null, null_mut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, OnceLock};

use galileo_compiler::driver::{self, DriverError, check, ffi};
use once_cell::sync::OnceCell;

use super::native::{self, Command, Workers};
use super::{OpenCl, RawEvent};
use crate::runtime::queue::watch::Fault;

/// Buffers refer to the streams that used them last, so one can outlive its queue.
///
/// Whoever adds work holds the context's `kernels` lock. Markers need none.
pub struct Stream {
    pub native: Option<Arc<native::Stream>>,
    driver: OnceCell<(driver::Queue, Arc<driver::Context>)>,
    /// Whether the caller holds the driver's queue, and may add to it at any time.
    is_shared: AtomicBool,
    /// Whether that queue may have work that no command of the CPU follows yet.
    has_driver_work: AtomicBool,
    pub fault: Fault,
    /// Follows the last work, once no queue is left to add more.
    pub end: OnceLock<RawEvent>,
}

impl Stream {
    /// A stream that runs commands on `workers`, if there are any.
    pub fn new(workers: Option<&Arc<Workers>>, is_timed: bool) -> Self {
        let fault = Fault::default();
        Self {
            native: workers.map(|it| native::Stream::new(it.clone(), is_timed, fault.clone())),
            driver: OnceCell::new(),
            is_shared: false.into(),
            has_driver_work: workers.is_none().into(),
            fault,
            end: OnceLock::new(),
        }
    }

    /// The same, with `queue` for the driver's commands.
    pub fn with_queue(self, queue: driver::Queue, opencl: &OpenCl) -> Self {
        Self { driver: OnceCell::with_value((queue, opencl.raw.clone())), ..self }
    }

    /// Whether it has a driver's queue.
    pub fn has_queue(&self) -> bool {
        self.driver.get().is_some()
    }

    /// The driver's queue, on which whatever is enqueued next follows all work so far.
    #[inline]
    pub fn enter_driver(&self, opencl: &OpenCl) -> Result<ffi::cl_command_queue, DriverError> {
        let is_timed = self.native.as_ref().is_some_and(|native| native.is_timed);
        let create = || Ok((opencl.create_queue(is_timed)?, opencl.raw.clone()));
        let queue = self.driver.get_or_try_init(create)?.0.raw();
        self.has_driver_work.store(true, Release);
        self.hold_driver_back()?;
        Ok(queue)
    }

    /// As [`Stream::enter_driver`], for a caller who keeps the queue.
    pub fn share(&self, opencl: &OpenCl) -> Result<ffi::cl_command_queue, DriverError> {
        let queue = self.enter_driver(opencl)?;
        self.is_shared.store(true, Release);
        Ok(queue)
    }

    /// Whether the caller holds the driver's queue.
    #[inline]
    pub fn is_shared(&self) -> bool {
        self.is_shared.load(Acquire)
    }

    /// Makes the driver's queue wait for the commands that the CPU has not finished.
    #[inline]
    fn hold_driver_back(&self) -> Result<(), DriverError> {
        let (Some(native), Some((queue, context))) = (&self.native, self.driver.get()) else {
            return Ok(());
        };
        if native.is_idle() {
            return Ok(());
        }
        let marker = RawEvent::Native(native.marker()?);
        let event = marker.for_driver(context)?;
        // SAFETY: the queue and the event are valid, and share a context.
        let code = unsafe { ffi::clEnqueueBarrierWithWaitList(queue.raw(), 1, &event, null_mut()) };
        check("clEnqueueBarrierWithWaitList", code)
    }

    /// The driver's queue, if it may have work that the CPU does not follow.
    #[inline]
    fn busy_queue(&self) -> Option<ffi::cl_command_queue> {
        self.has_driver_work.load(Acquire).then(|| Some(self.driver.get()?.0.raw()))?
    }

    /// The built-in CPU's stream, if all work so far is in it.
    #[inline]
    pub fn native_alone(&self) -> Option<&Arc<native::Stream>> {
        self.native.as_ref().filter(|_| self.busy_queue().is_none())
    }

    fn driver_marker(&self, queue: ffi::cl_command_queue) -> Result<RawEvent, DriverError> {
        // SAFETY: the queue is valid, and the call stores an owned event.
        let marker = unsafe {
            RawEvent::of_call("clEnqueueMarkerWithWaitList", |event| {
                ffi::clEnqueueMarkerWithWaitList(queue, 0, null(), event)
            })
        }?;
        self.flush().map(|()| marker)
    }

    /// Adds `command` to `native`, which is its own, behind all work so far.
    ///
    /// # Safety
    /// As for [`native::Stream::push`].
    pub unsafe fn push(
        &self,
        native: &Arc<native::Stream>,
        mut command: Command,
    ) -> Result<(), DriverError> {
        command.waits.extend(self.busy_queue().map(|it| self.driver_marker(it)).transpose()?);
        // SAFETY: the caller's duty.
        unsafe { native.push(command) }?;
        if !self.is_shared() {
            self.has_driver_work.store(false, Release);
        } else if let Err(cause) = self.hold_driver_back() {
            // The command is under way, so its caller must go on as if all were well.
            self.fault.set(cause.code);
        }
        Ok(())
    }

    /// An event that follows all work enqueued so far, and is on its way to the device.
    #[inline]
    pub fn marker(&self) -> Result<RawEvent, DriverError> {
        match (self.busy_queue(), &self.native) {
            (None, Some(native)) => native.marker().map(RawEvent::Native),
            (queue, _) => {
                self.hold_driver_back()?;
                self.driver_marker(queue.expect("a stream has one back end or the other"))
            }
        }
    }

    /// Makes all later work wait for `events`. If it `wants_event`, it gives one that follows
    /// those and all earlier work.
    pub fn barrier(
        &self,
        events: Vec<RawEvent>,
        wants_event: bool,
    ) -> Result<Option<RawEvent>, DriverError> {
        if let Some(native) = &self.native {
            if events.iter().all(|event| event.is_complete().unwrap_or(false)) {
                return wants_event.then(|| self.marker()).transpose();
            }
            let event = wants_event.then(|| native::Event::new(native.is_timed));
            let command = Command { waits: events, event: event.clone(), ..Command::default() };
            // SAFETY: it has no call.
            return unsafe { self.push(native, command) }.map(|()| event.map(RawEvent::Native));
        }
        let (queue, context) = self.driver.get().expect("a stream has one back end or the other");
        let raw: Vec<_> =
            events.iter().map(|it| it.for_driver(context)).collect::<Result<_, _>>()?;
        let (count, list) = (raw.len() as u32, if raw.is_empty() { null() } else { raw.as_ptr() });
        // SAFETY: the queue and the events are valid and share a context.
        let enqueue =
            |out| unsafe { ffi::clEnqueueBarrierWithWaitList(queue.raw(), count, list, out) };
        let call = "clEnqueueBarrierWithWaitList";
        if !wants_event {
            return check(call, enqueue(null_mut())).map(|()| None);
        }
        // SAFETY: the call stores an owned event.
        let barrier = unsafe { RawEvent::of_call(call, enqueue) }?;
        self.flush().map(|()| Some(barrier))
    }

    #[inline]
    pub fn flush(&self) -> Result<(), DriverError> {
        // SAFETY: the queue is valid.
        let flush = |(queue, _): &(driver::Queue, _)| unsafe { ffi::clFlush(queue.raw()) };
        check("clFlush", self.driver.get().map_or(ffi::CL_SUCCESS, flush))
    }

    /// Waits for all work so far. That of the CPU reports its failures through [`Stream::fault`].
    #[inline]
    pub fn finish(&self) -> Result<(), DriverError> {
        if let Some(queue) = self.busy_queue() {
            // SAFETY: the queue is valid.
            check("clFinish", unsafe { ffi::clFinish(queue) })?;
        }
        match &self.native {
            Some(native) if !native.is_idle() => native.marker().map(|marker| marker.wait()),
            _ => Ok(()),
        }
    }

    /// Whether it has done all the work that it will ever get.
    pub fn has_ended(&self) -> bool {
        self.end.get().is_some_and(RawEvent::has_ended)
    }
}
