//! Gives the host direct access to a range of a buffer.

use std::cell::Cell;
use std::iter::once;
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::MutexGuard;
use std::sync::atomic::Ordering::Relaxed;

use galileo_compiler::driver::ffi;

use crate::Result;
use crate::runtime::backend::RawEvent;
use crate::runtime::queue::launch::Kernels;
use crate::runtime::queue::order::Mode;
use crate::runtime::{Buffer, Event, Queue};

/// What the host does with a mapped tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapAccess {
    /// It reads. Ops may read the tensor meanwhile.
    Read,
    /// It writes every element. The old ones are unspecified, and need not be fetched.
    Write,
    /// It reads and writes.
    ReadWrite,
}

impl MapAccess {
    fn mode(self) -> Mode {
        if self == Self::Read { Mode::Read } else { Mode::Write }
    }

    /// What a mapping adds to its buffer's count.
    fn weight(self) -> isize {
        if self == Self::Read { 1 } else { -1 }
    }
}

impl Queue {
    /// For a buffer that the built-in CPU works on, a mapping is only a use that others must follow.
    /// `order` is the context's `kernels` lock.
    fn mark_use(
        &self,
        order: MutexGuard<Kernels>,
        buffer: &Buffer,
        access: MapAccess,
    ) -> Result<Event> {
        let native = self.native_for(buffer).expect("the caller has asked");
        let uses = once((buffer, access.mode()));
        // SAFETY: there is no call.
        let event = unsafe { self.submit_native(native, order, uses, true, None) }?;
        Ok(Event::new(self, event.expect("an event was asked for")))
    }

    /// Starts mapping. The caller holds the context's `kernels` lock.
    fn start_map(
        &self,
        buffer: &Buffer,
        bytes: &Range<usize>,
        access: MapAccess,
    ) -> Result<(*mut u8, RawEvent)> {
        let flags = match access {
            MapAccess::Read => ffi::CL_MAP_READ,
            MapAccess::Write => ffi::CL_MAP_WRITE_INVALIDATE_REGION,
            MapAccess::ReadWrite => ffi::CL_MAP_READ | ffi::CL_MAP_WRITE,
        };
        let opencl = self.context().opencl()?;
        let memory = buffer.raw(opencl)?;
        let (start, uses) = (Cell::new(null_mut()), once((buffer, access.mode())));
        // SAFETY: the driver checks the range.
        let event = unsafe {
            self.submit(opencl, "clEnqueueMapBuffer", uses, true, |c| {
                let mut code = 0;
                start.set(ffi::clEnqueueMapBuffer(
                    c.queue,
                    memory,
                    ffi::CL_FALSE,
                    flags,
                    bytes.start,
                    bytes.len(),
                    c.wait_count,
                    c.waits,
                    c.event,
                    &mut code,
                ));
                code
            })
        }?;
        Ok((start.get().cast(), event.expect("an event was asked for")))
    }

    /// The caller holds that lock, and `start` is a mapping of `buffer`.
    fn start_unmap(&self, buffer: &Buffer, start: *mut u8, access: MapAccess) -> Result<Event> {
        let opencl = self.context().opencl()?;
        let (memory, start) = (buffer.raw(opencl)?, start.cast());
        // SAFETY: the driver checks that the pointer is a mapping of the buffer.
        let event = unsafe {
            self.submit(
                opencl,
                "clEnqueueUnmapMemObject",
                once((buffer, access.mode())),
                true,
                |c| {
                    ffi::clEnqueueUnmapMemObject(
                        c.queue,
                        memory,
                        start,
                        c.wait_count,
                        c.waits,
                        c.event,
                    )
                },
            )
        }?;
        self.stream().flush()?;
        Ok(Event::new(self, event.expect("an event was asked for")))
    }

    /// Waits for `bytes` of the buffer, and returns their address. Until [`Queue::unmap_buffer`],
    /// the buffer refuses uses that conflict with `access`.
    pub(crate) fn map_buffer(
        &self,
        buffer: &Buffer,
        bytes: Range<usize>,
        access: MapAccess,
    ) -> Result<*mut u8> {
        self.context().refuse_forked_child()?;
        let order = self.drain_and_lock_for(once((buffer, access.mode())));
        buffer.admit(access.mode())?;
        buffer.mappings.fetch_add(access.weight(), Relaxed);
        let started = if self.native_for(buffer).is_some() {
            self.mark_use(order, buffer, access).map(|event| (buffer.host_range(bytes), event))
        } else {
            let started = self.start_map(buffer, &bytes, access);
            drop(order);
            started.map(|(start, event)| (start, Event::new(self, event)))
        };
        let (start, event) =
            started.inspect_err(|_| _ = buffer.mappings.fetch_sub(access.weight(), Relaxed))?;
        let mapped = event.vouching_for(buffer).wait();
        mapped.inspect_err(|_| drop(self.unmap_buffer(buffer, start, access)))?;
        Ok(start)
    }

    /// Ends a mapping that was made with this `access`.
    pub(crate) fn unmap_buffer(
        &self,
        buffer: &Buffer,
        start: *mut u8,
        access: MapAccess,
    ) -> Result<Event> {
        self.context().refuse_forked_child()?;
        let order = self.drain_and_lock_for(once((buffer, access.mode())));
        buffer.mappings.fetch_sub(access.weight(), Relaxed);
        if self.native_for(buffer).is_some() {
            return self.mark_use(order, buffer, access);
        }
        self.start_unmap(buffer, start, access)
    }

    /// For a buffer in host memory: has the device see what the host wrote to `bytes`, or the
    /// reverse unless `to_device`. It copies nothing, unless the driver keeps a copy after all.
    pub(crate) fn share_buffer(
        &self,
        to_device: bool,
        buffer: &Buffer,
        bytes: Range<usize>,
    ) -> Result<Event> {
        self.context().refuse_forked_child()?;
        let access = if to_device { MapAccess::Write } else { MapAccess::Read };
        let order = self.drain_and_lock_for(once((buffer, access.mode())));
        buffer.admit_transfer(access.mode())?;
        if self.native_for(buffer).is_some() {
            return Ok(self.mark_use(order, buffer, access)?.vouching_for(buffer));
        }
        let (start, _) = self.start_map(buffer, &bytes, access)?;
        Ok(self.start_unmap(buffer, start, access)?.vouching_for(buffer))
    }
}
