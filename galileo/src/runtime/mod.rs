//! Devices, contexts, queues, memory and program loading: all that talks to OpenCL.

mod constants;
mod context;
mod device;
mod embedded;
mod event;
mod launch;
mod memory;
mod options;
mod order;
mod pool;
mod programs;
mod queue;
mod recent;
mod staging;
mod transfer;

pub(crate) use constants::Table;
pub use context::Context;
pub use device::{Device, DeviceChoice};
pub use embedded::EmbeddedTarget;
pub use event::Event;
pub(crate) use launch::{Argument, Grid};
pub use options::{ContextOptions, EmbeddedUse, KernelStyle};
pub(crate) use pool::Buffer;
pub use pool::MemoryStats;
pub use programs::ProgramStats;
pub use queue::{Queue, QueueOptions};
pub(crate) use recent::Recent;

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::error::ensure;

/// A panic in one call must not disable the context for all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Comes before anything that takes a lock or calls the driver.
#[inline]
pub(crate) fn refuse_forked_child() -> Result<()> {
    ensure!(
        !galileo_compiler::driver::is_forked_child(),
        Forked,
        "this process was forked after its parent had used OpenCL, which does not survive a fork; \
         start child processes with spawn instead"
    );
    Ok(())
}
