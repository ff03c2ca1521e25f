//! An in-order stream of commands for the built-in CPU.
//!
//! While it is idle, the caller may run a command itself. Others go to a list, which a thread of the
//! stream works off.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{DriverError, ffi};
use rayon_core::ThreadPool;

use super::fork::{Busy, PerProcess, start_threads};
use super::{Call, Event, Workers, Workspace};
use crate::runtime::backend::{HostMemory, RawEvent};
use crate::runtime::lock;
use crate::runtime::queue::watch::Fault;

/// What a stream does later. With no call, it only marks a point or waits.
#[derive(Default)]
pub struct Command {
    pub waits: Vec<RawEvent>,
    pub call: Option<Call>,
    /// The memory and the structs that the call's arguments point at.
    pub memory: Vec<Arc<HostMemory>>,
    pub structs: Vec<u64>,
    pub event: Option<Arc<Event>>,
}

#[derive(Default)]
struct State {
    commands: VecDeque<Command>,
    /// Whether a thread runs a command or works off the list. That thread sees to the rest.
    is_busy: bool,
    /// The thread for the list, from when a command is added until that thread has been told.
    runner: Option<Arc<ThreadPool>>,
}

pub struct Stream {
    state: Mutex<State>,
    runner: PerProcess<ThreadPool>,
    pub workers: Arc<Workers>,
    pub is_timed: bool,
    fault: Fault,
}

impl Stream {
    pub fn new(workers: Arc<Workers>, is_timed: bool, fault: Fault) -> Arc<Self> {
        let (state, runner) = (Mutex::default(), PerProcess::new());
        Arc::new(Self { state, runner, workers, is_timed, fault })
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        !lock(&self.state).is_busy
    }

    /// Takes the next turn for the caller, if the stream is idle. [`Stream::run_reserved`] must
    /// follow.
    #[inline]
    pub fn reserve(&self) -> bool {
        !std::mem::replace(&mut lock(&self.state).is_busy, true)
    }

    /// Runs `call` on this thread, in the turn that it has reserved.
    ///
    /// # Safety
    /// Its arguments are valid, and match its kernel.
    #[inline]
    pub unsafe fn run_reserved(
        self: &Arc<Self>,
        call: Option<(&Call, &mut Workspace)>,
        event: Option<&Event>,
    ) {
        event.inspect(|event| event.set_status(ffi::CL_RUNNING));
        if let Some((call, workspace)) = call {
            // SAFETY: the caller's duty.
            unsafe { self.workers.run(call, workspace) };
        }
        if self.finish(event, ffi::CL_COMPLETE) {
            self.start_runner();
        }
    }

    /// Adds `command`.
    ///
    /// # Safety
    /// The arguments of its call match the kernel, and stay valid until it has run.
    pub unsafe fn push(self: &Arc<Self>, command: Command) -> Result<(), DriverError> {
        let runner = self.runner.get(|| start_threads("galileo-queue", 1))?;
        let mut state = lock(&self.state);
        state.commands.push_back(command);
        state.runner = Some(runner);
        if !std::mem::replace(&mut state.is_busy, true) {
            drop(state);
            self.start_runner();
        }
        Ok(())
    }

    /// An event that follows all commands so far.
    #[inline]
    pub fn marker(self: &Arc<Self>) -> Result<Arc<Event>, DriverError> {
        let event = Event::new(self.is_timed);
        if self.is_idle() {
            event.set_status(ffi::CL_RUNNING);
            event.set_status(ffi::CL_COMPLETE);
        } else {
            // SAFETY: it has no call.
            unsafe { self.push(Command { event: Some(event.clone()), ..Command::default() }) }?;
        }
        Ok(event)
    }

    /// Ends a command, and tells whether another follows. Whoever sees the last event end finds the
    /// stream idle, and the reverse.
    #[inline]
    fn finish(&self, event: Option<&Event>, status: ffi::cl_int) -> bool {
        let mut state = lock(&self.state);
        event.inspect(|event| event.set_status(status));
        let goes_on = !state.commands.is_empty();
        state.is_busy = goes_on;
        state.runner.take_if(|_| !goes_on);
        drop(state);
        event.inspect(|event| event.announce());
        goes_on
    }

    fn start_runner(self: &Arc<Self>) {
        let runner = lock(&self.state).runner.take().expect("a command brings the thread");
        let (stream, busy) = (self.clone(), Busy::new());
        runner.spawn(move || stream.work_off(busy));
    }

    fn work_off(&self, busy: Busy) {
        let (mut busy, mut status) = (Some(busy), ffi::CL_COMPLETE);
        loop {
            // A driver's event may never end, and a child cannot use such a context anyway.
            busy.take_if(|_| self.workers.has_driver.load(Relaxed));
            let command = lock(&self.state).commands.pop_front().expect("the stream is busy");
            let Command { waits, call, memory, structs, event } = command;
            // As in OpenCL, a failure ends the commands that are already behind it.
            if waits.iter().filter(|earlier| earlier.wait().is_err()).count() > 0 {
                status = ffi::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
            }
            event.as_ref().inspect(|event| event.set_status(ffi::CL_RUNNING));
            if let Some(call) = call.filter(|_| status == ffi::CL_COMPLETE) {
                // SAFETY: the duty of whoever added it.
                let run = |workspace: &mut _| unsafe { self.workers.run(&call, workspace) };
                status = Workspace::with(run).map_or_else(|cause| cause.code, |()| status);
            }
            if status != ffi::CL_COMPLETE {
                self.fault.set(status);
            }
            drop((waits, memory, structs));
            if !self.finish(event.as_deref(), status) {
                return;
            }
        }
    }
}
