//! Ownership of OpenCL objects.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use super::ffi::{self, cl_int};

use super::{DriverError, check};

static FORKED: AtomicBool = AtomicBool::new(false);

/// Whether this process was forked from one that had used OpenCL. The driver's threads do not
/// exist here, so any call into it may hang.
#[inline]
pub fn is_forked_child() -> bool {
    FORKED.load(Ordering::Relaxed)
}

pub(super) fn watch_for_forks() {
    extern "C" fn in_child() {
        FORKED.store(true, Ordering::Relaxed);
    }
    extern "C" fn before() {}
    crate::platform::on_fork(before, in_child);
}

/// A class of OpenCL objects.
pub trait Class {
    /// Takes one more reference.
    const RETAIN: unsafe extern "system" fn(*mut c_void) -> cl_int;
    /// Gives up one reference.
    const RELEASE: unsafe extern "system" fn(*mut c_void) -> cl_int;
}

/// One reference to an OpenCL object, released on drop.
pub struct Handle<C: Class>(*mut c_void, PhantomData<C>);

// SAFETY: OpenCL objects may be used from any thread. The one exception, setting a kernel's
// arguments, is an unsafe call whose callers hold a lock.
unsafe impl<C: Class> Send for Handle<C> {}
// SAFETY: as above.
unsafe impl<C: Class> Sync for Handle<C> {}

impl<C: Class> Handle<C> {
    /// Adopts what `create` returns, unless it stores an error code in its argument.
    ///
    /// # Safety
    /// On success, `create` must return an owned reference to an object of class `C`.
    pub unsafe fn create(
        call: &'static str,
        create: impl FnOnce(&mut cl_int) -> *mut c_void,
    ) -> Result<Self, DriverError> {
        let mut code = ffi::CL_SUCCESS;
        let raw = create(&mut code);
        check(call, code)?;
        Ok(Self(raw, PhantomData))
    }

    /// Takes a reference of its own to someone else's object.
    ///
    /// # Safety
    /// `raw` must be a live object of class `C`.
    pub unsafe fn share(raw: *mut c_void) -> Result<Self, DriverError> {
        // SAFETY: the caller's duty.
        check("retaining the caller's object", unsafe { C::RETAIN(raw) })?;
        Ok(Self(raw, PhantomData))
    }

    /// The object, valid while `self` lives.
    #[inline]
    pub fn raw(&self) -> *mut c_void {
        self.0
    }
}

impl<C: Class> Drop for Handle<C> {
    fn drop(&mut self) {
        if !is_forked_child() {
            // SAFETY: this handle owns one reference.
            unsafe { C::RELEASE(self.0) };
        }
    }
}

macro_rules! class {
    ($($name:ident, $class:ident, $retain:ident, $release:ident, $doc:literal;)+) => {$(
        #[doc = $doc]
        pub type $name = Handle<$class>;

        pub enum $class {}

        impl Class for $class {
            const RETAIN: unsafe extern "system" fn(*mut c_void) -> cl_int = ffi::$retain;
            const RELEASE: unsafe extern "system" fn(*mut c_void) -> cl_int = ffi::$release;
        }
    )+};
}

class! {
    Context, ContextClass, clRetainContext, clReleaseContext, "An owned `cl_context`.";
    Queue, QueueClass, clRetainCommandQueue, clReleaseCommandQueue, "An owned `cl_command_queue`.";
    Memory, MemoryClass, clRetainMemObject, clReleaseMemObject, "An owned `cl_mem`.";
    RawProgram, ProgramClass, clRetainProgram, clReleaseProgram, "An owned `cl_program`.";
    Kernel, KernelClass, clRetainKernel, clReleaseKernel, "An owned `cl_kernel`.";
    Event, EventClass, clRetainEvent, clReleaseEvent, "An owned `cl_event`.";
}
