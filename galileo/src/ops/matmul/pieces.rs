//! Cuts a product into pieces where a copy of an input, such as windows, would be far larger than
//! the memory that it covers.

use crate::Tensor;

/// A copy of fewer elements is not worth more launches.
const FEWEST: usize = 1 << 20;

/// The most elements of `x` to copy at once for a result of `results` elements.
pub(super) fn copy_limit(x: &Tensor, results: usize) -> usize {
    x.layout.covered_count().max(results).max(FEWEST)
}

/// The start and length of each piece of a dimension of `size`, for a copy of `count` elements.
/// There are at least two if `count` is over the limit and `size` over 1.
pub(super) fn cut(size: usize, count: usize, limit: usize) -> impl Iterator<Item = (usize, usize)> {
    let length = (limit / (count / size)).max(1);
    (0..size).step_by(length).map(move |start| (start, length.min(size - start)))
}
