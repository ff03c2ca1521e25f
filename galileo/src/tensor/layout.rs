//! Shapes and strides, apart from any device.

use std::fmt::Display;
use std::ops::Range;

use arrayvec::ArrayVec;
use galileo_kernels::MAX_DIMS;

use crate::Result;
use crate::error::{ensure, error};

pub(crate) type Shape = ArrayVec<usize, MAX_DIMS>;
pub(crate) type Strides = ArrayVec<isize, MAX_DIMS>;

/// Where a tensor's elements lie in its buffer, in elements. The product of the non-zero sizes
/// fits an `isize`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub shape: Shape,
    pub strides: Strides,
    pub offset: usize,
}

/// Prints a shape as Python does.
pub(crate) fn tuple(values: &[impl Display]) -> String {
    let items: Vec<_> = values.iter().map(ToString::to_string).collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

/// Refuses a shape that no tensor can have.
#[inline]
pub(crate) fn checked_shape(sizes: &[usize]) -> Result<Shape> {
    ensure!(
        sizes.len() <= MAX_DIMS,
        Shape,
        "a tensor has at most {MAX_DIMS} dimensions, not {}",
        sizes.len()
    );
    let count = sizes
        .iter()
        .try_fold(1_isize, |count, &size| count.checked_mul(size.max(1).try_into().ok()?));
    ensure!(count.is_some(), Overflow, "the shape {} has 2^63 or more elements", tuple(sizes));
    Ok(sizes.iter().copied().collect())
}

/// The dimension that `axis` names. A negative one counts from the end.
pub(crate) fn axis_index(axis: isize, ndim: usize) -> Result<usize> {
    let index = if axis < 0 { ndim.checked_add_signed(axis) } else { Some(axis as usize) };
    index.filter(|&index| index < ndim).ok_or_else(|| {
        error!(Shape, "axis {axis} is out of range for a tensor of {ndim} dimensions")
    })
}

/// Some of a tensor's dimensions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AxisSet(u32);

impl AxisSet {
    /// The dimensions that `axes` names, each at most once. `None` names all.
    pub fn new(axes: Option<&[isize]>, ndim: usize) -> Result<Self> {
        let Some(axes) = axes else { return Ok(Self(u32::MAX)) };
        axes.iter().try_fold(Self(0), |set, &axis| {
            let d = axis_index(axis, ndim)?;
            ensure!(!set.contains(d), Shape, "the axes {} name one twice", tuple(axes));
            Ok(Self(set.0 | 1 << d))
        })
    }

    pub fn contains(self, d: usize) -> bool {
        self.0 >> d & 1 == 1
    }
}

/// The shape that both broadcast to, if there is one.
#[inline]
pub(crate) fn broadcast_shapes(a: &[usize], b: &[usize]) -> Option<Shape> {
    let (longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = Shape::try_from(longer).ok()?;
    for (size, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        if *size == 1 {
            *size = other;
        } else if other != 1 && other != *size {
            return None;
        }
    }
    Some(shape)
}

impl Layout {
    #[inline]
    pub fn row_major(shape: &[usize]) -> Result<Self> {
        let shape = checked_shape(shape)?;
        let mut strides: Strides = shape.iter().map(|_| 1).collect();
        for d in (1..shape.len()).rev() {
            strides[d - 1] = strides[d] * shape[d].max(1) as isize;
        }
        Ok(Self { shape, strides, offset: 0 })
    }

    /// The caller's layout (row-major without `strides`) with its lowest element at 0, and the
    /// bytes from there to the end of its highest.
    pub fn strided(
        shape: &[usize],
        strides: Option<&[isize]>,
        element_size: usize,
    ) -> Result<(Self, usize)> {
        let mut layout = Self::row_major(shape)?;
        let strides = strides.unwrap_or(&layout.strides).to_vec();
        let describe = || format!("the shape {} with strides {}", tuple(shape), tuple(&strides));
        ensure!(strides.len() == shape.len(), Shape, "{} has a different length", describe());
        if layout.count() == 0 {
            return Ok((layout, 0));
        }
        let mut span = 1_usize;
        for d in (0..shape.len()).filter(|&d| shape[d] > 1) {
            let reach = (shape[d] - 1).saturating_mul(strides[d].unsigned_abs());
            layout.offset = layout.offset.saturating_add(if strides[d] < 0 { reach } else { 0 });
            (layout.strides[d], span) = (strides[d], span.saturating_add(reach));
        }
        let bytes = span.saturating_mul(element_size);
        ensure!(isize::try_from(bytes).is_ok(), Overflow, "{} spans 2^63 bytes", describe());
        Ok((layout, bytes))
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    /// The size and stride of each dimension that has more than one element, outermost first.
    #[inline]
    pub fn long_dims(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape.iter().copied().zip(self.strides.iter().copied()).filter(|&(size, _)| size > 1)
    }

    #[inline]
    pub fn is_contiguous(&self) -> bool {
        let dense = |expected, (size, stride): (usize, isize)| {
            (stride == expected).then(|| expected * size as isize)
        };
        self.long_dims().rev().try_fold(1, dense).is_some() || self.count() == 0
    }

    /// Its stride in dimension `d` of a shape of `ndim` dimensions that it broadcasts to.
    #[inline]
    pub fn broadcast_stride(&self, d: usize, ndim: usize) -> isize {
        match (d + self.shape.len()).checked_sub(ndim) {
            Some(own) if self.shape[own] != 1 => self.strides[own],
            _ => 0,
        }
    }

    /// The bytes from its lowest element to its highest, unless it is empty.
    pub fn extent(&self, element_size: usize) -> Option<Range<usize>> {
        let (mut low, mut high) = (self.offset as isize, self.offset as isize);
        for (size, stride) in self.long_dims() {
            *(if stride < 0 { &mut low } else { &mut high }) += (size as isize - 1) * stride;
        }
        (self.count() > 0).then(|| low as usize * element_size..(high as usize + 1) * element_size)
    }

    /// False only if all elements lie apart: each stride must clear all the smaller ones.
    #[inline]
    pub fn may_overlap_itself(&self) -> bool {
        if self.is_contiguous() {
            return false;
        }
        let mut dims: ArrayVec<_, MAX_DIMS> =
            self.long_dims().map(|(size, stride)| (stride.unsigned_abs(), size)).collect();
        dims.sort_unstable();
        let clears = |reach, (stride, size): (usize, usize)| {
            (stride > reach).then(|| reach + stride * (size - 1))
        };
        dims.into_iter().try_fold(0, clears).is_none()
    }

    /// Whether, broadcast to `other`'s shape, it has the same strides.
    pub fn steps_like(&self, other: &Layout) -> bool {
        let ndim = other.shape.len();
        (0..ndim).all(|d| self.broadcast_stride(d, ndim) == other.broadcast_stride(d, ndim))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    fn layout(shape: &[usize], strides: &[isize], offset: usize) -> Layout {
        Layout { shape: shape.try_into().unwrap(), strides: strides.try_into().unwrap(), offset }
    }

    #[test]
    fn sizes_that_overflow_are_refused_even_beside_a_zero() {
        assert_eq!(checked_shape(&[0, 1 << 32, 1 << 31]).unwrap_err().kind(), ErrorKind::Overflow);
        assert_eq!(checked_shape(&[1; 17]).unwrap_err().kind(), ErrorKind::Shape);
    }

    #[test]
    fn self_overlap() {
        assert!(layout(&[4, 3], &[0, 1], 0).may_overlap_itself());
        assert!(layout(&[4, 3], &[2, 1], 0).may_overlap_itself());
        assert!(!layout(&[4, 3], &[-1, 4], 3).may_overlap_itself());
        assert!(!layout(&[1, 3], &[0, 2], 0).may_overlap_itself());
    }

    #[test]
    fn an_extent_counts_reversed_dimensions() {
        assert_eq!(layout(&[6], &[-1], 9).extent(4), Some(16..40));
        assert_eq!(layout(&[0], &[1], 2).extent(4), None);
        let (tight, bytes) = Layout::strided(&[3, 2], Some(&[-10, 3]), 4).unwrap();
        assert_eq!((tight.offset, tight.extent(4)), (20, Some(0..bytes)));
        let huge = Layout::strided(&[3, 2], Some(&[isize::MIN, 1]), 1);
        assert_eq!(huge.unwrap_err().kind(), ErrorKind::Overflow);
    }
}
