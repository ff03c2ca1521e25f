//! Tensors that are put together from pieces: concat, stack and roll.

mod pieces;

use galileo_kernels::{DType, MAX_DIMS};

use super::destination::{Destination, New};
use crate::error::{ensure, error};
use crate::tensor::{axis_index, tuple};
use crate::{Queue, Result, Tensor};

impl Queue {
    /// `tensors` one after another along `axis`, in their promoted type. With `None`, their
    /// elements in row-major order, in one dimension.
    pub fn concat(&self, tensors: &[&Tensor], axis: Option<isize>) -> Result<Tensor> {
        self.concat_to(tensors, axis, New)
    }

    /// As [`Queue::concat`], into `out`.
    pub fn concat_into(
        &self,
        tensors: &[&Tensor],
        axis: Option<isize>,
        out: &Tensor,
    ) -> Result<()> {
        self.concat_to(tensors, axis, out)
    }

    /// `tensors`, which have one shape, along a new `axis`, in their promoted type.
    pub fn stack(&self, tensors: &[&Tensor], axis: isize) -> Result<Tensor> {
        self.stack_to(tensors, axis, New)
    }

    /// As [`Queue::stack`], into `out`.
    pub fn stack_into(&self, tensors: &[&Tensor], axis: isize, out: &Tensor) -> Result<()> {
        self.stack_to(tensors, axis, out)
    }

    /// `x` moved on by each of `shifts` along the same one of `axes`; what falls off the end comes
    /// back at the start. A single shift serves all axes. With `None`, `x` rolls in row-major order.
    pub fn roll(&self, x: &Tensor, shifts: &[isize], axes: Option<&[isize]>) -> Result<Tensor> {
        self.roll_to(x, shifts, axes, New)
    }

    /// As [`Queue::roll`], into `out`.
    pub fn roll_into(
        &self,
        x: &Tensor,
        shifts: &[isize],
        axes: Option<&[isize]>,
        out: &Tensor,
    ) -> Result<()> {
        self.roll_to(x, shifts, axes, out)
    }

    /// The type that the pieces of `op` are promoted to.
    fn joined_type(&self, op: &str, tensors: &[&Tensor]) -> Result<DType> {
        ensure!(!tensors.is_empty(), InvalidArgument, "{op} needs at least one tensor");
        let dtype = tensors.iter().fold(DType::Bool, |dtype, x| dtype.promote(x.dtype()));
        for x in tensors {
            self.check_owns("one of the tensors", x)?;
            self.check_cast(x.dtype(), dtype)?;
        }
        Ok(dtype)
    }

    fn concat_to<D: Destination>(
        &self,
        tensors: &[&Tensor],
        axis: Option<isize>,
        to: D,
    ) -> Result<D::Output> {
        let dtype = self.joined_type("concat", tensors)?;
        let d = axis.map(|axis| axis_index(axis, tensors[0].ndim())).transpose()?;
        let first = tensors[0].shape();
        if let Some(d) = d {
            let fits = |x: &Tensor| {
                x.ndim() == first.len() && (0..x.ndim()).all(|i| i == d || x.shape()[i] == first[i])
            };
            if let Some(misfit) = tensors.iter().find(|x| !fits(x)) {
                let (first, other) = (tuple(first), tuple(misfit.shape()));
                return Err(error!(
                    Shape,
                    "concat cannot join the shapes {first} and {other} along axis {d}"
                ));
            }
        }
        let length_of = |x: &Tensor| d.map_or(x.count(), |d| x.shape()[d]);
        let mut shape = if d.is_some() { first.to_vec() } else { vec![0] };
        shape[d.unwrap_or(0)] = tensors.iter().fold(0, |sum, x| length_of(x).saturating_add(sum));

        to.write(self, "concat", &shape, dtype, tensors, |out| {
            if self.join_small(tensors, d.unwrap_or(0), out)? {
                return Ok(());
            }
            let mut start = 0;
            for x in tensors {
                let piece = out.narrow(d.unwrap_or(0), start, length_of(x));
                let layout =
                    piece.layout.reshaped(x.shape()).expect("it has that shape, or one dimension");
                self.convert(x, &piece.with_layout(layout))?;
                start += length_of(x);
            }
            Ok(())
        })
    }

    fn stack_to<D: Destination>(
        &self,
        tensors: &[&Tensor],
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
        let dtype = self.joined_type("stack", tensors)?;
        let mut shape = tensors[0].shape().to_vec();
        if let Some(misfit) = tensors.iter().find(|x| x.shape() != shape) {
            let (first, other) = (tuple(&shape), tuple(misfit.shape()));
            return Err(error!(Shape, "stack needs one shape, not {first} and {other}"));
        }
        let d = axis_index(axis, shape.len() + 1)?;
        shape.insert(d, tensors.len());
        to.write(self, "stack", &shape, dtype, tensors, |out| {
            if self.join_small(tensors, d, out)? {
                return Ok(());
            }
            (0..).zip(tensors).try_for_each(|(i, x)| self.convert(x, &out.select(axis, i)?))
        })
    }

    fn roll_to<D: Destination>(
        &self,
        x: &Tensor,
        shifts: &[isize],
        axes: Option<&[isize]>,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let named = axes.unwrap_or(&[0]);
        ensure!(
            shifts.len() == 1 || shifts.len() == named.len(),
            Shape,
            "roll has {} shifts for {} axes",
            shifts.len(),
            named.len()
        );
        let shape = if axes.is_some() { x.shape() } else { &[x.count()] };
        let mut moves = [0; MAX_DIMS];
        for (&axis, shift) in named.iter().zip(shifts.iter().cycle()) {
            let d = axis_index(axis, shape.len())?;
            let size = shape[d].max(1);
            moves[d] = (moves[d] + shift.rem_euclid(size as isize) as usize) % size;
        }

        to.write(self, "roll", x.shape(), x.dtype(), &[x], |out| {
            let viewed = |t: &Tensor| Some(t.with_layout(t.layout.reshaped(shape)?));
            match (viewed(x), viewed(out)) {
                (Some(from), Some(to)) => self.copy_rolled(&from, &to, &moves[..shape.len()]),
                (None, _) => self.roll_into(&self.copy(x)?, shifts, axes, out),
                (_, None) => self.copy_apart(&self.roll(x, shifts, axes)?, out),
            }
        })
    }

    /// One copy for each block that the `moves` of the leading dimensions cut `x` into.
    fn copy_rolled(&self, x: &Tensor, out: &Tensor, moves: &[usize]) -> Result<()> {
        let Some(d) = moves.iter().rposition(|&steps| steps > 0) else {
            return self.copy_apart(x, out);
        };
        let (moved, stay) = (moves[d], x.shape()[d] - moves[d]);
        self.copy_rolled(&x.narrow(d, 0, stay), &out.narrow(d, moved, stay), &moves[..d])?;
        self.copy_rolled(&x.narrow(d, stay, moved), &out.narrow(d, 0, moved), &moves[..d])
    }
}
