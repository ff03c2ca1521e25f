//! Copies between host memory and a range of a buffer.

use std::ffi::c_void;
use std::iter::once;

use galileo_compiler::driver::ffi;

use super::staging::{SHORT_BYTES, SLOT_BYTES, Slot};
use crate::Result;
use crate::runtime::backend::RawEvent;
use crate::runtime::backend::native::Call;
use crate::runtime::queue::native::Task;
use crate::runtime::queue::order::Mode;
use crate::runtime::{Buffer, Event, Queue, WaitOptions};

/// Below this size the driver's own copy has the same rate, and needs no pinned memory.
const STAGING_THRESHOLD: usize = 1 << 20;

/// The slots that one transfer takes turns with.
const SLOTS: usize = 4;

/// Runs when the driver has finished with the caller's memory.
pub(crate) type Release = Box<dyn FnOnce() + Send>;

/// The bytes that pass through a slot at a time. A short transfer still needs several pieces, or
/// the host's copy and the device's would not overlap.
fn piece_of(bytes: usize) -> usize {
    (bytes / SLOTS).clamp(SLOT_BYTES / 8, SLOT_BYTES).next_multiple_of(4096)
}

impl Queue {
    /// Starts copying `bytes` at `host` to (`Mode::Write`) or from the buffer.
    ///
    /// # Safety
    /// The host memory must stay valid, and free of other uses that conflict, until the event
    /// completes.
    unsafe fn start_copy(
        &self,
        mode: Mode,
        buffer: &Buffer,
        offset: usize,
        host: *mut u8,
        bytes: usize,
    ) -> Result<RawEvent> {
        // SAFETY: the caller's duty.
        unsafe { self.start_copy_if(Buffer::admit, mode, buffer, offset, host, bytes) }
    }

    /// As [`Queue::start_copy`], if `admit` allows it.
    unsafe fn start_copy_if(
        &self,
        admit: fn(&Buffer, Mode) -> Result<()>,
        mode: Mode,
        buffer: &Buffer,
        offset: usize,
        host: *mut u8,
        bytes: usize,
    ) -> Result<RawEvent> {
        self.context().refuse_forked_child()?;
        let uses = once((buffer, mode));
        let order = self.drain_and_lock_for(uses.clone());
        admit(buffer, mode)?;
        if let Some(native) = self.native_for(buffer) {
            let own = buffer.host_range(offset..offset + bytes);
            let (to, from) = if mode == Mode::Write { (own, host) } else { (host, own) };
            let call = Call::copy(to, from, bytes, native.workers.threads);
            let task = Task { call, work: bytes / size_of::<f32>(), arguments: &[] };
            // SAFETY: the caller vouches for the host memory, and the other range is the buffer's.
            let event = unsafe { self.submit_native(native, order, uses, true, Some(&task)) }?;
            return Ok(event.expect("an event was asked for"));
        }
        let opencl = self.context().opencl()?;
        let (memory, host) = (buffer.raw(opencl)?, host.cast::<c_void>());
        // SAFETY: the caller vouches for the host memory, and the driver checks the range.
        let event = unsafe {
            match mode {
                Mode::Write => self.submit(opencl, "clEnqueueWriteBuffer", uses, true, |c| {
                    ffi::clEnqueueWriteBuffer(
                        c.queue,
                        memory,
                        ffi::CL_FALSE,
                        offset,
                        bytes,
                        host,
                        c.wait_count,
                        c.waits,
                        c.event,
                    )
                }),
                Mode::Read => self.submit(opencl, "clEnqueueReadBuffer", uses, true, |c| {
                    ffi::clEnqueueReadBuffer(
                        c.queue,
                        memory,
                        ffi::CL_FALSE,
                        offset,
                        bytes,
                        host,
                        c.wait_count,
                        c.waits,
                        c.event,
                    )
                }),
            }
        }?;
        // The copy is under way, so the caller must get its event. A failure shows in the wait.
        let _ = self.stream().flush();
        Ok(event.expect("an event was asked for"))
    }

    fn is_staged(&self, data: &[u8]) -> bool {
        let context = self.context();
        data.len() >= STAGING_THRESHOLD
            && !context.facts().unified_memory
            && context.facts().max_buffer_bytes >= SLOT_BYTES as u64
            && !context.has_pinned(data)
    }

    /// Starts copying the first `bytes` of `slot` to (`Mode::Write`) or from the buffer.
    fn start_staged(
        &self,
        mode: Mode,
        buffer: &Buffer,
        offset: usize,
        slot: &mut Slot,
        bytes: usize,
    ) -> Result<RawEvent> {
        let host = slot.idle_bytes()[..bytes].as_mut_ptr();
        // SAFETY: the slot waits for this event before it is used again or freed.
        let copy = unsafe { self.start_copy(mode, buffer, offset, host, bytes) }?;
        Ok(slot.busy.insert(copy).clone())
    }

    /// Has `work` move `bytes` through a short slot, if that suits it and one is free.
    fn with_short_slot(
        &self,
        bytes: usize,
        work: impl FnOnce(&mut Slot) -> Result<()>,
    ) -> Result<bool> {
        self.context().refuse_forked_child()?;
        let context = self.context();
        if !(1..=SHORT_BYTES).contains(&bytes) || context.facts().unified_memory {
            return Ok(false);
        }
        Ok(context.0.staging.with_short(context, work).transpose()?.is_some())
    }

    /// As [`Queue::write_buffer`] with no wait, if the transfer is short. Tells whether it was made.
    pub(crate) fn write_short(&self, buffer: &Buffer, offset: usize, data: &[u8]) -> Result<bool> {
        self.with_short_slot(data.len(), |slot| {
            slot.idle_bytes()[..data.len()].copy_from_slice(data);
            self.start_staged(Mode::Write, buffer, offset, slot, data.len()).map(drop)
        })
    }

    /// As [`Queue::read_buffer`] with a wait that may give up, if the transfer is short. Tells
    /// whether it was made.
    pub(crate) fn read_short(
        &self,
        buffer: &Buffer,
        offset: usize,
        data: &mut [u8],
        options: &WaitOptions,
    ) -> Result<bool> {
        self.with_short_slot(data.len(), |slot| {
            let copy = self.start_staged(Mode::Read, buffer, offset, slot, data.len())?;
            Event::new(self, copy).vouching_for(buffer).wait_with(options)?;
            data.copy_from_slice(&slot.fetched_bytes()?[..data.len()]);
            Ok(())
        })
    }

    /// Lends `work` several slots, so that the host copies one while the device copies others.
    fn with_slots(&self, work: impl FnOnce(&mut [Slot]) -> Result<()>) -> Result<()> {
        self.context().refuse_forked_child()?;
        let staging = &self.context().0.staging;
        let mut slots: Vec<_> =
            (0..SLOTS).map(|_| staging.take(self.context())).collect::<Result<_>>()?;
        let outcome = work(&mut slots);
        slots.into_iter().for_each(|slot| staging.give_back(slot));
        outcome
    }

    /// Copies `data` to the buffer at `offset`, and has finished with `data` on return.
    pub(crate) fn write_buffer(&self, buffer: &Buffer, offset: usize, data: &[u8]) -> Result<()> {
        if !self.is_staged(data) {
            // SAFETY: the copy only reads `data`, and ends before this returns.
            let copy = unsafe {
                self.start_copy(Mode::Write, buffer, offset, data.as_ptr().cast_mut(), data.len())
            }?;
            return Event::new(self, copy).vouching_for(buffer).wait();
        }
        let (step, staging) = (piece_of(data.len()), &self.context().0.staging);
        self.with_slots(|slots| {
            for (i, piece) in data.chunks(step).enumerate() {
                let slot = &mut slots[i % SLOTS];
                staging.copy(&mut slot.idle_bytes()[..piece.len()], piece)?;
                self.start_staged(Mode::Write, buffer, offset + i * step, slot, piece.len())?;
            }
            Ok(())
        })
    }

    /// Copies the buffer at `offset` to `data`, and waits for that.
    pub(crate) fn read_buffer(
        &self,
        buffer: &Buffer,
        offset: usize,
        data: &mut [u8],
    ) -> Result<()> {
        if !self.is_staged(data) {
            // SAFETY: `data` is borrowed mutably, and the copy ends before this returns.
            let copy = unsafe {
                self.start_copy(Mode::Read, buffer, offset, data.as_mut_ptr(), data.len())
            }?;
            return Event::new(self, copy).vouching_for(buffer).wait();
        }
        let (total, step, staging) = (data.len(), piece_of(data.len()), &self.context().0.staging);
        let copied = self.with_slots(|slots| {
            let fetch = |slots: &mut [Slot], i: usize| -> Result<()> {
                let bytes = total.saturating_sub(i * step).min(step);
                if bytes > 0 {
                    self.start_staged(
                        Mode::Read,
                        buffer,
                        offset + i * step,
                        &mut slots[i % SLOTS],
                        bytes,
                    )?;
                }
                Ok(())
            };
            (0..SLOTS).try_for_each(|i| fetch(slots, i))?;
            for (i, piece) in data.chunks_mut(step).enumerate() {
                staging.copy(piece, &slots[i % SLOTS].fetched_bytes()?[..piece.len()])?;
                fetch(slots, i + SLOTS)?;
            }
            Ok(())
        });
        self.context().outcome(Some(&self.stream().fault), Some(&buffer.fault)).and(copied)
    }

    /// Starts copying `host` to the buffer at `offset`, or from it unless `to_device`.
    ///
    /// # Safety
    /// The host memory must stay valid, and free of other uses that conflict, until the event
    /// completes.
    pub(crate) unsafe fn copy_borrowed(
        &self,
        to_device: bool,
        buffer: &Buffer,
        offset: usize,
        host: *mut [u8],
    ) -> Result<Event> {
        let mode = if to_device { Mode::Write } else { Mode::Read };
        // SAFETY: the caller vouches for the memory.
        let copy = unsafe { self.start_copy(mode, buffer, offset, host.cast(), host.len()) }?;
        Ok(Event::new(self, copy).vouching_for(buffer))
    }

    /// As [`Queue::copy_borrowed`], with the host memory that `buffer` stands for. That also fills
    /// a read-only buffer.
    ///
    /// # Safety
    /// As there.
    pub(crate) unsafe fn refresh(
        &self,
        to_device: bool,
        buffer: &Buffer,
        offset: usize,
        host: *mut [u8],
    ) -> Result<Event> {
        let (admit, mode) =
            (Buffer::admit_transfer, if to_device { Mode::Write } else { Mode::Read });
        // SAFETY: the caller vouches for the memory.
        let copy =
            unsafe { self.start_copy_if(admit, mode, buffer, offset, host.cast(), host.len()) }?;
        Ok(Event::new(self, copy).vouching_for(buffer))
    }
}
