//! Users' own kernels.

pub(crate) mod launch;
pub(crate) mod module;
