//! Status codes, the last error's message, and the one guard against panics.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use galileo::ErrorKind;

/// The outcome of a call. 1xx: a bad argument. 2xx: not available. 3xx: no resource. 4xx: the
/// driver failed. 9xx: a bug in Galileo.
pub type galileo_status = i32;

pub const GALILEO_OK: galileo_status = 0;
/// A pointer that is needed is NULL.
pub const GALILEO_ERROR_NULL: galileo_status = 100;
/// An enum, option or setting has a value that is never valid.
pub const GALILEO_ERROR_INVALID_ARGUMENT: galileo_status = 101;
/// Shapes, axes or byte counts do not fit the call or each other.
pub const GALILEO_ERROR_SHAPE: galileo_status = 102;
/// An op does not take this type, or its result cannot be cast to the output's.
pub const GALILEO_ERROR_TYPE: galileo_status = 103;
/// An index lies outside its dimension.
pub const GALILEO_ERROR_INDEX: galileo_status = 104;
/// A size or an integer scalar does not fit its type.
pub const GALILEO_ERROR_OVERFLOW: galileo_status = 105;
/// An operand belongs to another context.
pub const GALILEO_ERROR_WRONG_CONTEXT: galileo_status = 106;
/// Elements of an output share memory with each other.
pub const GALILEO_ERROR_OVERLAPPING_OUTPUT: galileo_status = 107;
/// A module is cut, damaged, too large or of a newer format.
pub const GALILEO_ERROR_INVALID_MODULE: galileo_status = 108;
/// A tensor is read-only, is mapped to the host, or has yet to be copied from there.
pub const GALILEO_ERROR_ACCESS: galileo_status = 109;
/// A matrix is singular or not positive definite, or an iteration on it has not converged.
pub const GALILEO_ERROR_LINALG: galileo_status = 110;
/// The call is valid, but this release or this device has no kernel for it.
pub const GALILEO_ERROR_UNSUPPORTED: galileo_status = 200;
/// A program would have to be compiled, and the context forbids that.
pub const GALILEO_ERROR_COMPILE_FORBIDDEN: galileo_status = 201;
/// There is no such device, or no OpenCL driver.
pub const GALILEO_ERROR_NO_DEVICE: galileo_status = 300;
/// There is no room. The context still works.
pub const GALILEO_ERROR_OUT_OF_MEMORY: galileo_status = 301;
/// The process was forked after its parent had used a device.
pub const GALILEO_ERROR_FORKED: galileo_status = 302;
/// On-chip memory was required, and the device has none or no room in it.
pub const GALILEO_ERROR_NO_ON_CHIP_MEMORY: galileo_status = 303;
/// A file cannot be read or written.
pub const GALILEO_ERROR_IO: galileo_status = 304;
/// A wait has reached its timeout. The work goes on.
pub const GALILEO_ERROR_TIMEOUT: galileo_status = 305;
/// The caller's progress callback, or an interrupt in Python, has ended the call.
pub const GALILEO_ERROR_CANCELLED: galileo_status = 306;
/// The OpenCL driver reported a failure.
pub const GALILEO_ERROR_DRIVER: galileo_status = 400;
/// A bug in Galileo.
pub const GALILEO_ERROR_INTERNAL: galileo_status = 900;

// A kind's number is its status.
const _: () = assert!(
    ErrorKind::InvalidArgument as i32 == GALILEO_ERROR_INVALID_ARGUMENT
        && ErrorKind::Shape as i32 == GALILEO_ERROR_SHAPE
        && ErrorKind::Type as i32 == GALILEO_ERROR_TYPE
        && ErrorKind::Index as i32 == GALILEO_ERROR_INDEX
        && ErrorKind::Overflow as i32 == GALILEO_ERROR_OVERFLOW
        && ErrorKind::WrongContext as i32 == GALILEO_ERROR_WRONG_CONTEXT
        && ErrorKind::OverlappingOutput as i32 == GALILEO_ERROR_OVERLAPPING_OUTPUT
        && ErrorKind::Unsupported as i32 == GALILEO_ERROR_UNSUPPORTED
        && ErrorKind::CompileForbidden as i32 == GALILEO_ERROR_COMPILE_FORBIDDEN
        && ErrorKind::NoDevice as i32 == GALILEO_ERROR_NO_DEVICE
        && ErrorKind::OutOfMemory as i32 == GALILEO_ERROR_OUT_OF_MEMORY
        && ErrorKind::Forked as i32 == GALILEO_ERROR_FORKED
        && ErrorKind::InvalidModule as i32 == GALILEO_ERROR_INVALID_MODULE
        && ErrorKind::Access as i32 == GALILEO_ERROR_ACCESS
        && ErrorKind::NoOnChipMemory as i32 == GALILEO_ERROR_NO_ON_CHIP_MEMORY
        && ErrorKind::LinAlg as i32 == GALILEO_ERROR_LINALG
        && ErrorKind::Io as i32 == GALILEO_ERROR_IO
        && ErrorKind::Timeout as i32 == GALILEO_ERROR_TIMEOUT
        && ErrorKind::Cancelled as i32 == GALILEO_ERROR_CANCELLED
        && ErrorKind::Driver as i32 == GALILEO_ERROR_DRIVER
);

pub(crate) struct Failure {
    status: galileo_status,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub(crate) fn new(status: galileo_status, message: String) -> Self {
        Self { status, message }
    }

    #[cold]
    pub(crate) fn null(name: &str) -> Self {
        Self::new(GALILEO_ERROR_NULL, format!("{name} is NULL"))
    }

    #[cold]
    pub(crate) fn invalid(message: String) -> Self {
        Self::new(GALILEO_ERROR_INVALID_ARGUMENT, message)
    }

    /// The same failure, said of `whole`.
    pub(crate) fn within(self, whole: impl std::fmt::Display) -> Self {
        Self::new(self.status, format!("{whole}: {}", self.message))
    }
}

impl From<galileo::Error> for Failure {
    fn from(error: galileo::Error) -> Self {
        Self::new(error.kind() as galileo_status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Keeps a panic inside a call from being printed. Those of other Rust code in a statically
/// linked program still are.
fn silence_guarded_panics() {
    let others = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_GUARDED.get() {
            others(info);
        }
    }));
}

/// Runs the body of a C function.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> galileo_status {
    static HOOK: Once = Once::new();
    HOOK.call_once(silence_guarded_panics);
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_GUARDED.set(was_guarded);
    match outcome {
        Ok(Ok(())) => GALILEO_OK,
        Ok(Err(failure)) => report(failure),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            report(Failure::new(GALILEO_ERROR_INTERNAL, format!("a bug in Galileo: {text}")))
        }
    }
}

#[cold]
fn report(failure: Failure) -> galileo_status {
    let message = CString::new(failure.message.replace('\0', " ")).unwrap_or_default();
    // A thread that is exiting has no place left for the message.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    failure.status
}

/// Why this thread's last failed call failed; "" if none has. Valid until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
