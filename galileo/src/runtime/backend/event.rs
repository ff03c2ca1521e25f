//! The event of a command, from either back end.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use galileo_compiler::driver::{self, DriverError, check, ffi, query};

use super::native;
use crate::runtime::memory::transfer::Release;

#[derive(Clone)]
pub enum RawEvent {
    Driver(Arc<driver::Event>),
    Native(Arc<native::Event>),
}

impl RawEvent {
    /// The event that `enqueue` stores, unless it returns an error.
    ///
    /// # Safety
    /// On success, it must have stored an owned event.
    pub unsafe fn of_call(
        call: &'static str,
        enqueue: impl FnOnce(*mut ffi::cl_event) -> ffi::cl_int,
    ) -> Result<Self, DriverError> {
        let mut event = null_mut();
        check(call, enqueue(&raw mut event))?;
        // SAFETY: the caller's duty.
        Ok(Self::Driver(Arc::new(unsafe { driver::Event::create(call, |_| event) }?)))
    }

    /// Its status, as OpenCL numbers it.
    #[inline]
    pub fn status(&self) -> Result<ffi::cl_int, DriverError> {
        let fact = ffi::CL_EVENT_COMMAND_EXECUTION_STATUS;
        match self {
            // SAFETY: the event is valid, and `query` passes as much room as it says.
            Self::Driver(event) => query("clGetEventInfo", |room, to| unsafe {
                ffi::clGetEventInfo(event.raw(), fact, room, to, null_mut())
            }),
            Self::Native(event) => Ok(event.status()),
        }
    }

    /// Whether it has completed, or the error with which its work failed.
    #[inline]
    pub fn is_complete(&self) -> Result<bool, DriverError> {
        let status = self.status()?;
        check("work on the device", status.min(0))?;
        Ok(status == ffi::CL_COMPLETE)
    }

    /// Whether it has completed or failed.
    pub fn has_ended(&self) -> bool {
        self.is_complete().unwrap_or(true)
    }

    /// Some drivers report failed work only in the event's status, so that is read too.
    pub fn wait(&self) -> Result<(), DriverError> {
        let wait = || match self {
            Self::Driver(event) => {
                // SAFETY: one valid event is passed.
                check("clWaitForEvents", unsafe { ffi::clWaitForEvents(1, &event.raw()) })
            }
            Self::Native(event) => {
                event.wait();
                Ok(())
            }
        };
        // If only the wait has failed, the device still uses memory that the caller is about to free.
        let waited = wait().or_else(|_| wait());
        self.is_complete()?;
        waited
    }

    /// Has `action`, which must not block, run once it has ended, or gives it back.
    pub fn call_back(&self, action: Release) -> Result<(), Release> {
        extern "C" fn call(_: ffi::cl_event, _: ffi::cl_int, action: *mut c_void) {
            // SAFETY: this is the box that was leaked below, and it is called back once.
            unsafe { Box::from_raw(action.cast::<Release>())() };
        }
        let event = match self {
            Self::Driver(event) => event.raw(),
            Self::Native(event) => {
                event.on_end(action);
                return Ok(());
            }
        };
        let action = Box::into_raw(Box::new(action));
        // SAFETY: the event is valid. The callback takes over the box, unless it is refused.
        unsafe {
            match ffi::clSetEventCallback(event, ffi::CL_COMPLETE, Some(call), action.cast()) {
                ffi::CL_SUCCESS => Ok(()),
                _ => Err(*Box::from_raw(action)),
            }
        }
    }

    /// The time `fact` of an event that has ended, on its back end's clock. `None` without timing.
    pub fn time(&self, fact: ffi::cl_profiling_info) -> Result<Option<u64>, DriverError> {
        let event = match self {
            Self::Driver(event) => event.raw(),
            Self::Native(event) => {
                let is_end = fact == ffi::CL_PROFILING_COMMAND_END;
                return Ok(event.times().map(|times| times[usize::from(is_end)]));
            }
        };
        // SAFETY: the event is valid, and `query` passes as much room as it says.
        let get =
            |room, to| unsafe { ffi::clGetEventProfilingInfo(event, fact, room, to, null_mut()) };
        match query("clGetEventProfilingInfo", get) {
            Err(error) if error.code == ffi::CL_PROFILING_INFO_NOT_AVAILABLE => Ok(None),
            time => time.map(Some),
        }
    }

    /// An event in `context` that ends with it, and lives at least as long.
    pub fn for_driver(&self, context: &driver::Context) -> Result<ffi::cl_event, DriverError> {
        let own = match self {
            Self::Driver(event) => return Ok(event.raw()),
            Self::Native(own) => own,
        };
        let export = || {
            // SAFETY: the context is valid, and the call returns an owned event.
            let twin = Arc::new(unsafe {
                driver::Event::create("clCreateUserEvent", |code| {
                    ffi::clCreateUserEvent(context.raw(), code)
                })
            }?);
            let (source, target) = (own.clone(), twin.clone());
            own.on_end(Box::new(move || {
                // SAFETY: it is a valid user event, and this sets it once.
                unsafe { ffi::clSetUserEventStatus(target.raw(), source.status()) };
            }));
            Ok(twin)
        };
        own.exported.get_or_try_init(export).map(|twin| twin.raw())
    }
}
