//! The argument that every matrix kernel takes.

use crate::MAX_DIMS;
use crate::arguments::{Dim, Number, argument_struct};

argument_struct! {
    /// Where a matrix lies: A as M by K, B as N by K, or C as M by N. See `product.cl`.
    #[derive(PartialEq, Eq)]
    pub struct Strides as "strides" {
        pub offset: i64,
        pub row_stride: i64,
        pub column_stride: i64,
    }
}

impl Strides {
    /// Whether neighbours along K are closer in memory than those along M or N.
    pub fn is_k_major(self) -> bool {
        self.column_stride.abs() < self.row_stride.abs()
    }
}

argument_struct! {
    /// One launch. See `product.cl`.
    pub struct Product as "product" {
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
}
