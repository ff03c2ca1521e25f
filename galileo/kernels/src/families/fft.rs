//! Power-of-two FFTs of rows.

use bytemuck::{Pod, Zeroable};

use super::Number;
use crate::source::{Source, template};
use crate::{DType, Style};

/// The longest transform.
pub const MAX_LENGTH: usize = 4096;

/// The most passes of one transform.
pub const MAX_PASSES: usize = 4;

/// Vectors between the two scratch buffers of a CPU work-item. They keep the buffers in different
/// cache sets, and leave room for the extra bin of a real transform.
pub const SCRATCH_GAP: usize = 9;

/// The most points that a GPU work-item holds, which is also the largest radix.
const MAX_HELD: usize = 16;

/// The types that transforms compute in.
pub const TYPES: &[DType] = &[DType::Complex64, DType::Complex128];

/// An FFT kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// On CPUs: one row across the lanes of a vector.
    Wide,
    /// On CPUs: one row in each lane.
    Narrow,
    /// On GPUs: a kernel for one length.
    Fixed {
        /// Complex points: half the length of a real transform.
        points: u32,
        /// Whether the input is real.
        real: bool,
    },
}

/// `transforms` in `butterflies.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Transforms {
    pub in_offset: i64,
    pub in_stride: i64,
    pub out_offset: i64,
    pub out_stride: i64,
    pub rows: i64,
    pub rows_per_item: i64,
    pub scale: Number,
    pub in_sign: Number,
    pub points: i32,
    pub is_real: i32,
    pub lane_twiddles: i32,
    pub real_twiddles: i32,
    pub radix: [i32; MAX_PASSES],
}

/// How a GPU kernel shares out a transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuShape {
    /// Points for each work-item.
    pub held: usize,
    /// Work-items in a group.
    pub group: usize,
    /// Rows for each group.
    pub rows: usize,
}

impl GpuShape {
    /// The shape of the kernel for `points`.
    pub fn of(points: usize) -> Self {
        let held = points.min(MAX_HELD);
        let team = points / held;
        let group = team.max(128);
        Self { held, group, rows: group / team }
    }
}

/// The radix of each pass over `points`: the largest that `style` has, then what is left. Passes
/// that are not needed have radix 1.
pub fn radices(points: usize, style: Style) -> [usize; MAX_PASSES] {
    let largest = if matches!(style, Style::Cpu { .. }) { 8 } else { MAX_HELD };
    let mut left = points;
    [(); MAX_PASSES].map(|()| {
        let radix = left.min(largest);
        left /= radix;
        radix
    })
}

/// Complex numbers in one value of the kernels for `dtype`.
pub fn lanes(dtype: DType, style: Style) -> usize {
    match style {
        Style::Cpu { vector_bytes } => vector_bytes / dtype.part().size(),
        Style::Gpu | Style::Nvidia => 1,
    }
}

impl Variant {
    pub(crate) fn kernel_name(self) -> String {
        match self {
            Self::Wide => "fft_wide".into(),
            Self::Narrow => "fft_narrow".into(),
            Self::Fixed { points, real: false } => format!("fft_{points}"),
            Self::Fixed { points, real: true } => format!("fft_real_{}", 2 * points),
        }
    }
}

pub(crate) fn variants(style: Style) -> Vec<Variant> {
    if let Style::Cpu { .. } = style {
        return vec![Variant::Wide, Variant::Narrow];
    }
    let lengths = (1..=MAX_LENGTH.ilog2()).map(|bits| 1 << bits);
    let both = |n: u32| {
        [Variant::Fixed { points: n, real: false }, Variant::Fixed { points: n / 2, real: true }]
    };
    lengths.flat_map(both).collect()
}

pub(crate) fn source(dtype: DType, style: Style) -> Source {
    let mut source = Source::new(style, dtype, lanes(dtype, style));
    source.define(&[("MAX_PASSES", &MAX_PASSES)]);
    source.include(template!("fft/butterflies.cl"));
    if let Style::Cpu { .. } = style {
        source.define(&[("SCRATCH_GAP", &SCRATCH_GAP)]);
        source.include(template!("access.cl"));
        source.include(template!("fft/cpu.cl"));
        return source;
    }

    source.define(&[("MAX_HELD", &MAX_HELD)]);
    source.include(template!("fft/gpu_passes.cl"));
    for variant in variants(style) {
        let Variant::Fixed { points, real } = variant else { continue };
        let shape = GpuShape::of(points as usize);
        let [first, second, third, _] = radices(points as usize, style);
        source.instantiate(
            template!("fft/gpu.cl"),
            &[
                ("NAME", &variant.kernel_name()),
                ("IS_REAL", &u8::from(real)),
                ("POINTS", &points),
                ("HELD", &shape.held),
                ("GROUP", &shape.group),
                ("RADIX_1", &first),
                ("RADIX_2", &second),
                ("RADIX_3", &third),
            ],
        );
    }
    source
}
