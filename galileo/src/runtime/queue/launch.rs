//! Enqueues one kernel through OpenCL.

use std::io::{Write, stderr};
use std::ptr::null;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, MutexGuard};

use bytemuck::NoUninit;
use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check};
use galileo_kernels::Kernel;

use super::order::Mode;
use crate::runtime::{Buffer, Event, Queue, lock};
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

/// The range of a built-in kernel. It is always 1-D and has no offset: on NVIDIA, libclc's
/// work-item functions are wrong for other ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub groups: usize,
    pub group_size: usize,
}

impl Grid {
    /// The most work-items that a CPU launch has for each core: enough to even out the
    /// load, and few enough for PoCL's precompiled "small grid" code.
    const ITEMS_PER_CORE: usize = 8;

    /// Groups of one work-item, one for each of `pieces` if the device has cores for them.
    #[inline]
    pub fn on_cpu(pieces: usize, cores: usize) -> Self {
        Self { groups: pieces.clamp(1, cores * Self::ITEMS_PER_CORE), group_size: 1 }
    }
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
fn log(kernel: Kernel, Grid { groups, group_size }: Grid) {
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
        let shared = &*self.context().0;
        if shared.logs_launches {
            log(kernel, grid);
        }
        let mut kernels = lock(&shared.kernels);
        let raw = match kernels.get(&kernel) {
            Some(known) => known.raw(),
            None => {
                // Loading may compile, and other threads should not wait for that.
                drop(kernels);
                let new =
                    shared.programs.get(&shared.raw, kernel.program())?.kernel(&kernel.name())?;
                kernels = lock(&shared.kernels);
                kernels.entry(kernel).or_insert(new).raw()
            }
        };
        let (size, group) = ([grid.groups * grid.group_size; 3], [grid.group_size; 3]);
        let extent = Extent { dims: 1, offset: [0; 3], size, group };
        // SAFETY: the kernel is ours, and the lock is held.
        unsafe { self.enqueue(kernels, raw, &extent, arguments, false) }.map(drop)
    }

    /// Enqueues `raw`. The launch of a user's kernel always has an event.
    ///
    /// # Safety
    /// The kernel `raw` must be sound with this extent and these arguments, and `order` must be the
    /// context's `kernels` lock.
    #[inline]
    pub(in crate::runtime) unsafe fn enqueue<T>(
        &self,
        order: MutexGuard<T>,
        raw: ffi::cl_kernel,
        extent: &Extent,
        arguments: &[Argument],
        is_users_kernel: bool,
    ) -> Result<Option<Arc<driver::Event>>> {
        for (index, argument) in (0..).zip(arguments) {
            let memory: ffi::cl_mem;
            let (size, pointer) = match *argument {
                Argument::Bytes(bytes) => (bytes.len(), bytes.as_ptr().cast()),
                Argument::Local(bytes) => (bytes, null()),
                Argument::Unused => (size_of::<ffi::cl_mem>(), null()),
                Argument::Read(buffer) | Argument::Write(buffer) => {
                    memory = buffer.raw();
                    (size_of::<ffi::cl_mem>(), (&raw const memory).cast())
                }
            };
            // SAFETY: `pointer` is null or points at `size` bytes, and the lock keeps other
            // threads from this kernel.
            check("clSetKernelArg", unsafe { ffi::clSetKernelArg(raw, index, size, pointer) })?;
        }

        let uses = arguments.iter().filter_map(|argument| match *argument {
            Argument::Read(buffer) => Some((buffer, Mode::Read)),
            Argument::Write(buffer) => Some((buffer, Mode::Write)),
            Argument::Unused | Argument::Local(_) | Argument::Bytes(_) => None,
        });
        let mut must_wait = false;
        for (buffer, mode) in uses.clone() {
            buffer.admit(mode)?;
            must_wait |= buffer.host_users.load(Relaxed) > 0;
        }
        let offset = if extent.offset == [0; 3] { null() } else { extent.offset.as_ptr() };
        let call = "clEnqueueNDRangeKernel";
        // SAFETY: the kernel's arguments are set, and the sizes outlive the call.
        let event = unsafe {
            self.submit(call, uses, is_users_kernel || must_wait, |c| {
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
            // A failure shows in the wait.
            let _ = self.stream().flush();
            match Event::new(self, event.clone()).wait_interruptibly() {
                // The op goes on to its other launches, or it would leave its output half written.
                Err(cause) if cause.kind() == ErrorKind::Cancelled => {}
                outcome => outcome?,
            }
        }
        Ok(event)
    }
}
