//! Updates by index, and counts by bin. Narrower types go through the programs of 32 bits.

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::{Layout, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Kind, Target};

/// The most bins that a GPU's group counts in local memory.
pub fn local_bins(target: &Target) -> usize {
    (Target::baseline(target.kernel_variant).local_bytes / 8).min(4096)
}

/// The sorted entries that a GPU's work-item combines.
pub const RUN_CHUNK: usize = 32;

/// How a value changes an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Update {
    Add,
    Multiply,
    Minimum,
    Maximum,
}

argument_struct! {
    /// One launch of a scatter. See `updates.cl`.
    pub struct Scattering as "scattering" {
        pub out_first: i64,
        pub indices_first: i64,
        pub values_first: i64,
        pub entries: i64,
        pub bins: i64,
        pub width: i64,
        pub entry_stride: i64,
        pub column_stride: i64,
        pub per_group: i64,
        pub update: i32,
        pub has_tables: i32,
        pub has_order: i32,
        pub wraps: i32,
    }
}

argument_struct! {
    /// One launch that puts elements in bins. See `bins.cl`.
    pub struct Binning as "binning" {
        pub x_first: i64,
        pub edges_first: i64,
        pub count: i64,
        pub bins: i64,
        pub per_group: i64,
        pub groups_per_table: i64,
    }
}

/// A kernel that updates or counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Instance {
    /// Updates the rows that indices name.
    Scatter,
    /// Counts the elements of each bin.
    CountBins,
    /// Gives the bin of each float.
    FindBins,
}

/// The type whose program serves the parts of `dtype`.
pub fn scattered_as(dtype: DType) -> DType {
    match dtype.kind() {
        Kind::Float | Kind::Complex => dtype.computed().part(),
        _ if dtype.size() < 4 => DType::I32,
        _ => dtype,
    }
}

impl Family for Instance {
    type Group = ();

    const ARGUMENTS: &[Layout] = &[Scattering::LAYOUT, Binning::LAYOUT];

    fn programs() -> impl Iterator<Item = ((), DType)> {
        DType::iter().filter(|&dtype| scattered_as(dtype) == dtype).map(|dtype| ((), dtype))
    }

    fn group(self) {}

    fn kernel_name(self, _: DType) -> String {
        self.to_string()
    }

    fn program_name((): (), dtype: DType) -> String {
        format!("scatter_{dtype}")
    }

    fn selector((): ()) -> &'static str {
        "scatter"
    }

    fn serves((): (), dtype: DType, wanted: DType) -> bool {
        dtype == scattered_as(wanted)
    }

    fn requirements((): (), dtype: DType, _: &Target) -> Option<Features> {
        Some(Features::for_type(dtype))
    }

    fn kernels((): (), dtype: DType, _: &Target) -> Vec<Self> {
        let exists = |&kernel: &Self| kernel != Self::FindBins || dtype.kind() == Kind::Float;
        Self::iter().filter(exists).collect()
    }

    fn source((): (), dtype: DType, target: &Target) -> Source {
        let mut source = Source::new(target, dtype, 4);
        source.define_kind(dtype, dtype);
        source.define(&[("LOCAL_BINS", &local_bins(target)), ("RUN_CHUNK", &RUN_CHUNK)]);
        source.include(if target.is_cpu() { "scatter/cl/cpu.cl" } else { "scatter/cl/gpu.cl" });
        source.include("scatter/cl/bins.cl");
        source
    }
}
