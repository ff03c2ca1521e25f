//! Choosing elements by a condition or by index.

use crate::elementwise::galileo_elementwise_options;
use crate::options;
use crate::queue::{self, galileo_queue};
use crate::scalar::galileo_scalar;
use crate::status::{galileo_status, guard};
use crate::tensor::{create, galileo_tensor, list, operand, tensor};

/// `a` where `condition` is not zero and `b` elsewhere. Either may be a wrapped scalar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_where(
    queue: *mut galileo_queue,
    condition: *const galileo_tensor,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let condition = tensor("condition", condition)?;
            let (a, b) = (operand("a", a)?, operand("b", b)?);
            Ok(queue::or_default(queue, condition).where_(condition, a, b)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_where_into(
    queue: *mut galileo_queue,
    condition: *const galileo_tensor,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let condition = tensor("condition", condition)?;
        let (a, b) = (operand("a", a)?, operand("b", b)?);
        Ok(queue::or_default(queue, condition).where_into(condition, a, b, tensor("out", out)?)?)
    })
}

/// Sets the elements of `out` to `value` where the bool `mask`, broadcast to it, is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_masked_fill(
    queue: *mut galileo_queue,
    mask: *const galileo_tensor,
    value: galileo_scalar,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (mask, out) = (tensor("mask", mask)?, tensor("out", out)?);
        Ok(queue::or_default(queue, out).masked_fill(mask, value.get("value.kind")?, out)?)
    })
}

/// The elements of `x` at `indices` along `axis`, whose dimensions take that one's place. A
/// negative index counts from the end, and one out of range gives 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_take(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    indices: *const galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (x, indices) = (tensor("x", x)?, tensor("indices", indices)?);
            Ok(queue::or_default(queue, x).take(x, indices, axis as isize)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_take_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    indices: *const galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (x, indices) = (tensor("x", x)?, tensor("indices", indices)?);
        Ok(queue::or_default(queue, x).take_into(x, indices, axis as isize, tensor("out", out)?)?)
    })
}

/// For each line of `x` along `axis`, its elements at the same line of `indices`. The other
/// dimensions broadcast. Indices count as in galileo_take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_take_along_axis(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    indices: *const galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (x, indices) = (tensor("x", x)?, tensor("indices", indices)?);
            Ok(queue::or_default(queue, x).take_along_axis(x, indices, axis as isize)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_take_along_axis_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    indices: *const galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (x, indices) = (tensor("x", x)?, tensor("indices", indices)?);
        Ok(queue::or_default(queue, x).take_along_axis_into(
            x,
            indices,
            axis as isize,
            tensor("out", out)?,
        )?)
    })
}

/// The reverse of galileo_take: sets the elements of `out` at `indices` along `axis` to `values`,
/// which are broadcast to them and cast. An index out of range is skipped. Of the values for one
/// element, any may be the one that stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_put(
    queue: *mut galileo_queue,
    indices: *const galileo_tensor,
    values: *const galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (indices, values) = (tensor("indices", indices)?, tensor("values", values)?);
        let out = tensor("out", out)?;
        Ok(queue::or_default(queue, out).put(indices, values, axis as isize, out)?)
    })
}

/// As galileo_take, with `count` tensors of `indices`, one for each axis from `axis` on. They
/// broadcast together, and their shape takes the place of those axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_take_nd(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    count: usize,
    indices: *const *mut galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let (x, indices) = (tensor("x", x)?, list(count, indices)?);
            Ok(queue::or_default(queue, x).take_nd(x, &indices, axis as isize)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_take_nd_into(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    count: usize,
    indices: *const *mut galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (x, indices, out) = (tensor("x", x)?, list(count, indices)?, tensor("out", out)?);
        Ok(queue::or_default(queue, x).take_nd_into(x, &indices, axis as isize, out)?)
    })
}

/// As galileo_put, and the reverse of galileo_take_nd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_put_nd(
    queue: *mut galileo_queue,
    count: usize,
    indices: *const *mut galileo_tensor,
    values: *const galileo_tensor,
    axis: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let (indices, values) = (list(count, indices)?, tensor("values", values)?);
        let out = tensor("out", out)?;
        Ok(queue::or_default(queue, out).put_nd(&indices, values, axis as isize, out)?)
    })
}
