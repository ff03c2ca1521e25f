//! Buffers that stand for the caller's host memory.

use std::ops::Range;
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use galileo_compiler::driver::{ffi, query};

use super::buffer::{Block, Owner};
use super::transfer::Release;
use crate::Result;
use crate::runtime::backend::{HostMemory, Memory};
use crate::runtime::{Buffer, Context, lock};

/// Memory that the caller has lent, and gets back on drop.
pub(in crate::runtime) struct Loan {
    start: Option<*mut u8>,
    release: Mutex<Option<Release>>,
}

// SAFETY: the caller lent the memory for use from any thread.
unsafe impl Send for Loan {}
// SAFETY: as above.
unsafe impl Sync for Loan {}

impl Drop for Loan {
    fn drop(&mut self) {
        lock(&self.release).take().into_iter().for_each(|release| release());
    }
}

impl Buffer {
    /// The host memory that it stands for, if any.
    pub fn host_start(&self) -> Option<*mut u8> {
        self.loan.as_ref()?.start
    }

    /// Has it call `release` once it and all work on it are gone.
    pub fn lend(&mut self, start: Option<*mut u8>, is_read_only: bool, release: Release) {
        self.is_read_only |= is_read_only;
        self.loan = Some(Box::new(Loan { start, release: Mutex::new(Some(release)) }));
    }

    /// Where the host finds the very memory that the device works on, if it can.
    pub fn host_address(&self, context: &Context) -> Option<*mut u8> {
        let buffer = match &self.block().memory {
            Memory::Driver(buffer) => buffer.raw(),
            Memory::Host(host) => return Some(host.bytes.cast()),
        };
        let fact = ffi::CL_MEM_HOST_PTR;
        // SAFETY: the buffer is valid, and `query` passes as much room as it says.
        let get = |room, to| unsafe { ffi::clGetMemObjectInfo(buffer, fact, room, to, null_mut()) };
        let address = || query::<usize>("clGetMemObjectInfo", get).ok().filter(|&at| at != 0);
        context.facts().is_the_host().then(address)?.map(|address| address as *mut u8)
    }

    /// The address of `bytes` of a buffer that lies in host memory.
    pub(in crate::runtime) fn host_range(&self, bytes: Range<usize>) -> *mut u8 {
        let whole = self.block().memory.host().expect("the buffer lies in host memory").bytes;
        assert!(bytes.start <= bytes.end && bytes.end <= whole.len(), "it leaves the buffer");
        whole.cast::<u8>().wrapping_add(bytes.start)
    }

    /// Counts one more, or with -1 one less, who uses its memory on the host without ever waiting
    /// for a queue. While there is one, each launch that uses it waits for its own end.
    pub fn add_host_user(&self, change: isize) {
        self.host_users.fetch_add(change, Ordering::Relaxed);
    }

    /// Whether the device works on the caller's host memory itself.
    pub fn is_in_host_memory(&self) -> bool {
        matches!(self.owner, Owner::Caller) && self.host_start().is_some()
    }
}

impl Context {
    /// Whether its kernels work on the caller's memory as it is. Only the CPU ones take a
    /// buffer at any address.
    pub(crate) fn works_in_host_memory(&self) -> bool {
        self.facts().is_the_host() && self.target().is_cpu()
    }

    /// A buffer that is the memory `host` on a CPU, and elsewhere has room for a copy of it. Only
    /// if this succeeds is `release` called, once the buffer and all work on it are gone.
    ///
    /// # Safety
    /// `host` must stay valid until then.
    pub(crate) unsafe fn borrow(
        &self,
        host: *mut [u8],
        is_read_only: bool,
        release: Release,
    ) -> Result<Buffer> {
        self.refuse_forked_child()?;
        let start = host.cast::<u8>();
        let mut buffer = if self.works_in_host_memory() && !host.is_empty() {
            // SAFETY: the caller's duty.
            let memory = Memory::Host(unsafe { HostMemory::borrowed(host, is_read_only) });
            if self.0.workers.is_none() {
                memory.for_driver(&self.opencl()?.raw)?;
            }
            Buffer::new(Block::new(memory, host.len() as u64, 0), Owner::Caller)
        } else {
            let mut buffer = self.allocate(host.len())?;
            buffer.is_blank = (!host.is_empty()).into();
            buffer
        };
        buffer.lend(Some(start), is_read_only, release);
        Ok(buffer)
    }
}
