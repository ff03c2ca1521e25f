//! Waits that can give up, which the driver's own cannot.

use std::thread;
use std::time::{Duration, Instant};

use super::interrupt::{self, Schedule};
use crate::Result;
use crate::error::ensure;
use crate::runtime::WaitOptions;
use crate::runtime::backend::RawEvent;

const SHORTEST_SLEEP: Duration = Duration::from_micros(40);
const LONGEST_SLEEP: Duration = Duration::from_millis(10);

/// Asks `is_done` until it is true, the timeout is reached or the thread is interrupted. `event`
/// has been flushed, and `is_on_host` tells whether its work runs on the host's own cores.
pub(in crate::runtime) fn poll(
    event: &RawEvent,
    is_on_host: bool,
    options: &WaitOptions,
    is_done: impl Fn() -> Result<bool>,
) -> Result<()> {
    let (start, timeout) = (Instant::now(), options.timeout.unwrap_or(Duration::MAX));
    let (mut checks, mut has_callback) = (Schedule::new(), false);
    while !is_done()? {
        let waited = start.elapsed();
        ensure!(waited < timeout, Timeout, "the work did not end within {timeout:?}");
        checks.check_if_due(waited)?;
        // A GPU's driver calls back late. A CPU's is prompt, and needs this thread's core.
        if is_on_host {
            let sleeper = thread::current();
            has_callback =
                has_callback || event.call_back(Box::new(move || sleeper.unpark())).is_ok();
            thread::park_timeout(LONGEST_SLEEP.min(timeout - waited));
        } else if options.sleep {
            thread::sleep((waited / 32).clamp(SHORTEST_SLEEP, LONGEST_SLEEP).min(timeout - waited));
        } else {
            thread::yield_now();
        }
    }
    Ok(())
}

/// Waits until the flushed `events` have ended, well or not. It fails only if it is interrupted.
pub(in crate::runtime) fn await_ends(events: &[RawEvent], is_on_host: bool) -> Result<()> {
    for event in events {
        if interrupt::has_check() {
            let has_ended = || Ok(event.has_ended());
            poll(event, is_on_host, &WaitOptions::default(), has_ended)?;
        }
        // The event may only have failed to tell its status.
        let _ = event.wait();
    }
    Ok(())
}
