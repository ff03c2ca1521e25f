//! Filters that add up their taps one by one: correlation in one or two dimensions, and polyphase
//! resampling.

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::{Dim, Layout, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, MAX_DIMS, Target};

/// The most taps along a row of a direct filter.
pub const MOST_TAPS: usize = 256;

/// The results of one task on a CPU.
pub const CPU_BLOCK: usize = 512;

/// The neighbouring results of a GPU's work-item. An odd number puts the work-items in different
/// banks of local memory.
pub fn gpu_run(dtype: DType) -> usize {
    if dtype.size() > 8 { 5 } else { 9 }
}

argument_struct! {
    /// An axis of a direct filter. See `job.cl`.
    pub struct FilterAxis as "filter_axis" {
        pub dim: Dim,
        pub length: i64,
        pub start: i64,
        pub tiles: i64,
        pub taps: i64,
    }
}

argument_struct! {
    /// One launch.
    pub struct Filtering as "filtering" {
        pub first: [i64; 4],
        pub columns: FilterAxis,
        pub rows: FilterAxis,
        pub tasks: i64,
        pub up: i64,
        pub down: i64,
        pub across_bits: i32,
        pub pitch: i32,
        pub rank: i32,
        pub groups: i32,
        pub batch: [Dim; MAX_DIMS],
    }
}

/// A filter kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Instance {
    /// Correlates rows or images with short filters.
    Direct,
    /// Upsamples, filters and downsamples rows.
    Polyphase,
}

impl Family for Instance {
    type Group = Self;

    const ARGUMENTS: &[Layout] = &[FilterAxis::LAYOUT, Filtering::LAYOUT];

    fn programs() -> impl Iterator<Item = (Self, DType)> {
        let types = [DType::F32, DType::F64, DType::Complex64, DType::Complex128];
        types.into_iter().flat_map(|dtype| Self::iter().map(move |each| (each, dtype)))
    }

    fn group(self) -> Self {
        self
    }

    fn kernel_name(self, _: DType) -> String {
        format!("filter_{self}")
    }

    fn program_name(instance: Self, dtype: DType) -> String {
        format!("filter_{dtype}_{instance}")
    }

    fn selector(_: Self) -> &'static str {
        "fft"
    }

    fn serves(_: Self, dtype: DType, wanted: DType) -> bool {
        dtype == wanted.computed()
    }

    fn requirements(_: Self, dtype: DType, _: &Target) -> Option<Features> {
        Some(Features::for_type(dtype))
    }

    fn kernels(instance: Self, _: DType, _: &Target) -> Vec<Self> {
        vec![instance]
    }

    fn source(instance: Self, dtype: DType, target: &Target) -> Source {
        let (lanes, template) = match (instance, target.is_cpu()) {
            (Self::Direct, true) => (target.vector_bytes / dtype.part().size(), "filter/cl/cpu.cl"),
            (Self::Direct, false) => (1, "filter/cl/gpu.cl"),
            // A phase has few taps, which wide vectors would not fill.
            (Self::Polyphase, true) => (4, "filter/cl/polyphase.cl"),
            (Self::Polyphase, false) => (1, "filter/cl/polyphase.cl"),
        };
        let mut source = Source::new(target, dtype, lanes);
        source.define(&[
            ("MOST_TAPS", &MOST_TAPS),
            ("BLOCK", &CPU_BLOCK),
            ("RUN", &gpu_run(dtype)),
        ]);
        source.include(template);
        source
    }
}
