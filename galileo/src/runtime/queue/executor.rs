//! Plans, and the executor that runs them.
//!
//! A plan is a list of launches and the scratch that they need. It names memory by [`Slot`] and
//! holds no buffer, so it is made without a device, and can be run again on other buffers.

use std::cell::Cell;
use std::sync::Arc;

use arrayvec::ArrayVec;
use galileo_kernels::Kernel;
use galileo_kernels::families::elementwise::JOINED;

use crate::Result;
use crate::error::ensure;
use crate::runtime::{Argument, Buffer, Grid, Queue};

/// The most arguments of a built-in kernel.
pub(in crate::runtime) const MAX_ARGUMENTS: usize = JOINED + 2;

/// The most scratch buffers of a plan.
const MAX_SCRATCH: usize = 8;

/// A buffer, as a plan names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// One of the op's inputs and outputs.
    Operand(usize),
    /// One of the constant tables that the op keeps on the device.
    Table(usize),
    /// One of [`Plan::scratch`].
    Scratch(usize),
}

/// One launch of a built-in kernel, whose parameters `arguments` must match.
#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    pub kernel: Kernel,
    pub grid: Grid,
    pub arguments: &'a [Argument<'a, Slot>],
}

/// The work of an op on one target.
///
/// Each op keeps its kernels' argument structs in its own type and lends them out, so that running
/// a plan needs neither a copy of them nor the heap.
pub(crate) trait Plan {
    /// The bytes of each [`Slot::Scratch`].
    #[inline]
    fn scratch(&self) -> &[usize] {
        &[]
    }

    /// Calls `visit` with each launch in order, until one fails.
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()>;
}

/// A single launch is a plan too.
impl Plan for Launch<'_> {
    #[inline]
    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        visit(*self)
    }
}

thread_local! {
    /// The launches that this thread has left out, while it only counts them.
    static COUNTED: Cell<Option<usize>> = const { Cell::new(None) };
}

/// How many built-in kernels `work` launches. None of them runs, so it must not fill a cache.
pub(crate) fn count_launches(work: impl FnOnce() -> Result<()>) -> Result<usize> {
    struct Counting;
    impl Drop for Counting {
        fn drop(&mut self) {
            COUNTED.set(None);
        }
    }
    let _counting = Counting;
    COUNTED.set(Some(0));
    work().map(|()| COUNTED.get().unwrap_or(0))
}

/// Whether this thread is in [`count_launches`].
#[inline]
pub(in crate::runtime) fn is_counting() -> bool {
    COUNTED.get().is_some()
}

/// Runs `work`, whose launches belong to earlier calls than one that is being counted.
pub(in crate::runtime) fn without_counting<T>(work: impl FnOnce() -> T) -> T {
    let count = COUNTED.take();
    let outcome = work();
    COUNTED.set(count);
    outcome
}

/// The buffers behind the slots of a running plan.
struct Bindings<'a> {
    operands: &'a [&'a Buffer],
    tables: &'a [Arc<Buffer>],
    scratch: &'a [Buffer],
}

impl<'a> Bindings<'a> {
    #[inline(always)]
    fn bind(&self, argument: Argument<'a, Slot>) -> Argument<'a> {
        match argument {
            Argument::Read(slot) => Argument::Read(self.get(slot)),
            Argument::Write(slot) => Argument::Write(self.get(slot)),
            Argument::Unused => Argument::Unused,
            Argument::Local(bytes) => Argument::Local(bytes),
            Argument::Bytes(bytes) => Argument::Bytes(bytes),
        }
    }

    #[inline]
    fn get(&self, slot: Slot) -> &'a Buffer {
        match slot {
            Slot::Operand(i) => self.operands[i],
            Slot::Table(i) => &self.tables[i],
            Slot::Scratch(i) => &self.scratch[i],
        }
    }
}

impl Queue {
    /// Enqueues the launches of `plan` on `operands`.
    #[inline]
    pub(crate) fn execute(&self, plan: &impl Plan, operands: &[&Buffer]) -> Result<()> {
        self.execute_with_tables(plan, operands, &[])
    }

    /// As [`Queue::execute`], for a plan that reads `tables`.
    ///
    /// All scratch is allocated first, so a lack of memory leaves the outputs untouched. It returns
    /// to the pool at once, since its next user is ordered after these launches.
    #[inline]
    pub(crate) fn execute_with_tables(
        &self,
        plan: &impl Plan,
        operands: &[&Buffer],
        tables: &[Arc<Buffer>],
    ) -> Result<()> {
        let mut scratch = ArrayVec::<Buffer, MAX_SCRATCH>::new();
        for &bytes in plan.scratch() {
            scratch.push(self.allocate(bytes)?);
        }
        let bindings = Bindings { operands, tables, scratch: &scratch };
        plan.for_each_launch(&mut |Launch { kernel, grid, arguments }| {
            let mut bound = ArrayVec::<_, MAX_ARGUMENTS>::new();
            arguments.iter().for_each(|&argument| bound.push(bindings.bind(argument)));
            self.launch_or_count(kernel, grid, &bound)
        })
    }

    fn launch_or_count(&self, kernel: Kernel, grid: Grid, arguments: &[Argument]) -> Result<()> {
        self.context().refuse_forked_child()?;
        ensure!(
            grid.groups <= i32::MAX as usize,
            Unsupported,
            "the work needs {} groups, and a launch has at most 2^31 - 1",
            grid.groups
        );
        if let Some(count) = COUNTED.get() {
            COUNTED.set(Some(count + 1));
            return Ok(());
        }
        self.launch(kernel, grid, arguments)
    }
}
