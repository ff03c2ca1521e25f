//! Ops that have no kernel of their own: each is a few views and calls of other ops.

mod approximation;
mod bessel;
mod calculus;
mod differences;
mod floats;
mod grids;
mod interpolation;
mod linear;
mod polynomials;
mod progressions;
mod repeats;
mod statistics;
mod windows;

pub use grids::MeshgridOptions;
pub use linear::MatrixNorm;
pub use windows::WindowKind;
