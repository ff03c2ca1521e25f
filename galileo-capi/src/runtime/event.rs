//! Events.

use std::time::Duration;

use galileo::{Event, EventStatus, WaitOptions};

use crate::boundary::arguments::{flag, known, required, store};
use crate::boundary::handle;
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Failure, Result, galileo_status, guard};

/// The future of a launch or a transfer, or a point in a queue's work. It completes when the device
/// has done that work.
pub struct galileo_event(pub(crate) Event);

pub const GALILEO_EVENT_PENDING: i32 = 0;
/// Not every driver tells this from GALILEO_EVENT_PENDING.
pub const GALILEO_EVENT_RUNNING: i32 = 1;
pub const GALILEO_EVENT_COMPLETE: i32 = 2;
/// A wait says why.
pub const GALILEO_EVENT_FAILED: i32 = 3;

const _: () = assert!(
    EventStatus::Pending as i32 == GALILEO_EVENT_PENDING
        && EventStatus::Running as i32 == GALILEO_EVENT_RUNNING
        && EventStatus::Complete as i32 == GALILEO_EVENT_COMPLETE
        && EventStatus::Failed as i32 == GALILEO_EVENT_FAILED
);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_wait_options {
    pub struct_size: usize,
    /// The seconds after which the wait gives GALILEO_ERROR_TIMEOUT. By default infinity.
    pub timeout: f64,
    /// 1 if the thread sleeps, where a driver would keep its core busy. By default 0.
    pub sleep: i32,
    /// Must be 0.
    pub reserved: i32,
}

// SAFETY: its fields are integers and floats, with no padding.
unsafe impl Options for galileo_wait_options {
    const DEFAULT: Self =
        Self { struct_size: size_of::<Self>(), timeout: f64::INFINITY, sleep: 0, reserved: 0 };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_wait_options_init(
    options: *mut galileo_wait_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// # Safety
/// `options` is NULL, or valid for its `struct_size`.
pub(crate) unsafe fn wait_options(options: *const galileo_wait_options) -> Result<WaitOptions> {
    // SAFETY: the caller's duty.
    let galileo_wait_options { timeout, sleep, reserved, .. } = unsafe { options::read(options) }?;
    known("options->reserved", reserved, |value| (value == 0).then_some(()))?;
    if timeout.is_nan() || timeout < 0.0 {
        return Err(Failure::invalid(format!("the timeout is {timeout}, and must be 0 or more")));
    }
    let mut options = WaitOptions::default();
    options.timeout = Duration::try_from_secs_f64(timeout).ok();
    options.sleep = flag("options->sleep", sleep)?;
    Ok(options)
}

/// Runs a call that makes an event, which the caller gets unless `out` is NULL.
///
/// # Safety
/// `out` is NULL or writable.
pub(crate) unsafe fn offer(
    out: *mut *mut galileo_event,
    make: impl FnOnce() -> Result<Event>,
) -> galileo_status {
    if out.is_null() {
        return guard(|| make().map(drop));
    }
    // SAFETY: the caller's duty.
    unsafe { handle::create(out, || make().map(galileo_event)) }
}

/// Stores a GALILEO_EVENT constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_get_status(
    event: *const galileo_event,
    out: *mut i32,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(required("event", event)?.0.status()? as i32)) }
}

/// Stores 1 if it has completed, else 0. A failure means that the work failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_is_done(
    event: *const galileo_event,
    out: *mut i32,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(required("event", event)?.0.is_done()?.into())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_wait(event: *const galileo_event) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| Ok(unsafe { required("event", event) }?.0.wait()?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_wait_with(
    event: *const galileo_event,
    options: *const galileo_wait_options,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe { Ok(required("event", event)?.0.wait_with(&wait_options(options)?)?) })
}

/// Waits for a launch or transfer on a queue with timing, and stores the seconds that the device
/// worked on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_get_device_time(
    event: *const galileo_event,
    out: *mut f64,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { store(out, || Ok(required("event", event)?.0.device_time()?.as_secs_f64())) }
}

/// Waits for both events, which come from queues with timing, and stores the device's seconds
/// between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_elapsed(
    start: *const galileo_event,
    end: *const galileo_event,
    out: *mut f64,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        store(out, || {
            Ok(required("end", end)?.0.elapsed_since(&required("start", start)?.0)?.as_secs_f64())
        })
    }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_retain(event: *mut galileo_event) -> *mut galileo_event {
    // SAFETY: the C contract.
    unsafe { handle::retain(event) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_event_release(event: *mut galileo_event) {
    // SAFETY: the C contract.
    unsafe { handle::release(event) }
}
