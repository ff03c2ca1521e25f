//! Unary and binary ops, clip, casts and copies.

use galileo::{BinaryOp, DType, Operand, Tensor, UnaryOp};

use crate::arguments::known;
use crate::dtype::galileo_dtype;
use crate::options::{self, Options};
use crate::queue::{self, galileo_queue};
use crate::status::{Failure, GALILEO_ERROR_TYPE, Result, galileo_status, guard};
use crate::tensor::{create, galileo_tensor, operand, tensor};

/// One of the GALILEO_UNARY constants.
pub type galileo_unary_op = i32;

/// One of the GALILEO_BINARY constants.
pub type galileo_binary_op = i32;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_elementwise_options {
    pub struct_size: usize,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_elementwise_options {
    const DEFAULT: Self = Self { struct_size: size_of::<Self>() };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_elementwise_options_init(
    options: *mut galileo_elementwise_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

#[inline]
fn first_tensor<'a>(a: Operand<'a>, b: Operand<'a>) -> Result<&'a Tensor> {
    match (a, b) {
        (Operand::Tensor(tensor), _) | (_, Operand::Tensor(tensor)) => Ok(tensor),
        _ => Err(Failure::new(
            GALILEO_ERROR_TYPE,
            "a and b are both scalars; one must be a tensor".into(),
        )),
    }
}

/// `op` of each element of `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_unary(
    queue: *mut galileo_queue,
    op: galileo_unary_op,
    x: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (op, x) = (known("op", op, UnaryOp::from_repr)?, tensor("x", x)?);
            Ok(queue::or_default(queue, x).unary(op, x)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_unary_into(
    queue: *mut galileo_queue,
    op: galileo_unary_op,
    x: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (op, x) = (known("op", op, UnaryOp::from_repr)?, tensor("x", x)?);
        Ok(queue::or_default(queue, x).unary_into(op, x, tensor("out", out)?)?)
    })
}

/// `op` of each pair of elements, with NumPy's broadcasting and promotion. One operand may be a
/// wrapped scalar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_binary(
    queue: *mut galileo_queue,
    op: galileo_binary_op,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (op, a, b) =
                (known("op", op, BinaryOp::from_repr)?, operand("a", a)?, operand("b", b)?);
            Ok(queue::or_default(queue, first_tensor(a, b)?).binary(op, a, b)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_binary_into(
    queue: *mut galileo_queue,
    op: galileo_binary_op,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (op, a, b) =
            (known("op", op, BinaryOp::from_repr)?, operand("a", a)?, operand("b", b)?);
        Ok(queue::or_default(queue, first_tensor(a, b)?).binary_into(
            op,
            a,
            b,
            tensor("out", out)?,
        )?)
    })
}

/// A row-major copy of `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_copy(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let x = tensor("x", x)?;
            Ok(queue::or_default(queue, x).copy(x)?)
        })
    }
}

/// A row-major copy of `x` in `dtype`. Floats become integers by truncating, saturate at the ends
/// of the range, and give 0 for NaN. Integers wrap. A complex number becomes a real one by losing
/// its imaginary part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_cast(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    dtype: galileo_dtype,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let x = tensor("x", x)?;
            Ok(queue::or_default(queue, x).cast(x, known("dtype", dtype, DType::from_repr)?)?)
        })
    }
}

/// Copies `x` to `out`, broadcasting it and making any cast that galileo_cast makes. A wrapped
/// scalar fills `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_cast_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let out = tensor("out", out)?;
        Ok(queue::or_default(queue, out).cast_into(operand("x", x)?, out)?)
    })
}

/// `x` raised to at least `min` and then lowered to at most `max`. Each bound may be a wrapped
/// scalar, or NULL for none. The result has the type of `x`, unless a bound is of a higher kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_clip(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    min: *const galileo_tensor,
    max: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (x, min, max) =
                (tensor("x", x)?, operand("min", min).ok(), operand("max", max).ok());
            Ok(queue::or_default(queue, x).clip(x, min, max)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_clip_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    min: *const galileo_tensor,
    max: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (x, min, max) = (tensor("x", x)?, operand("min", min).ok(), operand("max", max).ok());
        Ok(queue::or_default(queue, x).clip_into(x, min, max, tensor("out", out)?)?)
    })
}

/// Complex64 numbers, in one launch, from I/Q samples of any real type that alternate along the
/// last axis. Each part is (sample - offset) * scale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_iq_to_complex(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    offset: f64,
    scale: f64,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let x = tensor("x", x)?;
            Ok(queue::or_default(queue, x).iq_to_complex(x, offset, scale)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_iq_to_complex_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    offset: f64,
    scale: f64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let x = tensor("x", x)?;
        Ok(queue::or_default(queue, x).iq_to_complex_into(x, offset, scale, tensor("out", out)?)?)
    })
}
