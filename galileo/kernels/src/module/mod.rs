//! Users' own kernels: the prelude that they are compiled with, their signatures, and the file that
//! holds both with the binaries.

mod file;
mod prelude;
mod signature;

pub use file::{Blob, Instance, MAX_MODULE_BYTES, ModuleError, ModuleFile, ModuleTarget};
pub use prelude::{element_name, prelude};
pub use signature::{Parameter, ParameterKind, Signature, VIEW_DIMS, ViewLayout};

/// The work-items of a group in each dimension.
pub type Group = [usize; 3];
