//! What the Python package cannot write in Python, since it runs where an exception would be lost.
//!
//! The interpreter's functions are looked up in the process, so the library does not link it.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use galileo::dlpack::{Managed, Unversioned, Versioned};

type Object = *mut c_void;
type PendingCall = unsafe extern "C" fn(*mut c_void) -> c_int;

macro_rules! interpreter {
    ($($field:ident = $symbol:literal: fn($($parameter:ty),*) -> $result:ty;)+) => {
        /// Functions of CPython's stable ABI.
        struct Interpreter {
            $($field: unsafe extern "C" fn($($parameter),*) -> $result,)+
        }

        /// `None` in a process that has no CPython.
        static INTERPRETER: LazyLock<Option<Interpreter>> = LazyLock::new(|| {
            Some(Interpreter {$(
                // SAFETY: the function has this type, and 0 is `None`.
                $field: unsafe {
                    type Function = unsafe extern "C" fn($($parameter),*) -> $result;
                    let address = galileo_compiler::platform::process_symbol($symbol);
                    transmute::<usize, Option<Function>>(address)
                }?,
            )+})
        });
    };
}

interpreter! {
    is_initialized = c"Py_IsInitialized": fn() -> c_int;
    take_lock = c"PyGILState_Ensure": fn() -> c_int;
    release_lock = c"PyGILState_Release": fn(c_int) -> ();
    run_signal_handlers = c"PyErr_CheckSignals": fn() -> c_int;
    fetch_exception = c"PyErr_Fetch": fn(*mut Object, *mut Object, *mut Object) -> ();
    restore_exception = c"PyErr_Restore": fn(Object, Object, Object) -> ();
    add_pending_call = c"Py_AddPendingCall": fn(PendingCall, *mut c_void) -> c_int;
    simulate_ctrl_c = c"PyErr_SetInterrupt": fn() -> ();
    is_capsule_named = c"PyCapsule_IsValid": fn(Object, *const c_char) -> c_int;
    open_capsule = c"PyCapsule_GetPointer": fn(Object, *const c_char) -> *mut c_void;
}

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

/// The destructor for a CPython capsule that holds a DLPack tensor: it deletes one that no consumer
/// took. A binding cannot write this in Python, since it may run while an exception is pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_dlpack_capsule_destructor(capsule: *mut c_void) {
    let Some(python) = &*INTERPRETER else { return };
    // SAFETY: only CPython calls this, with its lock held, and a name tells what a capsule holds.
    unsafe {
        let held = |name: &CStr| {
            let is_held = (python.is_capsule_named)(capsule, name.as_ptr()) != 0;
            is_held.then(|| (python.open_capsule)(capsule, name.as_ptr()))
        };
        if let Some(managed) = held(c"dltensor_versioned") {
            Versioned::delete(managed.cast());
        } else if let Some(managed) = held(c"dltensor") {
            Unversioned::delete(managed.cast());
        }
    }
}
