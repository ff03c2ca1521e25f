//! Gathering the elements that a mask chooses. There is one program for each width of element.

use strum::{Display, EnumIter, IntoEnumIterator};

use super::elementwise::copied_as;
use crate::arguments::{Layout, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Target};

/// The elements of a GPU's group.
pub fn gpu_tile(target: &Target) -> usize {
    16 * target.group()
}

argument_struct! {
    /// One launch over a mask. See `flags.cl`.
    pub struct Compaction as "compaction" {
        pub mask_first: i64,
        pub x_first: i64,
        pub count: i64,
        pub per_group: i64,
        pub gives_places: i64,
    }
}

/// A kernel over the tiles of a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Instance {
    /// Counts the true elements of each tile.
    CountTrue,
    /// Writes the chosen elements side by side, or for 64 bits their places.
    Compact,
}

impl Family for Instance {
    type Group = ();

    const ARGUMENTS: &[Layout] = &[Compaction::LAYOUT];

    fn programs() -> impl Iterator<Item = ((), DType)> {
        [DType::U8, DType::U16, DType::U32, DType::U64].into_iter().map(|dtype| ((), dtype))
    }

    fn group(self) {}

    fn kernel_name(self, _: DType) -> String {
        self.to_string()
    }

    fn program_name((): (), dtype: DType) -> String {
        format!("compact_{}bit", 8 * dtype.size())
    }

    fn selector((): ()) -> &'static str {
        "compact"
    }

    fn serves((): (), dtype: DType, wanted: DType) -> bool {
        dtype == DType::U64 || dtype == copied_as(wanted)
    }

    fn requirements((): (), _: DType, _: &Target) -> Option<Features> {
        Some(Features::NONE)
    }

    fn kernels((): (), _: DType, _: &Target) -> Vec<Self> {
        Self::iter().collect()
    }

    fn source((): (), dtype: DType, target: &Target) -> Source {
        let mut source = Source::new(target, dtype, 4);
        source.define(&[("GPU_TILE", &gpu_tile(target))]);
        source.include(if target.is_cpu() { "compact/cl/cpu.cl" } else { "compact/cl/gpu.cl" });
        source
    }
}
