//! Tensors, and scalars in their place.

use galileo::{DType, Location, OnChip, Operand, Scalar, Tensor, TensorOptions};

use crate::boundary::arguments::{flag, known, required, sizes};
use crate::boundary::handle;
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Failure, GALILEO_ERROR_TYPE, Result, galileo_status, guard};
use crate::runtime::context::galileo_context;
use crate::types::dtype::galileo_dtype;
use crate::types::scalar::galileo_scalar;

/// A strided view of a buffer on a device, or a wrapped scalar.
#[expect(clippy::large_enum_variant, reason = "it always lives in an Arc, and is mostly a tensor")]
pub enum galileo_tensor {
    Tensor(Tensor),
    Scalar(Scalar),
}

pub const GALILEO_ON_CHIP_NO: i32 = 0;
/// Use on-chip global memory if the device has it and there is room.
pub const GALILEO_ON_CHIP_PREFER: i32 = 1;
/// Use it, or fail with GALILEO_ERROR_NO_ON_CHIP_MEMORY.
pub const GALILEO_ON_CHIP_REQUIRE: i32 = 2;

/// The device's ordinary global memory.
pub const GALILEO_LOCATION_DEVICE: i32 = 0;
pub const GALILEO_LOCATION_ON_CHIP: i32 = 1;
/// The caller's host memory, of which the device has no copy.
pub const GALILEO_LOCATION_HOST: i32 = 2;

const _: () = assert!(
    Location::Device as i32 == GALILEO_LOCATION_DEVICE
        && Location::OnChip as i32 == GALILEO_LOCATION_ON_CHIP
        && Location::Host as i32 == GALILEO_LOCATION_HOST
);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_tensor_options {
    pub struct_size: usize,
    /// A GALILEO_ON_CHIP constant. By default GALILEO_ON_CHIP_NO.
    pub on_chip: i32,
    /// 1 to take the memory now. By default 0: most drivers take it, or fail to, at first use.
    pub eager: i32,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_tensor_options {
    const DEFAULT: Self =
        Self { struct_size: size_of::<Self>(), on_chip: GALILEO_ON_CHIP_NO, eager: 0 };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_options_init(
    options: *mut galileo_tensor_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// The layout of a tensor. Its arrays live as long as the tensor's handle.
#[repr(C)]
pub struct galileo_tensor_info {
    pub dtype: galileo_dtype,
    /// 1 if its elements lie in row-major order with no gaps.
    pub is_contiguous: i32,
    pub ndim: usize,
    pub shape: *const i64,
    /// In elements.
    pub strides: *const i64,
    /// Where its first element lies in its buffer, in elements.
    pub offset: i64,
    /// The number of elements.
    pub count: i64,
    /// A GALILEO_LOCATION constant.
    pub location: i32,
    /// 1 if it lies in memory of the caller's that must not be written.
    pub is_read_only: i32,
}

/// # Safety
/// `handle` is NULL or alive.
#[inline]
pub(crate) unsafe fn operand<'a>(name: &str, handle: *const galileo_tensor) -> Result<Operand<'a>> {
    // SAFETY: the caller's duty.
    Ok(match unsafe { required(name, handle) }? {
        galileo_tensor::Tensor(tensor) => Operand::Tensor(tensor),
        galileo_tensor::Scalar(scalar) => Operand::Scalar(*scalar),
    })
}

/// # Safety
/// `handle` is NULL or alive.
#[inline]
pub(crate) unsafe fn tensor<'a>(name: &str, handle: *const galileo_tensor) -> Result<&'a Tensor> {
    // SAFETY: the caller's duty.
    match unsafe { operand(name, handle) }? {
        Operand::Tensor(tensor) => Ok(tensor),
        _ => Err(Failure::new(
            GALILEO_ERROR_TYPE,
            format!("{name} is a wrapped scalar, and must be a tensor"),
        )),
    }
}

/// At least one tensor.
///
/// # Safety
/// `handles` is NULL or points at `count` handles, each NULL or alive.
pub(crate) unsafe fn list<'a>(
    count: usize,
    handles: *const *mut galileo_tensor,
) -> Result<Vec<&'a Tensor>> {
    if count == 0 {
        return Err(Failure::invalid("count is 0, and at least one tensor is needed".into()));
    }
    // SAFETY: the caller's duty.
    unsafe {
        required("tensors", handles)?;
        (0..count).map(|i| tensor("one of the tensors", *handles.add(i))).collect()
    }
}

/// Runs a call that makes a tensor.
///
/// # Safety
/// `out` is NULL or writable.
#[inline]
pub(crate) unsafe fn create(
    out: *mut *mut galileo_tensor,
    make: impl FnOnce() -> Result<Tensor>,
) -> galileo_status {
    // SAFETY: the caller's duty.
    unsafe { handle::create(out, || make().map(galileo_tensor::Tensor)) }
}

/// Runs a call that makes several tensors.
///
/// # Safety
/// `out` is NULL or has room for as many handles.
pub(crate) unsafe fn create_each<T: IntoIterator<Item = Tensor>>(
    out: *mut *mut galileo_tensor,
    make: impl FnOnce() -> Result<T>,
) -> galileo_status {
    guard(|| {
        if out.is_null() {
            return Err(Failure::null("out"));
        }
        for (i, tensor) in make()?.into_iter().enumerate() {
            // SAFETY: the caller's duty.
            unsafe { out.add(i).write(handle::share(galileo_tensor::Tensor(tensor))) };
        }
        Ok(())
    })
}

/// A row-major tensor of up to GALILEO_MAX_DIMS dimensions, whose contents are unspecified.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_new(
    context: *mut galileo_context,
    dtype: galileo_dtype,
    ndim: usize,
    shape: *const i64,
    options: *const galileo_tensor_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (context, given) = (&required("context", context)?.0, options::read(options)?);
            let mut options = TensorOptions::default();
            options.on_chip = known("options->on_chip", given.on_chip, |wish| match wish {
                GALILEO_ON_CHIP_NO => Some(OnChip::No),
                GALILEO_ON_CHIP_PREFER => Some(OnChip::Prefer),
                GALILEO_ON_CHIP_REQUIRE => Some(OnChip::Require),
                _ => None,
            })?;
            options.eager = flag("options->eager", given.eager)?;
            let dtype = known("dtype", dtype, DType::from_repr)?;
            Ok(Tensor::empty_with(context, dtype, sizes("shape", ndim, shape)?, &options)?)
        })
    }
}

/// Wraps a scalar as an operand of an elementwise op, in any context. It takes no device memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_from_scalar(
    scalar: galileo_scalar,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { handle::create(out, || scalar.get("scalar.kind").map(galileo_tensor::Scalar)) }
}

/// Fills in `*out`, whose size is `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_get_info(
    tensor: *const galileo_tensor,
    out: *mut galileo_tensor_info,
    size: usize,
) -> galileo_status {
    let describe = |tensor: &Tensor| galileo_tensor_info {
        dtype: tensor.dtype() as galileo_dtype,
        is_contiguous: tensor.is_contiguous().into(),
        ndim: tensor.ndim(),
        shape: tensor.shape().as_ptr().cast(),
        strides: tensor.strides().as_ptr().cast(),
        offset: tensor.offset() as i64,
        count: tensor.count() as i64,
        location: tensor.location() as i32,
        is_read_only: tensor.is_read_only().into(),
    };
    // SAFETY: the C contract.
    unsafe { options::fill(out, size, || self::tensor("tensor", tensor).map(describe)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_get_context(
    tensor: *const galileo_tensor,
    out: *mut *mut galileo_context,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            Ok(galileo_context(self::tensor("tensor", tensor)?.context().clone()))
        })
    }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_retain(tensor: *mut galileo_tensor) -> *mut galileo_tensor {
    // SAFETY: the C contract.
    unsafe { handle::retain(tensor) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_release(tensor: *mut galileo_tensor) {
    // SAFETY: the C contract.
    unsafe { handle::release(tensor) }
}
