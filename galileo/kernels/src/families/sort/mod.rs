//! Sorting and searching. There is one program for each width of element, since the order of a
//! type is an argument.

mod arguments;

pub use arguments::{Digits, Ordering, Packing, Search, Sorting};
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::Layout;
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Target};

/// The values of a digit of the radix sort.
pub const DIGITS: usize = 256;

/// The digits whose counts a group of [`Instance::SumDigits`] adds up.
pub const SUMMED: usize = 8;

/// A kernel that sorts or searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Instance {
    /// Sorts each run of each row.
    SortRuns,
    /// On a GPU, finds where each tile of a merge starts.
    SplitRuns,
    /// Merges the runs in pairs.
    MergeRuns,
    /// On a CPU, puts the zeros and the NaNs of long rows in the order of the input.
    RestoreRows,
    /// Joins a digit of each key and its place in one word, for an argsort.
    PackWords,
    /// Finds the places of values in a sorted vector.
    SearchSorted,
    /// On a GPU, counts the values of one digit in each tile.
    CountDigits,
    /// Adds those counts up.
    SumDigits,
    /// Moves the elements to the order of that digit.
    MoveByDigits,
}

/// The signed integer of the width of a real `dtype`, which names the program for it.
pub fn sorted_as(dtype: DType) -> DType {
    match dtype.size() {
        1 => DType::I8,
        2 => DType::I16,
        4 => DType::I32,
        _ => DType::I64,
    }
}

/// The elements that a group sorts without a merge through global memory: at most 16 KiB.
pub fn tile(dtype: DType, target: &Target) -> usize {
    let bytes = if target.is_cpu() { 16 << 10 } else { 64 * target.group() };
    bytes / dtype.size().max(4)
}

/// Whether `target` has the radix sort, whose groups have a work-item for each value of a digit.
pub fn has_radix_sort(target: &Target) -> bool {
    target.group() == DIGITS
}

/// The elements that a group moves in a pass of the radix sort: at most 24 KiB.
pub fn radix_tile(dtype: DType) -> usize {
    if dtype.size() == 8 { 3072 } else { 4096 }
}

impl Family for Instance {
    type Group = ();

    const ARGUMENTS: &[Layout] =
        &[Ordering::LAYOUT, Sorting::LAYOUT, Packing::LAYOUT, Search::LAYOUT, Digits::LAYOUT];

    fn programs() -> impl Iterator<Item = ((), DType)> {
        [DType::I8, DType::I16, DType::I32, DType::I64].into_iter().map(|dtype| ((), dtype))
    }

    fn group(self) {}

    fn kernel_name(self, _: DType) -> String {
        self.to_string()
    }

    fn program_name((): (), dtype: DType) -> String {
        format!("sort_{}bit", 8 * dtype.size())
    }

    fn selector((): ()) -> &'static str {
        "sort"
    }

    fn serves((): (), dtype: DType, wanted: DType) -> bool {
        // Every argsort sorts words of 64 bits.
        dtype == DType::I64 || dtype == sorted_as(wanted.part())
    }

    fn requirements((): (), _: DType, _: &Target) -> Option<Features> {
        Some(Features::NONE)
    }

    fn kernels((): (), _: DType, target: &Target) -> Vec<Self> {
        let exists = |kernel: &Self| match kernel {
            Self::SortRuns | Self::MergeRuns | Self::PackWords | Self::SearchSorted => true,
            Self::RestoreRows => target.is_cpu(),
            Self::SplitRuns => !target.is_cpu(),
            Self::CountDigits | Self::SumDigits | Self::MoveByDigits => has_radix_sort(target),
        };
        Self::iter().filter(exists).collect()
    }

    fn source((): (), dtype: DType, target: &Target) -> Source {
        let lanes = (target.vector_bytes / dtype.size()).clamp(4, 16);
        let mut source = Source::new(target, dtype, lanes);
        source.define(&[("GROUP_BITS", &target.group().ilog2()), ("TILE", &tile(dtype, target))]);
        source.include(if target.is_cpu() { "sort/cl/cpu.cl" } else { "sort/cl/gpu.cl" });
        source.include("sort/cl/lookups.cl");
        if has_radix_sort(target) {
            source.define(&[("RADIX_TILE", &radix_tile(dtype)), ("SUMMED", &SUMMED)]);
            source.include("sort/cl/radix.cl");
        }
        source
    }
}
