//! Memory that the host reaches directly: mapped tensors and pinned buffers.

use std::ffi::c_void;

use galileo::{MapAccess, Mapping, PinnedBuffer};

use crate::boundary::arguments::{known, required, store};
use crate::boundary::handle;
use crate::boundary::status::galileo_status;
use crate::memory::tensor::{self, galileo_tensor};
use crate::runtime::context::galileo_context;
use crate::runtime::queue::{self, galileo_queue};

/// A tensor's elements in host memory. Releasing the last reference unmaps them.
pub struct galileo_mapping(Mapping);

/// Page-locked host memory. Transfers between any part of it and its context's tensors run at the
/// speed of the bus, and alongside kernels.
pub struct galileo_pinned(PinnedBuffer);

/// The host reads. Ops may read the tensor meanwhile.
pub const GALILEO_MAP_READ: i32 = 1;
/// The host writes every element. The old ones are unspecified, and need not be fetched.
pub const GALILEO_MAP_WRITE: i32 = 2;
pub const GALILEO_MAP_READ_WRITE: i32 = 3;

/// Waits for `tensor`, and gives the host its elements; on a CPU that copies nothing. Until it is
/// unmapped, its buffer refuses every use that conflicts with `access`, a GALILEO_MAP constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_map(
    queue: *mut galileo_queue,
    tensor: *mut galileo_tensor,
    access: i32,
    out: *mut *mut galileo_mapping,
) -> galileo_status {
    let parse = |access| match access {
        GALILEO_MAP_READ => Some(MapAccess::Read),
        GALILEO_MAP_WRITE => Some(MapAccess::Write),
        GALILEO_MAP_READ_WRITE => Some(MapAccess::ReadWrite),
        _ => None,
    };
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let (tensor, access) =
                (tensor::tensor("tensor", tensor)?, known("access", access, parse)?);
            Ok(galileo_mapping(queue::or_default(queue, tensor).map_to_host(tensor, access)?))
        })
    }
}

/// The address of the first element. The others lie at the tensor's strides from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_mapping_get_data(
    mapping: *const galileo_mapping,
    out: *mut *mut c_void,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(required("mapping", mapping)?.0.as_ptr().cast())) }
}

/// Allocates `bytes`, whose contents are unspecified. That takes long, so use it again. Keep it
/// until the transfers and views that use it have finished with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_pinned_new(
    context: *mut galileo_context,
    bytes: usize,
    out: *mut *mut galileo_pinned,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            Ok(galileo_pinned(PinnedBuffer::new(&required("context", context)?.0, bytes)?))
        })
    }
}

/// Its address, which any transfer and galileo_tensor_from_host take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_pinned_get_data(
    pinned: *const galileo_pinned,
    out: *mut *mut c_void,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(required("pinned", pinned)?.0.as_raw().cast())) }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_mapping_retain(
    mapping: *mut galileo_mapping,
) -> *mut galileo_mapping {
    // SAFETY: the C contract.
    unsafe { handle::retain(mapping) }
}

/// Drops a reference. The last one unmaps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_mapping_release(mapping: *mut galileo_mapping) {
    // SAFETY: the C contract.
    unsafe { handle::release(mapping) }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_pinned_retain(pinned: *mut galileo_pinned) -> *mut galileo_pinned {
    // SAFETY: the C contract.
    unsafe { handle::retain(pinned) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_pinned_release(pinned: *mut galileo_pinned) {
    // SAFETY: the C contract.
    unsafe { handle::release(pinned) }
}
