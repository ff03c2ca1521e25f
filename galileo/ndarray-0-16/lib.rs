//! ndarray 0.16 under another name.
//!
//! Galileo's feature `ndarray` may resolve to 0.16 too, and cargo refuses a crate that depends on
//! one version under two names.

pub use ndarray::*;
