//! Gets each program from the first origin that works: a native binary that was built ahead, the
//! disk cache, PTX or SPIR-V, source.

pub(super) mod embedded;
mod loading;
pub(super) mod precompile;
mod probe;
pub(super) mod tuning;
pub(super) mod user_kernel;

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Mutex;

use galileo_compiler::{Cache, driver, launch_compiler};
use galileo_kernels::pack;
use galileo_kernels::target::{BinaryTarget, Quirks};
use galileo_kernels::{KernelVariant, Program};
use once_cell::sync::OnceCell;

use self::embedded::BuiltIn;
use crate::Result;
use crate::error::ensure;
use crate::runtime::{ContextOptions, EmbeddedUse, lock};

/// Where a context's programs, those of its modules included, have come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramStats {
    /// Programs loaded as machine code from the library or a module.
    pub embedded: u64,
    /// Programs loaded from the disk cache as machine code.
    pub disk_cache: u64,
    /// Programs that the driver compiled from PTX, SPIR-V or a cached binary without machine code.
    pub intermediate: u64,
    /// Programs that the driver compiled from source.
    pub source: u64,
    /// Kernels in the last two groups.
    pub kernels_compiled: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Provenance {
    Embedded,
    DiskCache,
    Intermediate,
    Source,
}

/// All the forms in which one program is at hand for one device. It prints as its name.
pub(crate) trait Recipe: Display {
    /// The binaries that suit the device: machine code, or else what the driver must compile.
    fn binaries(&self, native: bool) -> impl Iterator<Item = (&BinaryTarget, Vec<u8>)>;

    fn source(&self) -> Result<String>;

    /// What the driver is told besides the device's usual options.
    fn options(&self) -> &'static str {
        ""
    }

    fn kernel_count(&self) -> usize;

    /// Whether it is a built-in program with the CPU skeletons, whose launches have one shape.
    fn has_cpu_launches(&self) -> bool {
        false
    }
}

/// Where a context may get a driver's programs from.
#[derive(Clone)]
pub(super) struct ProgramSettings {
    allows_jit: bool,
    pub embedded_use: EmbeddedUse,
    pub cache: Option<Cache>,
}

impl ProgramSettings {
    pub fn new(options: &ContextOptions) -> Result<Self> {
        Ok(Self {
            allows_jit: options.allows_jit()?,
            embedded_use: options.embedded_use()?,
            cache: options.cache_folder()?.map(Cache::new),
        })
    }
}

pub(super) struct Programs {
    device: &'static driver::Device,
    kernel_variant: KernelVariant,
    pub allows_jit: bool,
    embedded_use: EmbeddedUse,
    cache: Option<Cache>,
    loaded: HashMap<Program, OnceCell<driver::Program>>,
    stats: Mutex<ProgramStats>,
    /// Whether each kind of binary that has been probed is trusted.
    verdicts: Mutex<Vec<(BinaryTarget, bool)>>,
}

impl Programs {
    pub fn new(
        device: &'static driver::Device,
        kernel_variant: KernelVariant,
        ProgramSettings { allows_jit, embedded_use, cache }: ProgramSettings,
    ) -> Self {
        let loaded = Program::all().map(|program| (program, OnceCell::new())).collect();
        let (stats, verdicts) = Default::default();
        Self { device, kernel_variant, allows_jit, embedded_use, cache, loaded, stats, verdicts }
    }

    pub fn stats(&self) -> ProgramStats {
        *lock(&self.stats)
    }

    pub fn built_in(&self, program: Program) -> BuiltIn {
        BuiltIn { program, device: &self.device.facts, kernel_variant: self.kernel_variant }
    }

    /// Loads `program` once, however many threads ask.
    pub fn get(&self, context: &driver::Context, program: Program) -> Result<&driver::Program> {
        self.loaded[&program].get_or_try_init(|| Ok(self.load(context, &self.built_in(program))?.0))
    }

    /// As [`Programs::get`], from an embedded native binary only.
    pub fn get_native(
        &self,
        context: &driver::Context,
        program: Program,
    ) -> Option<&driver::Program> {
        let load = || {
            let loaded = self.load_native(context, &self.built_in(program)).ok_or(())?;
            lock(&self.stats).embedded += 1;
            Ok::<_, ()>(loaded)
        };
        self.loaded[&program].get_or_try_init(load).ok()
    }

    pub fn has_embedded(&self, program: Program) -> bool {
        self.embedded_targets(program).next().is_some()
    }

    /// Whether `program` is loaded, or embedded as machine code.
    pub fn has_machine_code(&self, program: Program) -> bool {
        self.loaded.get(&program).is_some_and(|cell| cell.get().is_some())
            || self.embedded_targets(program).any(BinaryTarget::is_native)
    }

    fn embedded_targets(&self, program: Program) -> impl Iterator<Item = &BinaryTarget> {
        let is_allowed = self.embedded_use == EmbeddedUse::All
            && self.kernel_variant == self.device.facts.kernel_variant();
        is_allowed.then(|| embedded::targets_of(program, &self.device.facts)).into_iter().flatten()
    }

    /// The native binaries of `recipe` that may be used.
    pub fn native_binaries(
        &self,
        context: &driver::Context,
        recipe: &impl Recipe,
    ) -> impl Iterator<Item = Vec<u8>> {
        let is_allowed = self.embedded_use == EmbeddedUse::All;
        let binaries = is_allowed.then(|| recipe.binaries(true)).into_iter().flatten();
        binaries.filter(|(kind, _)| self.trusts(context, kind)).map(|(_, binary)| binary)
    }

    /// A binary that the driver refuses is no error while another origin is left.
    fn accept(&self, context: &driver::Context, binary: &[u8]) -> Option<driver::Program> {
        driver::Program::from_binary(context, self.device, binary).ok()
    }

    fn load_native(
        &self,
        context: &driver::Context,
        recipe: &impl Recipe,
    ) -> Option<driver::Program> {
        self.native_binaries(context, recipe).find_map(|binary| self.accept(context, &binary))
    }

    /// All that the driver's binary of `recipe` depends on. The source is first.
    pub fn cache_key(&self, recipe: &impl Recipe) -> Result<[String; 3]> {
        let facts = &self.device.facts;
        let options = format!("{} {}", facts.build_options(), recipe.options());
        Ok([recipe.source()?, options, facts.fingerprint(self.kernel_variant)])
    }

    /// Whether the driver's binary of a program can hold all the machine code that its launches
    /// need.
    pub fn can_be_complete(&self, has_cpu_launches: bool) -> bool {
        let facts = &self.device.facts;
        !Quirks::of(facts).binaries_are_intermediate
            && (has_cpu_launches || launch_compiler(facts).is_none())
    }

    /// Whether the driver runs this `binary` of `recipe` without compiling. The binary itself is
    /// asked, since any release or setting may have written it.
    pub fn is_complete(&self, recipe: &impl Recipe, binary: &[u8]) -> bool {
        self.can_be_complete(recipe.has_cpu_launches())
            && launch_compiler(&self.device.facts).is_none_or(|driver| {
                (driver.kernels_with_machine_code)(binary) >= recipe.kernel_count()
            })
    }

    /// Compiles `recipe`'s `source` in this process, so that its binary is complete if it can be.
    pub fn compile_for_cache(
        &self,
        context: &driver::Context,
        recipe: &impl Recipe,
        source: &str,
    ) -> Result<driver::Program> {
        Ok(match launch_compiler(&self.device.facts).filter(|_| recipe.has_cpu_launches()) {
            Some(driver) => (driver.compile)(context, self.device, source),
            None => driver::Program::from_source(context, self.device, source, recipe.options()),
        }?)
    }

    /// Loads a program, and counts it.
    pub fn load(
        &self,
        context: &driver::Context,
        recipe: &impl Recipe,
    ) -> Result<(driver::Program, Provenance)> {
        let (program, provenance) = self.find(context, recipe)?;
        let mut stats = lock(&self.stats);
        match provenance {
            Provenance::Embedded => stats.embedded += 1,
            Provenance::DiskCache => stats.disk_cache += 1,
            Provenance::Intermediate => stats.intermediate += 1,
            Provenance::Source => stats.source += 1,
        }
        if matches!(provenance, Provenance::Intermediate | Provenance::Source) {
            stats.kernels_compiled += recipe.kernel_count() as u64;
        }
        Ok((program, provenance))
    }

    fn find(
        &self,
        context: &driver::Context,
        recipe: &impl Recipe,
    ) -> Result<(driver::Program, Provenance)> {
        if let Some(loaded) = self.load_native(context, recipe) {
            return Ok((loaded, Provenance::Embedded));
        }

        let (facts, key) = (&self.device.facts, self.cache_key(recipe)?);
        let key = key.each_ref().map(String::as_str);
        let cached = self.cache.as_ref().and_then(|cache| cache.get(&key));
        let is_complete = cached.as_ref().is_some_and(|binary| self.is_complete(recipe, binary));
        if let Some(binary) = cached.as_ref().filter(|_| is_complete || self.allows_jit)
            && let Some(loaded) = self.accept(context, binary)
        {
            let provenance =
                if is_complete { Provenance::DiskCache } else { Provenance::Intermediate };
            return Ok((loaded, provenance));
        }

        ensure!(
            self.allows_jit,
            CompileForbidden,
            "{recipe} has no native binary for {}, and compiling is forbidden by GALILEO_NO_JIT \
             or the context's options{}",
            facts.name,
            if cached.is_some() && !is_complete {
                "; its entry in the disk cache lacks the machine code for a launch"
            } else {
                ""
            }
        );
        let keep = |compiled: &driver::Program| {
            if let Some(cache) = &self.cache
                && let Ok(binary) = compiled.binary()
            {
                // The cache is optional: a full disk or a read-only home only costs time.
                let _ = pack::seal(&binary).and_then(|sealed| cache.put(&key, &sealed));
            }
        };
        let translate = |(binary_target, binary): (&BinaryTarget, Vec<u8>)| match binary_target
            .is_spirv()
        {
            true => driver::Program::from_spirv(context, self.device, &binary).ok().inspect(keep),
            false => self.accept(context, &binary),
        };
        if self.embedded_use != EmbeddedUse::None
            && let Some(loaded) = recipe.binaries(false).find_map(translate)
        {
            return Ok((loaded, Provenance::Intermediate));
        }

        let compiled = if self.cache.is_some() {
            self.compile_for_cache(context, recipe, key[0])?
        } else {
            driver::Program::from_source(context, self.device, key[0], recipe.options())?
        };
        keep(&compiled);
        Ok((compiled, Provenance::Source))
    }
}
