//! Repeating elements or whole tensors, as one copy from a broadcast view.

use galileo_kernels::MAX_DIMS;

use crate::error::error;
use crate::ops::destination::{Destination, New};
use crate::tensor::{Layout, axis_index, checked_shape, tuple};
use crate::{Queue, Result, Tensor};

/// One dimension of a copy, with its stride in the source and in the destination.
#[derive(Clone, Copy)]
struct Dimension {
    size: usize,
    strides: [isize; 2],
}

/// What follows itself in the result.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Element,
    Whole,
}

impl Queue {
    /// Each element of `x` `times` times, along `axis` or, with `None`, in row-major order.
    pub fn repeat(&self, x: &Tensor, times: usize, axis: Option<isize>) -> Result<Tensor> {
        self.repeat_to(x, times, axis, New)
    }

    /// As [`Queue::repeat`], into `out`.
    pub fn repeat_into(
        &self,
        x: &Tensor,
        times: usize,
        axis: Option<isize>,
        out: &Tensor,
    ) -> Result<()> {
        self.repeat_to(x, times, axis, out)
    }

    /// Copies of `x` side by side, `counts` of them along its last dimensions. If there are more
    /// counts than dimensions, `x` gains leading ones.
    pub fn tile(&self, x: &Tensor, counts: &[usize]) -> Result<Tensor> {
        self.tile_to(x, counts, New)
    }

    /// As [`Queue::tile`], into `out`.
    pub fn tile_into(&self, x: &Tensor, counts: &[usize], out: &Tensor) -> Result<()> {
        self.tile_to(x, counts, out)
    }

    fn repeat_to<D: Destination>(
        &self,
        x: &Tensor,
        times: usize,
        axis: Option<isize>,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let Some(axis) = axis else {
            return self.repeat_to(&self.flattened(x)?, times, Some(0), to);
        };
        let mut counts = vec![1; x.ndim()];
        counts[axis_index(axis, x.ndim())?] = times;
        self.spread("repeat", x, &counts, Unit::Element, to)
    }

    fn tile_to<D: Destination>(&self, x: &Tensor, counts: &[usize], to: D) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let ndim = x.ndim().max(counts.len());
        let padded = |sizes: &[usize]| [&vec![1; ndim - sizes.len()], sizes].concat();
        self.spread("tile", &x.reshape(&padded(x.shape()))?, &padded(counts), Unit::Whole, to)
    }

    /// The elements of `x` in one dimension: a view if its strides allow that, else a copy.
    pub(in crate::ops) fn flattened(&self, x: &Tensor) -> Result<Tensor> {
        match x.layout.reshaped(&[x.count()]) {
            Some(layout) => Ok(x.with_layout(layout)),
            None => self.copy(x)?.reshape(&[x.count()]),
        }
    }

    /// Splits each dimension of the result in two, of which `x` is broadcast along one.
    fn spread<D: Destination>(
        &self,
        op: &str,
        x: &Tensor,
        counts: &[usize],
        unit: Unit,
        to: D,
    ) -> Result<D::Output> {
        let sizes = x.shape().iter().zip(counts).map(|(size, &count)| size.checked_mul(count));
        let sizes = sizes.collect::<Option<Vec<_>>>().ok_or_else(|| {
            error!(Overflow, "{op} of {} by {} is too large", tuple(x.shape()), tuple(counts))
        })?;
        to.write(self, op, &checked_shape(&sizes)?, x.dtype(), &[x], |out| {
            if out.count() == 0 {
                return Ok(());
            }
            let mut dims = Vec::new();
            for (d, (&size, &count)) in x.shape().iter().zip(counts).enumerate() {
                let step = out.strides()[d];
                let own = Dimension { size, strides: [x.strides()[d], step] };
                let copies = Dimension { size: count, strides: [0, step] };
                let (mut outer, inner) =
                    if unit == Unit::Whole { (copies, own) } else { (own, copies) };
                outer.strides[1] = step.wrapping_mul(inner.size as isize);
                dims.extend([outer, inner].into_iter().filter(|dim| dim.size > 1));
            }
            self.copy_dimensions([x, out], [x.offset(), out.offset()], &dims)
        })
    }

    /// Copies from the first tensor's buffer to the second's. Where there are more dimensions than
    /// a tensor can have, it loops over the shortest.
    fn copy_dimensions(
        &self,
        tensors: [&Tensor; 2],
        offsets: [usize; 2],
        dims: &[Dimension],
    ) -> Result<()> {
        if dims.len() <= MAX_DIMS {
            let [from, to] = [0, 1].map(|side| {
                tensors[side].with_layout(Layout {
                    shape: dims.iter().map(|dim| dim.size).collect(),
                    strides: dims.iter().map(|dim| dim.strides[side]).collect(),
                    offset: offsets[side],
                })
            });
            return self.convert(&from, &to);
        }
        let mut rest = dims.to_vec();
        let shortest = (0..dims.len()).min_by_key(|&d| dims[d].size).expect("there are some");
        let Dimension { size, strides } = rest.remove(shortest);
        (0..size as isize).try_for_each(|i| {
            let moved = [0, 1].map(|side| offsets[side].wrapping_add_signed(i * strides[side]));
            self.copy_dimensions(tensors, moved, &rest)
        })
    }
}
