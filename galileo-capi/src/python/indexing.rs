//! `x[key]` and `x[key] = value` in one call each, for keys of ints, slices, None and `...`.

use std::ffi::c_void;
use std::ptr::null_mut;

use arrayvec::ArrayVec;
use galileo::{MAX_DIMS, Operand, Subscript};

use super::interpreter::{INTERPRETER, Interpreter, Object};
use crate::boundary::status::{galileo_status, guard};
use crate::memory::tensor::{create, galileo_tensor, operand, tensor};
use crate::runtime::queue::{self, galileo_queue};

/// Nothing was done, and the package must take its general route.
const DECLINED: galileo_status = -1;

type Subscripts = ArrayVec<Subscript, MAX_DIMS>;

impl Interpreter {
    /// `None` for an object of another kind, or a slice whose reading has set an exception.
    ///
    /// # Safety
    /// This thread holds the interpreter's lock, and `entry` is alive.
    unsafe fn subscript(&self, entry: Object) -> Option<Subscript> {
        // SAFETY: the caller's duty, and each function gets an object of its type.
        unsafe {
            let kind = self.type_of(entry);
            if kind == self.int_type {
                Some(Subscript::At((self.clamped_integer)(entry, null_mut())))
            } else if kind == self.slice_type {
                let [mut start, mut stop, mut step] = [0; 3];
                let is_read = (self.unpack_slice)(entry, &mut start, &mut stop, &mut step) == 0;
                is_read.then_some(Subscript::Slice { start: Some(start), stop: Some(stop), step })
            } else if entry.addr() == self.none {
                Some(Subscript::NewAxis)
            } else {
                (entry.addr() == self.ellipsis).then_some(Subscript::Ellipsis)
            }
        }
    }

    /// Adds the entries of `key` to `list`, and tells whether it could.
    ///
    /// # Safety
    /// As [`Interpreter::subscript`].
    unsafe fn read_key(&self, key: Object, list: &mut Subscripts) -> bool {
        // SAFETY: the caller's duty, and a tuple keeps its entries alive.
        unsafe {
            let mut add = |entry| self.subscript(entry).is_some_and(|it| list.try_push(it).is_ok());
            match self.type_of(key) == self.tuple_type {
                true => (0..(self.tuple_size)(key)).all(|i| add((self.tuple_item)(key, i))),
                false => add(key),
            }
        }
    }
}

/// For the Python package, which holds the interpreter's lock: galileo_tensor_index for the object
/// `key`. It returns -1 for a key that holds anything but ints, slices, None and an ellipsis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_python_index(
    x: *const galileo_tensor,
    key: *mut c_void,
    view: *mut *mut galileo_tensor,
) -> galileo_status {
    let mut subscripts = Subscripts::new();
    // SAFETY: the C contract, and the package's duty.
    unsafe {
        match &*INTERPRETER {
            Some(python) if python.read_key(key, &mut subscripts) => {
                create(view, || Ok(tensor("x", x)?.index(&subscripts)?))
            }
            _ => DECLINED,
        }
    }
}

/// For the Python package: galileo_cast_into that view, with the lock released. It also returns -1
/// for a `value` that would lose imaginary parts, or has more dimensions than the view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_python_assign(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    key: *mut c_void,
    value: *const galileo_tensor,
) -> galileo_status {
    let (mut subscripts, mut is_declined) = (Subscripts::new(), false);
    // SAFETY: the C contract, and the package's duty. The guard catches any panic.
    unsafe {
        let Some(python) = INTERPRETER.as_ref().filter(|it| it.read_key(key, &mut subscripts))
        else {
            return DECLINED;
        };
        let assign = || {
            let (view, value) = (tensor("x", x)?.index(&subscripts)?, operand("value", value)?);
            is_declined = matches!(value, Operand::Tensor(value)
                if value.dtype().parts() > view.dtype().parts() || value.ndim() > view.ndim());
            if is_declined {
                return Ok(());
            }
            Ok(queue::or_default(queue, &view).cast_into(value, &view)?)
        };
        let status = python.unlocked(|| guard(assign));
        if is_declined { DECLINED } else { status }
    }
}
