//! In-order queues.

pub(super) mod event;
pub(super) mod executor;
pub mod interrupt;
pub(super) mod launch;
pub(super) mod order;
pub(super) mod polling;
pub(super) mod watch;

use std::fmt;
use std::ptr::{null, null_mut};
use std::sync::{Arc, OnceLock};

use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check};

use self::event::state_of;
use self::watch::Fault;
use crate::Result;
use crate::error::ensure;
use crate::runtime::memory::pool::Reuse;
use crate::runtime::{Buffer, Context, Device, Event, refuse_forked_child};

/// How to create a [`Queue`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QueueOptions {
    /// Whether its events carry device times, for [`Event::device_time`] and
    /// [`Event::elapsed_since`].
    pub timing: bool,
}

/// An in-order, asynchronous stream of work on a context's device.
///
/// A tensor may be used on several queues: each use waits for the earlier ones that it conflicts
/// with, and other work overlaps. Clones share the queue, and it may be used from any thread.
///
/// ```
/// use galileo::{Context, FftKind, FftOptions, Queue, QueueOptions, UnaryOp};
///
/// let context = Context::auto()?;
/// let (first, second) = (context.queue(), Queue::new(&context, &QueueOptions::default())?);
/// let signal = first.upload(&[1.0_f32, 0.0, -1.0, 0.0], &[4])?;
/// let spectrum = first.fft(FftKind::RealForward, &signal, &FftOptions::default())?;
/// // This waits for the transform, though it is on another queue.
/// let levels = second.unary(UnaryOp::Abs, &spectrum)?;
/// assert_eq!(second.read::<f32>(&levels)?, [0.0, 2.0, 0.0]);
/// # Ok::<(), galileo::Error>(())
/// ```
#[derive(Clone)]
pub struct Queue {
    context: Context,
    open: Arc<OpenStream>,
}

/// A `cl_command_queue`. Buffers refer to the streams that used them last, so one can outlive its
/// [`Queue`].
pub(super) struct Stream {
    pub raw: driver::Queue,
    pub fault: Fault,
    /// Follows the last work, once no [`Queue`] is left to add more.
    end: OnceLock<driver::Event>,
}

impl Stream {
    /// An event that follows all work enqueued so far, and is on its way to the device.
    pub fn marker(&self) -> Result<driver::Event, DriverError> {
        // SAFETY: the queue is valid, and the call stores an owned event.
        let event = unsafe {
            driver::Event::create("clEnqueueMarkerWithWaitList", |code| {
                let mut event = null_mut();
                *code = ffi::clEnqueueMarkerWithWaitList(self.raw.raw(), 0, null(), &mut event);
                event
            })
        }?;
        self.flush()?;
        Ok(event)
    }

    pub fn flush(&self) -> Result<(), DriverError> {
        // SAFETY: the queue is valid.
        check("clFlush", unsafe { ffi::clFlush(self.raw.raw()) })
    }

    /// Whether it has done all the work that it will ever get.
    pub fn has_ended(&self) -> bool {
        self.end.get().is_some_and(|end| state_of(end).unwrap_or(true))
    }
}

/// The right to add work to a stream.
pub(super) struct OpenStream(Arc<Stream>);

impl OpenStream {
    pub fn new(
        context: &driver::Context,
        device: Device,
        options: &QueueOptions,
    ) -> Result<Arc<Self>> {
        let properties = if options.timing { ffi::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        Ok(Self::around(device.raw().create_queue(context, properties)?))
    }

    pub fn around(raw: driver::Queue) -> Arc<Self> {
        Arc::new(Self(Arc::new(Stream { raw, fault: Fault::default(), end: OnceLock::new() })))
    }

    pub fn marker(&self) -> Result<driver::Event, DriverError> {
        self.0.marker()
    }

    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        if !driver::is_forked_child()
            && let Ok(end) = self.marker()
        {
            self.0.end.get_or_init(|| end);
        }
    }
}

impl Queue {
    /// A new queue on `context`.
    pub fn new(context: &Context, options: &QueueOptions) -> Result<Self> {
        refuse_forked_child()?;
        Ok(Self::from_stream(
            context.clone(),
            OpenStream::new(&context.0.raw, context.device(), options)?,
        ))
    }

    #[inline]
    pub(super) fn from_stream(context: Context, open: Arc<OpenStream>) -> Self {
        Self { context, open }
    }

    /// Its context.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Sends the work enqueued so far to the device, without waiting. Some drivers otherwise hold
    /// it until the next wait.
    pub fn flush(&self) -> Result<()> {
        refuse_forked_child()?;
        Ok(self.stream().flush()?)
    }

    /// Waits for all work enqueued so far. An error means that some of it failed.
    pub fn synchronize(&self) -> Result<()> {
        refuse_forked_child()?;
        // SAFETY: the queue is valid.
        check("clFinish", unsafe { ffi::clFinish(self.stream().raw.raw()) })?;
        self.context.outcome(Some(&self.stream().fault), None)
    }

    /// An event that completes when all work enqueued so far has.
    pub fn record(&self) -> Result<Event> {
        refuse_forked_child()?;
        Ok(Event::new(self, Arc::new(self.stream().marker()?)))
    }

    /// Makes all later work on this queue wait for `event`, without blocking the caller.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        self.enqueue_barrier(&[event], null_mut())
    }

    /// Makes all later work on this queue wait for its earlier work and for `events`, without
    /// blocking the caller. The event that it returns completes when all those have.
    pub fn barrier(&self, events: &[&Event]) -> Result<Event> {
        let mut raw = null_mut();
        self.enqueue_barrier(events, &mut raw)?;
        // SAFETY: the call succeeded, so it stored an owned event.
        let barrier = unsafe { driver::Event::create("clEnqueueBarrierWithWaitList", |_| raw) }?;
        self.stream().flush()?;
        Ok(Event::new(self, Arc::new(barrier)))
    }

    fn enqueue_barrier(&self, events: &[&Event], out: *mut ffi::cl_event) -> Result<()> {
        refuse_forked_child()?;
        ensure!(
            events.iter().all(|event| event.context == self.context),
            WrongContext,
            "the event belongs to another context than the queue"
        );
        let raw: Vec<_> = events.iter().map(|event| event.raw.raw()).collect();
        let (count, list) = (raw.len() as u32, if raw.is_empty() { null() } else { raw.as_ptr() });
        // SAFETY: the queue and the events are valid and share a context; `out` is null or ours.
        let code =
            unsafe { ffi::clEnqueueBarrierWithWaitList(self.stream().raw.raw(), count, list, out) };
        Ok(check("clEnqueueBarrierWithWaitList", code)?)
    }

    #[inline]
    pub(super) fn stream(&self) -> &Arc<Stream> {
        &self.open.0
    }

    /// A buffer whose first use will be on this queue.
    pub(crate) fn allocate(&self, bytes: usize) -> Result<Buffer> {
        self.context.allocate_for(&self.open, bytes, Reuse::Allowed)
    }

    /// As [`Queue::allocate`], for a buffer that no work has used.
    pub(super) fn allocate_unused(&self, bytes: usize) -> Result<Buffer> {
        self.context.allocate_for(&self.open, bytes, Reuse::Forbidden)
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Queue").field(&self.context.device()).finish()
    }
}
