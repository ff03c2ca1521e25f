//! Plans for Fourier transforms that the caller holds.

use galileo::{DType, FftKind, FftPlan};

use crate::boundary::arguments::{known, required, sizes};
use crate::boundary::handle;
use crate::boundary::options;
use crate::boundary::status::galileo_status;
use crate::ops::fft::{convert, galileo_fft_kind, galileo_fft_options};
use crate::runtime::queue::galileo_queue;
use crate::types::dtype::galileo_dtype;

/// A transform of one type and shape, with its tables on the device whatever the caches forget.
pub struct galileo_fft_plan(pub(crate) FftPlan);

/// `result_shape` stays valid as long as the plan does.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_fft_plan_info {
    /// The temporary device memory that a call takes from the pool, for row-major tensors that lie
    /// apart.
    pub scratch_bytes: u64,
    /// The same when the output starts where the input does.
    pub in_place_scratch_bytes: u64,
    pub result_ndim: usize,
    pub result_shape: *const i64,
    pub result_dtype: galileo_dtype,
    pub reserved: i32,
}

/// Plans galileo_fft for inputs of `dtype` and `shape`, on the context of `queue`, which may not be
/// NULL, and loads what it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_plan_new(
    queue: *mut galileo_queue,
    kind: galileo_fft_kind,
    dtype: galileo_dtype,
    ndim: usize,
    shape: *const i64,
    options: *const galileo_fft_options,
    out: *mut *mut galileo_fft_plan,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let kind = known("kind", kind, FftKind::from_repr)?;
            let (dtype, shape) =
                (known("dtype", dtype, DType::from_repr)?, sizes("shape", ndim, shape)?);
            let plan =
                required("queue", queue)?.0.fft_plan(kind, dtype, shape, &convert(options)?)?;
            Ok(galileo_fft_plan(plan))
        })
    }
}

/// Fills in `*out`, whose size is `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_plan_get_info(
    plan: *const galileo_fft_plan,
    out: *mut galileo_fft_plan_info,
    size: usize,
) -> galileo_status {
    let describe = |galileo_fft_plan(plan): &galileo_fft_plan| galileo_fft_plan_info {
        scratch_bytes: plan.scratch_bytes(false) as u64,
        in_place_scratch_bytes: plan.scratch_bytes(true) as u64,
        result_ndim: plan.result_shape().len(),
        result_shape: plan.result_shape().as_ptr().cast(),
        result_dtype: plan.result_dtype() as galileo_dtype,
        reserved: 0,
    };
    // SAFETY: the C contract.
    unsafe { options::fill(out, size, || required("plan", plan).map(describe)) }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_plan_retain(
    plan: *mut galileo_fft_plan,
) -> *mut galileo_fft_plan {
    // SAFETY: the C contract.
    unsafe { handle::retain(plan) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_plan_release(plan: *mut galileo_fft_plan) {
    // SAFETY: the C contract.
    unsafe { handle::release(plan) }
}
