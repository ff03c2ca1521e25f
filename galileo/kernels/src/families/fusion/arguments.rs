//! The argument of the fusion kernels.

use super::{CONSTANT_BYTES, DIMS, OPERANDS, STEPS};
use crate::arguments::argument_struct;

argument_struct! {
    /// Where an operand lies. See `job.cl`.
    pub struct Place as "place" {
        pub first: i64,
        pub stride: [i64; DIMS],
    }
}

argument_struct! {
    /// A stage. See `job.cl`. With the kernel's pointers, it fills the 1024 bytes that every device
    /// takes.
    pub struct Job as "job" {
        pub total: i64,
        pub period: i64,
        pub tiles_per_item: i64,
        pub pieces: u32,
        pub length: u32,
        pub segment: u32,
        pub ndim: i32,
        pub size: [i64; DIMS],
        pub operand: [Place; OPERANDS],
        pub dtype as "type": [u8; OPERANDS],
        pub is_flat: [u8; OPERANDS],
        pub inputs: u16,
        pub steps: u16,
        pub constants: [u8; CONSTANT_BYTES],
        pub code: [u32; STEPS],
        pub in_place: u32,
        pub has_slack: u32,
    }
}

const _: () = assert!(size_of::<Job>() + 8 * (OPERANDS + 1) <= 1024);
