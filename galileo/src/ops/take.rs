//! Picking and placing elements by index.

use bytemuck::Zeroable;
use galileo_kernels::families::elementwise::{Function, Lookup, Walk, copied_as};
use galileo_kernels::{DType, Kernel, Kind};

use super::destination::{Destination, New};
use crate::error::{ensure, error};
use crate::runtime::Argument;
use crate::tensor::{Layout, Walker, axis_index, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

/// Elements of `x` that are named by indices along dimension `d`.
struct Indexed<'a> {
    x: &'a Tensor,
    d: usize,
    /// Broadcasts to `indices`, and gives the start of each line of `x` along that dimension.
    starts: Layout,
    /// One for each element.
    indices: Tensor,
}

impl<'a> Indexed<'a> {
    /// The dimensions of `indices` take the place of `axis`.
    fn whole(x: &'a Tensor, indices: &Tensor, axis: isize) -> Result<Self> {
        let d = axis_index(axis, x.ndim())?;
        let shape = [&x.shape()[..d], indices.shape(), &x.shape()[d + 1..]].concat();
        let shape = Layout::row_major(&shape)?.shape;
        let zeros = |count| std::iter::repeat_n(0, count);
        let (before, after) = (&x.strides()[..d], &x.strides()[d + 1..]);
        let of_x = before.iter().copied().chain(zeros(indices.ndim())).chain(after.iter().copied());
        let of_indices =
            zeros(d).chain(indices.strides().iter().copied()).chain(zeros(after.len()));
        let starts = Layout { shape: shape.clone(), strides: of_x.collect(), offset: x.offset() };
        let spread = Layout { shape, strides: of_indices.collect(), offset: indices.offset() };
        Ok(Self { x, d, starts, indices: indices.with_layout(spread) })
    }

    /// Each line of `x` has its own line of `indices`.
    fn by_line(x: &'a Tensor, indices: &Tensor, axis: isize) -> Result<Self> {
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
        Ok(Self { x, d, starts, indices: indices.broadcast_to(&shape)? })
    }

    fn check(&self, queue: &Queue, op: &str) -> Result<()> {
        queue.check_owns("x", self.x)?;
        queue.check_owns("indices", &self.indices)?;
        let dtype = self.indices.dtype();
        let is_integer = matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
        ensure!(is_integer, Type, "{op} needs integer indices, not {dtype}");
        ensure!(
            self.x.shape()[self.d] > 0 || self.indices.count() == 0,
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
        let Self { x, d, starts, indices } = self;
        let (size, stride) = (x.shape()[*d] as i64, x.strides()[*d] as i64);
        let wraps = (indices.dtype().kind() == Kind::Signed).into();
        let axis = Lookup { size, stride, wraps, places: places.into() };
        let (indices, dtype) = (queue.in_type(indices, DType::I64)?, copied_as(x.dtype()));
        let walker =
            Walker { moves_vectors: false, ..queue.walker(Function::Copy, dtype, dtype.size()) };
        let mut walk = Walk::zeroed();
        let (_, grid) = walker
            .plan(&mut walk, [Some(&plain.layout), Some(starts), Some(&indices.layout), None]);
        let (to, from) = if places { (*x, plain) } else { (plain, *x) };
        let arguments = [
            Argument::Write(&to.buffer),
            Argument::Read(&from.buffer),
            Argument::Read(&indices.buffer),
            Argument::value(&walk),
            Argument::value(&axis),
        ];
        queue.launch(Kernel::Take(dtype), grid, &arguments)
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
        Indexed::whole(x, indices, axis)?.take(self, "take", New)
    }

    /// As [`Queue::take`], into `out`.
    pub fn take_into(&self, x: &Tensor, indices: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        Indexed::whole(x, indices, axis)?.take(self, "take", out)
    }

    /// For each line of `x` along `axis`, its elements at the same line of `indices`. The other
    /// dimensions broadcast. Indices count as in [`Queue::take`].
    pub fn take_along_axis(&self, x: &Tensor, indices: &Tensor, axis: isize) -> Result<Tensor> {
        Indexed::by_line(x, indices, axis)?.take(self, "take_along_axis", New)
    }

    /// As [`Queue::take_along_axis`], into `out`.
    pub fn take_along_axis_into(
        &self,
        x: &Tensor,
        indices: &Tensor,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        Indexed::by_line(x, indices, axis)?.take(self, "take_along_axis", out)
    }

    /// The reverse of [`Queue::take`]: sets the elements of `out` at `indices` along `axis` to
    /// `values`, which are broadcast to them and cast. An index out of range is skipped. Of the
    /// values for one element, any may be the one that stays.
    pub fn put(&self, indices: &Tensor, values: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.check_writable("out", out)?;
        self.check_owns("values", values)?;
        self.check_cast(values.dtype(), out.dtype())?;
        let apart = |y: &Tensor| if y.may_overlap(out) { self.copy(y) } else { Ok(y.clone()) };
        let indexed = Indexed::whole(out, &apart(indices)?, axis)?;
        indexed.check(self, "put")?;
        let values = apart(&*self.in_type(values, out.dtype())?)?;
        indexed.exchange(self, &values.broadcast_to(indexed.indices.shape())?, true)
    }
}
