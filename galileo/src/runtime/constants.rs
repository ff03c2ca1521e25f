//! A context's bounded cache of the tables that kernels read.

use std::sync::Arc;

use galileo_kernels::DType;
use galileo_kernels::families::fft::Fixed;

use super::{Buffer, Queue, Recent, refuse_forked_child};
use crate::Result;

const MAX_TABLES: usize = 128;
const MAX_BYTES: usize = 256 << 20;

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    /// The twiddles of a kernel for one length.
    Twiddles(Fixed),
    /// The passes, cells and twiddles of a scheduled transform, of whose sequences each has
    /// `lanes` lines.
    Schedule { points: usize, is_real: bool, lanes: usize },
    /// The factors before and after Bluestein's convolution.
    Chirp { length: usize },
    /// The conjugate spectrum of that convolution's filter, on `points` points.
    Filter { length: usize, results: usize, points: usize },
}

/// Keyed by a table and the type of its numbers.
pub(super) type Constants = Recent<(Table, DType), Arc<Buffer>>;

pub(super) fn empty() -> Constants {
    Recent::new(MAX_TABLES, MAX_BYTES)
}

impl Queue {
    /// The table `key` on the device. `make` gives it and its size if it is not there.
    pub(crate) fn constant(
        &self,
        key: (Table, DType),
        make: impl FnOnce() -> Result<(Arc<Buffer>, usize)>,
    ) -> Result<Arc<Buffer>> {
        refuse_forked_child()?;
        let constants = &self.context().0.constants;
        if let Some(buffer) = constants.get(&key).filter(|buffer| buffer.fault.code() == 0) {
            return Ok(buffer);
        }
        let (buffer, bytes) = make()?;
        constants.put(key, buffer.clone(), bytes);
        Ok(buffer)
    }
}
