//! Matrix products.

use galileo::{MatmulOptions, Precision};

use crate::arguments::{flag, known, per_dimension};
use crate::dtype::{galileo_dtype, optional_dtype};
use crate::options::{self, Options};
use crate::queue::{self, galileo_queue};
use crate::scalar::{GALILEO_SCALAR_I64, galileo_scalar};
use crate::status::{Result, galileo_status, guard};
use crate::tensor::{create, galileo_tensor, tensor};

/// IEEE f32 multiply-adds.
pub const GALILEO_PRECISION_DEFAULT: i32 = 0;
/// One pass on tensor cores, with the inputs rounded to 11 significant bits.
pub const GALILEO_PRECISION_TF32: i32 = 1;
/// Three passes on tensor cores, with errors like the default's. An infinite input gives NaN.
pub const GALILEO_PRECISION_SPLIT: i32 = 2;

// The Rust enum has the same numbers.
const _: () = assert!(
    Precision::Default as i32 == GALILEO_PRECISION_DEFAULT
        && Precision::Tf32 as i32 == GALILEO_PRECISION_TF32
        && Precision::Split as i32 == GALILEO_PRECISION_SPLIT
);

/// For galileo_matmul, galileo_vecdot and galileo_tensordot.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_matmul_options {
    pub struct_size: usize,
    /// The factor of the product. By default 1.
    pub alpha: galileo_scalar,
    /// The factor of what `out` holds, for the _into forms. By default 0: `out` is not read.
    pub beta: galileo_scalar,
    /// A GALILEO_PRECISION constant: the arithmetic that f32 and complex64 may use. A device that
    /// lacks it uses the default.
    pub precision: i32,
    /// The type of the product, which is as if both inputs were cast to it. By default 0, for the
    /// type that they promote to. f32 for 16-bit floats, and i32 for i8, need no cast.
    pub dtype: galileo_dtype,
    /// 1 if `a` is conjugated first.
    pub conjugate_a: i32,
    /// 1 if `b` is conjugated first.
    pub conjugate_b: i32,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_matmul_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        alpha: galileo_scalar::of_bits(GALILEO_SCALAR_I64, 1),
        beta: galileo_scalar::of_bits(GALILEO_SCALAR_I64, 0),
        precision: GALILEO_PRECISION_DEFAULT,
        dtype: 0,
        conjugate_a: 0,
        conjugate_b: 0,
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
    let mut options = MatmulOptions::default().alpha(alpha).beta(beta);
    options.precision = known("options->precision", given.precision, Precision::from_repr)?;
    options.dtype = optional_dtype(given.dtype)?;
    options.conjugate_a = flag("options->conjugate_a", given.conjugate_a)?;
    options.conjugate_b = flag("options->conjugate_b", given.conjugate_b)?;
    Ok(options)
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

/// out = alpha * a @ b + beta * out. If `out` is wider than inputs of 16-bit floats or i8, it gets
/// their sums before they are narrowed.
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

/// The sums of conj(a) * b along `axis` of each. Their other axes broadcast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_vecdot(
    queue: *mut galileo_queue,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    axis: i64,
    options: *const galileo_matmul_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (a, b) = (tensor("a", a)?, tensor("b", b)?);
            Ok(queue::or_default(queue, a).vecdot(a, b, axis as isize, &convert(options)?)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_vecdot_into(
    queue: *mut galileo_queue,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    axis: i64,
    options: *const galileo_matmul_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (a, b, out) = (tensor("a", a)?, tensor("b", b)?, tensor("out", out)?);
        Ok(queue::or_default(queue, a).vecdot_into(a, b, axis as isize, &convert(options)?, out)?)
    })
}

/// The sums of a * b over `axis_count` pairs of their axes. The result has the other axes of `a`,
/// then those of `b`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensordot(
    queue: *mut galileo_queue,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    axis_count: usize,
    a_axes: *const i64,
    b_axes: *const i64,
    options: *const galileo_matmul_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (a, b) = (tensor("a", a)?, tensor("b", b)?);
            let axes = paired_axes(axis_count, a_axes, b_axes)?;
            Ok(queue::or_default(queue, a).tensordot(a, b, axes, &convert(options)?)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensordot_into(
    queue: *mut galileo_queue,
    a: *const galileo_tensor,
    b: *const galileo_tensor,
    axis_count: usize,
    a_axes: *const i64,
    b_axes: *const i64,
    options: *const galileo_matmul_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (a, b, out) = (tensor("a", a)?, tensor("b", b)?, tensor("out", out)?);
        let axes = paired_axes(axis_count, a_axes, b_axes)?;
        Ok(queue::or_default(queue, a).tensordot_into(a, b, axes, &convert(options)?, out)?)
    })
}

/// # Safety
/// Each pointer is NULL or points at `count` integers.
unsafe fn paired_axes<'a>(count: usize, a: *const i64, b: *const i64) -> Result<[&'a [isize]; 2]> {
    // SAFETY: the caller's duty.
    unsafe { Ok([per_dimension("a_axes", count, a)?, per_dimension("b_axes", count, b)?]) }
}
