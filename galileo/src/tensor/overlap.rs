//! Whether two views have memory in common.

use super::Tensor;

pub(super) fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Tensor {
    /// False only if no byte lies in both tensors. It tells apart views whose ranges of addresses
    /// do not meet, and views that interleave evenly, such as two columns of one matrix.
    pub fn may_share_memory(&self, other: &Tensor) -> bool {
        if !self.may_overlap(other) {
            return false;
        }
        let common_stride =
            |x: &Tensor| x.layout.long_dims().fold(0, |g, (_, s)| gcd(g, s.unsigned_abs()));
        let (own_size, other_size) = (self.dtype.size(), other.dtype.size());
        // Each tensor's elements all start at one remainder modulo the period.
        let period = gcd(common_stride(self) * own_size, common_stride(other) * other_size);
        if period == 0 {
            return true;
        }
        let start = |x: &Tensor| (x.buffer.origin.start + x.byte_offset()) % period;
        let gap = (start(other) + period - start(self)) % period;
        gap < own_size || gap + other_size > period
    }
}
