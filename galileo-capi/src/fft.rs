//! Fourier transforms.

use std::ptr::null;

use galileo::{FftKind, FftNorm, FftOptions};

use crate::arguments::{known, per_dimension, sizes};
use crate::options::{self, Options};
use crate::queue::{self, galileo_queue};
use crate::status::{Failure, Result, galileo_status, guard};
use crate::tensor::{create, galileo_tensor, tensor};

/// One of the GALILEO_FFT constants.
pub type galileo_fft_kind = i32;

/// X[k] = sum of x[j] exp(-2 pi i j k / n), in natural order.
pub const GALILEO_FFT_FORWARD: galileo_fft_kind = 1;
/// The same with +2 pi i.
pub const GALILEO_FFT_INVERSE: galileo_fft_kind = 2;
/// The first n / 2 + 1 bins of the forward transform of real numbers.
pub const GALILEO_FFT_REAL_FORWARD: galileo_fft_kind = 3;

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
    /// How many axes to transform. By default 1; any other number is unsupported.
    pub rank: u32,
    /// `rank` axes, or NULL for the last ones.
    pub axes: *const i64,
    /// `rank` lengths to which those are cut or padded with zeros, or NULL for their own.
    pub lengths: *const i64,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_fft_options {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        norm: GALILEO_NORM_BACKWARD,
        rank: 1,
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
unsafe fn convert(given: *const galileo_fft_options) -> Result<FftOptions> {
    // SAFETY: the caller's duty.
    let given = unsafe { options::read(given) }?;
    let rank = given.rank as usize;
    if rank > galileo::MAX_DIMS {
        return Err(Failure::invalid(format!(
            "options->rank is {rank}, more than any tensor's dimensions"
        )));
    }
    let mut options =
        FftOptions::default().norm(known("options->norm", given.norm, FftNorm::from_repr)?);
    if !given.axes.is_null() {
        // SAFETY: the caller's duty.
        options.axes = Some(unsafe { per_dimension("options->axes", rank, given.axes) }?.to_vec());
    } else if rank != 1 {
        options.axes = Some((-(rank as isize)..0).collect());
    }
    if !given.lengths.is_null() {
        // SAFETY: the caller's duty.
        options.lengths = Some(unsafe { sizes("options->lengths", rank, given.lengths) }?.to_vec());
    }
    Ok(options)
}

/// The discrete Fourier transform of `x` along one axis; all other axes are a batch. The length
/// must be a power of two up to 4096.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft(
    queue: *mut galileo_queue,
    kind: galileo_fft_kind,
    x: *const galileo_tensor,
    options: *const galileo_fft_options,
    out: *mut *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        create(out, || {
            let (kind, x) = (known("kind", kind, FftKind::from_repr)?, tensor("x", x)?);
            Ok(queue::or_default(queue, x).fft(kind, x, &convert(options)?)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_fft_into(
    queue: *mut galileo_queue,
    kind: galileo_fft_kind,
    x: *const galileo_tensor,
    options: *const galileo_fft_options,
    out: *mut galileo_tensor,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (kind, x) = (known("kind", kind, FftKind::from_repr)?, tensor("x", x)?);
        Ok(queue::or_default(queue, x).fft_into(
            kind,
            x,
            &convert(options)?,
            tensor("out", out)?,
        )?)
    })
}
