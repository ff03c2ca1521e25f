//! Choosing elements by a condition or by index.

use bytemuck::Zeroable;
use galileo_kernels::families::elementwise::{Function, Lookup, Walk, copied_as};
use galileo_kernels::{DType, Kernel, Kind, Scalar};

use super::destination::{Destination, New};
use super::operand::{Operand, common_shape};
use crate::error::{ensure, error};
use crate::runtime::Argument;
use crate::tensor::{Layout, Walker, axis_index, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

impl Queue {
    /// `a` where `condition` is not zero and `b` elsewhere, with broadcasting and promotion.
    pub fn where_<'a>(
        &self,
        condition: &'a Tensor,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
    ) -> Result<Tensor> {
        self.choose(condition, a.into(), b.into(), New)
    }

    /// As [`Queue::where_`], into `out`.
    pub fn where_into<'a>(
        &self,
        condition: &'a Tensor,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
        out: &Tensor,
    ) -> Result<()> {
        self.choose(condition, a.into(), b.into(), out)
    }

    /// Sets the elements of `out` to `value` where the bool `mask`, broadcast to it, is true.
    pub fn masked_fill(&self, mask: &Tensor, value: impl Into<Scalar>, out: &Tensor) -> Result<()> {
        self.check_owns("mask", mask)?;
        self.check_writable("out", out)?;
        ensure!(
            mask.dtype() == DType::Bool,
            Type,
            "masked_fill needs a bool mask, not {}",
            mask.dtype()
        );
        let mask = mask.broadcast_to(out.shape())?;
        let operands =
            [("mask", (&mask).into()), ("value", value.into().into()), ("out", out.into())];
        self.with_inputs(operands, [DType::Bool, out.dtype(), out.dtype()], |inputs| {
            self.map(Function::Where, copied_as(out.dtype()), inputs, out)
        })
    }

    /// The elements of `x` at `indices` along `axis`, whose dimensions take that one's place. A
    /// negative index counts from the end, and one out of range gives 0.
    pub fn take(&self, x: &Tensor, indices: &Tensor, axis: isize) -> Result<Tensor> {
        self.take_to(x, indices, axis, New)
    }

    /// As [`Queue::take`], into `out`.
    pub fn take_into(&self, x: &Tensor, indices: &Tensor, axis: isize, out: &Tensor) -> Result<()> {
        self.take_to(x, indices, axis, out)
    }

    /// For each line of `x` along `axis`, its elements at the same line of `indices`. The other
    /// dimensions broadcast. Indices count as in [`Queue::take`].
    pub fn take_along_axis(&self, x: &Tensor, indices: &Tensor, axis: isize) -> Result<Tensor> {
        self.take_along_to(x, indices, axis, New)
    }

    /// As [`Queue::take_along_axis`], into `out`.
    pub fn take_along_axis_into(
        &self,
        x: &Tensor,
        indices: &Tensor,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        self.take_along_to(x, indices, axis, out)
    }

    fn choose<D: Destination>(
        &self,
        condition: &Tensor,
        a: Operand,
        b: Operand,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("condition", condition)?;
        let operands = [("condition", condition.into()), ("a", a), ("b", b)];
        let dtype = self.meet(&operands[1..])?.common;
        to.write(self, "where", &common_shape("where", &operands)?, dtype, &[], |out| {
            self.with_inputs(operands, [DType::Bool, dtype, dtype], |inputs| {
                self.map(Function::Where, copied_as(dtype), inputs, out)
            })
        })
    }

    fn take_to<D: Destination>(
        &self,
        x: &Tensor,
        indices: &Tensor,
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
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
        self.look_up("take", x, d, &starts, &indices.with_layout(spread), to)
    }

    fn take_along_to<D: Destination>(
        &self,
        x: &Tensor,
        indices: &Tensor,
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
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
        self.look_up("take_along_axis", x, d, &starts, &indices.broadcast_to(&shape)?, to)
    }

    /// `indices` has the result's shape. `starts` broadcasts to it, and gives the start of each
    /// line of `x` along dimension `d`.
    fn look_up<D: Destination>(
        &self,
        op: &str,
        x: &Tensor,
        d: usize,
        starts: &Layout,
        indices: &Tensor,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        self.check_owns("indices", indices)?;
        let kind = indices.dtype().kind();
        ensure!(
            matches!(kind, Kind::Signed | Kind::Unsigned),
            Type,
            "{op} needs integer indices, not {}",
            indices.dtype()
        );
        ensure!(
            x.shape()[d] > 0 || indices.count() == 0,
            Index,
            "{op} finds nothing on an empty axis"
        );
        to.write(self, op, indices.shape(), x.dtype(), &[x, indices], |out| {
            if out.count() == 0 {
                return Ok(());
            }
            let (indices, dtype) = (self.in_type(indices, DType::I64)?, copied_as(x.dtype()));
            let (size, stride) = (x.shape()[d] as i64, x.strides()[d] as i64);
            let axis = Lookup { size, stride, wraps: (kind == Kind::Signed).into() };
            let walker =
                Walker { moves_vectors: false, ..self.walker(Function::Copy, dtype, dtype.size()) };
            let mut walk = Walk::zeroed();
            let (_, grid) = walker
                .plan(&mut walk, [Some(&out.layout), Some(starts), Some(&indices.layout), None]);
            let arguments = [
                Argument::Write(&out.buffer),
                Argument::Read(&x.buffer),
                Argument::Read(&indices.buffer),
                Argument::value(&walk),
                Argument::value(&axis),
            ];
            self.launch(Kernel::Take(dtype), grid, &arguments)
        })
    }
}
