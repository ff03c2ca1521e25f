//! One open device, and all that its queues and tensors share.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use galileo_compiler::driver::{self, DriverError};
use galileo_kernels::families::matmul::Method;
use galileo_kernels::{DType, DeviceFacts, Kernel, KernelVariant, Program, Target};
use once_cell::sync::OnceCell;
use rustc_hash::FxHashMap;

use super::memory::constants::{self, Constants};
use super::memory::pinned::PinnedRanges;
use super::memory::pool::{Pool, Reuse};
use super::memory::staging::Staging;
use super::options::{forced_matmul, logs_launches};
use super::programs::Programs;
use super::queue::OpenStream;
use super::queue::interrupt;
use super::queue::watch::{Fault, Watch};
use super::{
    Buffer, ContextOptions, Device, DeviceChoice, MemoryStats, ProgramStats, Queue, QueueOptions,
    refuse_forked_child,
};
use crate::Result;
use crate::error::error;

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
    pub target: Target,
    pub forced_matmul: Option<Method>,
    pub logs_launches: bool,
    pub programs: Programs,
    /// Held while a command is put together and enqueued: a kernel's arguments are shared state,
    /// and each buffer's record of its uses must follow the order of enqueueing.
    pub kernels: Mutex<FxHashMap<Kernel, driver::Kernel>>,
    /// `None` where a fault fails every later wait anyway, since events slow launches down.
    pub watch: Option<Watch>,
    pub constants: Constants,
    pub staging: Staging,
    pub pool: Arc<Pool>,
    pub pinned: PinnedRanges,
    pub on_chip_used: Arc<AtomicU64>,
    side_queue: OnceCell<Arc<driver::Queue>>,
    pub default_stream: Arc<OpenStream>,
    pub raw: Arc<driver::Context>,
}

impl Context {
    /// Opens [`DeviceChoice::Auto`] with the default options.
    pub fn auto() -> Result<Self> {
        Self::new(Device::choose(DeviceChoice::Auto)?, &ContextOptions::default())
    }

    /// Opens `device`, unless it is [unusable](Device::unusable_reason).
    pub fn new(device: Device, options: &ContextOptions) -> Result<Self> {
        Self::open(device, None, None, options)
    }

    /// Opens `device`, with the driver's context and default queue if they are given.
    pub(super) fn open(
        device: Device,
        raw: Option<driver::Context>,
        stream: Option<Arc<OpenStream>>,
        options: &ContextOptions,
    ) -> Result<Self> {
        refuse_forked_child()?;
        device.check_usable()?;
        let facts = device.facts();
        let kernel_variant = options.variant_on(facts)?;
        let target = Target::new(facts, kernel_variant);
        let programs = Programs::new(device.raw(), kernel_variant, options)?;
        let raw = Arc::new(raw.map_or_else(|| device.raw().create_context(), Ok)?);
        let new_stream = || OpenStream::new(&raw, device, &QueueOptions::default());
        Ok(Self(Arc::new(Shared {
            device,
            facts,
            target,
            forced_matmul: forced_matmul()?,
            logs_launches: logs_launches()?,
            programs,
            kernels: Mutex::default(),
            watch: (!target.quirks.faults_are_sticky).then(Watch::default),
            constants: constants::empty(),
            staging: Staging::default(),
            pool: Arc::new(Pool::new(raw.clone(), facts, options)),
            pinned: PinnedRanges::default(),
            on_chip_used: Arc::default(),
            side_queue: OnceCell::new(),
            default_stream: stream.map_or_else(new_stream, Ok)?,
            raw,
        })))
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

    /// Loads programs now rather than at first use. `selection` lists families and types, as in
    /// `"fft,matmul,f32"`; an empty one means all.
    pub fn warm(&self, selection: &str) -> Result<()> {
        refuse_forked_child()?;
        for program in Self::select(selection)? {
            interrupt::fail_if_requested()?;
            if program.is_native_only(self.target()) {
                self.loads_natively(program);
            } else if program.runs_on(self.target()) {
                self.load(program)?;
            }
        }
        Ok(())
    }

    pub(super) fn select(selection: &str) -> Result<Vec<Program>> {
        galileo_compiler::select(selection)
            .map_err(|entry| error!(InvalidArgument, "the selection has the {entry}"))
    }

    pub(crate) fn load(&self, program: Program) -> Result<()> {
        self.0.programs.get(&self.0.raw, program).map(drop)
    }

    /// Whether `program`, which works only as embedded machine code, is loaded or can be.
    pub(crate) fn loads_natively(&self, program: Program) -> bool {
        self.0.programs.get_native(&self.0.raw, program).is_some()
    }

    /// Whether `program` was built ahead in a form that it may use.
    pub(crate) fn has_embedded(&self, program: Program) -> bool {
        self.0.programs.has_embedded(program)
    }

    /// Where its programs have come from.
    pub fn program_stats(&self) -> ProgramStats {
        self.0.programs.stats()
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
        &self.0.target
    }

    #[inline]
    pub(crate) fn kernel_variant(&self) -> KernelVariant {
        self.target().kernel_variant
    }

    #[inline]
    pub(crate) fn forced_matmul(&self) -> Option<Method> {
        self.0.forced_matmul
    }

    /// A queue for the upkeep of memory, which should not wait behind the caller's work.
    pub(super) fn side_queue(&self) -> Result<&Arc<driver::Queue>, DriverError> {
        let create = || self.0.device.raw().create_queue(&self.0.raw, 0).map(Arc::new);
        self.0.side_queue.get_or_try_init(create)
    }

    /// Brings the faults of its queues and buffers up to date.
    pub(super) fn review(&self) -> Result<(), DriverError> {
        self.0.watch.as_ref().map_or(Ok(()), Watch::review)
    }

    /// What a wait on a queue, which hands a buffer to the host, must report of earlier work.
    pub(super) fn outcome(&self, queue: Option<&Fault>, buffer: Option<&Fault>) -> Result<()> {
        interrupt::drop_postponed();
        self.review()?;
        let earlier = queue.map_or(Ok(()), Fault::take);
        buffer.map_or(Ok(()), Fault::check)?;
        Ok(earlier?)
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
