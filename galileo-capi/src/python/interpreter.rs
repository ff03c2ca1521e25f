//! CPython's stable ABI. It is looked up in the process, so the library does not link it.

use std::ffi::{c_char, c_int, c_void};
use std::mem::transmute;
use std::sync::LazyLock;

use galileo_compiler::platform::process_symbol;

pub(super) type Object = *mut c_void;
type PendingCall = unsafe extern "C" fn(*mut c_void) -> c_int;

macro_rules! interpreter {
    (
        objects { $($object:ident = $name:literal;)+ }
        $($field:ident = $symbol:literal: fn($($parameter:ty),*) -> $result:ty;)+
    ) => {
        /// The addresses of static objects, and functions.
        pub(super) struct Interpreter {
            $(pub $object: usize,)+
            $(pub $field: unsafe extern "C" fn($($parameter),*) -> $result,)+
        }

        /// `None` in a process that has no CPython.
        pub(super) static INTERPRETER: LazyLock<Option<Interpreter>> = LazyLock::new(|| {
            Some(Interpreter {
                $($object: process_symbol($name),)+
                $(
                    // SAFETY: the function has this type, and 0 is `None`.
                    $field: unsafe {
                        type Function = unsafe extern "C" fn($($parameter),*) -> $result;
                        transmute::<usize, Option<Function>>(process_symbol($symbol))
                    }?,
                )+
            })
        });
    };
}

interpreter! {
    objects {
        none = c"_Py_NoneStruct";
        ellipsis = c"_Py_EllipsisObject";
        int_type = c"PyLong_Type";
        slice_type = c"PySlice_Type";
        tuple_type = c"PyTuple_Type";
    }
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
    suspend_thread = c"PyEval_SaveThread": fn() -> *mut c_void;
    resume_thread = c"PyEval_RestoreThread": fn(*mut c_void) -> ();
    new_reference_to_type = c"PyObject_Type": fn(Object) -> Object;
    drop_reference = c"Py_DecRef": fn(Object) -> ();
    tuple_size = c"PyTuple_Size": fn(Object) -> isize;
    tuple_item = c"PyTuple_GetItem": fn(Object, isize) -> Object;
    new_tuple = c"PyTuple_New": fn(isize) -> Object;
    set_tuple_item = c"PyTuple_SetItem": fn(Object, isize, Object) -> c_int;
    new_integer = c"PyLong_FromSsize_t": fn(isize) -> Object;
    clamped_integer = c"PyNumber_AsSsize_t": fn(Object, Object) -> isize;
    unpack_slice = c"PySlice_Unpack": fn(Object, *mut isize, *mut isize, *mut isize) -> c_int;
}

impl Interpreter {
    /// The address of the type of `object`.
    ///
    /// # Safety
    /// This thread holds the interpreter's lock, and `object` is alive.
    pub unsafe fn type_of(&self, object: Object) -> usize {
        // SAFETY: the caller's duty.
        unsafe {
            let kind = (self.new_reference_to_type)(object);
            (self.drop_reference)(kind);
            kind.addr()
        }
    }

    /// Lets other threads run Python during `work`.
    ///
    /// # Safety
    /// This thread holds the interpreter's lock, and `work` does not unwind.
    pub unsafe fn unlocked<T>(&self, work: impl FnOnce() -> T) -> T {
        // SAFETY: the caller's duty.
        unsafe {
            let thread = (self.suspend_thread)();
            let outcome = work();
            (self.resume_thread)(thread);
            outcome
        }
    }
}
