//! The view for a list of subscripts, by NumPy's rules for basic indexing.

use std::ops::{Range, RangeFrom, RangeFull, RangeTo};

use galileo_kernels::MAX_DIMS;

use super::{Layout, Tensor, tuple};
use crate::Result;
use crate::error::{ensure, error};

/// One entry between the brackets of Python's `x[1, 2:, None, ...]`. Integers and ranges convert
/// to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subscript {
    /// One place of a dimension, which the view does without. A negative one counts from the end.
    At(isize),
    /// Some places of a dimension, as [`Tensor::slice`] takes them.
    #[allow(missing_docs)]
    Slice { start: Option<isize>, stop: Option<isize>, step: isize },
    /// A new dimension of size 1.
    NewAxis,
    /// All the dimensions that the other subscripts leave. Without it, those are the last ones.
    Ellipsis,
}

impl From<isize> for Subscript {
    fn from(index: isize) -> Self {
        Self::At(index)
    }
}

impl From<Range<isize>> for Subscript {
    fn from(range: Range<isize>) -> Self {
        Self::Slice { start: Some(range.start), stop: Some(range.end), step: 1 }
    }
}

impl From<RangeFrom<isize>> for Subscript {
    fn from(range: RangeFrom<isize>) -> Self {
        Self::Slice { start: Some(range.start), stop: None, step: 1 }
    }
}

impl From<RangeTo<isize>> for Subscript {
    fn from(range: RangeTo<isize>) -> Self {
        Self::Slice { start: None, stop: Some(range.end), step: 1 }
    }
}

impl From<RangeFull> for Subscript {
    fn from(_: RangeFull) -> Self {
        Self::Slice { start: None, stop: None, step: 1 }
    }
}

/// The place that `index` names along `axis`, which has `size`.
pub(super) fn place(index: isize, axis: isize, size: usize) -> Result<usize> {
    let place = if index < 0 { size.checked_add_signed(index) } else { Some(index as usize) };
    place.filter(|&place| place < size).ok_or_else(|| {
        error!(Index, "index {index} is out of range for axis {axis} of size {size}")
    })
}

/// The first place and the length of a slice of a dimension of `size`.
pub(super) fn span(
    size: usize,
    start: Option<isize>,
    stop: Option<isize>,
    step: isize,
) -> Result<(usize, usize)> {
    ensure!(step != 0, InvalidArgument, "the step of a slice cannot be 0");
    let size = size as isize;
    let (first, end) = if step > 0 { (0, size) } else { (size - 1, -1) };
    let clamp =
        |at: isize| if at < 0 { at + size } else { at }.clamp(first.min(end), first.max(end));
    let (start, stop) = (start.map_or(first, clamp), stop.map_or(end, clamp));
    let distance = ((stop - start) * step.signum()).max(0).unsigned_abs();
    Ok((start.max(0) as usize, distance.div_ceil(step.unsigned_abs())))
}

impl Layout {
    fn indexed(&self, subscripts: &[Subscript]) -> Result<Layout> {
        let count = |is_kind: fn(&&Subscript) -> bool| subscripts.iter().filter(is_kind).count();
        let dropped = count(|each| matches!(each, Subscript::At(_)));
        let named = dropped + count(|each| matches!(each, Subscript::Slice { .. }));
        let added = count(|each| matches!(each, Subscript::NewAxis));
        let ndim = self.shape.len();
        ensure!(named <= ndim, Index, "too many indices for the shape {}", tuple(&self.shape));
        ensure!(subscripts.len() - named - added <= 1, Index, "an index has at most one ellipsis");
        let total = ndim - dropped + added;
        ensure!(
            total <= MAX_DIMS,
            Shape,
            "a tensor has at most {MAX_DIMS} dimensions, not {total}"
        );

        let mut view = Layout { offset: self.offset, ..Layout::default() };
        let mut push = |size, stride| {
            view.shape.push(size);
            view.strides.push(stride);
        };
        // The steps of an empty tensor may lead anywhere, and are not taken.
        let (mut d, mut moved) = (0, 0_isize);
        let mut advance = |d: usize, steps: usize| {
            moved = moved.wrapping_add(self.strides[d].wrapping_mul(steps as isize));
        };
        for &subscript in subscripts {
            match subscript {
                Subscript::At(index) => {
                    advance(d, place(index, d as isize, self.shape[d])?);
                    d += 1;
                }
                Subscript::Slice { start, stop, step } => {
                    let (first, length) = span(self.shape[d], start, stop, step)?;
                    advance(d, first);
                    push(length, self.strides[d] * if length > 1 { step } else { 1 });
                    d += 1;
                }
                Subscript::NewAxis => push(1, 1),
                Subscript::Ellipsis => {
                    (d..d + ndim - named).for_each(|d| push(self.shape[d], self.strides[d]));
                    d += ndim - named;
                }
            }
        }
        (d..ndim).for_each(|d| push(self.shape[d], self.strides[d]));
        if view.count() > 0 {
            view.offset = view.offset.wrapping_add_signed(moved);
        }
        Ok(view)
    }
}

impl Tensor {
    /// The view that NumPy gives for `subscripts`.
    ///
    /// ```
    /// use galileo::{Context, Subscript, Tensor};
    ///
    /// let m = Tensor::from_slice(&Context::auto()?, &[1, 2, 3, 4, 5, 6], &[2, 3])?;
    /// // Python's `m[-1, 1:, None]`.
    /// let view = m.index(&[Subscript::At(-1), (1..).into(), Subscript::NewAxis])?;
    /// assert_eq!((view.shape(), view.to_vec::<i32>()?), (&[2, 1][..], vec![5, 6]));
    /// # Ok::<(), galileo::Error>(())
    /// ```
    pub fn index(&self, subscripts: &[Subscript]) -> Result<Tensor> {
        Ok(self.with_layout(self.layout.indexed(subscripts)?))
    }
}
