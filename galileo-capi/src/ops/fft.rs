//! The constants, options and fast lengths of Fourier transforms.

use std::ptr::null;

use galileo::{FftKind, FftNorm, FftOptions};

use crate::boundary::arguments::{flag, known, per_dimension, size, store};
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Failure, Result, galileo_status};

/// One of the GALILEO_FFT constants.
pub type galileo_fft_kind = i32;

/// X[k] = sum of x[j] exp(-2 pi i j k / n), in natural order.
pub const GALILEO_FFT_FORWARD: galileo_fft_kind = 1;
/// The same with +2 pi i.
pub const GALILEO_FFT_INVERSE: galileo_fft_kind = 2;
/// The first n / 2 + 1 bins of the forward transform of real numbers.
pub const GALILEO_FFT_REAL_FORWARD: galileo_fft_kind = 3;
/// The n real numbers that have those bins. By default n is twice one less than the bins.
pub const GALILEO_FFT_REAL_INVERSE: galileo_fft_kind = 4;
/// The real spectrum of a Hermitian signal, from its first n / 2 + 1 samples.
pub const GALILEO_FFT_HERMITIAN_FORWARD: galileo_fft_kind = 5;
/// Those samples, from the spectrum.
pub const GALILEO_FFT_HERMITIAN_INVERSE: galileo_fft_kind = 6;

/// Scale the inverse transform by 1 / n.
pub const GALILEO_NORM_BACKWARD: i32 = 0;
/// Scale both directions by 1 / sqrt(n).
pub const GALILEO_NORM_ORTHO: i32 = 1;
/// Scale the forward transform by 1 / n.
pub const GALILEO_NORM_FORWARD: i32 = 2;

// The Rust enums have the same numbers.
const _: () = assert!(
    FftKind::Forward as i32 == GALILEO_FFT_FORWARD
        && FftKind::Inverse as i32 == GALILEO_FFT_INVERSE
        && FftKind::RealForward as i32 == GALILEO_FFT_REAL_FORWARD
        && FftKind::RealInverse as i32 == GALILEO_FFT_REAL_INVERSE
        && FftKind::HermitianForward as i32 == GALILEO_FFT_HERMITIAN_FORWARD
        && FftKind::HermitianInverse as i32 == GALILEO_FFT_HERMITIAN_INVERSE
        && FftNorm::Backward as i32 == GALILEO_NORM_BACKWARD
        && FftNorm::Ortho as i32 == GALILEO_NORM_ORTHO
        && FftNorm::Forward as i32 == GALILEO_NORM_FORWARD
);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_fft_options {
    pub struct_size: usize,
    /// A GALILEO_NORM constant. By default GALILEO_NORM_BACKWARD.
    pub norm: i32,
    /// How many axes to transform. By default 1.
    pub axis_count: u32,
    /// `axis_count` axes, or NULL for the last ones. Of a real transform, the last is the real one.
    pub axes: *const i64,
    /// The length of the transform along each, at most 2^29, to which the input is cut or padded
    /// with zeros; -1 is the size of the input. NULL, the default, leaves all to the input.
    pub lengths: *const i64,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_fft_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        norm: GALILEO_NORM_BACKWARD,
        axis_count: 1,
        axes: null(),
        lengths: null(),
    };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_options_init(
    options: *mut galileo_fft_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// # Safety
/// The C contract holds for `given`.
pub(crate) unsafe fn convert(given: *const galileo_fft_options) -> Result<FftOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let axis_count = given.axis_count as usize;
    if axis_count > galileo::MAX_DIMS {
        return Err(Failure::invalid(format!(
            "options->axis_count is {axis_count}, more than any tensor's dimensions"
        )));
    }
    let mut options =
        FftOptions::default().norm(known("options->norm", given.norm, FftNorm::from_repr)?);
    if !given.axes.is_null() {
        // SAFETY: the caller's duty.
        options.axes =
            Some(unsafe { per_dimension("options->axes", axis_count, given.axes) }?.to_vec());
    } else if axis_count != 1 {
        options.axes = Some((-(axis_count as isize)..0).collect());
    }
    if !given.lengths.is_null() {
        // SAFETY: the caller's duty.
        let lengths = unsafe { per_dimension("options->lengths", axis_count, given.lengths) }?;
        let lengths = lengths.iter().map(|&length| match length {
            -1 => Ok(FftOptions::WHOLE),
            _ => size("the length of an fft", length as i64),
        });
        options.lengths = Some(lengths.collect::<Result<_>>()?);
    }
    Ok(options)
}

/// Stores the least length from `target` on that transforms quickly. Its prime factors are at most
/// 11, or at most 5 if `is_real` is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_next_fast_len(
    target: i64,
    is_real: i32,
    out: *mut i64,
) -> galileo_status {
    let find =
        || Ok(galileo::next_fast_len(size("target", target)?, flag("is_real", is_real)?)? as i64);
    // SAFETY: the C contract.
    unsafe { store(out, find) }
}
