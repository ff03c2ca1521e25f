//! Why a build fails.

use std::io;

use galileo_kernels::module::ModuleError;

use crate::driver::DriverError;

/// An entry that a comma-separated list does not take.
#[derive(Debug, thiserror::Error)]
#[error("unknown entry {entry:?}; it takes {expected}, separated by commas")]
pub struct UnknownEntry {
    pub(crate) entry: String,
    pub(crate) expected: &'static str,
}

/// Why programs could not be compiled ahead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A list, such as an environment variable, holds something that it does not take.
    #[error("{0} has the {1}")]
    Setting(&'static str, UnknownEntry),

    /// A user's source or option cannot be used.
    #[error("{0}")]
    Input(String),

    /// The result would not be a valid module.
    #[error("cannot make the module: {0}")]
    Module(#[from] ModuleError),

    /// Something that a target needs is not installed.
    #[error("the target {target} needs {tool}, which was not found: {advice}")]
    #[allow(missing_docs)]
    MissingTool { target: String, tool: &'static str, advice: &'static str },

    /// A target is for another processor than the library.
    #[error("the target {target} does not suit a library for {triple}")]
    #[allow(missing_docs)]
    WrongArchitecture { target: String, triple: String },

    /// A compiler ran and failed.
    #[error("{tool} failed:\n{output}")]
    #[allow(missing_docs)]
    Tool { tool: String, output: String },

    /// One program did not compile.
    #[error("cannot build {program} for {target}: {cause}")]
    #[allow(missing_docs)]
    Program { program: String, target: String, cause: Box<Error> },

    /// An OpenCL call failed.
    #[error(transparent)]
    Driver(#[from] DriverError),

    /// A file or process could not be used.
    #[error(transparent)]
    Io(#[from] io::Error),
}
