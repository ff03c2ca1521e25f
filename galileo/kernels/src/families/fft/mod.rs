//! The FFT kernels. Each is a program of its own, so that a first call loads only what it runs.

mod arguments;
mod banks;
mod factors;
mod fixed;
mod source;

use std::f64::consts::FRAC_PI_2;
use std::fmt;

pub use arguments::{CONJUGATED, Form, Job, LINE_DIMS, Lines, MAX_PASSES, Pass, Port, Sharing};
pub use factors::{PRIMES, balanced, is_smooth, next_product, rough_part};
pub use fixed::{Fixed, Role, Shape};
use num_complex::Complex;

use crate::arguments::Layout;
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, KernelVariant, Target};

/// The types that transforms compute in.
pub const TYPES: &[DType] = &[DType::Complex64, DType::Complex128];

/// The local memory of [`Variant::AnyLarge`]: two groups fit on a multiprocessor.
pub const LARGE_LOCAL_BYTES: usize = 112 << 10;

/// The largest radix of [`Variant::AnyWide`].
pub const WIDE_RADIX: usize = 25;

/// One of the eight cosine and sine transforms, without its scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cosine {
    /// From 1 to 4.
    pub kind: usize,
    /// Whether it has sines in place of cosines.
    pub is_sine: bool,
    /// Whether the first or last number is weighted so that the matrix is orthogonal.
    pub is_orthogonal: bool,
}

/// An FFT kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Follows a schedule, for any smooth length that fits in local memory.
    Any,
    /// The same with radices up to [`WIDE_RADIX`], which save a pass and need more registers.
    AnyWide,
    /// The same with [`Features::LARGE_LOCAL`], and those radices where there is [`Self::AnyWide`].
    AnyLarge,
    /// Finishes a long transform of real samples.
    Unfold,
    /// Writes the tables of Bluestein's algorithm.
    Chirp,
    /// A GPU kernel for one length.
    Fixed(Fixed),
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::AnyWide => f.write_str("any_wide"),
            Self::AnyLarge => f.write_str("any_large"),
            Self::Unfold => f.write_str("unfold"),
            Self::Chirp => f.write_str("chirp"),
            Self::Fixed(Fixed { role, points }) => write!(f, "{role}_{points}"),
        }
    }
}

impl Family for Variant {
    type Group = Self;

    const ARGUMENTS: &[Layout] =
        &[Port::LAYOUT, Lines::LAYOUT, Sharing::LAYOUT, Pass::LAYOUT, Job::LAYOUT];

    fn programs() -> impl Iterator<Item = (Self, DType)> {
        TYPES.iter().flat_map(|&dtype| {
            let general = [Self::Any, Self::AnyWide, Self::AnyLarge, Self::Unfold, Self::Chirp];
            general.into_iter().chain(Fixed::all().map(Self::Fixed)).map(move |each| (each, dtype))
        })
    }

    fn group(self) -> Self {
        self
    }

    fn kernel_name(self, _: DType) -> String {
        format!("fft_{self}")
    }

    fn program_name(variant: Self, dtype: DType) -> String {
        format!("fft_{dtype}_{variant}")
    }

    fn selector(_: Self) -> &'static str {
        "fft"
    }

    fn serves(_: Self, dtype: DType, wanted: DType) -> bool {
        dtype.part() == wanted.part()
    }

    fn requirements(variant: Self, dtype: DType, target: &Target) -> Option<Features> {
        let needed = match variant {
            Self::Any | Self::Unfold | Self::Chirp => Features::NONE,
            Self::AnyWide => has_wide_radices(dtype, target).then_some(Features::NONE)?,
            Self::AnyLarge if target.large_local_bytes < LARGE_LOCAL_BYTES => return None,
            Self::AnyLarge => Features::LARGE_LOCAL,
            Self::Fixed(fixed) => fixed.shape(dtype, target.kernel_variant)?.requirements,
        };
        Some(needed.with(Features::for_type(dtype)))
    }

    fn kernels(variant: Self, _: DType, _: &Target) -> Vec<Self> {
        vec![variant]
    }

    fn source(variant: Self, dtype: DType, target: &Target) -> Source {
        source::source(variant, dtype, target)
    }
}

/// Lines that a work-item holds in one value.
pub fn lanes(dtype: DType, kernel_variant: KernelVariant) -> usize {
    if let Some(vector_bytes) = kernel_variant.cpu_vector_bytes() {
        vector_bytes / dtype.part().size()
    } else {
        1
    }
}

/// Whether `target` has [`Variant::AnyWide`]. Doubles would need too many registers, and a driver
/// would take too long to compile it.
pub fn has_wide_radices(dtype: DType, target: &Target) -> bool {
    dtype == DType::Complex64 && target.has(Features::REGISTER_LIMIT)
}

/// The largest radix of a schedule, primes aside. A CPU has few registers.
pub fn largest_radix(kernel_variant: KernelVariant, is_wide: bool) -> usize {
    match (kernel_variant.is_cpu(), is_wide) {
        (true, _) => 10,
        (false, false) => 16,
        (false, true) => WIDE_RADIX,
    }
}

/// The registers of a GPU's work-item in a scheduled transform.
pub fn scheduled_registers(dtype: DType, is_wide: bool) -> usize {
    if is_wide { 80 } else { 8 * dtype.size() }
}

/// `exp(-2 pi i k / n)`. The angle is first reduced to an eighth of a turn in exact integers, so
/// the result is right to the last bit or so, and exact on the axes.
pub fn root(k: usize, n: usize) -> Complex<f64> {
    let quarters = (4 * k + n / 2) / n;
    let rest = (4 * k) as f64 - (quarters * n) as f64;
    let (sin, cos) = (FRAC_PI_2 * rest / n as f64).sin_cos();
    match quarters % 4 {
        0 => Complex::new(cos, -sin),
        1 => Complex::new(-sin, -cos),
        2 => Complex::new(-cos, sin),
        _ => Complex::new(sin, cos),
    }
}
