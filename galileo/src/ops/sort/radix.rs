//! Plans a GPU's radix sort of long rows that lie one after another. Pure: no device is involved.

use std::ops::Range;

use galileo_kernels::families::sort::{
    DIGITS, Digits, Instance, Ordering, SUMMED, has_radix_sort, radix_tile, sorted_as, tile,
};
use galileo_kernels::{DType, Kernel, Target};

use super::plan::{INPUT, OUT, SPARE};
use crate::Result;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};

/// What a pass costs, and what sorting the tiles of a merge sort does, in passes that merge.
const PASS_COST: usize = 2;
const TILE_COST: usize = 2;

/// A pass for each byte of the keys, from the lowest on. They go back and forth between the output
/// and the spare operand.
pub(super) struct RadixPlan {
    dtype: DType,
    rows: usize,
    passes: usize,
    /// That of the first pass.
    job: Digits,
    offsets: [i64; 3],
    table_bytes: [usize; 1],
}

impl RadixPlan {
    /// The sort by `bits` of each key, if that is faster than merging.
    pub fn new(
        target: &Target,
        dtype: DType,
        [rows, length]: [usize; 2],
        order: Ordering,
        bits: Range<u32>,
    ) -> Option<Self> {
        let (passes, tiles) = (bits.len().div_ceil(8), length.div_ceil(radix_tile(dtype)));
        let merges = length.div_ceil(tile(dtype, target)).next_power_of_two().ilog2() as usize;
        let is_faster = merges > 1 && PASS_COST * passes < merges + TILE_COST;
        (has_radix_sort(target) && is_faster && passes > 0 && u32::try_from(length).is_ok())
            .then_some(())?;
        let tiles_per_chunk = (rows * tiles / (16 * target.compute_units)).clamp(1, tiles);
        let chunks = tiles.div_ceil(tiles_per_chunk);
        let job = Digits {
            out_first: 0,
            x_first: 0,
            length: length as i64,
            kept: -1,
            tiles: tiles as u32,
            chunks: chunks as u32,
            tiles_per_chunk: tiles_per_chunk as u32,
            shift: bits.start as i32,
            order,
        };
        let table_bytes = [4 * DIGITS * rows * (tiles + chunks + 1)];
        Some(Self { dtype, rows, passes, job, offsets: [0; 3], table_bytes })
    }

    /// Whether it uses the spare operand.
    pub fn needs_spare(&self) -> bool {
        self.passes > 1
    }

    /// Whether its first pass writes the spare operand. The input may be the other one.
    pub fn starts_with_spare(&self) -> bool {
        self.passes.is_multiple_of(2)
    }

    /// The same for operands that start at `offsets`, and a result of which only the bits of `kept`
    /// are wanted.
    pub fn placed(self, offsets: [usize; 3], kept: i64) -> Self {
        Self { offsets: offsets.map(|at| at as i64), job: Digits { kept, ..self.job }, ..self }
    }
}

impl Plan for RadixPlan {
    fn scratch(&self) -> &[usize] {
        &self.table_bytes
    }

    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let (tables, mut from) = (Slot::Scratch(0), INPUT);
        for (done, left) in (0..self.passes).rev().enumerate() {
            let to = if left % 2 == 0 { OUT } else { SPARE };
            let job = Digits {
                out_first: self.offsets[to],
                x_first: self.offsets[from],
                kept: if left == 0 { self.job.kept } else { -1 },
                shift: self.job.shift + 8 * done as i32,
                ..self.job
            };
            let mut launch = |instance, per_row: usize, arguments: &[Argument<Slot>]| {
                let kernel = Kernel::Sort(instance, sorted_as(self.dtype));
                visit(Launch { kernel, grid: Grid::new(self.rows * per_row, DIGITS), arguments })
            };
            let (x, value) = (Argument::Read(Slot::Operand(from)), Argument::value(&job));
            let counted = [Argument::Write(tables), x, value];
            launch(Instance::CountDigits, job.chunks as usize, &counted)?;
            launch(Instance::SumDigits, DIGITS / SUMMED, &[Argument::Write(tables), value])?;
            let moved = [Argument::Write(Slot::Operand(to)), x, Argument::Read(tables), value];
            launch(Instance::MoveByDigits, job.tiles as usize, &moved)?;
            from = to;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::target::samples::{PORTABLE_GPU, cpu};

    use super::*;

    #[test]
    fn it_serves_a_gpus_long_rows_with_little_scratch() {
        let plan = |target: &Target, dtype: DType, length: usize| {
            let (order, bits) = (Ordering::of(dtype, false), 8 * dtype.size() as u32);
            RadixPlan::new(target, dtype, [1, length], order, 0..bits)
        };
        assert!(plan(&PORTABLE_GPU, DType::F32, 1 << 26).unwrap().table_bytes[0] < 1 << 25);
        assert!(plan(&PORTABLE_GPU, DType::I64, 1 << 20).is_none());
        assert!(plan(&PORTABLE_GPU, DType::U8, 1 << 32).is_none());
        assert!(plan(&cpu(32, 4, 32 << 10), DType::F32, 1 << 26).is_none());
    }
}
