//! Why a call fails.

use std::num::NonZeroI32;

use galileo_compiler::driver::DriverError;

/// The class of an [`Error`]. The numbers are the C ABI's status codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or setting has a value that is never valid.
    InvalidArgument = 101,
    /// Shapes, axes or byte counts do not fit the call or each other.
    Shape = 102,
    /// An op does not take this type, or its result cannot be cast to the output's.
    Type = 103,
    /// An index lies outside its dimension.
    Index = 104,
    /// A size or an integer scalar does not fit its type.
    Overflow = 105,
    /// An operand belongs to another context.
    WrongContext = 106,
    /// Elements of an output share memory with each other.
    OverlappingOutput = 107,
    /// A module is cut, damaged, too large or of a newer format.
    InvalidModule = 108,
    /// A tensor is read-only, is mapped to the host, or has yet to be copied from there.
    Access = 109,
    /// A matrix is singular or not positive definite, or an iteration on it has not converged.
    LinAlg = 110,
    /// The call is valid, but this release or this device has no kernel for it.
    Unsupported = 200,
    /// A program would have to be compiled, and the context forbids that.
    CompileForbidden = 201,
    /// There is no such device.
    NoDevice = 300,
    /// The device, or the context's memory limit, has no room.
    OutOfMemory = 301,
    /// The process was forked after its parent had used a device.
    Forked = 302,
    /// On-chip memory was required, and the device has none or no room in it.
    NoOnChipMemory = 303,
    /// A file cannot be read or written.
    Io = 304,
    /// A wait has reached its timeout.
    Timeout = 305,
    /// The caller's progress callback, or an [`crate::interrupt`], has ended the call.
    Cancelled = 306,
    /// The OpenCL driver reported a failure.
    Driver = 400,
}

/// A failed call. Its message names the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    /// The driver's own error, if that is the cause.
    driver_code: Option<NonZeroI32>,
    message: Box<str>,
}

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, driver_code: None, message: message.into() }
    }

    /// The same failure in other words.
    pub(crate) fn with_message(self, message: String) -> Self {
        Self { message: message.into(), ..self }
    }

    pub(crate) fn driver_code(&self) -> Option<i32> {
        self.driver_code.map(NonZeroI32::get)
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

#[doc(hidden)]
impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        let kind =
            if error.is_out_of_memory() { ErrorKind::OutOfMemory } else { ErrorKind::Driver };
        Self { driver_code: NonZeroI32::new(error.code), ..Self::new(kind, error.to_string()) }
    }
}

/// Makes an [`Error`] of the named kind from a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns such an error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($($error)+));
        }
    }};
}

pub(crate) use {ensure, error};
