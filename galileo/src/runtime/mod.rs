//! Devices, contexts, queues, memory and program loading: all that runs work.

mod backend;
mod context;
mod device;
pub(crate) mod interop;
mod memory;
mod options;
mod programs;
mod queue;
mod recent;

pub use context::Context;
pub use device::{Device, DeviceChoice};
pub(crate) use memory::buffer::Buffer;
pub(crate) use memory::constants::Table;
pub use memory::mapping::MapAccess;
pub use memory::pinned::PinnedBuffer;
pub use memory::placement::{OnChip, TensorOptions};
pub use memory::pool::MemoryStats;
pub use options::{Backend, ContextOptions, EmbeddedUse, Fusion, KernelStyle};
pub use programs::ProgramStats;
pub(crate) use programs::Recipe;
pub use programs::embedded::EmbeddedTarget;
pub use programs::precompile::Progress;
pub(crate) use programs::user_kernel::{KernelLimits, UserKernel, UserProgram};
pub use queue::event::{Event, EventStatus, WaitOptions};
pub(crate) use queue::executor::{Launch, Plan, Slot, count_launches};
pub use queue::launch::LaunchStats;
pub(crate) use queue::launch::{Argument, Extent, Grid};
pub(crate) use queue::window::{Held, PendingOps};
pub use queue::{Queue, QueueOptions, interrupt};
pub(crate) use recent::Recent;

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::error::ensure;

/// A panic in one call must not disable the context for all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Comes before anything that calls the driver.
#[inline]
fn refuse_forked_child() -> Result<()> {
    ensure!(
        !galileo_compiler::driver::is_forked_child(),
        Forked,
        "this process was forked after its parent had used OpenCL, which does not survive a fork; \
         start child processes with spawn instead"
    );
    Ok(())
}
