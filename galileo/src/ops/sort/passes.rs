//! Runs the sorting kernels on rows that have been validated and lie one after another.

use galileo_kernels::families::sort::{Instance, Ordering, Packing, sorted_as};
use galileo_kernels::{DType, Kernel};

use super::SortOrder;
use super::plan::SortPlan;
use crate::ops::shares::{SHARERS, share_out};
use crate::runtime::{Argument, Launch, Slot};
use crate::{Queue, Result, Tensor};

/// One of the keys of an argsort.
pub(in crate::ops) struct Key {
    /// Real numbers, whose last dimension is sorted.
    pub elements: Tensor,
    pub order: SortOrder,
    /// How many of the lowest bits can differ between two elements.
    pub bits: u32,
}

impl Key {
    pub fn new(elements: Tensor, order: SortOrder) -> Self {
        Self { bits: 8 * elements.dtype().size() as u32, elements, order }
    }
}

fn row_length(x: &Tensor) -> usize {
    x.shape()[x.ndim() - 1]
}

impl Queue {
    /// Sorts each row of `x` into `out`, which lies apart from it, and keeps the bits of `kept`.
    /// Merges may overwrite `spare`, which can be `x` itself if that holds integers.
    pub(super) fn sort_rows(
        &self,
        x: &Tensor,
        order: SortOrder,
        kept: i64,
        spare: Option<&Tensor>,
        out: &Tensor,
    ) -> Result<()> {
        let (dtype, length) = (x.dtype(), row_length(x));
        let ordering = Ordering::of(dtype, order == SortOrder::Descending);
        let plan =
            SortPlan::new(self.context().target(), dtype, [x.count() / length, length], ordering);
        let spare = match spare {
            None if plan.merges() => &self.empty(dtype, x.shape())?,
            _ => spare.unwrap_or(out),
        };
        let operands = [out, spare, x];
        self.execute(
            &plan.placed(operands.map(Tensor::offset), kept),
            &operands.map(|each| &*each.buffer),
        )
    }

    /// Writes the places that put each row in the order of `keys`, of which the last decides first.
    ///
    /// Each pass sorts words that hold some bits of a key above a place. A key of 32 bits takes one
    /// pass, unless the rows have over 2^32 elements.
    pub(in crate::ops) fn order_rows(&self, keys: &[Key], out: &Tensor) -> Result<()> {
        let place_bits = row_length(out).next_power_of_two().ilog2();
        let (most, places) = (64 - place_bits, (1_i64 << place_bits) - 1);
        let passes: usize = keys.iter().map(|key| key.bits.div_ceil(most) as usize).sum();
        let sort = |words: &Tensor, to: &Tensor| {
            let (words, to) = (words.reinterpret(DType::U64)?, to.reinterpret(DType::U64)?);
            self.sort_rows(&words, SortOrder::Ascending, places, Some(&words), &to)
        };
        let (sorted, mut earlier, mut done) = (self.empty(DType::I64, out.shape())?, None, 0);
        for key in keys {
            let elements = self.packed(&key.elements)?;
            let ordering = Ordering::of(elements.dtype(), key.order == SortOrder::Descending);
            for shift in (0..key.bits).step_by(most as usize) {
                let digit = [shift, most.min(key.bits - shift), place_bits];
                done += 1;
                if passes == 1 {
                    self.pack_words(&elements, ordering, digit, None, &sorted)?;
                    return sort(&sorted, out);
                }
                self.pack_words(&elements, ordering, digit, earlier.as_ref(), out)?;
                let Some(earlier) = &earlier else {
                    sort(out, earlier.insert(self.empty(DType::I64, out.shape())?))?;
                    continue;
                };
                sort(out, &sorted)?;
                self.take_along_axis_into(earlier, &sorted, -1, out)?;
                if done < passes {
                    self.convert(out, earlier)?;
                }
            }
        }
        Ok(())
    }

    fn pack_words(
        &self,
        x: &Tensor,
        order: Ordering,
        [shift, digit_bits, place_bits]: [u32; 3],
        earlier: Option<&Tensor>,
        out: &Tensor,
    ) -> Result<()> {
        let (grid, per_group) = share_out(self.context().target(), x.count(), 2, 4 * SHARERS);
        let operands = [out, x, earlier.unwrap_or(x)];
        let job = Packing {
            first: operands.map(|each| each.offset() as i64),
            count: x.count() as i64,
            length: row_length(x) as i64,
            per_group,
            shift: shift as i32,
            digit_bits: digit_bits as i32,
            place_bits: place_bits as i32,
            has_order: earlier.is_some().into(),
            order,
        };
        let arguments = &[
            Argument::Write(Slot::Operand(0)),
            Argument::Read(Slot::Operand(1)),
            earlier.map_or(Argument::Unused, |_| Argument::Read(Slot::Operand(2))),
            Argument::value(&job),
        ];
        let kernel = Kernel::Sort(Instance::PackWords, sorted_as(x.dtype()));
        self.execute(&Launch { kernel, grid, arguments }, &operands.map(|each| &*each.buffer))
    }
}
