//! The arguments of the elementwise kernels.

use super::JOINED;
use crate::MAX_DIMS;
use crate::arguments::{Dim, Number, OPERANDS, argument_struct};

argument_struct! {
    /// The operands of any layout. See `walk.cl`.
    pub struct Inputs as "inputs" {
        pub first: [i64; OPERANDS],
        pub scalar: [Number; OPERANDS - 1],
        pub scalars: i32,
        pub op: i32,
        pub source_type: i32,
        pub unused: i32,
        pub columns: i64,
    }
}

argument_struct! {
    /// The operands with their strides and tiles. See `walk.cl`.
    pub struct Walk as "walk" {
        pub inputs as "in": Inputs,
        pub ndim: i64,
        pub rows: i64,
        pub tiles: i64,
        pub tiles_across: i64,
        pub bands: i64,
        pub tile_columns: i64,
        pub tile_rows: i64,
        pub tiles_per_item: i64,
        pub inner_planes: i64,
        pub width_bits: i32,
        pub band_bits: i32,
        pub is_spread: i32,
        pub is_transposed: i32,
        pub dim: [Dim; MAX_DIMS],
    }
}

argument_struct! {
    /// Evenly spaced numbers. See `sequence.cl`.
    pub struct Sequence as "sequence" {
        pub offset: i64,
        pub stride: i64,
        pub count: i64,
        pub packets_per_item: i64,
        pub is_integer: i64,
        pub start: Number,
        pub step: Number,
    }
}

argument_struct! {
    /// The axis that indices run along. See `moves.cl`.
    pub struct Lookup as "lookup" {
        pub size: i64,
        pub stride: i64,
        pub wraps: i32,
        pub places: i32,
    }
}

argument_struct! {
    /// Contiguous tensors that lie side by side in each row of another. See `join.cl`.
    pub struct Pieces as "pieces" {
        pub out_first: i64,
        pub row_stride: i64,
        pub rows: u32,
        pub count: u32,
        pub first: [i64; JOINED],
        pub end: [u32; JOINED],
    }
}
