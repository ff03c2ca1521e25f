//! A queue's window: the ops that it has accepted but not launched, so that they can be fused.
//!
//! This is the part that keeps the order. `ops/fusion/window` knows what the ops are.
//!
//! A window holds the blocks of memory that its ops use, and a block is in one window at a time.
//! Any other use that conflicts with those ops drains that window first. A window does not keep a
//! buffer alive: one that is released returns its block to the pool as usual, and that is how the
//! window learns that a result need not be stored.
//!
//! A thread takes a window's lock before the context's `kernels` lock, and never those of two
//! windows.

use std::any::Any;
use std::iter::once;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use galileo_compiler::driver::ffi;

use super::OpenStream;
use super::executor::{is_counting, without_counting};
use super::launch::Kernels;
use super::order::Mode;
use crate::runtime::backend::OpenCl;
use crate::runtime::{Buffer, Context, Queue, lock};
use crate::{Error, Result};

/// Which window holds a block, as the id of its queue, with the low bit set if an op writes it.
#[derive(Default)]
pub(in crate::runtime) struct Holder(AtomicUsize);

impl Holder {
    const WRITES: usize = 1;

    /// The queue whose window must drain before a use in `mode`.
    #[inline]
    pub fn conflict(&self, mode: Mode) -> Option<usize> {
        let state = self.0.load(Acquire);
        (state != 0 && (mode == Mode::Write || state & Self::WRITES != 0))
            .then_some(state & !Self::WRITES)
    }

    /// The caller holds the context's `kernels` lock.
    fn claim(&self, queue: usize, mode: Mode) {
        let writes = if mode == Mode::Write { Self::WRITES } else { 0 };
        self.0.store(self.0.load(Relaxed) | queue | writes, Release);
    }

    fn release(&self) {
        self.0.store(0, Release);
    }
}

/// A buffer that ops in a window use.
pub(crate) struct Held {
    /// Stands for it in their launches, and shares its block and its fault.
    pub stand_in: Buffer,
    original: Weak<Buffer>,
}

impl Held {
    /// Whether no tensor is left through which its elements could be read.
    pub fn is_released(&self) -> bool {
        self.original.strong_count() == 0
    }
}

/// The ops in a window.
pub(crate) trait PendingOps: Any + Send {
    /// Launches and forgets them, and returns how many fewer launches that took than there were ops.
    /// It allocates no tensor.
    fn launch(&mut self, queue: &Queue, buffers: &[Held]) -> usize;
}

#[derive(Default)]
struct State {
    buffers: Vec<Held>,
    ops: Option<Box<dyn PendingOps>>,
}

#[derive(Default)]
pub(in crate::runtime) struct Window {
    has_ops: AtomicBool,
    state: Mutex<State>,
}

/// The locked window of a queue.
pub(crate) struct OpenWindow<'a> {
    queue: &'a Queue,
    state: MutexGuard<'a, State>,
}

impl OpenWindow<'_> {
    /// Its ops, whose type is always the same.
    #[inline]
    pub fn ops<P: PendingOps + Default>(&mut self) -> &mut P {
        let ops: &mut dyn Any = &mut **self.state.ops.get_or_insert_with(|| Box::new(P::default()));
        ops.downcast_mut().expect("there is one type of pending ops")
    }

    /// Takes in the buffers of an op that must then be added, unless the op cannot wait. It fails
    /// as the op's launch would.
    pub fn hold<'b>(
        &mut self,
        out: &'b Arc<Buffer>,
        inputs: impl Iterator<Item = &'b Arc<Buffer>> + Clone,
    ) -> Result<bool> {
        let (queue, id) = (self.queue, self.queue.open.id());
        let uses = inputs.map(|input| (input, Mode::Read)).chain(once((out, Mode::Write)));
        let _order = lock(&queue.context().0.kernels);
        let is_free = |(buffer, _): (&Arc<Buffer>, Mode)| {
            let holder = buffer.block().holder.conflict(Mode::Write);
            buffer.is_private() && holder.is_none_or(|holder| holder == id)
        };
        if queue.stream().is_shared() || !uses.clone().all(is_free) {
            return Ok(false);
        }
        uses.clone().try_for_each(|(buffer, mode)| buffer.admit(mode))?;
        if let Some(opencl) = queue.context().main_driver() {
            uses.clone().try_for_each(|(buffer, _)| queue.take_memory(opencl, buffer))?;
        }
        for (buffer, mode) in uses {
            buffer.block().holder.claim(id, mode);
            if self.place_of(buffer).is_none() {
                let held = Held { stand_in: buffer.stand_in(), original: Arc::downgrade(buffer) };
                self.state.buffers.push(held);
            }
        }
        queue.open.window.has_ops.store(true, Release);
        Ok(true)
    }

    /// Where `buffer` is among those that [`PendingOps::launch`] gets.
    #[inline]
    pub fn place_of(&self, buffer: &Arc<Buffer>) -> Option<usize> {
        let is_it = |held: &Held| ptr::eq(held.original.as_ptr(), Arc::as_ptr(buffer));
        self.state.buffers.iter().rposition(is_it)
    }

    /// Launches its ops.
    pub fn drain(&mut self) {
        let (queue, State { buffers, ops }) = (self.queue, &mut *self.state);
        let saved = without_counting(|| ops.as_mut().map_or(0, |ops| ops.launch(queue, buffers)));
        queue.context().0.saved_launches.fetch_add(saved as u64, Relaxed);
        buffers.drain(..).for_each(|held| held.stand_in.block().holder.release());
        queue.open.window.has_ops.store(false, Release);
    }
}

impl Queue {
    /// Its window, unless no op may wait now.
    #[inline]
    pub(crate) fn open_window(&self) -> Result<Option<OpenWindow<'_>>> {
        self.context().refuse_forked_child()?;
        Ok((!is_counting()).then(|| self.lock_window()))
    }

    fn lock_window(&self) -> OpenWindow<'_> {
        OpenWindow { queue: self, state: lock(&self.open.window.state) }
    }

    /// Launches the ops in its window. A failure shows in the next wait.
    #[inline]
    pub(in crate::runtime) fn drain(&self) {
        if self.open.window.has_ops.load(Acquire) {
            self.lock_window().drain();
        }
    }

    /// Notes that an op from the window, which should have written `out`, could not be launched.
    pub(crate) fn report_late(&self, cause: &Error, out: &Held) {
        let code = cause.driver_code().unwrap_or(ffi::CL_INVALID_OPERATION);
        self.stream().fault.set(code);
        out.stand_in.fault.set(code);
    }

    /// Drains its window, and then does as [`Context::lock_for`].
    #[inline]
    pub(in crate::runtime) fn drain_and_lock_for<'a>(
        &self,
        uses: impl Iterator<Item = (&'a Buffer, Mode)> + Clone,
    ) -> MutexGuard<'_, Kernels> {
        self.drain();
        self.context().lock_for(uses)
    }

    /// Many drivers find memory for a buffer, or fail to, only when a command first uses it. That
    /// must not wait for the window, so this writes one byte of a block that none has used.
    ///
    /// The caller holds the context's `kernels` lock.
    #[inline]
    fn take_memory(&self, opencl: &OpenCl, buffer: &Buffer) -> Result<()> {
        if !lock(buffer.history()).is_empty() {
            return Ok(());
        }
        let (memory, zero, uses) = (buffer.raw(opencl)?, [0_u8], once((buffer, Mode::Write)));
        // SAFETY: the buffer has a byte, and the driver copies the pattern.
        unsafe {
            self.submit(opencl, "clEnqueueFillBuffer", uses, false, |c| {
                let pattern = zero.as_ptr().cast();
                ffi::clEnqueueFillBuffer(
                    c.queue,
                    memory,
                    pattern,
                    1,
                    0,
                    1,
                    c.wait_count,
                    c.waits,
                    c.event,
                )
            })
        }?;
        Ok(())
    }
}

impl Context {
    /// Takes its `kernels` lock, once no window has an op that conflicts with `uses`.
    #[inline]
    pub(in crate::runtime) fn lock_for<'a>(
        &self,
        uses: impl Iterator<Item = (&'a Buffer, Mode)> + Clone,
    ) -> MutexGuard<'_, Kernels> {
        loop {
            let order = lock(&self.0.kernels);
            let Some(holder) = uses.clone().find_map(|(buffer, mode)| buffer.held_by(mode)) else {
                return order;
            };
            drop(order);
            self.drain_windows_if(|id| id == holder);
        }
    }

    /// Drains the windows of all its queues.
    pub(in crate::runtime) fn drain_windows(&self) {
        if self.refuse_forked_child().is_ok() {
            self.drain_windows_if(|_| true);
        }
    }

    fn drain_windows_if(&self, is_chosen: impl Fn(usize) -> bool) {
        let is_chosen = |open: &&Arc<OpenStream>| is_chosen(open.id());
        let others: Vec<_> = lock(&self.0.streams).iter().filter(is_chosen).cloned().collect();
        for open in once(&self.0.default_stream).filter(is_chosen).cloned().chain(others) {
            Queue::from_stream(self.clone(), open).drain();
        }
    }
}

/// Keeps a queue that is not the default one in its context's list, where other queues find its
/// window. The queue's last handle drains that.
pub(super) struct Registration(Queue);

impl Registration {
    pub fn new(queue: Queue) -> Arc<Self> {
        lock(&queue.context().0.streams).push(queue.open.clone());
        Arc::new(Self(queue))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let Self(queue) = self;
        if queue.context().refuse_forked_child().is_ok() {
            queue.drain();
            lock(&queue.context().0.streams).retain(|open| !Arc::ptr_eq(open, &queue.open));
        }
    }
}
