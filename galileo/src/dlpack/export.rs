//! From a tensor to DLPack.

use std::any::Any;

use super::{CPU, DataType, Description, IS_COPIED, Managed, OPENCL, READ_ONLY};
use crate::error::{ensure, error};
use crate::tensor::{Layout, tuple};
use crate::{Queue, Result, Tensor};

/// How to [`export`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Whether the result must be in host memory, whatever the tensor's device.
    pub to_host: bool,
    /// Whether it is a copy. By default only where it has to be.
    pub copy: Option<bool>,
}

/// The managed tensor, with all that it points at.
#[repr(C)]
struct Export<M> {
    managed: M,
    layout: Box<Layout>,
    memory: Box<dyn Any + Send>,
}

unsafe extern "C" fn delete<M>(managed: *mut M) {
    // SAFETY: it is the first field of the box that `export` leaked, and is deleted once.
    drop(unsafe { Box::from_raw(managed.cast::<Export<M>>()) });
}

/// DLPack's type and number of the device on which `tensor` is exported without a copy.
pub fn device_of(tensor: &Tensor) -> [i32; 2] {
    match tensor.buffer.host_address(tensor.context()) {
        Some(_) => [CPU, 0],
        None => [OPENCL, tensor.context().device().index() as i32],
    }
}

fn read(queue: &Queue, tensor: &Tensor) -> Result<Vec<u128>> {
    let bytes = tensor.count().saturating_mul(tensor.dtype().size());
    let (mut cells, count) = (Vec::new(), bytes.div_ceil(size_of::<u128>()));
    cells.try_reserve_exact(count).map_err(|_| {
        error!(OutOfMemory, "the host has no room for shape {}", tuple(tensor.shape()))
    })?;
    cells.resize(count, 0);
    queue.read_bytes(tensor, &mut bytemuck::cast_slice_mut(&mut cells)[..bytes])?;
    Ok(cells)
}

/// Waits for the work on `tensor`, and describes it for a consumer, who must call its deleter.
pub fn export<M: Managed>(
    queue: &Queue,
    tensor: &Tensor,
    options: &ExportOptions,
) -> Result<*mut M> {
    queue.check_owns("the tensor", tensor)?;
    let needs_host_copy = options.to_host && device_of(tensor)[0] != CPU;
    let obstacle = match () {
        () if needs_host_copy => Some("it is in the device's own memory"),
        () if tensor.is_read_only() && !M::HAS_FLAGS => Some("DLPack before 1.0 has no read-only"),
        () => None,
    };
    let is_copied = options.copy.unwrap_or(obstacle.is_some());
    ensure!(
        is_copied || obstacle.is_none(),
        Unsupported,
        "the tensor cannot be exported without a copy: {}",
        obstacle.unwrap_or_default()
    );

    let (dtype, mut flags) = (tensor.dtype(), if is_copied { IS_COPIED } else { 0 });
    let (layout, data, device, byte_offset, memory): (_, _, _, _, Box<dyn Any + Send>);
    if needs_host_copy {
        let mut cells = read(queue, tensor)?;
        (layout, data) = (Layout::row_major(tensor.shape())?, cells.as_mut_ptr().cast());
        (device, byte_offset, memory) = ([CPU, 0], 0, Box::new(cells));
    } else {
        let tensor = if is_copied { queue.copy(tensor)? } else { tensor.clone() };
        queue.settle(&tensor.buffer)?;
        flags |= if tensor.is_read_only() { READ_ONLY } else { 0 };
        (layout, device) = (tensor.layout.clone(), device_of(&tensor));
        let start = tensor.offset() * dtype.size();
        (data, byte_offset, memory) = match tensor.buffer.host_address(tensor.context()) {
            // Some consumers ignore the offset of host memory.
            Some(host) => (
                host.wrapping_add(start).cast(),
                0,
                Box::new(tensor.share_with_host()) as Box<dyn Any + Send>,
            ),
            None => (tensor.buffer.export(tensor.context())?, start as u64, Box::new(tensor) as _),
        };
    }
    let layout = Box::new(layout);
    let (ndim, shape, strides) =
        (layout.shape.len() as i32, layout.shape.as_ptr(), layout.strides.as_ptr());
    let dtype = DataType::of(dtype);
    let description = Description { data, device, ndim, dtype, shape, strides, byte_offset };
    let managed = M::new(description, flags, Some(delete::<M>));
    Ok(Box::into_raw(Box::new(Export { managed, layout, memory })).cast())
}
