//! A context's bounded cache of the tables that kernels read.

use std::ptr::null;
use std::sync::Arc;

use galileo_compiler::driver::{DriverError, ffi};
use galileo_kernels::DType;
use galileo_kernels::families::fft::{Cosine, Fixed};

use crate::Result;
use crate::runtime::backend::RawEvent;
use crate::runtime::{Buffer, Context, Queue, Recent};

const MAX_TABLES: usize = 128;
const MAX_BYTES: usize = 256 << 20;

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    /// The twiddles of a kernel for one length.
    Twiddles(Fixed),
    /// The passes, cells and twiddles of a scheduled transform, of whose sequences each has
    /// `lanes` lines. It may use the largest radices if it `is_wide`.
    Schedule { points: usize, is_real: bool, is_wide: bool, lanes: usize },
    /// The factors before and after Bluestein's convolution.
    Chirp { length: usize },
    /// The conjugate spectrum of that convolution's filter, on `points` points.
    Filter { length: usize, results: usize, points: usize },
    /// The factors of the quads before or after the complex transform inside a cosine transform.
    Quads { cosine: Cosine, length: usize, is_output: bool },
}

/// Keyed by a table and the type of its numbers.
pub(in crate::runtime) type Constants = Recent<(Table, DType), Arc<Buffer>>;

pub(in crate::runtime) fn empty() -> Constants {
    Recent::new(MAX_TABLES, MAX_BYTES)
}

impl Queue {
    /// The table `key` on the device. `make` gives it and its size if it is not there.
    pub(crate) fn constant(
        &self,
        key: (Table, DType),
        make: impl FnOnce() -> Result<(Arc<Buffer>, usize)>,
    ) -> Result<Arc<Buffer>> {
        self.context().refuse_forked_child()?;
        let constants = &self.context().0.constants;
        if let Some(buffer) = constants.get(&key).filter(|buffer| buffer.fault.code() == 0) {
            return Ok(buffer);
        }
        let (buffer, bytes) = make()?;
        constants.put(key, buffer.clone(), bytes);
        Ok(buffer)
    }

    /// A new buffer that holds `bytes`. A kernel may take offsets from a table, so this waits to
    /// see that they have arrived. It uses a side queue, so as not to wait for the caller's work.
    pub(crate) fn upload_table(&self, bytes: &[u8]) -> Result<Buffer> {
        let (context, buffer) = (self.context(), self.allocate_unused(bytes.len())?);
        if !bytes.is_empty() {
            write_aside(context, &buffer, bytes).or_else(|cause| {
                if !cause.is_out_of_memory() {
                    return Err(cause);
                }
                context.free_cached_buffers();
                write_aside(context, &buffer, bytes)
            })?;
        }
        Ok(buffer)
    }
}

/// Copies `bytes` to the start of a buffer that no queue has used, and waits for that.
fn write_aside(context: &Context, buffer: &Buffer, bytes: &[u8]) -> Result<(), DriverError> {
    let (start, count) = (bytes.as_ptr().cast_mut(), bytes.len());
    let Some(opencl) = context.main_driver() else {
        // SAFETY: the range lies in the buffer, which no work uses.
        unsafe { buffer.host_range(0..count).copy_from_nonoverlapping(start, count) };
        return Ok(());
    };
    let (queue, memory, start) = (opencl.side_queue()?.raw(), buffer.raw(opencl)?, start.cast());
    // SAFETY: the handles are valid, the driver checks the range, and the copy ends in the wait.
    let copy = unsafe {
        RawEvent::of_call("clEnqueueWriteBuffer", |event| {
            ffi::clEnqueueWriteBuffer(
                queue,
                memory,
                ffi::CL_FALSE,
                0,
                count,
                start,
                0,
                null(),
                event,
            )
        })
    };
    copy.and_then(|copy| copy.wait()).map_err(DriverError::of_allocation)
}
