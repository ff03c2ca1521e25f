//! Matrix products.

use galileo::MatmulOptions;

use crate::options::{self, Options};
use crate::queue::{self, galileo_queue};
use crate::scalar::{GALILEO_SCALAR_I64, galileo_scalar};
use crate::status::{Result, galileo_status, guard};
use crate::tensor::{create, galileo_tensor, tensor};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_matmul_options {
    pub struct_size: usize,
    /// The factor of the product. By default 1.
    pub alpha: galileo_scalar,
    /// The factor of what `out` holds, for galileo_matmul_into. By default 0: `out` is not read.
    pub beta: galileo_scalar,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_matmul_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        alpha: galileo_scalar::of_bits(GALILEO_SCALAR_I64, 1),
        beta: galileo_scalar::of_bits(GALILEO_SCALAR_I64, 0),
    };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_matmul_options_init(
    options: *mut galileo_matmul_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// # Safety
/// The C contract holds for `given`.
unsafe fn convert(given: *const galileo_matmul_options) -> Result<MatmulOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let (alpha, beta) =
        (given.alpha.get("options->alpha.kind")?, given.beta.get("options->beta.kind")?);
    Ok(MatmulOptions::default().alpha(alpha).beta(beta))
}

/// alpha * a @ b, with NumPy's rules for vectors, batches and promotion, at any strides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_matmul(
    queue: *mut galileo_queue,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    options: *const galileo_matmul_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (a, b) = (tensor("a", a)?, tensor("b", b)?);
            Ok(queue::or_default(queue, a).matmul(a, b, &convert(options)?)?)
        })
    }
}

/// out = alpha * a @ b + beta * out
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_matmul_into(
    queue: *mut galileo_queue,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    options: *const galileo_matmul_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (a, b) = (tensor("a", a)?, tensor("b", b)?);
        Ok(queue::or_default(queue, a).matmul_into(
            a,
            b,
            &convert(options)?,
            tensor("out", out)?,
        )?)
    })
}
