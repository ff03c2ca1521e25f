//! The options of matrix products, and the norms of matrices.

use galileo::{MatmulOptions, MatrixNorm, Precision};

use crate::boundary::arguments::{flag, known};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Result, galileo_status};
use crate::types::dtype::{galileo_dtype, optional_dtype};
use crate::types::scalar::{GALILEO_SCALAR_I64, galileo_scalar};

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

/// One of the GALILEO_MATRIX_NORM constants.
pub type galileo_matrix_norm_kind = i32;

/// The square root of the sum of the elements' squared sizes.
pub const GALILEO_MATRIX_NORM_FROBENIUS: galileo_matrix_norm_kind = 1;
/// The greatest sum of sizes in a column: order 1.
pub const GALILEO_MATRIX_NORM_MAX_COLUMN_SUM: galileo_matrix_norm_kind = 2;
/// The least such sum: order -1.
pub const GALILEO_MATRIX_NORM_MIN_COLUMN_SUM: galileo_matrix_norm_kind = 3;
/// The greatest sum of sizes in a row: order infinity.
pub const GALILEO_MATRIX_NORM_MAX_ROW_SUM: galileo_matrix_norm_kind = 4;
/// The least such sum: order minus infinity.
pub const GALILEO_MATRIX_NORM_MIN_ROW_SUM: galileo_matrix_norm_kind = 5;
/// The greatest singular value: order 2.
pub const GALILEO_MATRIX_NORM_MAX_SINGULAR_VALUE: galileo_matrix_norm_kind = 6;
/// The least: order -2.
pub const GALILEO_MATRIX_NORM_MIN_SINGULAR_VALUE: galileo_matrix_norm_kind = 7;
/// The sum of the singular values.
pub const GALILEO_MATRIX_NORM_NUCLEAR: galileo_matrix_norm_kind = 8;

const _: () = assert!(
    MatrixNorm::Frobenius as i32 == GALILEO_MATRIX_NORM_FROBENIUS
        && MatrixNorm::MaxColumnSum as i32 == GALILEO_MATRIX_NORM_MAX_COLUMN_SUM
        && MatrixNorm::MinColumnSum as i32 == GALILEO_MATRIX_NORM_MIN_COLUMN_SUM
        && MatrixNorm::MaxRowSum as i32 == GALILEO_MATRIX_NORM_MAX_ROW_SUM
        && MatrixNorm::MinRowSum as i32 == GALILEO_MATRIX_NORM_MIN_ROW_SUM
        && MatrixNorm::MaxSingularValue as i32 == GALILEO_MATRIX_NORM_MAX_SINGULAR_VALUE
        && MatrixNorm::MinSingularValue as i32 == GALILEO_MATRIX_NORM_MIN_SINGULAR_VALUE
        && MatrixNorm::Nuclear as i32 == GALILEO_MATRIX_NORM_NUCLEAR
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
pub(crate) unsafe fn convert(given: *const galileo_matmul_options) -> Result<MatmulOptions> {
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
