//! Where a new buffer goes, and when its memory is taken.

use std::iter::once;
use std::ptr::null;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use galileo_compiler::driver::{DriverError, ffi};

use super::buffer::{Block, Owner};
use crate::Result;
use crate::error::{ensure, error};
use crate::runtime::backend::{Memory, RawEvent, create_buffer};
use crate::runtime::queue::order::Mode;
use crate::runtime::{Buffer, Context, lock};

/// From the extension `cl_ti_msmc_buffers`.
const CL_MEM_USE_MSMC_TI: ffi::cl_mem_flags = 1 << 20;

/// Whether a tensor goes to global memory on the device's own chip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnChip {
    /// No.
    #[default]
    No,
    /// Yes, if the device has such memory and there is room.
    Prefer,
    /// Yes, or else the call fails with [`crate::ErrorKind::NoOnChipMemory`].
    Require,
}

/// How to allocate a tensor.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TensorOptions {
    /// Whether it goes to on-chip memory.
    pub on_chip: OnChip,
    /// Whether its memory is taken now. Most drivers otherwise take it, or fail to, at first use.
    pub eager: bool,
}

/// A share of a context's on-chip memory, given up on drop.
pub(in crate::runtime) struct Reservation {
    used: Arc<AtomicU64>,
    bytes: u64,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

impl Context {
    /// A buffer for use on any queue, placed as `options` say.
    pub(crate) fn place(&self, bytes: usize, options: &TensorOptions) -> Result<Buffer> {
        self.refuse_forked_child()?;
        if options.on_chip != OnChip::No {
            let placed = self.allocate_on_chip(bytes.max(1) as u64);
            if placed.is_ok() || options.on_chip == OnChip::Require {
                return placed;
            }
        }
        let buffer = self.allocate(bytes)?;
        let is_unused = || {
            let _order = self.lock_for(once((&buffer, Mode::Write)));
            lock(buffer.history()).is_empty()
        };
        if options.eager && is_unused() {
            self.touch(buffer.block()).or_else(|_| {
                self.trim();
                self.touch(buffer.block())
            })?;
        }
        Ok(buffer)
    }

    fn allocate_on_chip(&self, bytes: u64) -> Result<Buffer> {
        let (name, total) = (&self.facts().name, self.facts().on_chip_bytes);
        ensure!(total > 0, NoOnChipMemory, "{name} has no on-chip global memory");
        let refusal = |cause: String| {
            error!(NoOnChipMemory, "cannot allocate {bytes} bytes on the chip of {name}: {cause}")
        };
        let used = self.0.on_chip_used.clone();
        let with_these = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= total);
        used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, with_these)
            .map_err(|used| refusal(format!("{used} of its {total} are in use")))?;
        let _room = Reservation { used, bytes };
        // Other programs share the chip, so only a first use shows whether there was room.
        let block = create_buffer(&self.opencl()?.raw, CL_MEM_USE_MSMC_TI, bytes as usize)
            .map(|memory| Block::new(Memory::Driver(memory), bytes, 0))
            .and_then(|block| self.touch(&block).map(|()| block))
            .map_err(|cause| refusal(cause.to_string()))?;
        Ok(Buffer::new(block, Owner::Chip { _room }))
    }

    /// Writes all of a block that no queue has used, which makes the system find room for it.
    fn touch(&self, block: &Block) -> Result<(), DriverError> {
        let Some(opencl) = self.main_driver() else {
            let bytes = block.memory.host().expect("the built-in CPU uses host memory").bytes;
            // SAFETY: the memory is the block's, and no work uses it.
            unsafe { bytes.cast::<u8>().write_bytes(0, bytes.len()) };
            return Ok(());
        };
        let (queue, memory) = (opencl.side_queue()?.raw(), block.memory.for_driver(&opencl.raw)?);
        let (zeros, pattern_bytes) = ([0_u8; 16], 1 << block.capacity.trailing_zeros().min(4));
        let (pattern, bytes) = (zeros.as_ptr().cast(), block.capacity as usize);
        // SAFETY: the handles are valid, the range is the whole buffer, and the pattern is copied.
        let fill = unsafe {
            RawEvent::of_call("clEnqueueFillBuffer", |event| {
                ffi::clEnqueueFillBuffer(
                    queue,
                    memory,
                    pattern,
                    pattern_bytes,
                    0,
                    bytes,
                    0,
                    null(),
                    event,
                )
            })
        };
        fill.and_then(|fill| fill.wait()).map_err(DriverError::of_allocation)
    }
}
