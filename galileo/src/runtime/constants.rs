//! A bounded cache of tables that are computed on the host and read by kernels.

use std::sync::{Arc, Mutex};

use galileo_kernels::DType;

use super::{Buffer, Queue, lock, refuse_forked_child};
use crate::Result;

const MAX_TABLES: usize = 64;

/// Names a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConstantKey {
    Twiddles { dtype: DType, points: usize, real: bool },
}

/// The most recently used table is last.
#[derive(Default)]
pub(super) struct Constants(Mutex<Vec<(ConstantKey, Arc<Buffer>)>>);

impl Constants {
    fn get(&self, key: ConstantKey) -> Option<Arc<Buffer>> {
        let mut tables = lock(&self.0);
        let place = tables.iter().rposition(|(known, _)| *known == key)?;
        tables[place..].rotate_left(1);
        tables.last().map(|(_, buffer)| buffer.clone())
    }

    fn put(&self, key: ConstantKey, buffer: Arc<Buffer>) {
        let mut tables = lock(&self.0);
        tables.retain(|(known, _)| *known != key);
        if tables.len() == MAX_TABLES {
            tables.remove(0);
        }
        tables.push((key, buffer));
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl Queue {
    /// The table `key` on the device. `compute` makes its bytes if it is not there.
    pub(crate) fn constant(
        &self,
        key: ConstantKey,
        compute: impl FnOnce() -> Vec<u8>,
    ) -> Result<Arc<Buffer>> {
        refuse_forked_child()?;
        let constants = &self.context().0.constants;
        if let Some(buffer) = constants.get(key) {
            return Ok(buffer);
        }
        let bytes = compute();
        let buffer = Arc::new(self.allocate(bytes.len())?);
        self.write_buffer(&buffer, 0, &bytes)?;
        constants.put(key, buffer.clone());
        Ok(buffer)
    }
}
