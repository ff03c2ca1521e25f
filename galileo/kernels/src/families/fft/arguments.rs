//! The arguments of the FFT kernels. `job.cl` describes the fields.
#![allow(missing_docs)]

use crate::arguments::{Number, argument_struct};

/// The most dimensions over which the lines of one launch range.
pub const LINE_DIMS: usize = 8;

/// The most passes of a schedule.
pub const MAX_PASSES: usize = 7;

/// An exit with this bit holds the conjugate of its result.
pub const CONJUGATED: u16 = 0x8000;

/// How the points of a transform relate to what is in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain = 0,
    Folded = 1,
    Hartley = 2,
    Quads = 3,
}

argument_struct! {
    /// The input or the output.
    pub struct Port as "port" {
        pub offset: i64,
        pub stride: i64,
        pub imaginary: i64,
        pub scale: Number,
        pub step: i32,
        pub end: i32,
        pub real_count: i32,
        pub imaginary_count: i32,
        pub points: i32,
        pub form: i32,
        pub mirror: i32,
        pub has_factors: i32,
        pub is_half: i32,
        pub is_simple: i32,
        pub is_columnar: i32,
        pub row_points: i32,
        pub point_bytes: i32,
        pub opposite: i32,
        pub quad_first: [i32; 4],
        pub quad_step: [i32; 4],
    }
}

argument_struct! {
    /// A dimension of the lines.
    #[derive(PartialEq, Eq)]
    pub struct Lines as "lines" {
        pub size: i64,
        pub input as "in": i64,
        pub output as "out": i64,
        pub place: i64,
    }
}

argument_struct! {
    /// One launch.
    pub struct Job as "fft_job" {
        pub input as "in": Port,
        pub output as "out": Port,
        pub dim: [Lines; LINE_DIMS],
        pub pass: [Pass; MAX_PASSES],
        pub reading: Sharing,
        pub writing: Sharing,
        pub prefetching: Sharing,
        pub convolves: i32,
        pub line_count: i64,
        pub first_place: i64,
        pub ndim: i32,
        pub points: i32,
        pub period: i32,
        pub together: i32,
        pub pitch: i32,
        pub ahead: i32,
        pub passes: i32,
        pub entries: i32,
        pub exits: i32,
        pub twiddles: i32,
        pub last_twiddles: i32,
        pub has_input_bins: i32,
        pub has_output_bins: i32,
        pub is_real: i32,
        pub is_wide: i32,
        pub reads_directly: i32,
        pub writes_directly: i32,
        pub groups: i32,
    }
}

argument_struct! {
    /// A pass of a schedule.
    pub struct Pass as "pass" {
        pub shared: Sharing,
        pub radix: i32,
        pub first: i32,
        pub count: i32,
        pub stride: i32,
        pub twiddle_step: i32,
    }
}

argument_struct! {
    /// How a GPU's group numbers the pieces of work of its lines.
    pub struct Sharing as "sharing" {
        pub total: i32,
        pub minor: i32,
        pub reciprocal: u32,
        pub is_columnar: i32,
    }
}

impl Sharing {
    pub fn new(lines: usize, per_line: usize, is_columnar: bool) -> Self {
        let minor = if is_columnar { lines } else { per_line }.max(1);
        Self {
            total: (lines * per_line) as i32,
            minor: minor as i32,
            reciprocal: (1_u32 << 31).div_ceil(minor as u32),
            is_columnar: is_columnar.into(),
        }
    }
}
