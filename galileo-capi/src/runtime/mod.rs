//! Devices, contexts, queues and events.

pub(crate) mod context;
pub(crate) mod device;
pub(crate) mod event;
pub(crate) mod interop;
pub(crate) mod precompile;
pub(crate) mod queue;
