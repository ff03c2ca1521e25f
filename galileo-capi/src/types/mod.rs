//! Element types and numbers.

pub(crate) mod dtype;
pub(crate) mod scalar;
