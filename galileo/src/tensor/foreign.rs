//! Tensors in the caller's OpenCL buffers, and ours as such buffers.

use std::ffi::c_void;
use std::sync::Arc;

use galileo_kernels::DType;

use super::{Layout, Tensor, tuple};
use crate::error::{ensure, error};
use crate::runtime::Buffer;
use crate::{Context, Result};

/// A tensor in the caller's `cl_mem`. `strides` (row-major if `None`) and `offset` count elements.
/// A buffer that is read-only for kernels gives a read-only tensor.
///
/// # Safety
/// `memory` is null or a live memory object.
pub unsafe fn adopt_buffer(
    context: &Context,
    memory: *mut c_void,
    dtype: DType,
    shape: &[usize],
    strides: Option<&[isize]>,
    offset: usize,
) -> Result<Tensor> {
    let (tight, span) = Layout::strided(shape, strides, dtype.size())?;
    // SAFETY: the caller's duty.
    let (buffer, bytes) = unsafe { Buffer::adopt(context, memory) }?;
    let start = offset.checked_sub(tight.offset).and_then(|low| low.checked_mul(dtype.size()));
    ensure!(
        start.and_then(|start| start.checked_add(span)).is_some_and(|end| end <= bytes),
        Shape,
        "{dtype} of shape {}, strides {} and offset {offset} reaches outside the {bytes} bytes of \
         the cl_mem",
        tuple(shape),
        tuple(&tight.strides)
    );
    Ok(Tensor::on(context, buffer, dtype, Layout { offset, ..tight }))
}

/// The `cl_mem` in which `tensor` lies, at its offset and strides. It may be longer than the tensor.
pub fn try_cl_buffer(tensor: &Tensor) -> Result<*mut c_void> {
    tensor.buffer.export(tensor.context())
}

/// A new `cl_mem` that is exactly the contiguous `tensor`. The caller must release it.
pub fn sub_buffer(tensor: &Tensor) -> Result<*mut c_void> {
    ensure!(
        !tensor.buffer.is_on_chip(),
        Unsupported,
        "the tensor is in on-chip memory, which has no sub-buffers"
    );
    let bytes = tensor.extent().filter(|_| tensor.is_contiguous()).ok_or_else(|| {
        error!(
            Shape,
            "a sub-buffer needs a contiguous tensor with elements, not shape {} and strides {}",
            tuple(tensor.shape()),
            tuple(tensor.strides())
        )
    })?;
    tensor.buffer.export_part(tensor.context(), bytes)
}

/// Keeps a tensor alive, and its launches synchronous, for a user of its host memory.
struct HostUser(Tensor);

impl Drop for HostUser {
    fn drop(&mut self) {
        self.0.buffer.add_host_user(-1);
    }
}

impl Tensor {
    pub(crate) fn share_with_host(self) -> impl Send + 'static {
        self.buffer.add_host_user(1);
        HostUser(self)
    }

    /// Has a tensor that was just adopted call `release` when Galileo has finished with it.
    pub(crate) fn lent(
        mut self,
        is_read_only: bool,
        release: impl FnOnce() + Send + 'static,
    ) -> Self {
        let buffer = Arc::get_mut(&mut self.buffer).expect("it has no views yet");
        buffer.lend(None, is_read_only, Box::new(release));
        self
    }
}
