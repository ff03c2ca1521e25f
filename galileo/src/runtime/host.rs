//! Buffers that stand for the caller's host memory.

use std::sync::Mutex;

use galileo_kernels::{DeviceKind, Style};
use ocl::ffi;

use super::buffer::{Block, Origin, Owner};
use super::transfer::Release;
use super::{Buffer, Context, lock, memory, refuse_forked_child};
use crate::Result;

/// Host memory that the caller has lent, and gets back on drop.
pub(super) struct Loan {
    start: *mut u8,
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
        self.loan.as_ref().map(|loan| loan.start)
    }

    /// Whether the device works on the caller's host memory itself.
    pub fn is_in_host_memory(&self) -> bool {
        self.origin.space == Origin::HOST
    }
}

impl Context {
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
        refuse_forked_child()?;
        let (facts, start) = (self.facts(), host.cast::<u8>());
        // Only the CPU-style kernels take a buffer at any address.
        let is_shared = facts.kind == DeviceKind::Cpu
            && facts.unified_memory
            && matches!(self.style(), Style::Cpu { .. });
        let mut buffer = if is_shared && !host.is_empty() {
            let access = if is_read_only { ffi::CL_MEM_READ_ONLY } else { ffi::CL_MEM_READ_WRITE };
            // SAFETY: the caller's duty.
            let memory = unsafe { memory::create_on(&self.0.raw, access, host) }?;
            let mut buffer = Buffer::new(Block::new(memory, host.len() as u64, 0), Owner::Caller);
            buffer.origin = Origin { space: Origin::HOST, start: start.addr() };
            buffer
        } else {
            let mut buffer = self.allocate(host.len())?;
            buffer.is_blank = (!host.is_empty()).into();
            buffer
        };
        buffer.is_read_only = is_read_only;
        buffer.loan = Some(Box::new(Loan { start, release: Mutex::new(Some(release)) }));
        Ok(buffer)
    }
}
