//! The argument of the random kernels.

use crate::arguments::{Number, argument_struct};

argument_struct! {
    /// A generator's state, and what to draw from it. See `philox.cl`.
    pub struct Draws as "draws" {
        pub seed: u64,
        pub stream: u64,
        pub position: u64,
        pub offset: i64,
        pub count: i64,
        pub packets_per_item: i64,
        pub first: [i64; 2],
        pub stride: [i64; 2],
        pub parameter: [Number; 2],
    }
}
