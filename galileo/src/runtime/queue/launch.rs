//! Enqueues one kernel.

use std::io::{Write, stderr};
use std::ptr::null;
use std::sync::MutexGuard;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::NoUninit;
use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check};
use galileo_kernels::Kernel;
use rustc_hash::FxHashMap;

use super::native::Task;
use super::order::Mode;
use crate::runtime::backend::native::Entry;
use crate::runtime::backend::{OpenCl, RawEvent};
use crate::runtime::{Buffer, Context, Event, Queue, lock};
use crate::{ErrorKind, Result};

/// One argument of a kernel. In a plan, `B` is the [`crate::runtime::Slot`] of a buffer.
#[derive(Clone, Copy)]
pub(crate) enum Argument<'a, B = &'a Buffer> {
    /// A buffer that it only reads.
    Read(B),
    /// A buffer that it writes, and may read.
    Write(B),
    /// A pointer that it never follows.
    Unused,
    /// So many bytes of local memory.
    Local(usize),
    /// Plain data.
    Bytes(&'a [u8]),
}

impl<'a, B> Argument<'a, B> {
    #[inline]
    pub fn value(value: &'a impl NoUninit) -> Self {
        Self::Bytes(bytemuck::bytes_of(value))
    }
}

/// The range of a built-in kernel. It is always 1-D, and on NVIDIA has no offset, since libclc's
/// work-item functions are wrong for other ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub groups: usize,
    pub group_size: usize,
    /// On a CPU, roughly how many elements a simple op would do in the same time.
    pub work: usize,
}

impl Grid {
    /// The most work-items that a CPU launch has for each core: enough to even out the
    /// load, and few enough for PoCL's precompiled "small grid" code.
    const ITEMS_PER_CORE: usize = 8;

    #[inline]
    pub const fn new(groups: usize, group_size: usize) -> Self {
        Self { groups, group_size, work: 0 }
    }

    /// The first work-item and the number of them in each launch that it takes. Some drivers refuse
    /// 2^32 or more at once. One that counts them in 32 bits takes them whole, since the kernels go
    /// by their groups.
    #[inline]
    fn parts(self, is_whole: bool) -> impl Iterator<Item = (usize, usize)> {
        let items = self.groups * self.group_size;
        let most = if is_whole || items >> 32 == 0 {
            items.max(1)
        } else {
            (1 << 31) / self.group_size * self.group_size
        };
        (0..items).step_by(most).map(move |first| (first, most.min(items - first)))
    }

    /// Groups of one work-item, one for each of `pieces` if the device has cores for them.
    #[inline]
    pub fn on_cpu(work: usize, pieces: usize, cores: usize) -> Self {
        Self { groups: pieces.clamp(1, cores * Self::ITEMS_PER_CORE), group_size: 1, work }
    }
}

/// A context's calls against its launches, of built-in kernels on all its queues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchStats {
    /// The kernels that calls have asked for. An op that is made of several counts for each.
    pub calls: u64,
    /// The kernels that have been launched for them.
    pub launches: u64,
}

impl Context {
    /// How much its queues have fused. It first launches the ops that still wait for that.
    pub fn launch_stats(&self) -> LaunchStats {
        self.drain_windows();
        let launches = lock(&self.0.kernels).launches;
        LaunchStats { calls: launches + self.0.saved_launches.load(Relaxed), launches }
    }
}

/// The kernels that a context has launched.
#[derive(Default)]
pub(in crate::runtime) struct Kernels {
    driver: FxHashMap<Kernel, driver::Kernel>,
    /// `None` where the library was built without the function.
    native: FxHashMap<Kernel, Option<Entry>>,
    launches: u64,
}

/// The buffers among `arguments`.
#[inline]
pub(in crate::runtime) fn uses<'a>(
    arguments: &[Argument<'a>],
) -> impl Iterator<Item = (&'a Buffer, Mode)> + Clone {
    arguments.iter().filter_map(|argument| match *argument {
        Argument::Read(buffer) => Some((buffer, Mode::Read)),
        Argument::Write(buffer) => Some((buffer, Mode::Write)),
        Argument::Unused | Argument::Local(_) | Argument::Bytes(_) => None,
    })
}

/// Has the buffers admit their uses, and tells whether the launch must wait for its own end.
#[inline]
fn admit(arguments: &[Argument]) -> Result<bool> {
    uses(arguments).try_fold(false, |must_wait, (buffer, mode)| {
        buffer.admit(mode).map(|()| must_wait || buffer.host_users.load(Relaxed) > 0)
    })
}

/// The range of a launch as the driver takes it. Dimensions past `dims` are ignored.
pub(crate) struct Extent {
    pub dims: u32,
    pub offset: [usize; 3],
    pub size: [usize; 3],
    pub group: [usize; 3],
}

/// Writes the line that `GALILEO_LOG_LAUNCHES` asks for.
#[cold]
fn log(kernel: Kernel, Grid { groups, group_size, .. }: Grid) {
    let (name, program) = (kernel.name(), kernel.program());
    let line = format!("galileo: launch {name} of {program}, {groups} groups of {group_size}\n");
    // A closed stderr is no reason to fail the op.
    let _ = stderr().write_all(line.as_bytes());
}

impl Queue {
    /// Enqueues `kernel`, whose parameters `arguments` must match, loading its program if need be.
    #[inline]
    pub(in crate::runtime) fn launch(
        &self,
        kernel: Kernel,
        grid: Grid,
        arguments: &[Argument],
    ) -> Result<()> {
        let (context, shared) = (self.context(), &*self.context().0);
        let mut kernels = context.lock_for(uses(arguments));
        kernels.launches += 1;
        if shared.logs_launches {
            log(kernel, grid);
        }
        if let Some(native) = &self.stream().native
            && let Some(entry) =
                *kernels.native.entry(kernel).or_insert_with(|| context.native_entry(kernel))
            && let Some(task) = Task::of_kernel(entry, grid, arguments)
        {
            let must_wait = admit(arguments)?;
            // SAFETY: the kernel is ours, and all its memory is in the buffers.
            let event = unsafe {
                self.submit_native(native, kernels, uses(arguments), must_wait, Some(&task))
            }?;
            return event.filter(|_| must_wait).map_or(Ok(()), |event| self.await_launch(event));
        }
        let raw = match kernels.driver.get(&kernel) {
            Some(known) => known.raw(),
            None => {
                // Loading may compile, and other threads should not wait for that.
                drop(kernels);
                let new = context.driver_program(kernel.program())?.kernel(&kernel.name())?;
                kernels = context.lock_for(uses(arguments));
                kernels.driver.entry(kernel).or_insert(new).raw()
            }
        };
        let (opencl, mut held) = (context.opencl()?, Some(kernels));
        for (offset, size) in grid.parts(opencl.target.quirks.has_32_bit_ids) {
            let order = held.take().unwrap_or_else(|| context.lock_for(uses(arguments)));
            let extent = Extent {
                dims: 1,
                offset: [offset, 0, 0],
                size: [size; 3],
                group: [grid.group_size; 3],
            };
            // SAFETY: the kernel is ours, and the lock is held.
            unsafe { self.enqueue(opencl, order, raw, &extent, arguments, false) }?;
        }
        Ok(())
    }

    /// Enqueues `raw`. The launch of a user's kernel always has an event.
    ///
    /// # Safety
    /// The kernel `raw` must be sound with this extent and these arguments, and `order` must be the
    /// context's `kernels` lock.
    #[inline]
    pub(in crate::runtime) unsafe fn enqueue<T>(
        &self,
        opencl: &OpenCl,
        order: MutexGuard<T>,
        raw: ffi::cl_kernel,
        extent: &Extent,
        arguments: &[Argument],
        is_users_kernel: bool,
    ) -> Result<Option<RawEvent>> {
        for (index, argument) in (0..).zip(arguments) {
            let memory: ffi::cl_mem;
            let (size, pointer) = match *argument {
                Argument::Bytes(bytes) => (bytes.len(), bytes.as_ptr().cast()),
                Argument::Local(bytes) => (bytes, null()),
                Argument::Unused => (size_of::<ffi::cl_mem>(), null()),
                Argument::Read(buffer) | Argument::Write(buffer) => {
                    memory = buffer.raw(opencl)?;
                    (size_of::<ffi::cl_mem>(), (&raw const memory).cast())
                }
            };
            // SAFETY: `pointer` is null or points at `size` bytes, and the lock keeps other
            // threads from this kernel.
            check("clSetKernelArg", unsafe { ffi::clSetKernelArg(raw, index, size, pointer) })?;
        }

        let must_wait = admit(arguments)?;
        let offset = if extent.offset == [0; 3] { null() } else { extent.offset.as_ptr() };
        let call = "clEnqueueNDRangeKernel";
        // SAFETY: the kernel's arguments are set, and the sizes outlive the call.
        let event = unsafe {
            self.submit(opencl, call, uses(arguments), is_users_kernel || must_wait, |c| {
                ffi::clEnqueueNDRangeKernel(
                    c.queue,
                    raw,
                    extent.dims,
                    offset,
                    extent.size.as_ptr(),
                    extent.group.as_ptr(),
                    c.wait_count,
                    c.waits,
                    c.event,
                )
            })
        };
        // A user's kernel can also be out of resources because its group needs too many registers.
        let event = event
            .map_err(|cause| if is_users_kernel { DriverError { call, ..cause } } else { cause })?;
        drop(order);
        if let Some(event) = event.as_ref().filter(|_| must_wait) {
            self.await_launch(event.clone())?;
        }
        Ok(event)
    }

    fn await_launch(&self, event: RawEvent) -> Result<()> {
        // A failure shows in the wait.
        let _ = self.stream().flush();
        match Event::new(self, event).wait_interruptibly() {
            // The op goes on to its other launches, or it would leave its output half written.
            Err(cause) if cause.kind() == ErrorKind::Cancelled => Ok(()),
            outcome => outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_grid_goes_in_parts_of_whole_groups() {
        let grid = Grid::new(1 << 25, 192);
        let parts: Vec<_> = grid.parts(false).collect();
        assert!(
            parts
                .iter()
                .all(|&(first, size)| first % 192 == 0 && size % 192 == 0 && size < 1 << 32)
        );
        assert_eq!(parts.iter().map(|part| part.1).sum::<usize>(), 192 << 25);
        assert_eq!(grid.parts(true).count(), 1);
    }
}
