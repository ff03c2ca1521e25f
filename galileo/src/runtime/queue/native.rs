//! Enqueues commands on the built-in CPU.

use std::ptr::null;
use std::sync::{Arc, MutexGuard};

use galileo_compiler::driver::DriverError;

use super::executor::MAX_ARGUMENTS;
use super::order::Mode;
use crate::runtime::backend::RawEvent;
use crate::runtime::backend::native::{self, Call, Command, Entry, Workspace};
use crate::runtime::{Argument, Buffer, Grid, Queue};

/// Up to this much [`Grid::work`] for each thread, the caller takes part in a launch and returns
/// when it is done. That is a millisecond or so, and saves waking the queue's thread and the caller.
const SHORT_WORK: usize = 1 << 20;

/// A call that is to be enqueued.
pub(in crate::runtime) struct Task<'a> {
    pub call: Call,
    /// As [`Grid::work`].
    pub work: usize,
    /// Those of a kernel, whose structs the call only borrows.
    pub arguments: &'a [Argument<'a>],
}

impl<'a> Task<'a> {
    /// The launch of `entry`, unless a buffer lies in a driver's own memory.
    #[inline]
    pub fn of_kernel(entry: Entry, grid: Grid, arguments: &'a [Argument<'a>]) -> Option<Self> {
        let mut call = Call { entry, arguments: [null(); MAX_ARGUMENTS], groups: grid.groups };
        for (address, argument) in call.arguments.iter_mut().zip(arguments) {
            *address = match *argument {
                Argument::Read(buffer) | Argument::Write(buffer) => {
                    buffer.block().memory.host()?.bytes.cast()
                }
                Argument::Bytes(bytes) => bytes.as_ptr(),
                Argument::Unused | Argument::Local(_) => null(),
            };
        }
        Some(Self { call, work: grid.work, arguments })
    }

    /// A command with copies of its structs.
    fn for_later(&self) -> Command {
        let words = |argument: &Argument| match argument {
            Argument::Bytes(bytes) => bytes.len().div_ceil(size_of::<u64>()),
            _ => 0,
        };
        let mut structs = vec![0_u64; self.arguments.iter().map(words).sum()];
        let (mut call, mut rest) = (self.call, &mut structs[..]);
        for (address, argument) in call.arguments.iter_mut().zip(self.arguments) {
            if let Argument::Bytes(bytes) = argument {
                let copy;
                (copy, rest) = rest.split_at_mut(words(argument));
                bytemuck::cast_slice_mut(copy)[..bytes.len()].copy_from_slice(bytes);
                *address = copy.as_ptr().cast();
            }
        }
        Command { call: Some(call), structs, ..Command::default() }
    }
}

impl Queue {
    /// The built-in CPU's stream, if that can work on `buffer`.
    #[inline]
    pub(in crate::runtime) fn native_for(&self, buffer: &Buffer) -> Option<&Arc<native::Stream>> {
        self.stream().native.as_ref().filter(|_| buffer.block().memory.host().is_some())
    }

    /// Runs `task`, or with `None` only orders `uses`, on `native`: now if it is short and nothing
    /// is ahead of it, and otherwise later. Returns its event if it `wants_event`.
    ///
    /// `order` is the context's `kernels` lock, and the buffers have admitted the uses.
    ///
    /// # Safety
    /// The call's arguments must match its kernel. Memory of theirs that is not in `uses` or a
    /// struct must stay valid until the event completes.
    #[inline]
    pub(in crate::runtime) unsafe fn submit_native<'a, T>(
        &self,
        native: &Arc<native::Stream>,
        order: MutexGuard<T>,
        uses: impl Iterator<Item = (&'a Buffer, Mode)> + Clone,
        wants_event: bool,
        task: Option<&Task>,
    ) -> Result<Option<RawEvent>, DriverError> {
        let (waits, needs_event) = self.conflicts(uses.clone())?;
        let event = (wants_event || needs_event).then(|| native::Event::new(native.is_timed));
        let raw = event.clone().map(RawEvent::Native);
        let sharers = |task: &Task| task.call.groups.min(native.workers.threads);
        let is_short = task.is_none_or(|task| task.work <= SHORT_WORK * sharers(task));

        let mut order = Some(order);
        if is_short && waits.is_empty() && self.stream().native_alone().is_some() {
            let run = |workspace: &mut Workspace| {
                native.reserve().then(|| {
                    self.note_uses(uses.clone(), raw.as_ref());
                    order = None;
                    let call = task.map(|task| (&task.call, workspace));
                    // SAFETY: the caller's duty, and it holds the buffers until this returns.
                    unsafe { native.run_reserved(call, event.as_deref()) }
                })
            };
            if Workspace::with(run)?.is_some() {
                return Ok(raw);
            }
        }
        let memory = uses.clone().filter_map(|(buffer, _)| buffer.block().memory.host().cloned());
        let command = task.map(Task::for_later).unwrap_or_default();
        let command = Command { waits, event, memory: memory.collect(), ..command };
        // SAFETY: the caller's duty, and the command holds the buffers' memory and the structs.
        unsafe { self.stream().push(native, command) }?;
        self.note_uses(uses, raw.as_ref());
        drop(order);
        Ok(raw)
    }
}
