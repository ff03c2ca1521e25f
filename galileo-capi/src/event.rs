//! Events.

use galileo::Event;

use crate::arguments::{required, store};
use crate::handle;
use crate::status::{galileo_status, guard};

/// A point in a queue's work, which completes when the device reaches it.
pub struct galileo_event(pub(crate) Event);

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
