//! Memory on a device and on the host: its allocation, its reuse, and transfers between the two.

pub(super) mod buffer;
pub(super) mod constants;
pub(super) mod host;
pub(super) mod mapping;
pub(super) mod pinned;
pub(super) mod placement;
pub(super) mod pool;
pub(super) mod reclaim;
pub(super) mod staging;
pub(super) mod transfer;
