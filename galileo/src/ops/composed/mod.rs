//! Ops that have no kernel of their own: each is a few views and calls of other ops.

mod differences;
mod grids;
mod linear;
mod normalize;
mod repeats;

pub use grids::MeshgridOptions;
pub use linear::MatrixNorm;
