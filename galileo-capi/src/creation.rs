//! Tensors that are made on the device from a few numbers.

use galileo::DType;

use crate::arguments::{flag, known, required, size};
use crate::dtype::galileo_dtype;
use crate::elementwise::galileo_elementwise_options;
use crate::options;
use crate::queue::{self, galileo_queue};
use crate::scalar::galileo_scalar;
use crate::status::{galileo_status, guard};
use crate::tensor::{create, galileo_tensor, tensor};

/// Sets every element of `out` to `value`. A bool takes whether it is not zero, and an integer
/// takes a float without its fraction. One that then does not fit the type is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fill(
    queue: *mut galileo_queue,
    value: galileo_scalar,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let out = tensor("out", out)?;
        Ok(queue::or_default(queue, out).fill(value.get("value.kind")?, out)?)
    })
}

/// start, start + step and so on, up to but not including `stop`. For an integer type all three
/// must be integers, and each result must fit. `queue` names the context, so it cannot be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_arange(
    queue: *mut galileo_queue,
    start: galileo_scalar,
    stop: galileo_scalar,
    step: galileo_scalar,
    dtype: galileo_dtype,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let dtype = known("dtype", dtype, DType::from_repr)?;
            let (start, stop) = (start.get("start.kind")?, stop.get("stop.kind")?);
            Ok(required("queue", queue)?.0.arange(start, stop, step.get("step.kind")?, dtype)?)
        })
    }
}

/// As galileo_arange, in the type of `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_arange_into(
    queue: *mut galileo_queue,
    start: galileo_scalar,
    stop: galileo_scalar,
    step: galileo_scalar,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let out = tensor("out", out)?;
        let (start, stop) = (start.get("start.kind")?, stop.get("stop.kind")?);
        Ok(queue::or_default(queue, out).arange_into(start, stop, step.get("step.kind")?, out)?)
    })
}

/// `count` evenly spaced floats from `start`. The last is `stop` if `endpoint` is 1, and one step
/// short of it if that is 0. `queue` cannot be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_linspace(
    queue: *mut galileo_queue,
    start: galileo_scalar,
    stop: galileo_scalar,
    count: i64,
    endpoint: i32,
    dtype: galileo_dtype,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let dtype = known("dtype", dtype, DType::from_repr)?;
            let (start, stop) = (start.get("start.kind")?, stop.get("stop.kind")?);
            let endpoint = flag("endpoint", endpoint)?;
            Ok(required("queue", queue)?.0.linspace(
                start,
                stop,
                size("count", count)?,
                endpoint,
                dtype,
            )?)
        })
    }
}

/// As galileo_linspace, with the type and length of `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_linspace_into(
    queue: *mut galileo_queue,
    start: galileo_scalar,
    stop: galileo_scalar,
    endpoint: i32,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let out = tensor("out", out)?;
        let (start, stop) = (start.get("start.kind")?, stop.get("stop.kind")?);
        let endpoint = flag("endpoint", endpoint)?;
        Ok(queue::or_default(queue, out).linspace_into(start, stop, endpoint, out)?)
    })
}

/// A matrix of zeros, with ones on the diagonal that starts `k` columns to the right. `queue`
/// cannot be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_eye(
    queue: *mut galileo_queue,
    rows: i64,
    columns: i64,
    k: i64,
    dtype: galileo_dtype,
    options: *const galileo_elementwise_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            options::read(options)?;
            let dtype = known("dtype", dtype, DType::from_repr)?;
            Ok(required("queue", queue)?.0.eye(
                size("rows", rows)?,
                size("columns", columns)?,
                k as isize,
                dtype,
            )?)
        })
    }
}

/// As galileo_eye, with the type and shape of `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_eye_into(
    queue: *mut galileo_queue,
    k: i64,
    options: *const galileo_elementwise_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        options::read(options)?;
        let out = tensor("out", out)?;
        Ok(queue::or_default(queue, out).eye_into(k as isize, out)?)
    })
}
