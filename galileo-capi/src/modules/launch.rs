//! Launching a module's kernels.

use std::borrow::Cow;
use std::ffi::c_void;
use std::ptr::null;

use galileo::{Argument, DType, NdRange};

use crate::boundary::arguments::{array, bytes, known, required, sizes};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Failure, Result, galileo_status};
use crate::memory::tensor::{self, galileo_tensor};
use crate::modules::module::galileo_kernel;
use crate::runtime::event::{self, galileo_event};
use crate::runtime::queue::galileo_queue;
use crate::types::dtype::galileo_dtype;
use crate::types::scalar::galileo_scalar;

pub const GALILEO_ARGUMENT_TENSOR: i32 = 1;
pub const GALILEO_ARGUMENT_SCALAR: i32 = 2;
pub const GALILEO_ARGUMENT_VECTOR: i32 = 3;
pub const GALILEO_ARGUMENT_BYTES: i32 = 4;
pub const GALILEO_ARGUMENT_LOCAL: i32 = 5;
pub const GALILEO_ARGUMENT_ELEMENTS: i32 = 6;

/// One argument of a launch, from a galileo_argument_* function. What it points at is needed only
/// until the launch returns.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_argument {
    /// A GALILEO_ARGUMENT constant.
    pub kind: i32,
    /// Must be 0.
    pub reserved: i32,
    /// A tensor, a vector's scalars, elements, or bytes.
    pub pointer: *const c_void,
    /// The number of those scalars, elements or bytes, or the bytes of local memory.
    pub size: usize,
    /// A scalar, or in `value.i64` the type of the elements.
    pub scalar: galileo_scalar,
}

impl galileo_argument {
    fn new(kind: i32, pointer: *const c_void, size: usize) -> Self {
        Self { kind, reserved: 0, pointer, size, scalar: galileo_scalar::of_bits(0, 0) }
    }

    /// # Safety
    /// Its pointer is NULL or valid for its kind and size.
    unsafe fn get<'a>(&self) -> Result<Argument<'a>> {
        known("its reserved field", self.reserved, |value| (value == 0).then_some(()))?;
        // SAFETY: the caller's duty.
        Ok(unsafe {
            match self.kind {
                GALILEO_ARGUMENT_TENSOR => {
                    tensor::tensor("the tensor", self.pointer.cast())?.into()
                }
                GALILEO_ARGUMENT_SCALAR => self.scalar.get("its scalar's kind")?.into(),
                GALILEO_ARGUMENT_VECTOR => {
                    let lanes: &[galileo_scalar] = array("lanes", self.pointer.cast(), self.size)?;
                    let numbers = lanes.iter().map(|lane| lane.get("a lane's kind"));
                    Argument::Vector(numbers.collect::<Result<_>>()?)
                }
                GALILEO_ARGUMENT_BYTES => Argument::Bytes(&*bytes(self.pointer, self.size)?),
                GALILEO_ARGUMENT_LOCAL => Argument::Local(self.size),
                GALILEO_ARGUMENT_ELEMENTS => {
                    let number = self.scalar.value.i64.try_into().unwrap_or(i32::MAX);
                    let dtype = known("its dtype", number, DType::from_repr)?;
                    let size = self.size.saturating_mul(dtype.size());
                    Argument::Elements(dtype, &*bytes(self.pointer, size)?)
                }
                kind => known("its kind", kind, |_| None)?,
            }
        })
    }
}

/// For a `global` or `constant` pointer, or a GALILEO_VIEW.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_argument_tensor(tensor: *const galileo_tensor) -> galileo_argument {
    galileo_argument::new(GALILEO_ARGUMENT_TENSOR, tensor.cast(), 0)
}

/// For a scalar. The number takes the parameter's type, unless that is of a lower kind or too
/// narrow for an integer. A complex number is also the two lanes of a `float2` or `double2`.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_argument_scalar(scalar: galileo_scalar) -> galileo_argument {
    galileo_argument { scalar, ..galileo_argument::new(GALILEO_ARGUMENT_SCALAR, null(), 0) }
}

/// For a vector: one such number for each lane.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_argument_vector(
    lanes: *const galileo_scalar,
    count: usize,
) -> galileo_argument {
    galileo_argument::new(GALILEO_ARGUMENT_VECTOR, lanes.cast(), count)
}

/// For a vector, scalar or struct: an array of `count` numbers. A struct takes their bytes. For the
/// others they keep their values, and take the parameter's type.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_argument_elements(
    dtype: galileo_dtype,
    data: *const c_void,
    count: usize,
) -> galileo_argument {
    let scalar = galileo_scalar::of_bits(0, i64::from(dtype) as u64);
    galileo_argument { scalar, ..galileo_argument::new(GALILEO_ARGUMENT_ELEMENTS, data, count) }
}

/// For a struct, scalar or vector: exactly its bytes, whose type is not checked.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_argument_bytes(data: *const c_void, size: usize) -> galileo_argument {
    galileo_argument::new(GALILEO_ARGUMENT_BYTES, data, size)
}

/// For a `local` pointer: how many bytes each group gets.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_argument_local(size: usize) -> galileo_argument {
    galileo_argument::new(GALILEO_ARGUMENT_LOCAL, null(), size)
}

/// Each array has one entry for each dimension of the range.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_launch_options {
    pub struct_size: usize,
    /// The size of a work-group, which must divide the range's. NULL: the kernel's
    /// reqd_work_group_size, else one that suits the device.
    pub group: *const i64,
    /// The global id of the first work-item. NULL: zeros.
    pub offset: *const i64,
}

// SAFETY: its fields are integers and pointers, with no padding.
unsafe impl Options for galileo_launch_options {
    const DEFAULT: Self = Self { struct_size: size_of::<Self>(), group: null(), offset: null() };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_launch_options_init(
    options: *mut galileo_launch_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// Checks the arguments against the kernel's signature, and starts it for `range` work-items in
/// each of 1 to 3 dimensions. It must stay inside its tensors. `out` gets its event, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_launch(
    queue: *mut galileo_queue,
    kernel: *const galileo_kernel,
    ndim: usize,
    range: *const i64,
    argument_count: usize,
    arguments: *const galileo_argument,
    options: *const galileo_launch_options,
    out: *mut *mut galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        event::offer(out, || {
            let (kernel, options) = (&required("kernel", kernel)?.kernel, options::read(options)?);
            let mut range = NdRange::new(sizes("range", ndim, range)?);
            if !options.group.is_null() {
                range = range.group(sizes("options->group", ndim, options.group)?);
            }
            if !options.offset.is_null() {
                range = range.offset(sizes("options->offset", ndim, options.offset)?);
            }
            let given = array("arguments", arguments, argument_count)?.iter().enumerate();
            let arguments = given.map(|(i, argument)| {
                argument
                    .get()
                    .map_err(|cause: Failure| cause.within(format_args!("arguments[{i}]")))
            });
            let arguments: Vec<_> = arguments.collect::<Result<_>>()?;
            let usual = || Cow::Owned(kernel.context().queue());
            let queue = queue.as_ref().map_or_else(usual, |given| Cow::Borrowed(&given.0));
            Ok(kernel.launch(&queue, range, &arguments)?)
        })
    }
}
