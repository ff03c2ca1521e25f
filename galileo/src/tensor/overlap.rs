//! Whether two views have memory in common.

use super::{Layout, Tensor};

pub(super) fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The bytes of a view whose buffer is at the address `start`, and whose elements have `size`.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub start: usize,
    pub size: usize,
    pub layout: &'a Layout,
}

impl Span<'_> {
    /// Whether their ranges of addresses meet.
    #[inline]
    pub fn may_overlap(self, other: Span) -> bool {
        let reach =
            |x: Span| x.layout.extent(x.size).map(|it| x.start + it.start..x.start + it.end);
        reach(self).zip(reach(other)).is_some_and(|(a, b)| a.start < b.end && b.start < a.end)
    }

    /// As [`Tensor::may_share_memory`].
    pub fn may_share(self, other: Span) -> bool {
        if !self.may_overlap(other) {
            return false;
        }
        let common_stride =
            |x: Span| x.size * x.layout.long_dims().fold(0, |g, (_, s)| gcd(g, s.unsigned_abs()));
        // Each view's elements all start at one remainder modulo the period.
        let period = gcd(common_stride(self), common_stride(other));
        if period == 0 {
            return true;
        }
        let start = |x: Span| (x.start + x.layout.offset * x.size) % period;
        let gap = (start(other) + period - start(self)) % period;
        gap < self.size || gap + other.size > period
    }
}

impl Tensor {
    #[inline]
    fn span(&self) -> Span<'_> {
        Span { start: self.buffer.origin.start, size: self.dtype.size(), layout: &self.layout }
    }

    /// Whether some element may lie in both tensors, by their ranges of addresses alone.
    #[inline]
    pub(crate) fn may_overlap(&self, other: &Tensor) -> bool {
        self.buffer.overlaps(&other.buffer) && self.span().may_overlap(other.span())
    }

    /// False only if no byte lies in both tensors. It tells apart views whose ranges of addresses
    /// do not meet, and views that interleave evenly, such as two columns of one matrix.
    #[inline]
    pub fn may_share_memory(&self, other: &Tensor) -> bool {
        self.buffer.overlaps(&other.buffer) && self.span().may_share(other.span())
    }
}
