//! Picking and placing elements by index.

use bytemuck::Zeroable;
use galileo_kernels::families::elementwise::{self, Function, Lookup, Walk, copied_as};
use galileo_kernels::{DType, Kernel, Kind};

use super::destination::{Destination, New};
use crate::error::{ensure, error};
use crate::runtime::{Argument, Launch, Slot};
use crate::tensor::{Layout, Walker, axis_index, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

/// Elements of `x` that are named by indices.
struct Indexed<'a> {
    x: &'a Tensor,
    /// The line of `x` that an index runs along.
    line: Lookup,
    /// Broadcasts to `indices`, and gives the start of each such line.
    starts: Layout,
    /// One for each element.
    indices: Tensor,
}

/// Dimension `d` of `x`, for `indices`.
fn line(x: &Tensor, d: usize, indices: &Tensor) -> Lookup {
    let (size, stride) = (x.shape()[d] as i64, x.strides()[d] as i64);
    Lookup { size, stride, wraps: (indices.dtype().kind() == Kind::Signed).into(), places: 0 }
}

impl<'a> Indexed<'a> {
    /// The dimensions of `indices` take the place of the `count` dimensions from `d` on.
    fn new(x: &'a Tensor, d: usize, count: usize, line: Lookup, indices: &Tensor) -> Result<Self> {
        let shape = [&x.shape()[..d], indices.shape(), &x.shape()[d + count..]].concat();
        let shape = Layout::row_major(&shape)?.shape;
        let zeros = |count| std::iter::repeat_n(0, count);
        let (before, after) = (&x.strides()[..d], &x.strides()[d + count..]);
        let of_x = before.iter().copied().chain(zeros(indices.ndim())).chain(after.iter().copied());
        let of_indices =
            zeros(d).chain(indices.strides().iter().copied()).chain(zeros(after.len()));
        let starts = Layout { shape: shape.clone(), strides: of_x.collect(), offset: x.offset() };
        let spread = Layout { shape, strides: of_indices.collect(), offset: indices.offset() };
        Ok(Self { x, line, starts, indices: indices.with_layout(spread) })
    }

    /// One tensor of `indices` for each dimension from `axis` on. Several become distances in
    /// memory, so that `x` is read where it is, whatever its strides.
    fn by_axes(
        queue: &Queue,
        op: &str,
        x: &'a Tensor,
        indices: &[&Tensor],
        axis: isize,
    ) -> Result<Self> {
        let (d, count) = (queue.check_indexed(op, x, indices, axis)?, indices.len());
        if let [only] = indices {
            return Self::new(x, d, 1, line(x, d, only), only);
        }
        let (sizes, strides) = (&x.shape()[d..d + count], &x.strides()[d..d + count]);
        let (indexed, span) = Layout::strided(sizes, Some(strides), 1)?;
        let line = Lookup { size: span as i64, stride: 1, wraps: 0, places: 0 };
        let mut all = Self::new(x, d, count, line, &queue.distances(indices, &indexed)?)?;
        all.starts.offset = all.starts.offset.saturating_sub(indexed.offset);
        Ok(all)
    }

    /// Each line of `x` has its own line of `indices`.
    fn by_line(queue: &Queue, x: &'a Tensor, indices: &Tensor, axis: isize) -> Result<Self> {
        let d = axis_index(axis, x.ndim())?;
        let mut starts = x.layout.clone();
        starts.shape[d] = 1;
        let shape = broadcast_shapes(&starts.shape, indices.shape());
        let shape = shape.filter(|_| indices.ndim() == x.ndim()).ok_or_else(|| {
            let (x, indices) = (tuple(x.shape()), tuple(indices.shape()));
            error!(
                Shape,
                "take_along_axis cannot use indices of shape {indices} on axis {axis} of {x}"
            )
        })?;
        queue.check_indices("take_along_axis", indices, x.shape()[d])?;
        Ok(Self { x, line: line(x, d, indices), starts, indices: indices.broadcast_to(&shape)? })
    }

    fn check(&self, queue: &Queue, op: &str) -> Result<()> {
        queue.check_owns("x", self.x)?;
        ensure!(
            self.line.size > 0 || self.indices.count() == 0,
            Index,
            "{op} finds nothing on an empty axis"
        );
        Ok(())
    }

    /// Copies the elements to `plain`, or from it if it `places` them.
    fn exchange(&self, queue: &Queue, plain: &Tensor, places: bool) -> Result<()> {
        if plain.count() == 0 {
            return Ok(());
        }
        let Self { x, line, starts, indices } = self;
        let axis = Lookup { places: places.into(), ..*line };
        let (indices, dtype) = (queue.in_type(indices, DType::I64)?, copied_as(x.dtype()));
        let walker = Walker::new(Function::Copy, dtype, dtype.size(), queue.context().target());
        let walker = Walker { moves_vectors: false, ..walker };
        let mut walk = Walk::zeroed();
        let (_, grid) = walker
            .plan(&mut walk, [Some(&plain.layout), Some(starts), Some(&indices.layout), None]);
        let (to, from) = if places { (*x, plain) } else { (plain, *x) };
        let arguments = [
            Argument::Write(Slot::Operand(0)),
            Argument::Read(Slot::Operand(1)),
            Argument::Read(Slot::Operand(2)),
            Argument::value(&axis),
            Argument::value(&walk),
        ];
        let launch = Launch {
            kernel: Kernel::Elementwise(elementwise::Instance::Take, dtype),
            grid,
            arguments: &arguments,
        };
        queue.execute(&launch, &[&to.buffer, &from.buffer, &indices.buffer])
    }

    fn take<D: Destination>(&self, queue: &Queue, op: &str, to: D) -> Result<D::Output> {
        self.check(queue, op)?;
        let Self { x, indices, .. } = self;
        to.write(queue, op, indices.shape(), x.dtype(), &[x, indices], |out| {
            self.exchange(queue, out, false)
        })
    }
}

impl Queue {
    /// The elements of `x` at `indices` along `axis`, whose dimensions take that one's place. A
    /// negative index counts from the end, and one out of range gives 0.
    pub fn take(&self, x: &Tensor, indices: &Tensor, axis: isize) -> Result<Tensor> {
        self.take_nd(x, &[indices], axis)
    }

    /// As [`Queue::take`], into `out`.
    pub fn take_into(&self, x: &Tensor, indices: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.take_nd_into(x, &[indices], axis, out)
    }

    /// As [`Queue::take`], with a tensor of `indices` for each axis from `axis` on, as in NumPy's
    /// `x[:, rows, columns]`. They broadcast together, and their shape takes the place of those axes.
    pub fn take_nd(&self, x: &Tensor, indices: &[&Tensor], axis: isize) -> Result<Tensor> {
        Indexed::by_axes(self, "take", x, indices, axis)?.take(self, "take", New)
    }

    /// As [`Queue::take_nd`], into `out`.
    pub fn take_nd_into(
        &self,
        x: &Tensor,
        indices: &[&Tensor],
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        Indexed::by_axes(self, "take", x, indices, axis)?.take(self, "take", out)
    }

    /// For each line of `x` along `axis`, its elements at the same line of `indices`. The other
    /// dimensions broadcast. Indices count as in [`Queue::take`].
    pub fn take_along_axis(&self, x: &Tensor, indices: &Tensor, axis: isize) -> Result<Tensor> {
        Indexed::by_line(self, x, indices, axis)?.take(self, "take_along_axis", New)
    }

    /// As [`Queue::take_along_axis`], into `out`.
    pub fn take_along_axis_into(
        &self,
        x: &Tensor,
        indices: &Tensor,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        Indexed::by_line(self, x, indices, axis)?.take(self, "take_along_axis", out)
    }

    /// The reverse of [`Queue::take`]: sets the elements of `out` at `indices` along `axis` to
    /// `values`, which are broadcast to them and cast. An index out of range is skipped. Of the
    /// values for one element, any may be the one that stays.
    pub fn put(&self, indices: &Tensor, values: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.put_nd(&[indices], values, axis, out)
    }

    /// As [`Queue::put`], and the reverse of [`Queue::take_nd`].
    pub fn put_nd(
        &self,
        indices: &[&Tensor],
        values: &Tensor,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        self.check_writable("out", out)?;
        self.check_owns("values", values)?;
        self.check_cast(values.dtype(), out.dtype())?;
        let indices =
            indices.iter().map(|each| self.apart(each, out)).collect::<Result<Vec<_>>>()?;
        let indexed = Indexed::by_axes(self, "put", out, &Vec::from_iter(&indices), axis)?;
        indexed.check(self, "put")?;
        let values = self.apart(&*self.in_type(values, out.dtype())?, out)?;
        indexed.exchange(self, &values.broadcast_to(indexed.indices.shape())?, true)
    }
}
