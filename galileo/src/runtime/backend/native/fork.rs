//! Lets a forked child use the built-in CPU. A fork waits for the work in the queues, and the child
//! starts threads of its own when it needs them.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;
use std::{mem, thread};

use galileo_compiler::driver::DriverError;
use galileo_compiler::platform;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::refusal;
use crate::runtime::lock;

/// How many forks lie between the first process and this one.
static GENERATION: AtomicUsize = AtomicUsize::new(0);

/// The number of [`Busy`] values.
static BUSY: AtomicUsize = AtomicUsize::new(0);

fn watch() {
    extern "C" fn before() {
        while BUSY.load(Acquire) > 0 {
            thread::sleep(Duration::from_micros(200));
        }
    }
    extern "C" fn in_child() {
        GENERATION.fetch_add(1, Relaxed);
        BUSY.store(0, Relaxed);
    }
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| platform::on_fork(before, in_child));
}

/// Makes forks wait while it lives.
pub struct Busy(());

impl Busy {
    pub fn new() -> Self {
        BUSY.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.fetch_sub(1, Release);
    }
}

/// A value with threads, which each process makes for itself at first use. That of a parent is
/// leaked, since its threads may have held its locks.
pub struct PerProcess<T>(Mutex<Option<(usize, Arc<T>)>>);

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    fn forget_inherited(held: &mut Option<(usize, Arc<T>)>) {
        mem::forget(held.take_if(|(generation, _)| *generation != GENERATION.load(Relaxed)));
    }

    pub fn get(
        &self,
        make: impl FnOnce() -> Result<T, DriverError>,
    ) -> Result<Arc<T>, DriverError> {
        let mut held = lock(&self.0);
        Self::forget_inherited(&mut held);
        if let Some((_, value)) = &*held {
            return Ok(value.clone());
        }
        watch();
        Ok(held.insert((GENERATION.load(Relaxed), Arc::new(make()?))).1.clone())
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        Self::forget_inherited(&mut lock(&self.0));
    }
}

/// A pool of `count` threads, which sleep while they have no work.
pub fn start_threads(name: &'static str, count: usize) -> Result<ThreadPool, DriverError> {
    platform::stay_loaded();
    let builder = ThreadPoolBuilder::new().num_threads(count).thread_name(move |_| name.into());
    builder.build().map_err(|_| refusal("starting threads"))
}
