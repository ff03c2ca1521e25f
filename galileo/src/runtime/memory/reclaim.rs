//! Frees what a context has cached when memory runs out.

use std::sync::Arc;

use super::pool::Reuse;
use crate::runtime::queue::OpenStream;
use crate::runtime::queue::polling::await_ends;
use crate::runtime::{Buffer, Context, MemoryStats};
use crate::{Error, ErrorKind, Result};

impl Context {
    /// A buffer whose first use will be on `stream`.
    #[inline]
    pub(in crate::runtime) fn allocate_for(
        &self,
        stream: &OpenStream,
        bytes: usize,
        reuse: Reuse,
    ) -> Result<Buffer> {
        self.refuse_forked_child()?;
        let first = self.ask_pool(stream, bytes, reuse);
        first.or_else(|refusal| self.make_room(stream, bytes, reuse, refusal))
    }

    #[inline]
    fn ask_pool(&self, stream: &OpenStream, bytes: usize, reuse: Reuse) -> Result<Buffer> {
        loop {
            match self.0.pool.allocate(bytes, stream.id(), reuse)? {
                Some(buffer) => return Ok(buffer),
                None => self.drain_windows(),
            }
        }
    }

    #[cold]
    fn make_room(
        &self,
        stream: &OpenStream,
        bytes: usize,
        reuse: Reuse,
        mut refusal: Error,
    ) -> Result<Buffer> {
        let pool = &self.0.pool;
        if refusal.kind() != ErrorKind::OutOfMemory || bytes as u64 > pool.stats().memory_limit {
            return Err(refusal);
        }
        // A table that a plan or a call still holds would free nothing.
        while self.0.constants.evict_oldest(|table| Arc::strong_count(table) == 1) {
            match self.ask_pool(stream, bytes, reuse) {
                Err(again) if again.kind() == ErrorKind::OutOfMemory => refusal = again,
                outcome => return outcome,
            }
        }
        let MemoryStats { used_bytes, memory_limit, .. } = pool.stats();
        if bytes as u64 > (memory_limit - used_bytes).min(self.facts().max_buffer_bytes) {
            return Err(refusal);
        }
        // It is the driver that refuses, and it frees a released buffer only after the work on it.
        self.drain_windows();
        let Ok(marker) = stream.marker() else { return Err(refusal) };
        await_ends(&[marker], self.facts().is_the_host())?;
        self.0.staging.clear();
        self.ask_pool(stream, bytes, reuse)
    }

    /// Gives the driver back the tables and the pooled buffers. It waits for nothing.
    pub(in crate::runtime) fn free_cached_buffers(&self) {
        self.0.constants.clear();
        self.0.pool.trim();
    }
}
