//! From DLPack to a tensor.

use std::slice;

use galileo_kernels::{DType, MAX_DIMS};
use strum::IntoEnumIterator;

use super::{CPU, DataType, Description, Managed, OPENCL, READ_ONLY};
use crate::error::{ensure, error};
use crate::tensor::{Layout, foreign};
use crate::{HostOptions, Queue, Result, Tensor, WaitOptions, interrupt};

/// `kDLCUDAHost` and `kDLROCMHost`: pinned memory, which is host memory all the same.
const PINNED: [i32; 2] = [3, 11];

/// The duty to call a deleter.
struct Owned<M>(*mut M);

// SAFETY: DLPack lets any thread call the deleter.
unsafe impl<M> Send for Owned<M> {}

impl<M: Managed> Owned<M> {
    fn delete(self) {
        // SAFETY: `import` was given the tensor, and makes this call at most once.
        unsafe { M::delete(self.0) }
    }
}

/// A producer's tensor, checked.
struct Source<'a> {
    raw: Description,
    dtype: DType,
    shape: &'a [usize],
    options: HostOptions<'a>,
}

impl Source<'_> {
    /// # Safety
    /// Its arrays must be as long as it says.
    unsafe fn new(raw: Description, flags: u64) -> Result<Self> {
        let dtype = DType::iter().find(|&dtype| DataType::of(dtype) == raw.dtype);
        let dtype = dtype.ok_or_else(|| error!(Type, "Galileo has no type for {:?}", raw.dtype))?;
        let ndim = raw.ndim as usize;
        ensure!(
            ndim <= MAX_DIMS,
            Shape,
            "a tensor has 0 to {MAX_DIMS} dimensions, not {}",
            raw.ndim
        );
        ensure!(ndim == 0 || !raw.shape.is_null(), InvalidArgument, "the tensor's shape is null");
        let has_strides = ndim > 0 && !raw.strides.is_null();
        // SAFETY: the caller's duty.
        let shape = if ndim == 0 { &[] } else { unsafe { slice::from_raw_parts(raw.shape, ndim) } };
        // SAFETY: as above.
        let strides = has_strides.then(|| unsafe { slice::from_raw_parts(raw.strides, ndim) });
        ensure!(
            !raw.data.is_null() || shape.contains(&0),
            InvalidArgument,
            "the tensor's data is null"
        );
        let options = HostOptions { strides, read_only: flags & READ_ONLY != 0 };
        Ok(Self { raw, dtype, shape, options })
    }

    fn host_start(&self) -> *mut u8 {
        self.raw.data.cast::<u8>().wrapping_add(self.raw.byte_offset as usize)
    }

    /// # Safety
    /// Its memory must be valid until `release` is called.
    unsafe fn view(
        &self,
        queue: &Queue,
        release: impl FnOnce() + Send + 'static,
    ) -> Result<Tensor> {
        let (context, Self { raw, dtype, shape, options }) = (queue.context(), self);
        if raw.device[0] != OPENCL {
            let start = self.host_start();
            // SAFETY: the caller's duty.
            return unsafe { Tensor::from_host(context, start, *dtype, shape, options, release) };
        }
        let (offset, size) = (raw.byte_offset as usize, dtype.size());
        ensure!(offset.is_multiple_of(size), Shape, "the byte offset {offset} splits a {dtype}");
        // SAFETY: as above.
        let adopted = unsafe {
            foreign::adopt_buffer(context, raw.data, *dtype, shape, options.strides, offset / size)
        };
        Ok(adopted?.lent(options.read_only, release))
    }

    fn is_aligned(&self) -> bool {
        self.host_start().addr().is_multiple_of(self.dtype.part().size())
    }

    /// # Safety
    /// Its memory must be valid.
    unsafe fn copy(&self, queue: &Queue) -> Result<Tensor> {
        let (layout, bytes) = Layout::strided(self.shape, self.options.strides, self.dtype.size())?;
        let is_on_host = self.raw.device[0] != OPENCL;
        if is_on_host && bytes > 0 && (layout.is_contiguous() || !self.is_aligned()) {
            let lowest = self.host_start().wrapping_sub(layout.offset * self.dtype.size());
            let span = queue.empty(self.dtype, &[bytes / self.dtype.size()])?;
            // SAFETY: the caller's duty.
            queue.write_bytes(&span, unsafe { slice::from_raw_parts(lowest, bytes) })?;
            return match layout.is_contiguous() {
                true => Ok(span.with_layout(Layout::row_major(self.shape)?)),
                false => queue.copy(&span.with_layout(layout)),
            };
        }
        let out = queue.empty(self.dtype, self.shape)?;
        queue.await_ready(&out, true, &WaitOptions::default())?;
        interrupt::disabled(|| {
            // SAFETY: as above; dropping the view waits for the copy.
            let view = unsafe { self.view(queue, || {}) }?;
            if is_on_host {
                queue.copy_to_device(&view)?;
            }
            queue.copy_apart(&view, &out)
        })?;
        Ok(out)
    }
}

/// A tensor with the elements of `managed`. It is a view unless `copy` is true, or is `None` and the
/// device cannot share that memory. `kDLOpenCL` memory must belong to the queue's `cl_context`, and
/// have no work under way.
///
/// # Safety
/// `managed` is a valid tensor that the caller owns. If this succeeds, Galileo owns it.
pub unsafe fn import<M: Managed>(
    queue: &Queue,
    managed: *mut M,
    copy: Option<bool>,
) -> Result<Tensor> {
    // SAFETY: the caller's duty.
    let given = unsafe { &*managed };
    let major = given.major_version();
    ensure!(major == 1, Unsupported, "the tensor is of DLPack {major}, and Galileo knows 1");
    let (raw, flags, _) = given.parts();
    // SAFETY: as above.
    let (source, owned) = (unsafe { Source::new(raw, flags) }?, Owned(managed));
    let obstacle = match raw.device[0] {
        OPENCL => None,
        kind if kind != CPU && !PINNED.contains(&kind) => Err(error!(
            Unsupported,
            "the tensor is on a device of DLPack type {kind}: Galileo takes host and OpenCL memory"
        ))?,
        _ if !queue.context().works_in_host_memory() => Some("the device has its own memory"),
        _ if source.is_aligned() => None,
        _ => Some("it is not aligned"),
    };
    if copy.unwrap_or(obstacle.is_some()) {
        // SAFETY: the memory is valid until the deleter is called.
        return unsafe { source.copy(queue) }.inspect(|_| owned.delete());
    }
    if let Some(obstacle) = obstacle {
        return Err(error!(
            Unsupported,
            "the tensor cannot be imported without a copy: {obstacle}"
        ));
    }
    // SAFETY: as above.
    let view = unsafe { source.view(queue, || owned.delete()) }?;
    if raw.device[0] != OPENCL {
        view.buffer.add_host_user(1);
    }
    Ok(view)
}
