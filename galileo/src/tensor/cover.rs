//! The memory that a view covers, which is less than its size if its elements overlap.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use galileo_kernels::MAX_DIMS;

use super::overlap::gcd;
use super::{Layout, Tensor};
use crate::Result;

/// Evenly spaced elements, among which some dimensions of a view step.
#[derive(Clone, Copy)]
struct Run {
    stride: usize,
    size: usize,
    /// Bit d is set for dimension d.
    dims: u32,
}

impl Run {
    /// The shortest run that holds every sum of a step in each.
    fn join(self, other: Self) -> Self {
        let stride = gcd(self.stride, other.stride);
        let reach = self.stride * (self.size - 1) + other.stride * (other.size - 1);
        Self { stride, size: reach / stride + 1, dims: self.dims | other.dims }
    }
}

impl Layout {
    /// Runs, outermost first, that together hold its elements. They have no more elements than it
    /// has, nor than lie from its lowest to its highest.
    fn runs(&self) -> ArrayVec<Run, MAX_DIMS> {
        let mut dims: ArrayVec<_, MAX_DIMS> = (0..self.shape.len())
            .filter(|&d| self.shape[d] > 1 && self.strides[d] != 0)
            .map(|d| Run {
                stride: self.strides[d].unsigned_abs(),
                size: self.shape[d],
                dims: 1 << d,
            })
            .collect();
        dims.sort_unstable_by_key(|dim| dim.stride);
        let mut runs = ArrayVec::<Run, MAX_DIMS>::new();
        for dim in dims {
            match runs.iter_mut().find(|run| run.join(dim).size < run.size * dim.size) {
                Some(run) => *run = run.join(dim),
                None => runs.push(dim),
            }
        }
        let count = runs.iter().map(|run| run.size).product();
        if let Some(whole) = runs.iter().copied().reduce(Run::join).filter(|run| run.size < count) {
            return [whole].into_iter().collect();
        }
        runs.sort_unstable_by_key(|run| Reverse(run.stride));
        runs
    }

    /// How many elements [`Tensor::map_covered`] works on.
    pub fn covered_count(&self) -> usize {
        self.runs().iter().map(|run| run.size).product::<usize>().min(self.count())
    }

    /// A layout that covers its elements, and where those lie in a row-major copy of that one. It
    /// must not be empty.
    fn cover(&self) -> Result<(Layout, Layout)> {
        let runs = self.runs();
        let mut cover = Layout {
            shape: runs.iter().map(|run| run.size).collect(),
            strides: runs.iter().map(|run| run.stride as isize).collect(),
            offset: self.offset,
        };
        let strides = self.shape.iter().map(|_| 0).collect();
        let mut view = Layout { shape: self.shape.clone(), strides, offset: 0 };
        for (run, dense) in runs.iter().zip(Layout::row_major(&cover.shape)?.strides) {
            for d in (0..self.shape.len()).filter(|d| run.dims >> d & 1 == 1) {
                view.strides[d] = self.strides[d] / run.stride as isize * dense;
                if self.strides[d] < 0 {
                    cover.offset -= (self.shape[d] - 1) * self.strides[d].unsigned_abs();
                    view.offset += (self.shape[d] - 1) * view.strides[d].unsigned_abs();
                }
            }
        }
        Ok((cover, view))
    }
}

impl Tensor {
    /// What `map` would make of it, with each element that broadcasting or windows repeat mapped
    /// and stored once. `map` must work element by element, and give a new row-major tensor.
    pub(crate) fn map_covered(&self, map: impl FnOnce(&Self) -> Result<Self>) -> Result<Self> {
        let distinct = self.unbroadcast();
        if !distinct.layout.may_overlap_itself() {
            return map(&distinct)?.broadcast_to(self.shape());
        }
        let (cover, view) = self.layout.cover()?;
        Ok(map(&self.with_layout(cover))?.with_layout(view))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(layout: &Layout) -> Vec<usize> {
        let dims = layout.shape.iter().zip(&layout.strides);
        dims.fold(vec![layout.offset], |starts, (&size, &stride)| {
            let line = |start: usize| (0..size).map(move |i| start as isize + i as isize * stride);
            starts.into_iter().flat_map(line).map(|place| place as usize).collect()
        })
    }

    #[test]
    fn a_cover_holds_every_element_and_stays_within_the_extent() {
        let choices = [-12, -3, 0, 1, 2, 5, 11, 12, 13, 60];
        for n in 0..choices.len().pow(4) {
            let strides = [1, 10, 100, 1000].map(|unit| choices[n / unit % 10]);
            let (layout, span) = Layout::strided(&[4, 2, 5, 3], Some(&strides), 1).unwrap();
            let (cover, view) = layout.cover().unwrap();
            let copied = places(&cover);
            let found: Vec<_> = places(&view).into_iter().map(|place| copied[place]).collect();
            assert_eq!(found, places(&layout), "{strides:?}");
            assert_eq!(cover.extent(1), Some(0..span));
            assert!(cover.count() <= span.min(layout.count()), "{strides:?}");
        }
    }

    #[test]
    fn the_gaps_between_rows_of_windows_are_left_out() {
        let (patches, _) = Layout::strided(&[8, 8, 3, 3], Some(&[999, 2, 999, 2]), 1).unwrap();
        assert_eq!(patches.covered_count(), 10 * 10);
    }
}
