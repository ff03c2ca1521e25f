//! The argument that every matrix kernel takes.

use bytemuck::{Pod, Zeroable};

use crate::MAX_DIMS;
use crate::families::{Dim, Number};

/// `strides` in `product.cl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Strides {
    pub offset: i64,
    pub across: i64,
    pub along: i64,
}

impl Strides {
    /// Whether neighbours along K are closer in memory than those across it.
    pub fn runs_along(self) -> bool {
        self.along.abs() < self.across.abs()
    }
}

/// `product` in `product.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Product {
    pub m: i64,
    pub n: i64,
    pub k: i64,
    pub a: Strides,
    pub b: Strides,
    pub c: Strides,
    pub alpha: Number,
    pub beta: Number,
    pub block_m: i64,
    pub block_n: i64,
    pub slices: i64,
    pub slice: i64,
    pub slice_stride: i64,
    pub matrices: i64,
    pub rank: i32,
    pub reads_c: u8,
    pub is_wide: u8,
    pub conjugates_a: u8,
    pub conjugates_sum: u8,
    pub batch: [Dim; MAX_DIMS],
}
