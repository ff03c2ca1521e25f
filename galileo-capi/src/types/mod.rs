//! Element types, numbers and subscripts.

pub(crate) mod dtype;
pub(crate) mod scalar;
pub(crate) mod subscript;
