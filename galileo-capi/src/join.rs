//! Tensors that are put together from pieces: concat, stack, roll and pad.

use galileo::{PadMode, Tensor};

use crate::arguments::{known, optional_axes, per_dimension, sizes};
use crate::elementwise::galileo_elementwise_options;
use crate::options;
use crate::queue::{self, galileo_queue};
use crate::scalar::galileo_scalar;
use crate::status::{Result, galileo_status, guard};
use crate::tensor::{create, galileo_tensor, list, tensor};

/// As the axis of galileo_concat: the elements in row-major order, in one dimension.
pub const GALILEO_AXIS_FLAT: i64 = 0x7fffffffffffffff;

/// One of the GALILEO_PAD constants.
pub type galileo_pad_mode = i32;

/// One number.
pub const GALILEO_PAD_CONSTANT: galileo_pad_mode = 1;
/// The mirror image, in which the edge is not repeated: 3 2 | 1 2 3 | 2 1.
pub const GALILEO_PAD_REFLECT: galileo_pad_mode = 2;
/// The other end: 2 3 | 1 2 3 | 1 2.
pub const GALILEO_PAD_WRAP: galileo_pad_mode = 3;

/// # Safety
/// `before` and `after` are NULL or have one integer for each dimension of `x`.
unsafe fn widths(x: &Tensor, before: *const i64, after: *const i64) -> Result<Vec<[usize; 2]>> {
    // SAFETY: the caller's duty.
    let (before, after) =
        unsafe { (sizes("before", x.ndim(), before)?, sizes("after", x.ndim(), after)?) };
    Ok(before.iter().zip(after).map(|(&before, &after)| [before, after]).collect())
}

fn padding(mode: galileo_pad_mode, value: galileo_scalar) -> Result<PadMode> {
    match mode {
        GALILEO_PAD_CONSTANT => value.get("value.kind").map(PadMode::Constant),
        GALILEO_PAD_REFLECT => Ok(PadMode::Reflect),
        _ => known("mode", mode, |mode| (mode == GALILEO_PAD_WRAP).then_some(PadMode::Wrap)),
    }
}

/// `count` tensors one after another along `axis`, in their promoted type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_concat(
    queue: *mut galileo_queue,
    count: usize,
    tensors: *const *mut galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let tensors = list(count, tensors)?;
            let axis = (axis != GALILEO_AXIS_FLAT).then_some(axis as isize);
            Ok(queue::or_default(queue, tensors[0]).concat(&tensors, axis)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_concat_into(
    queue: *mut galileo_queue,
    count: usize,
    tensors: *const *mut galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let tensors = list(count, tensors)?;
        let axis = (axis != GALILEO_AXIS_FLAT).then_some(axis as isize);
        Ok(queue::or_default(queue, tensors[0]).concat_into(&tensors, axis, tensor("out", out)?)?)
    })
}

/// `count` tensors of one shape along a new `axis`, in their promoted type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_stack(
    queue: *mut galileo_queue,
    count: usize,
    tensors: *const *mut galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let tensors = list(count, tensors)?;
            Ok(queue::or_default(queue, tensors[0]).stack(&tensors, axis as isize)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_stack_into(
    queue: *mut galileo_queue,
    count: usize,
    tensors: *const *mut galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let tensors = list(count, tensors)?;
        Ok(queue::or_default(queue, tensors[0]).stack_into(
            &tensors,
            axis as isize,
            tensor("out", out)?,
        )?)
    })
}

/// `x` moved on by each of `count` shifts along the same one of `axes`; what falls off the end
/// comes back at the start. With one shift and NULL axes, `x` rolls in row-major order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_roll(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    count: usize,
    shifts: *const i64,
    axes: *const i64,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (x, shifts) = (tensor("x", x)?, per_dimension("shifts", count, shifts)?);
            let axes = optional_axes("axes", count, axes)?;
            Ok(queue::or_default(queue, x).roll(x, shifts, axes)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_roll_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    count: usize,
    shifts: *const i64,
    axes: *const i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (x, shifts) = (tensor("x", x)?, per_dimension("shifts", count, shifts)?);
        let axes = optional_axes("axes", count, axes)?;
        Ok(queue::or_default(queue, x).roll_into(x, shifts, axes, tensor("out", out)?)?)
    })
}

/// `x` with `before[d]` and `after[d]` more elements in each dimension `d`. Only
/// GALILEO_PAD_CONSTANT reads `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_pad(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    before: *const i64,
    after: *const i64,
    mode: galileo_pad_mode,
    value: galileo_scalar,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let x = tensor("x", x)?;
            let (widths, mode) = (widths(x, before, after)?, padding(mode, value)?);
            Ok(queue::or_default(queue, x).pad(x, &widths, mode)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_pad_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    before: *const i64,
    after: *const i64,
    mode: galileo_pad_mode,
    value: galileo_scalar,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let x = tensor("x", x)?;
        let (widths, mode) = (widths(x, before, after)?, padding(mode, value)?);
        Ok(queue::or_default(queue, x).pad_into(x, &widths, mode, tensor("out", out)?)?)
    })
}
