//! Views: new layouts over the same buffer. None of them copies or touches the device.

use super::layout::{Strides, checked_shape};
use super::subscripts::{place, span};
use super::{AxisSet, Layout, Shape, Tensor, axis_index, broadcast_shapes, tuple};
use crate::Result;
use crate::error::{ensure, error};

impl Layout {
    /// Moves the first element `steps` along dimension `d`. An empty view has no first element.
    fn advance(&mut self, d: usize, steps: usize) {
        if self.count() > 0 {
            self.offset = self.offset.wrapping_add_signed(steps as isize * self.strides[d]);
        }
    }

    /// The same elements in the same order with another shape of the same count, if strides can
    /// express that.
    pub fn reshaped(&self, shape: &[usize]) -> Option<Layout> {
        let mut reshaped = Layout { offset: self.offset, ..Layout::row_major(shape).ok()? };
        if self.count() == 0 {
            return Some(reshaped);
        }
        // From the innermost dimension out, `run` evenly spaced elements wait to be handed out.
        let mut old = self.long_dims().rev();
        let (mut run, mut stride) = (1, 1);
        for d in (0..shape.len()).rev() {
            while run % shape[d] != 0 {
                let (size, next_stride) = old.next()?;
                if run == 1 {
                    stride = next_stride;
                } else if next_stride != stride * run as isize {
                    return None;
                }
                run *= size;
            }
            reshaped.strides[d] = stride;
            run /= shape[d];
            stride *= shape[d] as isize;
        }
        Some(reshaped)
    }

    /// The same elements with dimension `d` moved to the end.
    pub fn with_last(&self, d: usize) -> Layout {
        let mut moved = self.clone();
        moved.shape[d..].rotate_left(1);
        moved.strides[d..].rotate_left(1);
        moved
    }
}

impl Tensor {
    /// Every `step`th element along `axis`, from `start` up to but not including `stop`.
    ///
    /// As in Python, negative positions count from the end, positions past an end are clamped,
    /// and `None` is the end from or to which `step` runs.
    pub fn slice(
        &self,
        axis: isize,
        start: Option<isize>,
        stop: Option<isize>,
        step: isize,
    ) -> Result<Tensor> {
        let d = axis_index(axis, self.ndim())?;
        let (first, length) = span(self.shape()[d], start, stop, step)?;
        let mut layout = self.layout.clone();
        layout.shape[d] = length;
        layout.advance(d, first);
        if length > 1 {
            layout.strides[d] *= step;
        }
        Ok(self.with_layout(layout))
    }

    /// The elements at `index` along `axis`, without that dimension. A negative index counts from
    /// the end.
    pub fn select(&self, axis: isize, index: isize) -> Result<Tensor> {
        let d = axis_index(axis, self.ndim())?;
        let mut layout = self.layout.clone();
        layout.advance(d, place(index, axis, self.shape()[d])?);
        layout.shape.remove(d);
        layout.strides.remove(d);
        Ok(self.with_layout(layout))
    }

    /// In the shape that [`Tensor::reshape`] is given, the size that takes up the other elements.
    pub const REST: usize = usize::MAX;

    /// The same elements in row-major order with another shape, in which one size may be
    /// [`Tensor::REST`]. Fails as [`crate::ErrorKind::Unsupported`] where that needs a copy: reshape
    /// the result of [`crate::Queue::copy`] then.
    pub fn reshape(&self, shape: &[usize]) -> Result<Tensor> {
        // `REST` is the -1 of C and Python, and errors show it so.
        let shape: &[isize] = bytemuck::cast_slice(shape);
        let mismatch =
            || error!(Shape, "cannot reshape {} to {}", tuple(self.shape()), tuple(shape));
        let mut sizes =
            checked_shape(&shape.iter().map(|size| size.unsigned_abs()).collect::<Vec<_>>())?;
        let known: usize = sizes.iter().product();
        let mut open = (0..shape.len()).filter(|&d| shape[d] < 0);
        match (open.next(), open.next()) {
            (None, _) if known == self.count() => {}
            (Some(d), None) if shape[d] == -1 && self.count().checked_rem(known) == Some(0) => {
                sizes[d] = self.count() / known
            }
            _ => return Err(mismatch()),
        }
        let layout = self.layout.reshaped(&sizes).ok_or_else(|| {
            error!(
                Unsupported,
                "a view of shape {} and strides {} cannot become {} without a copy",
                tuple(self.shape()),
                tuple(self.strides()),
                tuple(&sizes)
            )
        })?;
        Ok(self.with_layout(layout))
    }

    /// The view whose dimension `i` is this one's dimension `axes[i]`.
    pub fn permute(&self, axes: &[isize]) -> Result<Tensor> {
        let wrong = || {
            error!(
                Shape,
                "the axes {} are not a permutation of {} dimensions",
                tuple(axes),
                self.ndim()
            )
        };
        if axes.len() != self.ndim() {
            return Err(wrong());
        }
        let order =
            axes.iter().map(|&axis| axis_index(axis, self.ndim())).collect::<Result<Shape>>()?;
        if !(0..self.ndim()).all(|d| order.contains(&d)) {
            return Err(wrong());
        }
        Ok(self.with_layout(Layout {
            shape: order.iter().map(|&d| self.shape()[d]).collect(),
            strides: order.iter().map(|&d| self.strides()[d]).collect(),
            offset: self.offset(),
        }))
    }

    /// The view that runs backwards along `axes`, or along all with `None`.
    pub fn flip(&self, axes: Option<&[isize]>) -> Result<Tensor> {
        let axes = AxisSet::new(axes, self.ndim())?;
        let mut layout = self.layout.clone();
        for d in (0..self.ndim()).filter(|&d| axes.contains(d) && self.shape()[d] > 1) {
            layout.advance(d, self.shape()[d] - 1);
            layout.strides[d] *= -1;
        }
        Ok(self.with_layout(layout))
    }

    /// The view of `length` elements of dimension `d` from `start` on, which must exist.
    pub(crate) fn narrow(&self, d: usize, start: usize, length: usize) -> Tensor {
        let mut layout = self.layout.clone();
        layout.shape[d] = length;
        layout.advance(d, start);
        self.with_layout(layout)
    }

    /// The view with the last two dimensions swapped.
    pub fn matrix_transpose(&self) -> Result<Tensor> {
        Ok(self.with_layout(self.layout.with_last(axis_index(-2, self.ndim())?)))
    }

    /// The view of one diagonal of each matrix in the last two dimensions: the one that starts
    /// `offset` columns to the right, or rows down if that is negative.
    pub fn diagonal(&self, offset: isize) -> Result<Tensor> {
        let d = axis_index(-2, self.ndim())?;
        let cut = d + usize::from(offset > 0);
        let skipped = offset.unsigned_abs().min(self.shape()[cut]);
        let mut layout = self.narrow(cut, skipped, self.shape()[cut] - skipped).layout;
        let (columns, stride) = (layout.shape.remove(d + 1), layout.strides.remove(d + 1));
        layout.shape[d] = layout.shape[d].min(columns);
        layout.strides[d] = if layout.shape[d] > 1 { layout.strides[d] + stride } else { 1 };
        Ok(self.with_layout(layout))
    }

    /// The view that repeats dimensions of size 1, and adds leading ones, to fill `shape`.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Tensor> {
        let shape = checked_shape(shape)?;
        ensure!(
            broadcast_shapes(self.shape(), &shape).as_ref() == Some(&shape),
            Shape,
            "cannot broadcast {} to {}",
            tuple(self.shape()),
            tuple(&shape)
        );
        let strides: Strides =
            (0..shape.len()).map(|d| self.layout.broadcast_stride(d, shape.len())).collect();
        Ok(self.with_layout(Layout { shape, strides, offset: self.offset() }))
    }

    /// Windows of `size` elements along `axis`, one every `step`. That axis counts the windows,
    /// and a new last one runs through each.
    pub fn sliding_window(&self, axis: isize, size: usize, step: usize) -> Result<Tensor> {
        let d = axis_index(axis, self.ndim())?;
        let length = self.shape()[d];
        ensure!(step > 0, InvalidArgument, "the step between windows cannot be 0");
        ensure!(
            size <= length,
            Shape,
            "a window of {size} is longer than axis {axis} of size {length}"
        );
        let mut shape = [self.shape(), &[size]].concat();
        shape[d] = (length - size) / step + 1;
        let mut layout = Layout { shape: checked_shape(&shape)?, ..self.layout.clone() };
        layout.strides.push(self.strides()[d]);
        if shape[d] > 1 {
            layout.strides[d] *= step as isize;
        }
        Ok(self.with_layout(layout))
    }
}
