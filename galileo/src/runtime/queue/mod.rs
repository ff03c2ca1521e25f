//! In-order queues.

pub(super) mod event;
pub(super) mod executor;
pub(super) mod index_checks;
pub mod interrupt;
pub(super) mod launch;
pub(super) mod native;
pub(super) mod order;
pub(super) mod polling;
pub(super) mod watch;
pub(super) mod window;

use std::fmt;
use std::iter::empty;
use std::sync::Arc;

use galileo_compiler::driver::{self, DriverError};

use self::window::{Registration, Window};
use crate::Result;
use crate::error::ensure;
use crate::runtime::backend::{RawEvent, Stream};
use crate::runtime::memory::pool::Reuse;
use crate::runtime::{Buffer, Context, Event};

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
    _registration: Option<Arc<Registration>>,
}

/// The right to add work to a stream.
pub(super) struct OpenStream {
    stream: Arc<Stream>,
    window: Window,
}

impl OpenStream {
    pub fn new(stream: Stream) -> Arc<Self> {
        Arc::new(Self { stream: Arc::new(stream), window: Window::default() })
    }

    pub fn marker(&self) -> Result<RawEvent, DriverError> {
        self.stream.marker()
    }

    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.stream).addr()
    }
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        if !(driver::is_forked_child() && self.stream.has_queue())
            && let Ok(end) = self.marker()
        {
            self.stream.end.get_or_init(|| end);
        }
    }
}

impl Queue {
    /// A new queue on `context`.
    pub fn new(context: &Context, options: &QueueOptions) -> Result<Self> {
        context.refuse_forked_child()?;
        let stream = Stream::new(context.0.workers.as_ref(), options.timing);
        let stream = match context.0.workers {
            Some(_) => stream,
            None => {
                let opencl = context.opencl()?;
                stream.with_queue(opencl.create_queue(options.timing)?, opencl)
            }
        };
        Ok(Self::open(context, stream))
    }

    /// A queue that is not the context's default one.
    pub(super) fn open(context: &Context, stream: Stream) -> Self {
        let queue = Self::from_stream(context.clone(), OpenStream::new(stream));
        Self { _registration: Some(Registration::new(queue.clone())), ..queue }
    }

    #[inline]
    pub(super) fn from_stream(context: Context, open: Arc<OpenStream>) -> Self {
        Self { context, open, _registration: None }
    }

    /// Its context.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Sends the work enqueued so far to the device, without waiting. Otherwise elementwise ops
    /// may wait to be fused with later ones, and some drivers hold work until the next wait.
    pub fn flush(&self) -> Result<()> {
        self.context.refuse_forked_child()?;
        self.drain();
        Ok(self.stream().flush()?)
    }

    /// Waits for all work enqueued so far. An error means that some of it failed, or that an
    /// [`interrupt`] has ended the wait.
    pub fn synchronize(&self) -> Result<()> {
        self.context.refuse_forked_child()?;
        self.drain();
        if interrupt::has_check() && !self.stream().native_alone().is_some_and(|it| it.is_idle()) {
            return self.record()?.wait_interruptibly();
        }
        self.stream().finish()?;
        self.context.outcome(Some(&self.stream().fault), None)
    }

    /// An event that completes when all work enqueued so far has.
    pub fn record(&self) -> Result<Event> {
        self.context.refuse_forked_child()?;
        self.drain();
        Ok(Event::new(self, self.stream().marker()?))
    }

    /// Makes all later work on this queue wait for `event`, without blocking the caller.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        self.enqueue_barrier(&[event], false).map(drop)
    }

    /// Makes all later work on this queue wait for its earlier work and for `events`, without
    /// blocking the caller. The event that it returns completes when all those have.
    pub fn barrier(&self, events: &[&Event]) -> Result<Event> {
        Ok(Event::new(self, self.enqueue_barrier(events, true)?.expect("an event was asked for")))
    }

    fn enqueue_barrier(&self, events: &[&Event], wants_event: bool) -> Result<Option<RawEvent>> {
        self.context.refuse_forked_child()?;
        ensure!(
            events.iter().all(|event| event.context == self.context),
            WrongContext,
            "the event belongs to another context than the queue"
        );
        let raw = events.iter().map(|event| event.raw.clone()).collect();
        let _order = self.drain_and_lock_for(empty());
        Ok(self.stream().barrier(raw, wants_event)?)
    }

    #[inline]
    pub(super) fn stream(&self) -> &Arc<Stream> {
        &self.open.stream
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
