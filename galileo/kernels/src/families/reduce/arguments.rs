//! The argument of the reduction kernels.

use crate::MAX_DIMS;
use crate::arguments::{Dim, Number, OPERANDS, argument_struct};

argument_struct! {
    /// One launch of a reduction or a scan. See `walk.cl`.
    pub struct Reduction as "reduction" {
        pub first: [i64; OPERANDS],
        pub slots: i64,
        pub slots_per_row: i64,
        pub slot_width: i64,
        pub steps: i64,
        pub steps_per_run: i64,
        pub steps_per_split: i64,
        pub splits: i64,
        pub units_per_item: i64,
        pub kept_end: i32,
        pub ndim: i32,
        pub lanes_across: i32,
        pub team_bits: i32,
        pub stage: i32,
        pub is_flipped: i32,
        pub of_sizes: i32,
        pub takes_root: i32,
        pub stores_wide: i32,
        pub has_centre: i32,
        pub parameter: Number,
        pub dim: [Dim; MAX_DIMS + 1],
    }
}
