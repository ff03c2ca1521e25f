//! Devices, contexts, queues, memory and program loading: all that talks to OpenCL.

mod buffer;
mod constants;
mod context;
mod device;
mod embedded;
mod event;
mod executor;
mod host;
pub(crate) mod interop;
pub mod interrupt;
mod launch;
mod mapping;
mod memory;
mod options;
mod order;
mod pinned;
mod placement;
mod polling;
mod pool;
mod precompile;
mod programs;
mod queue;
mod recent;
mod reclaim;
mod staging;
mod transfer;
mod user_kernel;
mod watch;

pub(crate) use buffer::Buffer;
pub(crate) use constants::Table;
pub use context::Context;
pub use device::{Device, DeviceChoice};
pub use embedded::EmbeddedTarget;
pub use event::{Event, EventStatus, WaitOptions};
pub(crate) use executor::{Launch, Plan, Slot, count_launches};
pub(crate) use launch::{Argument, Extent, Grid};
pub use mapping::MapAccess;
pub use options::{ContextOptions, EmbeddedUse, KernelStyle};
pub use pinned::PinnedBuffer;
pub use placement::{OnChip, TensorOptions};
pub use pool::MemoryStats;
pub use precompile::Progress;
pub use programs::ProgramStats;
pub(crate) use programs::Recipe;
pub use queue::{Queue, QueueOptions};
pub(crate) use recent::Recent;
pub(crate) use user_kernel::{KernelLimits, UserKernel, UserProgram};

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
