//! A bounded cache of device memory, so that a warmed-up loop never calls the driver's allocator.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{self, DriverError};
use galileo_kernels::DeviceFacts;

use super::buffer::{Block, Owner};
use crate::Result;
use crate::error::{ensure, error};
use crate::runtime::backend::{HostMemory, Memory, create_buffer};
use crate::runtime::{Buffer, ContextOptions, lock};

/// The counters of a context's memory pool. Bytes include the rounding up of each buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryStats {
    /// Bytes in buffers that are in use.
    pub used_bytes: u64,
    /// The most that `used_bytes` has been.
    pub peak_bytes: u64,
    /// Bytes kept for reuse.
    pub pooled_bytes: u64,
    /// The most that `pooled_bytes` may be.
    pub pool_limit: u64,
    /// The most that `used_bytes` and `pooled_bytes` may be together.
    pub memory_limit: u64,
    /// Buffers that came from the driver.
    pub driver_allocations: u64,
    /// Buffers that came from the pool.
    pub reuses: u64,
}

#[derive(Default)]
struct State {
    /// By capacity; each list is in the order of return, with the time of it.
    free: BTreeMap<u64, VecDeque<(u64, Arc<Block>)>>,
    clock: u64,
    stats: MemoryStats,
    /// Whether a block that has been let go may live on in a window, and take up memory.
    has_orphans: bool,
}

impl State {
    fn put(&mut self, block: Arc<Block>) {
        if block.capacity <= self.stats.pool_limit {
            self.shrink_to(self.stats.pool_limit - block.capacity);
            self.stats.pooled_bytes += block.capacity;
            self.clock += 1;
            self.free.entry(block.capacity).or_default().push_back((self.clock, block));
        } else {
            self.let_go(block);
        }
    }

    fn let_go(&mut self, block: Arc<Block>) {
        self.has_orphans |= Arc::strong_count(&block) > 1;
    }

    /// The most recently returned block of `capacity`. One from the same queue is preferred,
    /// since another might make this queue wait.
    fn take(&mut self, capacity: u64, home: usize) -> Option<Arc<Block>> {
        let list = self.free.get_mut(&capacity)?;
        let own = list.iter().rposition(|(_, block)| block.home.load(Relaxed) == home);
        let (_, block) = list.remove(own.unwrap_or(0))?;
        self.stats.pooled_bytes -= capacity;
        self.stats.reuses += 1;
        block.home.store(home, Relaxed);
        Some(block)
    }

    /// Frees the blocks that have been idle longest.
    fn shrink_to(&mut self, bytes: u64) {
        while self.stats.pooled_bytes > bytes {
            let oldest =
                self.free.values_mut().filter(|list| !list.is_empty()).min_by_key(|list| list[0].0);
            let (_, block) =
                oldest.and_then(VecDeque::pop_front).expect("pooled bytes lie in blocks");
            self.stats.pooled_bytes -= block.capacity;
            self.let_go(block);
        }
    }
}

/// Whether a buffer may be a pooled one, on which earlier work can still be under way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::runtime) enum Reuse {
    Allowed,
    Forbidden,
}

pub(in crate::runtime) struct Pool {
    state: Mutex<State>,
    /// `None` on the built-in CPU.
    context: Option<Arc<driver::Context>>,
    device: &'static DeviceFacts,
}

/// Rounds up to one of eight sizes in each power of two, so that similar requests share blocks.
fn size_class(bytes: u64) -> u64 {
    const SMALLEST_STEP: u64 = 512;
    let step = (1 << bytes.max(1).ilog2() >> 3).max(SMALLEST_STEP);
    bytes.max(1).next_multiple_of(step)
}

impl Pool {
    pub fn new(
        context: Option<Arc<driver::Context>>,
        device: &'static DeviceFacts,
        options: &ContextOptions,
    ) -> Self {
        let stats = MemoryStats {
            pool_limit: options.pool_limit.unwrap_or(device.memory_bytes / 4),
            memory_limit: options.memory_limit.unwrap_or(u64::MAX).min(device.memory_bytes),
            ..MemoryStats::default()
        };
        Self { state: Mutex::new(State { stats, ..State::default() }), context, device }
    }

    /// A buffer of at least `bytes`, for the queue with the id `home`. It gives `None` if the
    /// windows must first drain, so that they free the memory that it no longer counts.
    pub fn allocate(
        self: &Arc<Self>,
        bytes: usize,
        home: usize,
        reuse: Reuse,
    ) -> Result<Option<Buffer>> {
        let bytes = bytes as u64;
        let mut state = lock(&self.state);
        let MemoryStats { used_bytes, memory_limit, pool_limit, .. } = state.stats;
        let room = memory_limit - used_bytes;
        ensure!(
            bytes.max(1) <= room,
            OutOfMemory,
            "cannot allocate {bytes} bytes on {}: {used_bytes} of its {memory_limit} are in use",
            self.device.name
        );
        // Rounding must not take a request past what the driver or the limit would have granted.
        let ceiling = if bytes <= self.device.max_buffer_bytes {
            self.device.max_buffer_bytes
        } else {
            bytes
        };
        let rounded = if pool_limit == 0 { bytes.max(1) } else { size_class(bytes) };
        let capacity = rounded.min(ceiling).min(room);

        let block = match (reuse == Reuse::Allowed).then(|| state.take(capacity, home)).flatten() {
            Some(block) => block,
            None => {
                state.shrink_to(room - capacity);
                if std::mem::take(&mut state.has_orphans) {
                    return Ok(None);
                }
                let block = self.create(capacity, home).or_else(|_| {
                    state.shrink_to(0);
                    self.create(capacity, home)
                });
                let block = block.map_err(|cause| match cause.is_out_of_memory() {
                    true => error!(
                        OutOfMemory,
                        "cannot allocate {bytes} bytes on {}, whose largest buffer is {}: {cause}",
                        self.device.name,
                        self.device.max_buffer_bytes
                    ),
                    false => cause.into(),
                })?;
                state.stats.driver_allocations += 1;
                block
            }
        };
        state.stats.used_bytes += capacity;
        state.stats.peak_bytes = state.stats.peak_bytes.max(state.stats.used_bytes);
        Ok(Some(Buffer::new(block, Owner::Pool(self.clone()))))
    }

    #[inline]
    pub fn give_back(&self, block: Arc<Block>, is_reusable: bool) {
        let mut state = lock(&self.state);
        state.stats.used_bytes -= block.capacity;
        if is_reusable {
            state.put(block);
        }
    }

    fn create(&self, capacity: u64, home: usize) -> Result<Arc<Block>, DriverError> {
        let bytes = capacity as usize;
        let memory = match &self.context {
            Some(context) if !self.device.is_the_host() => {
                Memory::Driver(create_buffer(context, 0, bytes)?)
            }
            _ => Memory::Host(HostMemory::new(bytes)?),
        };
        self.context.as_ref().map(|context| memory.for_driver(context)).transpose()?;
        Ok(Block::new(memory, capacity, home))
    }

    pub fn stats(&self) -> MemoryStats {
        lock(&self.state).stats
    }

    pub fn set_limit(&self, bytes: u64) {
        let mut state = lock(&self.state);
        state.stats.pool_limit = bytes;
        state.shrink_to(bytes);
    }

    pub fn trim(&self) {
        lock(&self.state).shrink_to(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn size_classes_waste_at_most_an_eighth() {
        assert_eq!([0, 1, 512, 513].map(size_class), [512, 512, 512, 1024]);
        for bytes in [4097, 1 << 20, (1 << 20) + 1, 3_000_000_007] {
            assert!((bytes..=bytes + bytes / 8).contains(&size_class(bytes)));
        }
    }
}
