//! Memory on a device: where it came from, and which uses it allows.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{self, DriverError, ffi};

use super::host::Loan;
use super::placement::Reservation;
use super::pool::Pool;
use crate::Result;
use crate::error::ensure;
use crate::runtime::backend::{Memory, OpenCl};
use crate::runtime::lock;
use crate::runtime::queue::interrupt;
use crate::runtime::queue::order::{History, Mode};
use crate::runtime::queue::polling::await_ends;
use crate::runtime::queue::watch::Fault;

/// Memory for one buffer. Its history stays with it through the pool, so its next owner waits for
/// whatever other queues still do with it.
pub(in crate::runtime) struct Block {
    pub memory: Memory,
    pub capacity: u64,
    pub origin: Origin,
    pub history: Mutex<History>,
    /// The queue that it was last allocated for.
    pub home: usize,
}

impl Block {
    pub fn new(memory: Memory, capacity: u64, home: usize) -> Self {
        let origin = match &memory {
            Memory::Driver(buffer) => Origin { space: buffer.raw().addr(), start: 0 },
            Memory::Host(host) => Origin { space: Origin::HOST, start: host.bytes.addr() },
        };
        Self { memory, capacity, origin, history: Mutex::default(), home }
    }
}

/// Who gets a buffer's memory back.
pub(in crate::runtime) enum Owner {
    Pool(Arc<Pool>),
    Chip { _room: Reservation },
    Caller,
}

/// Where a buffer starts. Two buffers can share bytes only if they lie in the same `space`: that of
/// one `cl_mem`, or [`Origin::HOST`], in which `start` is an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Origin {
    pub space: usize,
    pub start: usize,
}

impl Origin {
    pub const HOST: usize = 0;
}

/// The memory behind tensors.
pub(crate) struct Buffer {
    block: Option<Block>,
    pub(in crate::runtime) owner: Owner,
    pub origin: Origin,
    pub is_read_only: bool,
    /// The caller's memory that it stands for.
    pub(in crate::runtime) loan: Option<Box<Loan>>,
    /// Whether it is a copy of such memory, and nothing has been written to it yet.
    pub(in crate::runtime) is_blank: AtomicBool,
    /// The number of its mappings for reading, or -1 for the one for writing.
    pub(in crate::runtime) mappings: AtomicIsize,
    /// See [`Buffer::add_host_user`].
    pub(in crate::runtime) host_users: AtomicIsize,
    /// Whether the caller may hold its `cl_mem`, which then cannot be reused.
    pub(in crate::runtime) is_exported: AtomicBool,
    pub(in crate::runtime) fault: Fault,
}

impl Buffer {
    #[inline]
    pub(in crate::runtime) fn new(block: Block, owner: Owner) -> Self {
        Self {
            origin: block.origin,
            block: Some(block),
            owner,
            is_read_only: false,
            loan: None,
            is_blank: false.into(),
            mappings: 0.into(),
            host_users: 0.into(),
            is_exported: false.into(),
            fault: Fault::default(),
        }
    }

    #[inline]
    pub(in crate::runtime) fn block(&self) -> &Block {
        self.block.as_ref().expect("only drop takes the block")
    }

    #[inline]
    pub(in crate::runtime) fn raw(&self, opencl: &OpenCl) -> Result<ffi::cl_mem, DriverError> {
        self.block().memory.for_driver(&opencl.raw)
    }

    #[inline]
    pub(in crate::runtime) fn history(&self) -> &Mutex<History> {
        &self.block().history
    }

    /// Whether some byte lies in both.
    #[inline]
    pub fn overlaps(&self, other: &Buffer) -> bool {
        let end_of = |buffer: &Buffer| buffer.origin.start + buffer.block().capacity as usize;
        self.origin.space == other.origin.space
            && self.origin.start < end_of(other)
            && other.origin.start < end_of(self)
    }

    pub fn is_on_chip(&self) -> bool {
        matches!(self.owner, Owner::Chip { .. })
    }

    /// Refuses a use that it does not allow now. The caller holds the context's `kernels` lock.
    #[inline]
    pub(in crate::runtime) fn admit(&self, mode: Mode) -> Result<()> {
        ensure!(
            mode == Mode::Read || !self.is_read_only,
            Access,
            "a read-only tensor cannot be written"
        );
        self.admit_transfer(mode)
    }

    /// As [`Buffer::admit`], for a copy between it and the host memory that it stands for.
    #[inline]
    pub(in crate::runtime) fn admit_transfer(&self, mode: Mode) -> Result<()> {
        self.fault.check()?;
        let (mappings, writes) = (self.mappings.load(Relaxed), mode == Mode::Write);
        ensure!(
            mappings == 0 || (mappings > 0 && !writes),
            Access,
            "a tensor is mapped to the host for {}: unmap it first",
            if mappings > 0 { "reading, and cannot be written" } else { "writing" }
        );
        ensure!(
            writes || !self.is_blank.load(Relaxed),
            Access,
            "a view of host memory is read before anything is in it: this device has its own \
             memory, so call copy_to_device first"
        );
        Ok(())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // A forked child cannot wait for its parent's driver.
        let is_stranded = |block: &Block| {
            driver::is_forked_child()
                && (block.memory.has_buffer() || lock(&block.history).has_met_driver())
        };
        let Some(block) = self.block.take().filter(|block| !is_stranded(block)) else { return };
        if self.loan.is_some() {
            let history = lock(&block.history);
            // The exception of an interrupt drops views as it propagates, and must not hang there.
            let (ends, is_given_up) = (history.ends(), history.predates_interrupt());
            drop(history);
            if is_given_up || await_ends(&ends, self.origin.space == Origin::HOST).is_err() {
                interrupt::postpone_drop(self.loan.take(), ends);
            }
        }
        if let Owner::Pool(pool) = &self.owner {
            pool.give_back(block, !*self.is_exported.get_mut());
        }
    }
}
