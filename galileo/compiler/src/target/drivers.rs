//! What particular drivers need before their binaries hold all the machine code for a launch.

use std::path::Path;
use std::process::Command;

use galileo_kernels::DeviceFacts;
use galileo_kernels::module::Group;

use super::pocl;
use crate::driver::{Context, Device, DriverError, Program};

/// A driver that makes machine code for each shape of launch, unless the binary has it.
pub struct LaunchCompiler {
    /// How many kernels in a binary have machine code for the launches of the CPU skeletons.
    pub kernels_with_machine_code: fn(&[u8]) -> usize,
    /// Compiles a built-in program with those skeletons in this process, and makes that code.
    pub compile: fn(&Context, &Device, &str) -> Result<Program, DriverError>,
}

/// The driver of `device`, if it compiles at a launch.
pub fn launch_compiler(device: &DeviceFacts) -> Option<&'static LaunchCompiler> {
    pocl::launch_compiler(device)
}

/// What the drivers' settings in a worker add to the key of a built-in program's binary.
pub(crate) fn worker_settings() -> String {
    pocl::worker_settings()
}

/// One run of a worker, and the launches that it makes machine code for.
pub(crate) struct WorkerPass(String);

impl WorkerPass {
    /// The one for a built-in program.
    pub fn built_in() -> Self {
        Self(pocl::CPU_LAUNCH.into())
    }

    /// Those for a user's kernels that are launched in `groups`. They share a cache, and the binary
    /// of the last one is complete.
    pub fn for_groups(device: &DeviceFacts, groups: &[Group]) -> Vec<Self> {
        pocl::launches(device, groups).map_or(vec![Self::built_in()], |all| all.map(Self).into())
    }

    /// Sets the worker's environment. Its drivers keep their work in `cache`.
    pub fn configure(&self, worker: &mut Command, cache: &Path) {
        pocl::configure_worker(worker, cache, &self.0);
    }
}
