//! The kernel families. Each is a folder with its instances, its argument structs and its
//! templates, and implements `Family`. `program.rs` lists them.

pub mod compact;
pub mod elementwise;
pub mod fft;
pub mod filter;
pub mod fusion;
pub mod linalg;
pub mod matmul;
pub mod normalize;
pub mod probe;
pub mod random;
pub mod reduce;
pub mod residues;
pub mod scatter;
pub mod sort;

pub use crate::arguments::{Dim, Number, OPERANDS};
