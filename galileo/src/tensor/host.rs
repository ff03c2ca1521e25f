//! Tensors that are views of the caller's host memory.

use std::ops::Range;
use std::ptr::slice_from_raw_parts_mut;
use std::sync::Arc;

use galileo_kernels::DType;

use super::{Layout, Tensor};
use crate::error::{ensure, error};
use crate::{Context, Event, Queue, Result, interrupt};

/// How [`Tensor::from_host`] sees the memory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HostOptions<'a> {
    /// The distance between neighbours in each dimension, in elements. By default row-major.
    pub strides: Option<&'a [isize]>,
    /// Whether the memory must not be written.
    pub read_only: bool,
}

impl Tensor {
    /// A view of the host memory whose first element is at `data`.
    ///
    /// A CPU device works on that memory itself. Any other has its own copy, which only
    /// [`Queue::copy_to_device`] and [`Queue::copy_to_host`] bring up to date. Portable code calls
    /// them everywhere: on a CPU they copy nothing.
    ///
    /// If this succeeds, dropping the last view waits for the work on it, and then calls `release`.
    ///
    /// # Safety
    /// All bytes from the lowest element to the highest must stay valid until then. While work on
    /// the tensor is under way, the host must not use them in a way that conflicts with it.
    pub unsafe fn from_host(
        context: &Context,
        data: *mut u8,
        dtype: DType,
        shape: &[usize],
        options: &HostOptions,
        release: impl FnOnce() + Send + 'static,
    ) -> Result<Self> {
        let (layout, bytes) = Layout::strided(shape, options.strides, dtype.size())?;
        let alignment = dtype.part().size();
        ensure!(bytes == 0 || !data.is_null(), InvalidArgument, "data is null");
        ensure!(
            bytes == 0 || data.addr().is_multiple_of(alignment),
            InvalidArgument,
            "data is at {data:p}, and {dtype} must lie at a multiple of {alignment} bytes"
        );
        let host = slice_from_raw_parts_mut(data.wrapping_sub(layout.offset * dtype.size()), bytes);
        // SAFETY: the caller's duty.
        let buffer = unsafe { context.borrow(host, options.read_only, Box::new(release)) }?;
        Ok(Self::on(context, buffer, dtype, layout))
    }
}

impl Queue {
    /// Starts copying the host memory behind `view`, which comes from [`Tensor::from_host`] or is a
    /// view of one that does, to the device. The host may change it again once the event completes.
    pub fn copy_to_device(&self, view: &Tensor) -> Result<Event> {
        self.exchange(true, view)
    }

    /// Starts copying such a view to its host memory, which the host may read once the event
    /// completes. Bytes between its elements keep their values, but must not be changed meanwhile.
    pub fn copy_to_host(&self, view: &Tensor) -> Result<Event> {
        ensure!(!view.is_read_only(), Access, "the view's host memory is read-only");
        self.exchange(false, view)
    }

    fn exchange(&self, to_device: bool, view: &Tensor) -> Result<Event> {
        self.check_owns("the view", view)?;
        let start = view.buffer.host_start().ok_or_else(|| {
            error!(InvalidArgument, "the tensor is no view of host memory: from_host makes one")
        })?;
        let Some(bytes) = view.extent() else { return self.record() };
        if view.buffer.is_in_host_memory() {
            return self.share_buffer(to_device, &view.buffer, bytes);
        }
        let host = slice_from_raw_parts_mut(start.wrapping_add(bytes.start), bytes.len());
        // The gaps of a read-only buffer can hold nothing but the host's bytes.
        if view.is_dense() || view.is_read_only() {
            // SAFETY: the memory is lent until the buffer's work is done.
            return unsafe { self.refresh(to_device, &view.buffer, bytes.start, host) };
        }
        let outcome = self.exchange_around_gaps(to_device, view, bytes, host);
        outcome.inspect_err(|_| drop(interrupt::disabled(|| self.synchronize())))
    }

    /// Moves the elements alone, by way of a device copy of all the `host` memory that they span.
    fn exchange_around_gaps(
        &self,
        to_device: bool,
        view: &Tensor,
        bytes: Range<usize>,
        host: *mut [u8],
    ) -> Result<Event> {
        let mut twin = view.unbroadcast();
        twin.buffer = Arc::new(self.allocate(bytes.len())?);
        twin.layout.offset -= bytes.start / view.dtype.size();
        // SAFETY: the memory is lent until the work on the view's buffer is done, and `note_read`
        // or the kernel below makes this part of that work.
        unsafe { self.copy_borrowed(true, &twin.buffer, 0, host) }?;
        if to_device {
            self.copy_apart(&twin, &view.unbroadcast())?;
            return self.record();
        }
        self.copy_apart(&view.unbroadcast(), &twin)?;
        // SAFETY: as above.
        unsafe { self.copy_borrowed(false, &twin.buffer, 0, host) }?;
        self.note_read(&view.buffer)
    }
}
