//! The arguments of the kernels that sort and search.

use crate::arguments::argument_struct;
use crate::{DType, Kind};

argument_struct! {
    /// How the bits of an element become its key. See `keys.cl`.
    pub struct Ordering as "ordering" {
        pub flip: i64,
        pub magnitude: i64,
        pub infinity: i64,
    }
}

impl Ordering {
    /// The order of a real type.
    pub fn of(dtype: DType, is_descending: bool) -> Self {
        let sign = -1_i64 << (8 * dtype.size() - 1);
        let fraction_bits = match dtype {
            DType::Bf16 => 7,
            DType::F16 => 10,
            DType::F32 => 23,
            _ => 52,
        };
        let magnitude = if dtype.kind() == Kind::Float { !sign } else { 0 };
        let to_signed = if matches!(dtype.kind(), Kind::Bool | Kind::Unsigned) { sign } else { 0 };
        let flip = if is_descending { !to_signed } else { to_signed };
        Self { flip, magnitude, infinity: magnitude >> fraction_bits << fraction_bits }
    }
}

argument_struct! {
    /// One launch of a sort. See `keys.cl`.
    pub struct Sorting as "sorting" {
        pub first: [i64; 3],
        pub rows: i64,
        pub length: i64,
        pub run: i64,
        pub per_group: i64,
        pub passes: i64,
        pub kept: i64,
        pub order: Ordering,
    }
}

argument_struct! {
    /// The making of one pass's words for an argsort. See `lookups.cl`.
    pub struct Packing as "packing" {
        pub first: [i64; 3],
        pub count: i64,
        pub length: i64,
        pub per_group: i64,
        pub shift: i32,
        pub digit_bits: i32,
        pub place_bits: i32,
        pub has_order: i32,
        pub order: Ordering,
    }
}

argument_struct! {
    /// A search of a sorted vector. See `lookups.cl`.
    pub struct Search as "search" {
        pub first: [i64; 3],
        pub count: i64,
        pub length: i64,
        pub per_group: i64,
        pub is_right: i64,
        pub order: Ordering,
    }
}

argument_struct! {
    /// One pass of a radix sort. See `radix.cl`.
    pub struct Digits as "digits" {
        pub out_first: i64,
        pub x_first: i64,
        pub length: i64,
        pub kept: i64,
        pub tiles: u32,
        pub chunks: u32,
        pub tiles_per_chunk: u32,
        pub shift: i32,
        pub order: Ordering,
    }
}
