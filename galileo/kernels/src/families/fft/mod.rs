//! The FFT kernels. Each is a program of its own, so that a first call loads only what it runs.

mod banks;
mod factors;
mod fixed;
mod job;

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;
use std::fmt;

pub use factors::{PRIMES, balanced, is_smooth, next_product};
pub use fixed::{Fixed, Role, Shape};
pub use job::{CONJUGATED, Form, Job, LINE_DIMS, Lines, MAX_PASSES, Pass, Port};
use num_complex::Complex;

use crate::source::{Source, template};
use crate::{DType, Style};

/// The types that transforms compute in.
pub const TYPES: &[DType] = &[DType::Complex64, DType::Complex128];

/// The local memory of [`Variant::AnyLarge`]: two groups fit on a multiprocessor.
pub const LARGE_LOCAL_BYTES: usize = 112 << 10;

/// An FFT kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Follows a schedule, for any smooth length that fits in local memory.
    Any,
    /// The same with the local memory that only an `sm_90a` binary can have.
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
            Self::AnyLarge => f.write_str("any_large"),
            Self::Unfold => f.write_str("unfold"),
            Self::Chirp => f.write_str("chirp"),
            Self::Fixed(Fixed { role, points }) => write!(f, "{role}_{points}"),
        }
    }
}

impl Variant {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let general = [Self::Any, Self::AnyLarge, Self::Unfold, Self::Chirp];
        general.into_iter().chain(Fixed::all().map(Self::Fixed))
    }

    /// None if `style` lacks it, and otherwise whether only an `sm_90a` binary can hold it.
    pub fn is_large(self, dtype: DType, style: Style) -> Option<bool> {
        match self {
            Self::AnyLarge => (style == Style::Nvidia).then_some(true),
            Self::Fixed(fixed) => Some(fixed.shape(dtype, style)?.is_large),
            _ => Some(false),
        }
    }
}

/// Lines that a work-item holds in one value.
pub fn lanes(dtype: DType, style: Style) -> usize {
    match style {
        Style::Cpu { vector_bytes } => vector_bytes / dtype.part().size(),
        Style::Gpu | Style::Nvidia => 1,
    }
}

/// The largest radix of a schedule, primes aside. A CPU has few registers.
pub fn largest_radix(style: Style) -> usize {
    if let Style::Cpu { .. } = style { 10 } else { 16 }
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

/// Instantiates the butterfly of `radix` after those that it is made of, unless it is `known`.
fn include_butterfly(source: &mut Source, radix: usize, known: &mut BTreeSet<usize>) {
    if radix == 1 || !known.insert(radix) {
        return;
    }
    // The whole power of its least prime leaves a coprime rest. A power is split in the middle.
    let divisors = || (1..radix).filter(|&left| radix.is_multiple_of(left));
    let shares_factor = |left: usize| (2..=left).any(|d| left % d + radix / left % d == 0);
    let coprime = divisors().find(|&left| left > 1 && !shares_factor(left));
    let left = coprime.or(divisors().rfind(|&left| left * left <= radix)).unwrap_or(1);
    include_butterfly(source, left, known);
    include_butterfly(source, radix / left, known);

    let parts = (0..radix).map(|k| root(k, radix)).flat_map(|w| [w.re, w.im]);
    let roots: Vec<_> = parts.map(|part| format!("LITERAL({part:?})")).collect();
    source.instantiate(
        template!("fft/butterfly.cl"),
        &[
            ("RADIX", &radix),
            ("LEFT", &left),
            ("RIGHT", &(radix / left)),
            ("ARE_COPRIME", &u8::from(coprime.is_some())),
            ("ROOTS", &roots.join(", ")),
        ],
    );
}

fn include_scheduled(source: &mut Source, variant: Variant, dtype: DType, style: Style) {
    let is_cpu = matches!(style, Style::Cpu { .. });
    let radices: BTreeSet<_> = (2..=largest_radix(style)).chain(PRIMES).collect();
    let cases: Vec<_> = radices.iter().map(|radix| format!("each({radix})")).collect();
    source.define(&[("FOR_EACH_RADIX(each)", &cases.join(" "))]);
    source.include(template!("fft/schedule.cl"));
    let mut known = BTreeSet::new();
    if is_cpu {
        include_butterfly(source, lanes(dtype, style), &mut known);
        source.include(template!("fft/cpu_rows.cl"));
        source.include(template!("fft/cpu_tiles.cl"));
    } else {
        source.include(template!("fft/gpu_group.cl"));
        source.include(template!("fft/gpu_lines.cl"));
    }
    let pass = if is_cpu { template!("fft/cpu_pass.cl") } else { template!("fft/gpu_pass.cl") };
    for radix in radices {
        include_butterfly(source, radix, &mut known);
        source.instantiate(pass, &[("RADIX", &radix)]);
    }
    if is_cpu {
        return source.include(template!("fft/cpu.cl"));
    }
    if variant == Variant::AnyLarge {
        source.define(&[("FIXED_CELLS", &(LARGE_LOCAL_BYTES / dtype.size()))]);
    }
    source.define(&[("NAME", &format!("fft_{variant}")), ("REGISTERS", &(8 * dtype.size()))]);
    source.include(template!("fft/gpu.cl"));
}

pub(crate) fn source(variant: Variant, dtype: DType, style: Style) -> Source {
    let mut source = Source::new(style, dtype, lanes(dtype, style));
    source.define(&[("LINE_DIMS", &LINE_DIMS), ("MAX_PASSES", &MAX_PASSES)]);
    source.include(match style {
        Style::Cpu { .. } => template!("access.cl"),
        Style::Gpu => template!("fft/gpu_basics.cl"),
        Style::Nvidia => template!("nvidia/fft.cl"),
    });
    if style == Style::Nvidia {
        source.include(template!("nvidia/registers.cl"));
    }
    source.include(template!("fft/job.cl"));
    source.include(template!("fft/roots.cl"));
    source.include(template!("fft/ports.cl"));
    match variant {
        Variant::Any | Variant::AnyLarge => include_scheduled(&mut source, variant, dtype, style),
        Variant::Unfold | Variant::Chirp => {
            source.define(&[("IS_UNFOLD", &u8::from(variant == Variant::Unfold))]);
            source.include(template!("fft/pointwise.cl"));
        }
        Variant::Fixed(fixed) => {
            let mut known = BTreeSet::new();
            for radix in fixed.shape(dtype, style).into_iter().flat_map(|shape| shape.radices) {
                include_butterfly(&mut source, radix, &mut known);
            }
            fixed.instantiate(&mut source, &format!("fft_{variant}"), dtype, style);
        }
    }
    source
}
