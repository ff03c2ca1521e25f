//! Users' own kernels, from the modules that `galileo compile` writes.

mod arguments;
mod numbers;
mod range;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use arguments::Argument;
use galileo_compiler::driver;
use galileo_kernels::module::{Instance, ModuleError, ModuleFile, Signature};
use galileo_kernels::target::{BinaryTarget, RENAME_PREFIX};
use galileo_kernels::{DType, DeviceFacts};
use once_cell::sync::OnceCell;
pub use range::NdRange;

use crate::error::{ensure, error};
use crate::runtime::{Recipe, UserKernel, UserProgram};
use crate::{Context, Error, Event, Queue, Result};

/// The bytes of the module that the build script wrote with `ModuleBuilder::build(name)`, for
/// [`Module::from_bytes`].
#[macro_export]
macro_rules! include_module {
    ($name:literal) => {
        ::core::include_bytes!(::core::concat!(::core::env!("OUT_DIR"), "/", $name))
    };
}

/// A compiled source of the user's, checked and ready for one context.
///
/// Clones share it, and it may be used from any thread.
///
/// ```
/// use galileo::{Context, DType, Module, NdRange, Tensor, half::f16};
///
/// let context = Context::auto()?;
/// # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../test/stored/format-1.gmod");
/// // kernel void axpy(T a, GALILEO_VIEW(const T, x), GALILEO_VIEW(T, y))
/// let axpy = Module::load(&context, path)?.kernel("axpy", DType::F16)?;
/// let y = Tensor::from_slice(&context, &[f16::ONE; 3], &[3])?;
/// let arguments = [0.5.into(), (&y).into(), (&y).into()];
/// // SAFETY: each work-item touches one element of each tensor.
/// unsafe { axpy.launch(&context.queue(), NdRange::new(&[3]), &arguments) }?;
/// assert_eq!(y.to_vec::<f16>()?, [f16::from_f32(1.5); 3]);
/// # Ok::<(), galileo::Error>(())
/// ```
#[derive(Clone)]
pub struct Module(Arc<Loaded>);

struct Loaded {
    /// What errors call it.
    name: String,
    file: ModuleFile,
    /// One for each instance, loaded when its first kernel is asked for.
    programs: Vec<OnceCell<UserProgram>>,
    context: Context,
}

/// One kernel of a [`Module`], for one type. Clones share it, and it may be used from any thread.
#[derive(Clone)]
pub struct Kernel {
    raw: Arc<UserKernel>,
    module: Module,
    instance: usize,
    index: usize,
}

fn refusal(name: &str, cause: ModuleError) -> Error {
    match cause {
        ModuleError::Io(cause) => error!(Io, "cannot read {name}: {cause}"),
        cause => error!(InvalidModule, "cannot load {name}: {cause}"),
    }
}

fn listed(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The forms of one instance.
struct Forms<'a>(&'a Loaded, &'a Instance, &'a DeviceFacts);

impl Recipe for Forms<'_> {
    fn binaries(&self, native: bool) -> impl Iterator<Item = (&BinaryTarget, Vec<u8>)> {
        let Self(module, instance, device) = self;
        let audiences = module.file.targets.iter().map(|target| &target.binary_target);
        audiences
            .zip(&instance.binaries)
            .filter(move |(to, _)| {
                to.is_native() == native && to.includes(device, device.kernel_variant())
            })
            .filter_map(|(binary_target, binary)| {
                Some((binary_target, binary.as_ref()?.unpack().ok()?))
            })
    }

    fn source(&self) -> Result<String> {
        let text = self.1.source.unpack().map_err(|cause| refusal(&self.0.name, cause))?;
        Ok(String::from_utf8_lossy(&text).into())
    }

    fn options(&self) -> &'static str {
        driver::optimization_option(self.0.file.optimization)
    }

    fn kernel_count(&self) -> usize {
        self.1.kernels.len()
    }
}

impl fmt::Display for Forms<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)
    }
}

impl Module {
    /// Reads and checks the module file at `path`.
    pub fn load(context: &Context, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(context, format!("the module {}", path.display()), ModuleFile::read(path))
    }

    /// Checks and copies a module in memory.
    pub fn from_bytes(context: &Context, bytes: &[u8]) -> Result<Self> {
        Self::new(context, "the module".into(), ModuleFile::parse(bytes))
    }

    fn new(context: &Context, name: String, file: Result<ModuleFile, ModuleError>) -> Result<Self> {
        let file = file.map_err(|cause| refusal(&name, cause))?;
        let programs = file.instances.iter().map(|_| OnceCell::new()).collect();
        Ok(Self(Arc::new(Loaded { name, file, programs, context: context.clone() })))
    }

    /// Each kernel, with the type that `T` stands for in it if the source is a template.
    pub fn kernels(&self) -> impl Iterator<Item = (&Signature, Option<DType>)> {
        let instances = self.0.file.instances.iter();
        instances.flat_map(|instance| instance.kernels.iter().map(|own| (own, instance.dtype)))
    }

    fn instance(&self, dtype: Option<DType>) -> Result<usize> {
        let (name, instances) = (&self.0.name, &self.0.file.instances);
        let types = || listed(instances.iter().filter_map(|instance| instance.dtype));
        let found = instances.iter().position(|instance| instance.dtype == dtype);
        match (found, dtype) {
            (Some(index), _) => Ok(index),
            (_, None) if instances.len() == 1 => Ok(0),
            (_, None) => Err(error!(Type, "{name} has several types, so name one: {}", types())),
            (_, Some(dtype)) if types().is_empty() => {
                Err(error!(Type, "{name} was compiled without types, so it has no {dtype}"))
            }
            (_, Some(dtype)) => Err(error!(Type, "{name} has {}, but no {dtype}", types())),
        }
    }

    /// The kernel `name` with `dtype` as `T`. That may be `None` if there is no choice.
    ///
    /// This is the call that hands the driver a binary, or else compiles the module's source.
    pub fn kernel(&self, name: &str, dtype: impl Into<Option<DType>>) -> Result<Kernel> {
        let Loaded { file, programs, context, .. } = &*self.0;
        let (instance, facts) = (self.instance(dtype.into())?, context.driver_facts()?);
        let Instance { dtype, kernels, .. } = &file.instances[instance];
        let place = |name: &str| kernels.iter().position(|kernel| kernel.name == name);
        // A module of release 0.1.0 lists a kernel under the name that PoCL gave it.
        let renamed = || place(&format!("{RENAME_PREFIX}{name}"));
        let index = place(name).or_else(renamed).ok_or_else(|| {
            let names = listed(kernels.iter().map(|kernel| &kernel.name));
            error!(InvalidArgument, "{} has no kernel {name:?}; it has {names}", self.0.name)
        })?;
        if let Some(dtype) = dtype.filter(|dtype| dtype.needs_fp64() && !facts.has_fp64) {
            return Err(error!(Unsupported, "{dtype} needs fp64, which {} lacks", facts.name));
        }
        let forms = Forms(&self.0, &file.instances[instance], facts);
        let program = programs[instance].get_or_try_init(|| context.load_user_program(&forms))?;
        let raw = Arc::new(program.kernel(context, name)?);
        Ok(Kernel { raw, module: self.clone(), instance, index })
    }
}

impl Kernel {
    /// Its name and parameters.
    pub fn signature(&self) -> &Signature {
        &self.module.0.file.instances[self.instance].kernels[self.index]
    }

    /// What `T` stands for in it.
    pub fn dtype(&self) -> Option<DType> {
        self.module.0.file.instances[self.instance].dtype
    }

    /// The context of its module.
    pub fn context(&self) -> &Context {
        &self.module.0.context
    }

    /// Checks `arguments` against its signature, and starts it on `queue` for each item of `range`.
    ///
    /// # Safety
    /// With this range and these arguments, the kernel must stay inside its tensors and local
    /// memory, and must not write through a `const` pointer.
    pub unsafe fn launch(
        &self,
        queue: &Queue,
        range: NdRange,
        arguments: &[Argument],
    ) -> Result<Event> {
        let (module, signature) = (&*self.module.0, self.signature());
        ensure!(
            *queue.context() == module.context,
            WrongContext,
            "the kernel belongs to another context than the queue"
        );
        let bound = arguments::bind(queue, signature, arguments, &self.raw.limits)?;
        let program = module.programs[self.instance].get().expect("a kernel has its program");
        let rules = range::Rules {
            device: module.context.driver_facts()?,
            quirks: queue.context().target().quirks,
            limits: self.raw.limits,
            required: signature.required_group,
            prepared: &module.file.groups,
            needs_prepared: program.needs_prepared_group,
        };
        let Some(extent) = rules.plan(range)? else { return queue.record() };
        let raw: Vec<_> = bound.iter().map(arguments::Bound::raw).collect();
        // SAFETY: the arguments match the signature, and the rest is the caller's duty.
        unsafe { queue.launch_user_kernel(&self.raw, &extent, &raw) }
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.0.name).finish()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({})", self.signature())
    }
}
