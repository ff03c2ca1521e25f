//! Moves a tensor's elements to and from the host, in row-major order whatever its layout.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::slice;
use std::sync::Arc;

use bytemuck::Zeroable;
use galileo_kernels::{DType, Element};

use super::{Input, Tensor, tuple};
use crate::error::{ensure, error};
use crate::{Event, Queue, Result, WaitOptions};

/// A read that is under way, from [`Queue::read_async`].
#[must_use = "the elements come from `wait`"]
pub struct PendingRead<T: Element> {
    event: Event,
    bits: Vec<T::Bits>,
    element: PhantomData<T>,
}

impl<T: Element> PendingRead<T> {
    /// The event that completes with the read.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the elements.
    pub fn wait(mut self) -> Result<Vec<T>> {
        self.event.wait()?;
        Ok(std::mem::take(&mut self.bits).into_iter().map(T::from_bits).collect())
    }
}

impl<T: Element> Drop for PendingRead<T> {
    fn drop(&mut self) {
        if !self.bits.is_empty() {
            // The driver may still be writing there.
            let bits = std::mem::take(&mut self.bits);
            if self.event.context().refuse_forked_child().is_ok() {
                self.event.then(Box::new(|| drop(bits)));
            }
        }
    }
}

impl Tensor {
    fn check_bytes(&self, bytes: usize) -> Result<()> {
        let needed = self.count() as u128 * self.dtype.size() as u128;
        ensure!(
            bytes as u128 == needed,
            Shape,
            "a {} tensor of shape {} has {needed} bytes, not {bytes}",
            self.dtype,
            tuple(self.shape())
        );
        Ok(())
    }

    pub(super) fn check_element<T: Element>(&self) -> Result<()> {
        ensure!(T::DTYPE == self.dtype, Type, "the tensor holds {}, not {}", self.dtype, T::DTYPE);
        Ok(())
    }

    /// Room on the host for its elements.
    fn host_room<T: Element>(&self) -> Result<Vec<T::Bits>> {
        self.check_element::<T>()?;
        let mut bits = Vec::new();
        bits.try_reserve_exact(self.count()).map_err(|_| {
            error!(OutOfMemory, "the host has no room for shape {}", tuple(self.shape()))
        })?;
        bits.resize(self.count(), T::Bits::zeroed());
        Ok(bits)
    }
}

impl Queue {
    /// A new row-major tensor that holds `data`.
    pub fn upload<T: Element>(&self, data: &[T], shape: &[usize]) -> Result<Tensor> {
        let tensor = self.empty(T::DTYPE, shape)?;
        self.write(&tensor, data)?;
        Ok(tensor)
    }

    /// Copies `data` to `tensor`, and has finished with `data` on return.
    pub fn write<T: Element>(&self, tensor: &Tensor, data: &[T]) -> Result<()> {
        tensor.check_element::<T>()?;
        self.write_bytes(tensor, bytemuck::cast_slice(data))
    }

    /// Waits for `tensor`, and returns its elements.
    pub fn read<T: Element>(&self, tensor: &Tensor) -> Result<Vec<T>> {
        let mut bits = tensor.host_room::<T>()?;
        self.read_bytes(tensor, bytemuck::cast_slice_mut(&mut bits))?;
        Ok(bits.into_iter().map(T::from_bits).collect())
    }

    /// Waits for `tensor`, and copies its elements to `data`, which must have as many.
    pub fn read_into<T: Element>(&self, tensor: &Tensor, data: &mut [T]) -> Result<()> {
        tensor.check_element::<T>()?;
        tensor.check_bytes(size_of_val(data))?;
        if T::DTYPE == DType::Bool {
            // Any byte but 0 is true in a tensor, and only 1 in Rust.
            data.copy_from_slice(&self.read(tensor)?);
            return Ok(());
        }
        // SAFETY: the bytes are those of `data`, and every other element type takes any bits.
        let bytes =
            unsafe { slice::from_raw_parts_mut(data.as_mut_ptr().cast(), size_of_val(data)) };
        self.read_bytes(tensor, bytes)
    }

    /// An event after which a read of `tensor` on this queue, or with `writes` a write, has nothing
    /// to wait for.
    pub fn record_ready(&self, tensor: &Tensor, writes: bool) -> Result<Event> {
        self.check_owns("the tensor", tensor)?;
        self.record_before(&tensor.buffer, writes)
    }

    /// As [`Queue::write`], for the bytes of elements of any type.
    pub fn write_bytes(&self, tensor: &Tensor, data: &[u8]) -> Result<()> {
        self.write_bytes_with(tensor, data, &WaitOptions::default())
    }

    /// As [`Queue::write_bytes`], with `options` for its wait for earlier work. After a timeout
    /// nothing has been copied.
    pub fn write_bytes_with(
        &self,
        tensor: &Tensor,
        data: &[u8],
        options: &WaitOptions,
    ) -> Result<()> {
        self.write_through(tensor, data.len(), |to| {
            if self.write_short(&to.buffer, to.byte_offset(), data)? {
                return Ok(());
            }
            self.await_ready(to, true, options)?;
            self.write_buffer(&to.buffer, to.byte_offset(), data)
        })
    }

    /// Waits for `tensor`, and copies the bytes of its elements to `data`.
    pub fn read_bytes(&self, tensor: &Tensor, data: &mut [u8]) -> Result<()> {
        self.read_bytes_with(tensor, data, &WaitOptions::default())
    }

    /// As [`Queue::read_bytes`], with `options` for its wait for earlier work. After a timeout
    /// `data` is unchanged.
    pub fn read_bytes_with(
        &self,
        tensor: &Tensor,
        data: &mut [u8],
        options: &WaitOptions,
    ) -> Result<()> {
        let Some(from) = self.readable(tensor, data.len())? else {
            return self.await_ready(tensor, false, options);
        };
        if self.read_short(&from.buffer, from.byte_offset(), data, options)? {
            return Ok(());
        }
        self.await_ready(&from, false, options)?;
        self.read_buffer(&from.buffer, from.byte_offset(), data)
    }

    /// A transfer's own wait can neither sleep nor give up, as the driver holds the caller's memory.
    pub(crate) fn await_ready(
        &self,
        tensor: &Tensor,
        writes: bool,
        options: &WaitOptions,
    ) -> Result<()> {
        if options.is_plain() {
            return Ok(());
        }
        self.record_ready(tensor, writes)?.wait_with(options)
    }

    /// Starts copying `data` to `tensor`. A thread of the driver may be the one that drops `data`.
    pub fn write_async<T: Element>(&self, tensor: &Tensor, data: Arc<[T]>) -> Result<Event> {
        tensor.check_element::<T>()?;
        let bytes: *const [u8] = bytemuck::cast_slice::<T, u8>(&data);
        // SAFETY: nothing can change or free the elements while the callback holds the `Arc`.
        unsafe { self.write_borrowed(tensor, bytes, || drop(data)) }
    }

    /// Starts reading `tensor`.
    pub fn read_async<T: Element>(&self, tensor: &Tensor) -> Result<PendingRead<T>> {
        let mut bits = tensor.host_room::<T>()?;
        // SAFETY: `PendingRead` leaves the elements alone, and alive, until the event completes.
        let event = unsafe {
            self.read_borrowed(tensor, bytemuck::cast_slice_mut::<_, u8>(&mut bits), || {})
        }?;
        Ok(PendingRead { event, bits, element: PhantomData })
    }

    /// Starts copying the bytes at `data` to `tensor`. If that succeeds, `release` is called once
    /// they are no longer needed, perhaps on a thread of the driver, where it must not use Galileo.
    ///
    /// # Safety
    /// `data` must stay valid and unchanged until `release` is called or the event completes.
    pub unsafe fn write_borrowed(
        &self,
        tensor: &Tensor,
        data: *const [u8],
        release: impl FnOnce() + Send + 'static,
    ) -> Result<Event> {
        let mut copy = None;
        let outcome = self.write_through(tensor, data.len(), |to| {
            // SAFETY: the caller vouches for the memory, which is only read.
            copy = Some(unsafe {
                self.copy_borrowed(true, &to.buffer, to.byte_offset(), data.cast_mut())
            }?);
            Ok(())
        });
        let event = match (outcome, copy) {
            (Ok(()), Some(copy)) if tensor.is_contiguous() => Ok(copy),
            (outcome, copy) => outcome.and_then(|()| self.record()).inspect_err(|_| {
                // A call that fails must be finished with the caller's memory.
                let _ = copy.map(|copy| copy.wait());
            }),
        }?;
        event.then(Box::new(release));
        Ok(event)
    }

    /// Starts copying the bytes of `tensor` to `data`. If that succeeds, `release` is called once
    /// they are there, perhaps on a thread of the driver, where it must not use Galileo.
    ///
    /// # Safety
    /// `data` must stay valid and otherwise unused until `release` is called or the event
    /// completes.
    pub unsafe fn read_borrowed(
        &self,
        tensor: &Tensor,
        data: *mut [u8],
        release: impl FnOnce() + Send + 'static,
    ) -> Result<Event> {
        let event = match self.readable(tensor, data.len())? {
            // SAFETY: the caller vouches for the memory.
            Some(from) => unsafe {
                self.copy_borrowed(false, &from.buffer, from.byte_offset(), data)
            },
            None => self.record(),
        }?;
        event.then(Box::new(release));
        Ok(event)
    }

    /// Has `fill` write a contiguous tensor whose elements end up in `tensor`, unless it is empty.
    fn write_through(
        &self,
        tensor: &Tensor,
        bytes: usize,
        fill: impl FnOnce(&Tensor) -> Result<()>,
    ) -> Result<()> {
        self.check_writable("the tensor", tensor)?;
        tensor.check_bytes(bytes)?;
        if bytes == 0 {
            Ok(())
        } else if tensor.is_contiguous() {
            fill(tensor)
        } else {
            let packed = self.empty(tensor.dtype, tensor.shape())?;
            fill(&packed)?;
            self.copy_bits(Input::Tensor(&packed), tensor)
        }
    }

    /// A contiguous tensor with the elements of `tensor`, unless it is empty.
    fn readable<'a>(&self, tensor: &'a Tensor, bytes: usize) -> Result<Option<Cow<'a, Tensor>>> {
        self.check_owns("the tensor", tensor)?;
        tensor.check_bytes(bytes)?;
        Ok(match bytes {
            0 => None,
            _ if tensor.is_contiguous() => Some(Cow::Borrowed(tensor)),
            _ => Some(Cow::Owned(self.copy_now(tensor)?)),
        })
    }
}
