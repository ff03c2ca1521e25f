//! Tensors, and the ways in which their elements come and go.

pub(crate) mod dlpack;
pub(crate) mod host;
pub(crate) mod inspect;
pub(crate) mod mapping;
pub(crate) mod tensor;
pub(crate) mod transfer;
