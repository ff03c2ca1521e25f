//! One call of a kernel, and the memory that a thread needs to make it.

use std::cell::Cell;
use std::ptr::null;

use corosensei::stack::DefaultStack;
use galileo_compiler::driver::DriverError;
use galileo_compiler::platform::Pages;

use super::refusal;
use crate::runtime::queue::executor::MAX_ARGUMENTS;

/// Runs one group of a kernel. It takes the arguments, the local memory, the group's number and the
/// number of groups.
pub type Entry = unsafe extern "C" fn(*const *const u8, *mut u8, usize, usize);

/// Kernels keep up to 1.5 MB of arrays on the stack, and the caller's may be much smaller.
const STACK_BYTES: usize = 4 << 20;

/// As much as the built-in CPU's facts promise. Only the pages that are used take memory.
const LOCAL_BYTES: usize = galileo_kernels::target::cpu::LOCAL_BYTES;

/// A thread's share of a copy is at least so long.
const BYTES_PER_COPIER: usize = 256 << 10;

/// A kernel with its arguments: each pointer itself, and the address of each struct.
#[derive(Clone, Copy)]
pub struct Call {
    pub entry: Entry,
    pub arguments: [*const u8; MAX_ARGUMENTS],
    pub groups: usize,
}

// SAFETY: whoever makes a call keeps its memory valid, for any thread, until it has run.
unsafe impl Send for Call {}
// SAFETY: as above.
unsafe impl Sync for Call {}

impl Call {
    /// A copy of `bytes`, which may overlap, that `threads` can share.
    pub fn copy(to: *mut u8, from: *const u8, bytes: usize, threads: usize) -> Self {
        unsafe extern "C" fn entry(list: *const *const u8, _: *mut u8, group: usize, of: usize) {
            // SAFETY: these are the three arguments below, and the share lies inside both ranges.
            unsafe {
                let [to, from, bytes] = *list.cast::<[*const u8; 3]>();
                let share = bytes.addr().div_ceil(of).next_multiple_of(64);
                let start = bytes.addr().min(group * share);
                let count = share.min(bytes.addr() - start);
                to.cast_mut().add(start).copy_from(from.add(start), count);
            }
        }
        let mut arguments = [null(); MAX_ARGUMENTS];
        arguments[..3].copy_from_slice(&[to, from, null::<u8>().wrapping_add(bytes)]);
        let overlaps = to.addr().abs_diff(from.addr()) < bytes;
        let groups = if overlaps { 1 } else { (bytes / BYTES_PER_COPIER).clamp(1, 4 * threads) };
        Self { entry, arguments, groups }
    }
}

/// The stack on which a thread runs kernels, and their local memory.
pub struct Workspace {
    stack: DefaultStack,
    local: Pages,
}

thread_local! {
    static IDLE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

impl Workspace {
    /// Lends `work` this thread's own.
    #[inline]
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> Result<T, DriverError> {
        // A destructor may call the library after the thread's variables are gone.
        let mut workspace = IDLE.try_with(Cell::take).ok().flatten().map_or_else(Self::new, Ok)?;
        let outcome = work(&mut workspace);
        let _ = IDLE.try_with(|idle| idle.set(Some(workspace)));
        Ok(outcome)
    }

    #[cold]
    fn new() -> Result<Box<Self>, DriverError> {
        let parts = DefaultStack::new(STACK_BYTES).ok().zip(Pages::new(LOCAL_BYTES));
        let (stack, local) = parts.ok_or_else(|| refusal("allocating a stack for kernels"))?;
        Ok(Box::new(Self { stack, local }))
    }

    /// Runs one group of `call`.
    ///
    /// # Safety
    /// Its arguments are valid, and match its kernel.
    #[inline]
    pub unsafe fn run(&mut self, call: &Call, group: usize) {
        let (arguments, local) = (call.arguments.as_ptr(), self.local.bytes().cast());
        // SAFETY: the caller's duty.
        let run = || unsafe { (call.entry)(arguments, local, group, call.groups) };
        corosensei::on_stack(&mut self.stack, run);
    }
}
