//! The ops and views. Their functions follow from `ops/*.toml`, and the other modules hold
//! the constants and options that those take.

pub(crate) mod convolve;
pub(crate) mod cumulative;
pub(crate) mod elementwise;
pub(crate) mod fft;
pub(crate) mod fft_plan;
pub(crate) mod fusion;
mod generated;
pub(crate) mod join;
pub(crate) mod matmul;
pub(crate) mod meshgrid;
mod prelude;
pub(crate) mod random;
pub(crate) mod reduce;
pub(crate) mod sort;
pub(crate) mod windows;
