//! The driver's side of the kernels in modules.

use std::ptr::null_mut;

use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, query};
use galileo_compiler::launch_compiler;
use galileo_kernels::DeviceFacts;
use galileo_kernels::module::Group;
use galileo_kernels::target::RENAME_PREFIX;

use super::{Provenance, Recipe};
use crate::Result;
use crate::runtime::queue::launch::{Extent, uses};
use crate::runtime::{Argument, Context, Event, Queue};

/// A loaded program of a module.
pub(crate) struct UserProgram {
    raw: driver::Program,
    /// Whether a launch compiles unless the module has machine code for its group, and the context
    /// forbids that.
    pub needs_prepared_group: bool,
}

/// What a device allows the launches of one kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KernelLimits {
    /// The most work-items in each dimension of a group.
    pub sides: Group,
    /// The most that the driver promises in a group. NVIDIA's often runs more.
    pub safe_items: usize,
    /// The local memory that the kernel declares.
    pub local_bytes: u64,
}

pub(crate) struct UserKernel {
    raw: driver::Kernel,
    pub limits: KernelLimits,
}

impl Context {
    /// What the driver, which runs users' kernels, says of the device.
    pub(crate) fn driver_facts(&self) -> Result<&'static DeviceFacts> {
        Ok(&self.opencl()?.device.facts)
    }

    pub(crate) fn load_user_program(&self, recipe: &impl Recipe) -> Result<UserProgram> {
        let opencl = self.opencl()?;
        let (raw, provenance) = opencl.programs.load(&opencl.raw, recipe)?;
        let needs_prepared_group = provenance == Provenance::Embedded
            && !opencl.programs.allows_jit
            && launch_compiler(&opencl.device.facts).is_some();
        Ok(UserProgram { raw, needs_prepared_group })
    }
}

impl UserProgram {
    pub fn kernel(&self, context: &Context, name: &str) -> Result<UserKernel> {
        let device = context.opencl()?.device;
        let raw = match self.raw.kernel(name) {
            Err(error)
                if error.code == ffi::CL_INVALID_KERNEL_NAME
                    && context.target().quirks.renames_kernels =>
            {
                self.raw.kernel(&format!("{RENAME_PREFIX}{name}"))
            }
            found => found,
        }?;
        // SAFETY: the device is valid, and `query` passes as much room as it says.
        let [x, y, z, ..]: [usize; 16] = query("clGetDeviceInfo", |room, to| unsafe {
            let fact = ffi::CL_DEVICE_MAX_WORK_ITEM_SIZES;
            ffi::clGetDeviceInfo(device.raw(), fact, room, to, null_mut())
        })?;
        let limits = KernelLimits {
            sides: [x, y, z],
            safe_items: raw.group_fact(device, ffi::CL_KERNEL_WORK_GROUP_SIZE)?,
            local_bytes: raw.group_fact(device, ffi::CL_KERNEL_LOCAL_MEM_SIZE)?,
        };
        Ok(UserKernel { raw, limits })
    }
}

impl Queue {
    /// Enqueues `kernel`, and sends it to the device.
    ///
    /// # Safety
    /// `arguments` must match its parameters, and it must stay inside them.
    pub(crate) unsafe fn launch_user_kernel(
        &self,
        kernel: &UserKernel,
        extent: &Extent,
        arguments: &[Argument],
    ) -> Result<Event> {
        let opencl = self.context().opencl()?;
        let order = self.drain_and_lock_for(uses(arguments));
        // SAFETY: the caller's duty, and the lock is held.
        let event =
            unsafe { self.enqueue(opencl, order, kernel.raw.raw(), extent, arguments, true) }?;
        self.stream().flush()?;
        Ok(Event::new(self, event.expect("an event was asked for")))
    }
}
