//! What every function does at the border: checks, ownership, statuses and options.

pub(crate) mod arguments;
pub(crate) mod handle;
pub(crate) mod options;
pub(crate) mod status;
