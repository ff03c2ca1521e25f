//! Views of the same bytes in another type.

use galileo_kernels::{DType, Kind};

use super::{Layout, Tensor, tuple};
use crate::Result;
use crate::error::ensure;

impl Tensor {
    fn retyped(&self, dtype: DType, layout: Layout) -> Tensor {
        Tensor { dtype, ..self.with_layout(layout) }
    }

    /// The view of part `index` of each element.
    fn part(&self, index: usize) -> Tensor {
        let parts = self.dtype.parts();
        let strides = self.strides().iter().map(|stride| stride.saturating_mul(parts as isize));
        let offset = self.offset() * parts + index;
        let layout = Layout { strides: strides.collect(), offset, ..self.layout.clone() };
        self.retyped(self.dtype.part(), layout)
    }

    /// The view of the real parts. A real tensor is its own.
    pub fn real(&self) -> Tensor {
        self.part(0)
    }

    /// The view of the imaginary parts of a complex tensor.
    pub fn imag(&self) -> Result<Tensor> {
        let dtype = self.dtype;
        ensure!(dtype.kind() == Kind::Complex, Type, "{dtype} has no imaginary part to view");
        Ok(self.part(1))
    }

    /// The view of the same bytes as `dtype`. If that has another size, the last dimension must be
    /// contiguous, and it shrinks or grows to fit.
    pub fn reinterpret(&self, dtype: DType) -> Result<Tensor> {
        let (from, to) = (self.dtype.size() as isize, dtype.size() as isize);
        let mut layout = self.layout.clone();
        if from == to {
            return Ok(self.retyped(dtype, layout));
        }
        let describe = || {
            let (shape, strides) = (tuple(self.shape()), tuple(self.strides()));
            let offset = self.offset();
            format!(
                "cannot reinterpret {} of shape {shape}, strides {strides} and offset {offset} as {dtype}",
                self.dtype
            )
        };
        let is_empty = self.count() == 0;
        let last = layout.shape.pop().zip(layout.strides.pop());
        let length = last.filter(|&(size, stride)| stride == 1 || size == 1 || is_empty);
        ensure!(length.is_some(), Shape, "{}: it needs a contiguous last dimension", describe());
        let length = length.map_or(0, |(size, _)| size as isize);

        let fits = |n: isize| n.wrapping_mul(from) % to == 0;
        let is_aligned = fits(layout.offset as isize) && layout.long_dims().all(|dim| fits(dim.1));
        ensure!(
            fits(length) && (is_aligned || is_empty),
            Shape,
            "{}: its rows do not start and end on multiples of {to} bytes",
            describe()
        );
        let scaled = |n: isize| n.saturating_mul(from) / to;
        let shape = [&layout.shape[..], &[scaled(length) as usize]].concat();
        layout.shape = Layout::row_major(&shape)?.shape;
        layout.strides = layout.strides.iter().map(|&stride| scaled(stride)).chain([1]).collect();
        layout.offset = scaled(layout.offset as isize) as usize;
        Ok(self.retyped(dtype, layout))
    }
}
