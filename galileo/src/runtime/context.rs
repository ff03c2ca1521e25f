//! One open device, and all that its queues and tensors share.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{self, DriverError};
use galileo_kernels::families::matmul::Method;
use galileo_kernels::{DType, DeviceFacts, Program, Target};
use once_cell::sync::OnceCell;
use rustc_hash::FxHashSet;

use super::backend::native::{BuiltInCpu, Workers};
use super::backend::{OpenCl, Stream};
use super::memory::constants::{self, Constants};
use super::memory::pinned::PinnedRanges;
use super::memory::pool::{Pool, Reuse};
use super::memory::staging::Staging;
use super::options::{forced_matmul, logs_launches};
use super::programs::ProgramSettings;
use super::programs::tuning::tuned;
use super::queue::index_checks::IndexChecks;
use super::queue::launch::Kernels;
use super::queue::watch::{Fault, Watch};
use super::queue::{OpenStream, interrupt};
use super::{
    Backend, Buffer, ContextOptions, Device, DeviceChoice, Fusion, MemoryStats, Queue,
    refuse_forked_child,
};
use crate::Result;

/// An open device, with its loaded programs, its memory pool and a default queue.
///
/// Clones share it, and it may be used from any thread.
///
/// ```
/// use galileo::{Context, ContextOptions, Device};
///
/// let mut options = ContextOptions::default();
/// options.memory_limit = Some(1 << 30);
/// let context = Context::new(Device::named("auto")?, &options)?;
/// context.warm("copy,f32")?;
/// assert_eq!(context.memory_stats().used_bytes, 0);
/// # Ok::<(), galileo::Error>(())
/// ```
#[derive(Clone)]
pub struct Context(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub device: Device,
    pub facts: &'static DeviceFacts,
    target: Target,
    pub forced_matmul: Option<Method>,
    pub logs_launches: bool,
    fusion: Fusion,
    /// `None` unless the options ask for them.
    pub index_checks: Option<IndexChecks>,
    /// How many more launches separate calls would have made.
    pub saved_launches: AtomicU64,
    pub settings: ProgramSettings,
    /// The programs that have run, or been loaded, as functions.
    pub linked_in_use: Mutex<FxHashSet<Program>>,
    /// Held while a command is put together and enqueued: a kernel's arguments are shared state,
    /// and each buffer's record of its uses must follow the order of enqueueing.
    pub kernels: Mutex<Kernels>,
    pub constants: Constants,
    pub staging: Staging,
    pub pool: Arc<Pool>,
    pub pinned: PinnedRanges,
    pub on_chip_used: Arc<AtomicU64>,
    pub default_stream: Arc<OpenStream>,
    /// Those of its other queues.
    pub streams: Mutex<Vec<Arc<OpenStream>>>,
    /// The built-in CPU's threads, if that runs the built-in kernels.
    pub workers: Option<Arc<Workers>>,
    /// With `workers`, it is opened at first need.
    pub opencl: OnceCell<OpenCl>,
}

impl Context {
    /// Opens [`DeviceChoice::Auto`] with the default options.
    pub fn auto() -> Result<Self> {
        Self::new(Device::choose(DeviceChoice::Auto)?, &ContextOptions::default())
    }

    /// Opens `device`, unless it is [unusable](Device::unusable_reason).
    pub fn new(device: Device, options: &ContextOptions) -> Result<Self> {
        match options.built_in_cpu_for(device)? {
            Some(cpu) => Self::open_built_in(device, cpu, options),
            None => Self::open_driver(device, None, None, options),
        }
    }

    fn open_built_in(
        device: Device,
        cpu: &'static BuiltInCpu,
        options: &ContextOptions,
    ) -> Result<Self> {
        let threads = options.thread_count()?.unwrap_or_else(BuiltInCpu::cores);
        let target = Target::new(&cpu.facts, cpu.level.kernel_variant());
        let mut target = Target { compute_units: threads, ..target };
        // The driver runs what the library was built without, so plans must fit it too.
        if cpu.program_count < device.program_count()
            && let Ok(index) = device.driver_index()
        {
            let most = driver::devices()[index].facts.local_bytes as usize;
            target.local_bytes = target.local_bytes.min(most);
        }
        let workers = Arc::new(Workers::new(threads));
        let stream = Stream::new(Some(&workers), false);
        Self::assemble(device, &cpu.facts, target, stream, Some(workers), None, options)
    }

    /// Opens the driver of `device`, with its context and default queue if they are given.
    pub(super) fn open_driver(
        device: Device,
        raw: Option<driver::Context>,
        queue: Option<driver::Queue>,
        options: &ContextOptions,
    ) -> Result<Self> {
        refuse_forked_child()?;
        let index = device.driver_index()?;
        let facts = &driver::devices()[index].facts;
        let target = Target::new(facts, options.variant_on(facts)?);
        let settings = ProgramSettings::new(options)?;
        let mut opencl = OpenCl::open(index, raw, target, settings.clone())?;
        opencl.fit_group_limit(settings.clone());
        opencl.target = tuned(opencl.target, facts, settings.cache.as_ref());
        let target = opencl.target;
        let is_callers = queue.is_some();
        let queue = queue.map_or_else(|| opencl.create_queue(false), Ok)?;
        let stream = Stream::new(None, false).with_queue(queue, &opencl);
        if is_callers {
            stream.share(&opencl)?;
        }
        Self::assemble(device, facts, target, stream, None, Some(opencl), options)
    }

    fn assemble(
        device: Device,
        facts: &'static DeviceFacts,
        target: Target,
        stream: Stream,
        workers: Option<Arc<Workers>>,
        opencl: Option<OpenCl>,
        options: &ContextOptions,
    ) -> Result<Self> {
        Ok(Self(Arc::new(Shared {
            device,
            facts,
            target,
            forced_matmul: forced_matmul()?,
            logs_launches: logs_launches()?,
            fusion: options.fusion()?,
            index_checks: options.checks_indices()?.then(IndexChecks::default),
            saved_launches: AtomicU64::default(),
            settings: ProgramSettings::new(options)?,
            linked_in_use: Mutex::default(),
            kernels: Mutex::default(),
            constants: constants::empty(),
            staging: Staging::default(),
            pool: Arc::new(Pool::new(opencl.as_ref().map(|it| it.raw.clone()), facts, options)),
            pinned: PinnedRanges::default(),
            on_chip_used: Arc::default(),
            default_stream: OpenStream::new(stream),
            streams: Mutex::default(),
            workers,
            opencl: opencl.map(OnceCell::with_value).unwrap_or_default(),
        })))
    }

    /// What runs its built-in kernels: [`Backend::Native`] or [`Backend::OpenCl`].
    #[inline]
    pub fn backend(&self) -> Backend {
        if self.0.workers.is_some() { Backend::Native } else { Backend::OpenCl }
    }

    /// Whether its queues fuse ordinary calls.
    #[inline]
    pub(crate) fn fusion(&self) -> Fusion {
        self.0.fusion
    }

    /// Whether an index in a tensor that is out of range is reported.
    pub(crate) fn checks_indices(&self) -> bool {
        self.0.index_checks.is_some()
    }

    /// Its driver, which a context on the built-in CPU opens here.
    #[inline]
    pub(super) fn opencl(&self) -> Result<&OpenCl> {
        refuse_forked_child()?;
        self.0.opencl.get_or_try_init(|| {
            let Shared { device, target, settings, workers, .. } = &*self.0;
            let opencl = OpenCl::open(device.driver_index()?, None, *target, settings.clone())?;
            workers.iter().for_each(|workers| workers.has_driver.store(true, Relaxed));
            Ok(opencl)
        })
    }

    /// Its driver, unless the built-in CPU does its work.
    #[inline]
    pub(super) fn main_driver(&self) -> Option<&OpenCl> {
        self.0.opencl.get().filter(|_| self.0.workers.is_none())
    }

    /// Comes before anything that takes a lock or may call the driver.
    #[inline]
    pub(crate) fn refuse_forked_child(&self) -> Result<()> {
        self.0.opencl.get().map_or(Ok(()), |_| refuse_forked_child())
    }

    /// Its device.
    pub fn device(&self) -> Device {
        self.0.device
    }

    /// Its default queue.
    #[inline]
    pub fn queue(&self) -> Queue {
        Queue::from_stream(self.clone(), self.0.default_stream.clone())
    }

    /// The type that integers become where an op needs floats: f64, or f32 without fp64.
    pub fn default_float(&self) -> DType {
        if self.0.facts.has_fp64 { DType::F64 } else { DType::F32 }
    }

    /// The counters of its memory pool.
    pub fn memory_stats(&self) -> MemoryStats {
        self.0.pool.stats()
    }

    /// Sets the most bytes that the pool keeps for reuse, and frees what is over.
    pub fn set_pool_limit(&self, bytes: u64) {
        self.0.pool.set_limit(bytes);
    }

    /// Gives the driver back all memory that no tensor uses.
    pub fn trim(&self) {
        self.drain_windows();
        self.0.staging.clear();
        self.free_cached_buffers();
    }

    #[inline]
    pub(crate) fn facts(&self) -> &'static DeviceFacts {
        self.0.facts
    }

    /// All that a planner may know of the device.
    #[inline]
    pub(crate) fn target(&self) -> &Target {
        self.0.opencl.get().map_or(&self.0.target, |opencl| &opencl.target)
    }

    #[inline]
    pub(crate) fn forced_matmul(&self) -> Option<Method> {
        self.0.forced_matmul
    }

    /// The commands whose outcome has not been seen, where they can fail unnoticed.
    #[inline]
    pub(super) fn watch(&self) -> Option<&Watch> {
        self.0.opencl.get()?.watch.as_ref()
    }

    /// Brings the faults of its queues and buffers up to date.
    pub(super) fn review(&self) -> Result<(), DriverError> {
        self.watch().map_or(Ok(()), Watch::review)
    }

    /// What a wait on a queue, which hands a buffer to the host, must report of earlier work.
    pub(super) fn outcome(&self, queue: Option<&Fault>, buffer: Option<&Fault>) -> Result<()> {
        interrupt::drop_postponed();
        self.review()?;
        let earlier = queue.map_or(Ok(()), Fault::take);
        buffer.map_or(Ok(()), Fault::check)?;
        earlier?;
        let checks = self.0.index_checks.as_ref().zip(queue);
        checks.map_or(Ok(()), |(checks, queue)| checks.report(queue))
    }

    /// A buffer for use on any queue.
    pub(crate) fn allocate(&self, bytes: usize) -> Result<Buffer> {
        self.allocate_for(&self.0.default_stream, bytes, Reuse::Allowed)
    }
}

impl PartialEq for Context {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.0.device).finish()
    }
}
