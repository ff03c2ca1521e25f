//! The elements that a mask chooses. Each op here waits once, to learn their number.

use galileo_kernels::families::compact::{Compaction, Instance, gpu_tile};
use galileo_kernels::families::elementwise::copied_as;
use galileo_kernels::{BinaryOp, CumulativeOp, DType, Kernel, Kind, ReduceOp};

use super::shares::share_out;
use crate::error::ensure;
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::tensor::{axis_index, tuple};
use crate::{CumulativeOptions, Queue, ReduceOptions, Result, SearchSide, Tensor};

/// A mask whose tiles have been counted.
struct Counted {
    bools: Tensor,
    job: Compaction,
    grid: Grid,
    /// The running sums of the tiles' counts.
    ends: Tensor,
    total: usize,
}

impl Counted {
    /// `mask` has at least one element, and those that are not zero count.
    fn new(queue: &Queue, mask: &Tensor) -> Result<Self> {
        queue.check_cast(mask.dtype(), DType::Bool)?;
        let bools = queue.packed(&*queue.in_type(mask, DType::Bool)?)?;
        let (grid, per_group) = share_out(
            queue.context().target(),
            bools.count(),
            1,
            gpu_tile(queue.context().target()),
        );
        let job = Compaction {
            mask_first: bools.offset() as i64,
            x_first: 0,
            count: bools.count() as i64,
            per_group,
            gives_places: 0,
        };
        let counts = queue.empty(DType::I64, &[grid.groups])?;
        let arguments = &[
            Argument::Write(Slot::Operand(0)),
            Argument::Read(Slot::Operand(1)),
            Argument::value(&job),
        ];
        let kernel = Kernel::Compact(Instance::CountTrue, DType::U64);
        queue.execute(&Launch { kernel, grid, arguments }, &[&counts.buffer, &bools.buffer])?;
        let ends = match grid.groups {
            1 => counts,
            _ => queue.cumulative(CumulativeOp::Sum, &counts, 0, &CumulativeOptions::default())?,
        };
        let total = queue.read::<i64>(&ends.narrow(0, grid.groups - 1, 1))?[0] as usize;
        Ok(Self { bools, job, grid, ends, total })
    }

    /// The chosen elements of the contiguous `x`, or without that their places.
    fn compact(&self, queue: &Queue, x: Option<&Tensor>) -> Result<Tensor> {
        let out = queue.empty(x.map_or(DType::I64, Tensor::dtype), &[self.total])?;
        if self.total == 0 {
            return Ok(out);
        }
        let (x_first, gives_places) = x.map_or((0, 1), |x| (x.offset() as i64, 0));
        let job = Compaction { x_first, gives_places, ..self.job };
        let arguments = &[
            Argument::Write(Slot::Operand(0)),
            Argument::Read(Slot::Operand(1)),
            x.map_or(Argument::Unused, |_| Argument::Read(Slot::Operand(2))),
            Argument::Read(Slot::Operand(3)),
            Argument::value(&job),
        ];
        let kernel = Kernel::Compact(Instance::Compact, copied_as(out.dtype()));
        let operands = [&out, &self.bools, x.unwrap_or(&out), &self.ends].map(|each| &*each.buffer);
        queue.execute(&Launch { kernel, grid: self.grid, arguments }, &operands)?;
        Ok(out)
    }
}

/// The first dimension of `x` that `mask` covers.
fn covered(op: &str, x: &Tensor, mask: &Tensor, axis: isize) -> Result<usize> {
    let d = axis_index(axis, x.ndim())?;
    ensure!(
        mask.ndim() > 0 && x.shape()[d..].starts_with(mask.shape()),
        Shape,
        "{op} has a mask of shape {}, which does not fit {} from axis {axis} on",
        tuple(mask.shape()),
        tuple(x.shape())
    );
    Ok(d)
}

impl Queue {
    /// The places of the elements of `x` that are not zero, in row-major order. The result is a
    /// matrix of i64, with a row for each dimension of `x`.
    pub fn nonzero(&self, x: &Tensor) -> Result<Tensor> {
        self.check_owns("x", x)?;
        self.unravelled(self.true_places(x)?, x.shape())
    }

    /// The slices of `x` at which `mask` is not zero, in row-major order. `mask` has the shape of
    /// the dimensions from `axis` on, or of the first of those, and one dimension takes their place.
    pub fn compress(&self, x: &Tensor, mask: &Tensor, axis: isize) -> Result<Tensor> {
        self.check_owns("x", x)?;
        self.check_owns("mask", mask)?;
        let d = covered("compress", x, mask, axis)?;
        if mask.ndim() == x.ndim() && x.is_contiguous() && x.count() > 0 && x.dtype().size() <= 8 {
            return Counted::new(self, mask)?.compact(self, Some(x));
        }
        let (x, indices) = self.chosen(x, mask, d)?;
        self.take_nd(&x, &Vec::from_iter(&indices), d as isize)
    }

    /// The reverse of [`Queue::compress`]: sets those slices of `out` to `values`, which are
    /// broadcast to them and cast.
    pub fn put_masked(
        &self,
        mask: &Tensor,
        values: &Tensor,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        self.check_owns("mask", mask)?;
        self.check_writable("out", out)?;
        let d = covered("put_masked", out, mask, axis)?;
        let (out, indices) = self.chosen(out, mask, d)?;
        self.put_nd(&Vec::from_iter(&indices), values, d as isize, &out)
    }

    /// Each element of `x` along `axis`, or with `None` in row-major order, as often as the same
    /// element of the vector `counts` says.
    pub fn repeat_each(&self, x: &Tensor, counts: &Tensor, axis: Option<isize>) -> Result<Tensor> {
        self.check_owns("x", x)?;
        self.check_owns("counts", counts)?;
        let Some(axis) = axis else {
            return self.repeat_each(&self.flattened(x)?, counts, Some(0));
        };
        let (length, dtype) = (x.shape()[axis_index(axis, x.ndim())?], counts.dtype());
        ensure!(dtype.kind() < Kind::Float, Type, "repeat needs integer counts, not {dtype}");
        ensure!(
            counts.shape() == [length] || (counts.ndim() <= 1 && counts.count() == 1),
            Shape,
            "repeat has counts of shape {} for an axis of {length}",
            tuple(counts.shape())
        );
        if length == 0 {
            return self.copy(x);
        }
        let counts = self.in_type(counts, DType::I64)?.broadcast_to(&[length])?;
        let ends = self.cumulative(CumulativeOp::Sum, &counts, 0, &CumulativeOptions::default())?;
        let least = |y| self.reduce(ReduceOp::Min, y, &ReduceOptions::default());
        let facts = self.stack(&[&least(&counts)?, &least(&ends)?, &ends.select(0, -1)?], 0)?;
        let facts = self.read::<i64>(&facts)?;
        ensure!(facts[0] >= 0, InvalidArgument, "repeat has the negative count {}", facts[0]);
        ensure!(facts[1] >= 0, Overflow, "the sum of the counts of repeat does not fit 63 bits");
        let places = self.arange(0, facts[2], 1, DType::I64)?;
        self.take(x, &self.searchsorted(&ends, &places, SearchSide::Right)?, axis)
    }

    /// The numbers, in row-major order, of the elements of `mask` that are not zero.
    pub(super) fn true_places(&self, mask: &Tensor) -> Result<Tensor> {
        match mask.count() {
            0 => self.empty(DType::I64, &[0]),
            _ => Counted::new(self, mask)?.compact(self, None),
        }
    }

    /// A view of `x`, and the indices in that of the slices which `mask` chooses from dimension `d`
    /// on. Dimensions that a view can merge need only one index.
    fn chosen(&self, x: &Tensor, mask: &Tensor, d: usize) -> Result<(Tensor, Vec<Tensor>)> {
        let places = self.true_places(mask)?;
        let merged = [&x.shape()[..d], &[mask.count()], &x.shape()[d + mask.ndim()..]].concat();
        Ok(match x.layout.reshaped(&merged) {
            Some(layout) => (x.with_layout(layout), vec![places]),
            None => (x.clone(), self.unravelled(places, mask.shape())?.unstack(0)?),
        })
    }

    /// A row for each dimension of `shape`, with the indices that the row-major `places` stand for.
    fn unravelled(&self, places: Tensor, shape: &[usize]) -> Result<Tensor> {
        if shape.len() == 1 {
            return places.expand_dims(&[0]);
        }
        let out = self.empty(DType::I64, &[shape.len(), places.count()])?;
        let mut rest = places;
        for d in (1..shape.len()).rev() {
            let (size, rounded) = (shape[d] as i64, out.select(0, d as isize)?);
            let outer =
                if d == 1 { out.select(0, 0)? } else { self.empty(DType::I64, rest.shape())? };
            self.binary_into(BinaryOp::FloorDivide, &rest, size, &outer)?;
            self.binary_into(BinaryOp::Multiply, &outer, size, &rounded)?;
            self.binary_into(BinaryOp::Subtract, &rest, &rounded, &rounded)?;
            rest = outer;
        }
        Ok(out)
    }
}
