//! Memory on a device: where it came from, and which uses it allows.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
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
use crate::runtime::queue::window::Holder;

/// Memory for one buffer. Its history stays with it through the pool, so its next owner waits for
/// whatever other queues still do with it. Only a window shares it with its owner.
pub(in crate::runtime) struct Block {
    pub memory: Memory,
    pub capacity: u64,
    pub origin: Origin,
    pub history: Mutex<History>,
    /// The queue that it was last allocated for.
    pub home: AtomicUsize,
    pub holder: Holder,
}

impl Block {
    pub fn new(memory: Memory, capacity: u64, home: usize) -> Arc<Self> {
        let origin = match &memory {
            Memory::Driver(buffer) => Origin { space: buffer.raw().addr(), start: 0 },
            Memory::Host(host) => Origin { space: Origin::HOST, start: host.bytes.addr() },
        };
        let (history, home, holder) = (Mutex::default(), home.into(), Holder::default());
        Arc::new(Self { memory, capacity, origin, history, home, holder })
    }
}

/// Who gets a buffer's memory back.
pub(in crate::runtime) enum Owner {
    Pool(Arc<Pool>),
    Chip {
        _room: Reservation,
    },
    Caller,
    /// Nobody: it stands in for another buffer, in the window that holds their block.
    Window,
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
    block: Option<Arc<Block>>,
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
    pub(in crate::runtime) fn new(block: Arc<Block>, owner: Owner) -> Self {
        Self::with_fault(block, owner, Fault::default())
    }

    #[inline]
    fn with_fault(block: Arc<Block>, owner: Owner, fault: Fault) -> Self {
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
            fault,
        }
    }

    /// What a window launches its ops on, whether or not this is still there by then.
    pub(in crate::runtime) fn stand_in(&self) -> Self {
        let block = self.block.clone().expect("only drop takes the block");
        Self::with_fault(block, Owner::Window, self.fault.clone())
    }

    /// Whether nothing but the library's own calls can see its memory.
    #[inline]
    pub(in crate::runtime) fn is_private(&self) -> bool {
        matches!(self.owner, Owner::Pool(_))
            && self.loan.is_none()
            && self.host_users.load(Relaxed) == 0
            && !self.is_exported.load(Relaxed)
    }

    /// The queue whose window must drain before a use in `mode`.
    #[inline]
    pub(in crate::runtime) fn held_by(&self, mode: Mode) -> Option<usize> {
        self.block().holder.conflict(mode).filter(|_| !matches!(self.owner, Owner::Window))
    }

    /// What tells its block from the others that exist now.
    #[inline]
    pub fn block_id(&self) -> usize {
        std::ptr::from_ref(self.block()).addr()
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
