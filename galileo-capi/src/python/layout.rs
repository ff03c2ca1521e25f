//! An array's type and shape as Python objects, which ctypes takes several times as long to make.

use std::ffi::c_void;
use std::ptr::null_mut;

use super::interpreter::{INTERPRETER, Interpreter, Object};
use crate::memory::tensor::{galileo_tensor, tensor};

impl Interpreter {
    /// A new tuple that owns `items`, or NULL with an exception set.
    ///
    /// # Safety
    /// This thread holds the interpreter's lock, and each item is a new reference or such a NULL.
    unsafe fn tuple_of(&self, items: impl ExactSizeIterator<Item = Object>) -> Object {
        // SAFETY: the caller's duty. A tuple takes over each item, and may be dropped with gaps.
        unsafe {
            let tuple = (self.new_tuple)(items.len() as isize);
            let mut is_whole = !tuple.is_null();
            for (i, item) in (0..).zip(items) {
                is_whole &= !item.is_null();
                match is_whole {
                    true => _ = (self.set_tuple_item)(tuple, i, item),
                    false => (self.drop_reference)(item),
                }
            }
            if is_whole {
                return tuple;
            }
            (self.drop_reference)(tuple);
            null_mut()
        }
    }
}

/// For the Python package, which holds the interpreter's lock: a new tuple of the type's number
/// and the shape of `x`. It returns NULL if `x` is no tensor, or if Python has run out of memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_python_describe(x: *const galileo_tensor) -> *mut c_void {
    // SAFETY: the C contract, and the package's duty.
    unsafe {
        let (Some(python), Ok(x)) = (&*INTERPRETER, tensor("x", x)) else { return null_mut() };
        let integer = |number: usize| (python.new_integer)(number as isize);
        let shape = python.tuple_of(x.shape().iter().map(|&size| integer(size)));
        python.tuple_of([integer(x.dtype() as usize), shape].into_iter())
    }
}
