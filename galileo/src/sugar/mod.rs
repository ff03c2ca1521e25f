//! Operators and shorthands, which all use the default queue of the tensor's context.

mod chain;
#[rustfmt::skip]
mod named;
mod operators;
mod shorthands;

pub use chain::Chain;
pub(crate) use operators::{each_infix, each_prefix};
