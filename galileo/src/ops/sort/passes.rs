//! Runs the sorting kernels on rows that have been validated and lie one after another.

use galileo_kernels::families::sort::{Instance, Ordering, Packing, sorted_as};
use galileo_kernels::{DType, Kernel};

use super::SortOrder;
use super::plan::SortPlan;
use super::radix::RadixPlan;
use crate::ops::shares::share_out;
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

/// The number of rows, and their length.
fn rows_of(x: &Tensor) -> [usize; 2] {
    [x.count() / row_length(x), row_length(x)]
}

impl Queue {
    /// Sorts each row of `x` into `out`, which lies apart from it. It may overwrite `spare`.
    pub(super) fn sort_rows(
        &self,
        x: &Tensor,
        order: SortOrder,
        spare: Option<&Tensor>,
        out: &Tensor,
    ) -> Result<()> {
        let (dtype, target) = (x.dtype(), self.context().target());
        let ordering = Ordering::of(dtype, order == SortOrder::Descending);
        let merging = SortPlan::new(target, dtype, rows_of(x), ordering);
        let radix = RadixPlan::new(target, dtype, rows_of(x), ordering, 0..8 * dtype.size() as u32);
        let spare = match spare {
            None if radix.as_ref().map_or(merging.merges(), RadixPlan::needs_spare) => {
                &self.empty(dtype, x.shape())?
            }
            _ => spare.unwrap_or(out),
        };
        self.run_sort(merging, radix, -1, [out, spare, x])
    }

    /// Has `pack` write words to `out` or to `spare`, and leaves in `out` their places, in the order
    /// of the `digit_bits` above those.
    fn sort_words(
        &self,
        [digit_bits, place_bits]: [u32; 2],
        pack: impl FnOnce(&Tensor) -> Result<()>,
        spare: &Tensor,
        out: &Tensor,
    ) -> Result<()> {
        let (dtype, target) = (DType::U64, self.context().target());
        let (ordering, bits) = (Ordering::of(dtype, false), place_bits..place_bits + digit_bits);
        let radix = RadixPlan::new(target, dtype, rows_of(out), ordering, bits);
        let words =
            if radix.as_ref().is_some_and(RadixPlan::starts_with_spare) { out } else { spare };
        pack(words)?;
        let merging = SortPlan::new(target, dtype, rows_of(out), ordering);
        self.run_sort(merging, radix, (1 << place_bits) - 1, [out, spare, words])
    }

    /// Runs `radix` if there is that, and keeps the bits of `kept`.
    fn run_sort(
        &self,
        merging: SortPlan,
        radix: Option<RadixPlan>,
        kept: i64,
        operands: [&Tensor; 3],
    ) -> Result<()> {
        let (offsets, buffers) = (operands.map(Tensor::offset), operands.map(|each| &*each.buffer));
        match radix {
            Some(radix) => self.execute(&radix.placed(offsets, kept), &buffers),
            None => self.execute(&merging.placed(offsets, kept), &buffers),
        }
    }

    /// Writes the places that put each row in the order of `keys`, of which the last decides first.
    ///
    /// Each pass sorts words that hold some bits of a key above a place. A key of 32 bits takes one
    /// pass, unless the rows have over 2^32 elements.
    pub(in crate::ops) fn order_rows(&self, keys: &[Key], out: &Tensor) -> Result<()> {
        let place_bits = row_length(out).next_power_of_two().ilog2();
        let most = 64 - place_bits;
        let passes: usize = keys.iter().map(|key| key.bits.div_ceil(most) as usize).sum();
        let (sorted, mut earlier, mut done) = (self.empty(DType::I64, out.shape())?, None, 0);
        for key in keys {
            let elements = self.packed(&key.elements)?;
            let ordering = Ordering::of(elements.dtype(), key.order == SortOrder::Descending);
            for shift in (0..key.bits).step_by(most as usize) {
                let digit_bits = most.min(key.bits - shift);
                let sort = |earlier: Option<&Tensor>, spare: &Tensor, to: &Tensor| {
                    let digit = [shift, digit_bits, place_bits];
                    let pack =
                        |to: &Tensor| self.pack_words(&elements, ordering, digit, earlier, to);
                    self.sort_words([digit_bits, place_bits], pack, spare, to)
                };
                done += 1;
                if passes == 1 {
                    return sort(None, &sorted, out);
                }
                let Some(earlier) = &earlier else {
                    sort(None, out, earlier.insert(self.empty(DType::I64, out.shape())?))?;
                    continue;
                };
                sort(Some(earlier), out, &sorted)?;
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
        let (grid, per_group) =
            share_out(self.context().target(), x.count(), 2, 4 * self.context().target().group());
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
