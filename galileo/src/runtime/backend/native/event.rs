//! The events of commands that run on the built-in CPU.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU64};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::time::Instant;

use galileo_compiler::driver::{self, ffi};
use once_cell::sync::OnceCell;
use rayon_core::ThreadPool;

use super::fork::{PerProcess, start_threads};
use crate::runtime::lock;
use crate::runtime::memory::transfer::Release as Action;

/// The clock of the events, in nanoseconds.
pub fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// Runs the caller's `action` on a thread that does nothing else. It may block, as one that needs
/// Python's lock does, and neither the queues nor a fork should wait for that.
pub fn call_back_aside(action: Action) {
    static THREAD: PerProcess<ThreadPool> = PerProcess::new();
    match THREAD.get(|| start_threads("galileo-callback", 1)) {
        Ok(thread) => thread.spawn_fifo(action),
        Err(_) => action(),
    }
}

#[derive(Default)]
struct Listeners {
    actions: Vec<Action>,
    has_sleeper: bool,
}

pub struct Event {
    /// As OpenCL numbers it.
    status: AtomicI32,
    /// When it started and ended, if its queue has timing.
    times: Option<[AtomicU64; 2]>,
    listeners: Mutex<Listeners>,
    ended: Condvar,
    /// The event that stands for it in the caller's OpenCL code.
    pub exported: OnceCell<Arc<driver::Event>>,
}

impl Event {
    #[inline]
    pub fn new(is_timed: bool) -> Arc<Self> {
        Arc::new(Self {
            status: ffi::CL_SUBMITTED.into(),
            times: is_timed.then(Default::default),
            listeners: Mutex::default(),
            ended: Condvar::new(),
            exported: OnceCell::new(),
        })
    }

    #[inline]
    pub fn status(&self) -> ffi::cl_int {
        self.status.load(Acquire)
    }

    pub fn times(&self) -> Option<[u64; 2]> {
        self.times.as_ref().map(|times| times.each_ref().map(|time| time.load(Relaxed)))
    }

    /// Sets its status to running, or to how it has ended. [`Event::announce`] must follow an end.
    #[inline]
    pub(super) fn set_status(&self, status: ffi::cl_int) {
        if let Some(times) = &self.times {
            times[usize::from(status <= ffi::CL_COMPLETE)].store(now(), Relaxed);
        }
        self.status.store(status, Release);
    }

    #[inline]
    pub(super) fn announce(&self) {
        let Listeners { actions, has_sleeper } = std::mem::take(&mut *lock(&self.listeners));
        if has_sleeper {
            self.ended.notify_all();
        }
        actions.into_iter().for_each(|action| action());
    }

    pub fn wait(&self) {
        if self.status() <= ffi::CL_COMPLETE {
            return;
        }
        let mut listeners = lock(&self.listeners);
        while self.status() > ffi::CL_COMPLETE {
            listeners.has_sleeper = true;
            listeners = self.ended.wait(listeners).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Runs `action` once it has ended. That holds up its queue, so it must not block.
    pub fn on_end(&self, action: Action) {
        let mut listeners = lock(&self.listeners);
        if self.status() > ffi::CL_COMPLETE {
            return listeners.actions.push(action);
        }
        drop(listeners);
        action();
    }
}
