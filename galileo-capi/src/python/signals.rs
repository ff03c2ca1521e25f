//! Runs Python's signal handlers during the main thread's waits.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::interpreter::{INTERPRETER, Interpreter, Object};

/// A type, a value and a traceback, each owned or NULL.
type Exception = [Object; 3];

thread_local! {
    /// What a signal handler has raised during a wait, until the interpreter runs again.
    static RAISED: Cell<Option<Exception>> = const { Cell::new(None) };
}

static EXITS_ON_INTERRUPT: AtomicBool = AtomicBool::new(false);

impl Interpreter {
    /// # Safety
    /// This thread holds the interpreter's lock.
    unsafe fn fetch(&self) -> Exception {
        let [mut kind, mut value, mut traceback] = [null_mut(); 3];
        // SAFETY: the caller's duty.
        unsafe { (self.fetch_exception)(&mut kind, &mut value, &mut traceback) };
        [kind, value, traceback]
    }

    /// # Safety
    /// This thread holds the interpreter's lock, and gives up its references to the exception.
    unsafe fn restore(&self, [kind, value, traceback]: Exception) {
        // SAFETY: the caller's duty.
        unsafe { (self.restore_exception)(kind, value, traceback) }
    }
}

/// The interpreter calls this between two instructions, and raises what it sets.
unsafe extern "C" fn raise_postponed(_: *mut c_void) -> c_int {
    let Some((python, raised)) = INTERPRETER.as_ref().zip(RAISED.take()) else { return 0 };
    // SAFETY: a pending call holds the lock, and `take` has moved the exception here.
    unsafe { python.restore(raised) };
    -1
}

/// Runs the handlers of the signals that have arrived, and tells whether one has raised.
fn handler_has_raised() -> bool {
    let Some(python) = &*INTERPRETER else { return false };
    // SAFETY: it may be called at any time.
    if unsafe { (python.is_initialized)() } == 0 {
        return EXITS_ON_INTERRUPT.load(Relaxed);
    }
    if RAISED.get().is_some() {
        return true;
    }
    // SAFETY: this is the main thread, so the interpreter cannot end meanwhile. It holds the lock
    // for all the other calls, and restores each exception at most once.
    unsafe {
        let state = (python.take_lock)();
        // The wait may be that of an array which is dropped while an exception propagates.
        let propagating = python.fetch();
        let has_raised = (python.run_signal_handlers)() != 0;
        if has_raised {
            // This call may be a finalizer, whose exceptions Python prints and discards.
            match (python.add_pending_call)(raise_postponed, null_mut()) {
                0 => RAISED.set(Some(python.fetch())),
                _ => (python.simulate_ctrl_c)(),
            }
        }
        python.restore(propagating);
        (python.release_lock)(state);
        has_raised
    }
}

/// For the Python package, which has CPython call it on the main thread through Py_AddPendingCall.
/// That thread's waits then run Python's signal handlers, and end if one raises. It returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_python_watch_signals(_unused: *mut c_void) -> i32 {
    galileo::interrupt::set_check(Some(handler_has_raised));
    0
}

/// For the Python package: the interpreter is about to exit because of Ctrl-C, so the views that it
/// then drops do not wait for their work.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_python_exit_on_interrupt() {
    EXITS_ON_INTERRUPT.store(true, Relaxed);
}
