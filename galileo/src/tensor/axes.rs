//! Views that add, drop or move whole dimensions.

use super::{AxisSet, Tensor, axis_index, checked_shape, tuple};
use crate::Result;
use crate::error::ensure;

impl Tensor {
    /// The view with a new dimension of size 1 at each of `axes`, which count in the result.
    pub fn expand_dims(&self, axes: &[isize]) -> Result<Tensor> {
        let mut shape = checked_shape(&vec![1; self.ndim() + axes.len()])?;
        let new = AxisSet::new(Some(axes), shape.len())?;
        for (d, &size) in (0..shape.len()).filter(|&d| !new.contains(d)).zip(self.shape()) {
            shape[d] = size;
        }
        self.reshape(&shape)
    }

    /// The view without `axes`, which must have size 1. `None` names all that have.
    pub fn squeeze(&self, axes: Option<&[isize]>) -> Result<Tensor> {
        let (named, sizes) = (AxisSet::new(axes, self.ndim())?, self.shape());
        let is_kept = |&d: &usize| !named.contains(d) || sizes[d] != 1;
        let shape: Vec<_> = (0..sizes.len()).filter(is_kept).map(|d| sizes[d]).collect();
        if let Some(axes) = axes {
            ensure!(
                shape.len() + axes.len() == sizes.len(),
                Shape,
                "the axes {} of the shape {} do not all have size 1",
                tuple(axes),
                tuple(sizes)
            );
        }
        self.reshape(&shape)
    }

    /// The view with the dimensions `sources` at `destinations`, and the others in their order.
    pub fn moveaxis(&self, sources: &[isize], destinations: &[isize]) -> Result<Tensor> {
        let (ndim, moves, places) = (self.ndim(), sources.len(), destinations.len());
        ensure!(moves == places, Shape, "{moves} axes cannot move to {places} places");
        let moved = AxisSet::new(Some(sources), ndim)?;
        let taken = AxisSet::new(Some(destinations), ndim)?;
        let mut order = vec![0; ndim];
        for (&source, &destination) in sources.iter().zip(destinations) {
            order[axis_index(destination, ndim)?] = source;
        }
        let others = (0..ndim).filter(|&d| !moved.contains(d));
        for (place, d) in (0..ndim).filter(|&d| !taken.contains(d)).zip(others) {
            order[place] = d as isize;
        }
        self.permute(&order)
    }

    /// The view with the dimensions `first` and `second` swapped.
    pub fn swapaxes(&self, first: isize, second: isize) -> Result<Tensor> {
        let mut order: Vec<_> = (0..self.ndim() as isize).collect();
        order.swap(axis_index(first, self.ndim())?, axis_index(second, self.ndim())?);
        self.permute(&order)
    }

    /// The views at each index along `axis`.
    pub fn unstack(&self, axis: isize) -> Result<Vec<Tensor>> {
        let size = self.shape()[axis_index(axis, self.ndim())?];
        (0..size as isize).map(|index| self.select(axis, index)).collect()
    }
}
