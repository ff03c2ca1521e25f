//! Lets the binding of another language end a thread's waits early, as Python must for Ctrl-C.
//!
//! The work goes on. A transfer, a queue's `synchronize` or a wait with options then fails with
//! [`crate::ErrorKind::Cancelled`]. An op on shared memory enqueues the rest of its work and
//! returns. Dropping a view does not wait for work from before an interrupt: the first wait after
//! that work has ended gives the memory back.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use galileo_compiler::driver::ffi;

use crate::Result;
use crate::error::ensure;
use crate::runtime::backend::RawEvent;
use crate::runtime::lock;

/// Whether the waits of this thread should end now. It is called with no lock held, so it may use
/// Galileo.
pub type Check = fn() -> bool;

const CHECK_INTERVAL: Duration = Duration::from_millis(50);

static COUNT: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static CHECK: Cell<Option<Check>> = const { Cell::new(None) };
    static LAST_ANSWER: Cell<bool> = const { Cell::new(false) };
}

/// Has this thread's waits call `check` every 50 ms, and returns the one that it replaces.
pub fn set_check(check: Option<Check>) -> Option<Check> {
    CHECK.replace(check)
}

/// Calls this thread's check now, if it has one.
pub fn is_requested() -> bool {
    let answer = CHECK.get().is_some_and(|check| check());
    LAST_ANSWER.set(answer);
    if answer {
        COUNT.fetch_add(1, Relaxed);
    }
    answer
}

/// How often a check has asked for an interrupt.
#[inline]
pub(in crate::runtime) fn count() -> u64 {
    COUNT.load(Relaxed)
}

#[inline]
pub(crate) fn has_check() -> bool {
    CHECK.get().is_some()
}

pub(crate) fn fail_if_requested() -> Result<()> {
    ensure!(!is_requested(), Cancelled, "the call was interrupted");
    Ok(())
}

/// Runs `work`, during which the device uses memory that is valid only until it returns.
pub(crate) fn disabled<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Check>);
    impl Drop for Restore {
        fn drop(&mut self) {
            set_check(self.0);
        }
    }
    let _restore = Restore(set_check(None));
    work()
}

/// When, counted from its start, a wait next calls the check.
pub(in crate::runtime) struct Schedule(Duration);

impl Schedule {
    /// The waits that follow an interrupted one in the same call must not each take an interval.
    pub fn new() -> Self {
        Self(if LAST_ANSWER.get() { Duration::ZERO } else { CHECK_INTERVAL })
    }

    pub fn check_if_due(&mut self, waited: Duration) -> Result<()> {
        if waited < self.0 {
            return Ok(());
        }
        self.0 = waited + CHECK_INTERVAL;
        fail_if_requested()
    }
}

/// The owner of host memory, and the work that still uses it.
type Postponed = (Box<dyn Send>, Vec<RawEvent>);

static POSTPONED: Mutex<Vec<Postponed>> = Mutex::new(Vec::new());
static ANY_POSTPONED: AtomicBool = AtomicBool::new(false);

/// Keeps `owner` until `events` have ended, without waiting for them.
pub(in crate::runtime) fn postpone_drop(owner: impl Send + 'static, events: Vec<RawEvent>) {
    let mut postponed = lock(&POSTPONED);
    postponed.push((Box::new(owner), events));
    ANY_POSTPONED.store(true, Relaxed);
    drop(postponed);
    drop_postponed();
}

/// Drops those owners whose work has ended.
#[inline]
pub(in crate::runtime) fn drop_postponed() {
    if !ANY_POSTPONED.load(Relaxed) {
        return;
    }
    let has_ended = |event: &RawEvent| event.status().is_ok_and(|code| code <= ffi::CL_COMPLETE);
    let mut postponed = lock(&POSTPONED);
    let (ended, left): (Vec<_>, _) =
        postponed.drain(..).partition(|(_, events)| events.iter().all(has_ended));
    *postponed = left;
    ANY_POSTPONED.store(!postponed.is_empty(), Relaxed);
    // An owner runs the caller's code, so the lock goes first.
    drop(postponed);
    drop(ended);
}
