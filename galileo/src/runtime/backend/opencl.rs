//! What a context has opened of its device's driver.

use std::ptr::null;
use std::sync::Arc;

use galileo_compiler::driver::{self, DriverError, ffi};
use galileo_kernels::{KernelVariant, Target};
use once_cell::sync::OnceCell;

use super::{RawEvent, native};
use crate::Result;
use crate::runtime::programs::{ProgramSettings, Programs};
use crate::runtime::queue::watch::Watch;

pub struct OpenCl {
    pub device: &'static driver::Device,
    /// The device's place among the drivers' devices.
    pub index: usize,
    /// The context's target, within the driver's limits.
    pub target: Target,
    pub programs: Programs,
    /// `None` where a fault fails every later wait anyway, since events slow launches down.
    pub watch: Option<Watch>,
    side_queue: OnceCell<Arc<driver::Queue>>,
    pub raw: Arc<driver::Context>,
}

impl OpenCl {
    /// Opens the drivers' device number `index`, in the context `raw` if that is given.
    pub fn open(
        index: usize,
        raw: Option<driver::Context>,
        planned: Target,
        settings: ProgramSettings,
    ) -> Result<Self> {
        let device = &driver::devices()[index];
        let Target { local_bytes, quirks, .. } = Target::new(&device.facts, planned.kernel_variant);
        Ok(Self {
            device,
            index,
            target: Target { local_bytes: local_bytes.min(planned.local_bytes), quirks, ..planned },
            programs: Programs::new(device, planned.kernel_variant, settings),
            watch: (!quirks.faults_are_sticky).then(Watch::default),
            side_queue: OnceCell::new(),
            raw: Arc::new(raw.map_or_else(|| device.create_context(), Ok)?),
        })
    }

    /// Changes to kernels with smaller groups, if the driver allows some portable ones less than the
    /// device's own limit.
    pub fn fit_group_limit(&mut self, settings: ProgramSettings) {
        let (facts, is_portable) =
            (&self.device.facts, self.target.kernel_variant == KernelVariant::Gpu);
        let limit = is_portable.then(|| self.programs.group_limit(&self.raw)).flatten();
        if let Some(items) = limit.filter(|&items| items < self.target.max_group) {
            let kernel_variant = facts.portable_variant(items).unwrap_or(facts.cpu_variant());
            self.target = Target::new(facts, kernel_variant);
            self.programs = Programs::new(self.device, kernel_variant, settings);
        }
    }

    pub fn create_queue(&self, is_timed: bool) -> Result<driver::Queue, DriverError> {
        let properties = if is_timed { ffi::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        self.device.create_queue(&self.raw, properties)
    }

    /// A queue for the upkeep of memory, which should not wait behind the caller's work.
    pub fn side_queue(&self) -> Result<&Arc<driver::Queue>, DriverError> {
        self.side_queue.get_or_try_init(|| self.create_queue(false).map(Arc::new))
    }

    /// What to add, with wrapping, to a time of the driver to get one of the built-in CPU.
    pub fn clock_offset(&self) -> Result<u64, DriverError> {
        let (queue, before) = (self.create_queue(true)?, native::now());
        // SAFETY: the queue is valid, and the call stores an owned event.
        let marker = unsafe {
            RawEvent::of_call("clEnqueueMarkerWithWaitList", |event| {
                ffi::clEnqueueMarkerWithWaitList(queue.raw(), 0, null(), event)
            })
        }?;
        marker.wait()?;
        Ok(before.wrapping_sub(marker.time(ffi::CL_PROFILING_COMMAND_QUEUED)?.unwrap_or(0)))
    }
}
