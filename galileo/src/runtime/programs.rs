//! Gets each program from the first origin that works: a native binary that was built ahead, the
//! disk cache, PTX or SPIR-V, source.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Mutex;

use galileo_compiler::{Cache, driver};
use galileo_kernels::pack::{self, Audience};
use galileo_kernels::{Program, Style};
use once_cell::sync::OnceCell;

use super::embedded::{self, BuiltIn};
use super::{ContextOptions, EmbeddedUse, lock};
use crate::Result;
use crate::error::ensure;

/// Where a context's programs, those of its modules included, have come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramStats {
    /// Programs loaded as machine code from the library or a module.
    pub embedded: u64,
    /// Programs loaded from the disk cache as machine code.
    pub disk_cache: u64,
    /// Programs that the driver compiled from PTX or SPIR-V.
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
    fn binaries(&self, native: bool) -> impl Iterator<Item = (&Audience, Vec<u8>)>;

    fn source(&self) -> Result<String>;

    /// What the driver is told besides the device's usual options.
    fn options(&self) -> &'static str {
        ""
    }

    fn kernel_count(&self) -> usize;
}

pub(super) struct Programs {
    device: &'static driver::Device,
    style: Style,
    pub allows_jit: bool,
    embedded_use: EmbeddedUse,
    pub cache: Option<Cache>,
    loaded: HashMap<Program, OnceCell<driver::Program>>,
    stats: Mutex<ProgramStats>,
}

impl Programs {
    pub fn new(
        device: &'static driver::Device,
        style: Style,
        options: &ContextOptions,
    ) -> Result<Self> {
        Ok(Self {
            device,
            style,
            allows_jit: options.allows_jit()?,
            embedded_use: options.embedded_use()?,
            cache: options.cache_folder()?.map(Cache::new),
            loaded: Program::all().map(|program| (program, OnceCell::new())).collect(),
            stats: Mutex::default(),
        })
    }

    pub fn stats(&self) -> ProgramStats {
        *lock(&self.stats)
    }

    pub fn built_in(&self, program: Program) -> BuiltIn {
        BuiltIn { program, device: &self.device.facts, style: self.style }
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
        self.embedded_use == EmbeddedUse::All
            && self.style == self.device.facts.style()
            && embedded::holds(program, &self.device.facts)
    }

    /// The native binaries of `recipe` that may be used.
    pub fn native_binaries(&self, recipe: &impl Recipe) -> impl Iterator<Item = Vec<u8>> {
        let is_allowed = self.embedded_use == EmbeddedUse::All;
        is_allowed.then(|| recipe.binaries(true)).into_iter().flatten().map(|(_, binary)| binary)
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
        self.native_binaries(recipe).find_map(|binary| self.accept(context, &binary))
    }

    /// All that the driver's binary of `recipe` depends on. The source is first.
    pub fn cache_key(&self, recipe: &impl Recipe) -> Result<[String; 3]> {
        let facts = &self.device.facts;
        let options = format!("{} {}", facts.build_options(), recipe.options());
        Ok([recipe.source()?, options, facts.fingerprint(self.style)])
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
        // What NVIDIA's driver calls a binary is PTX, so loading it still compiles.
        let cache_holds_ptx = facts.compute_capability.is_some();
        if let Some(cache) = self.cache.as_ref().filter(|_| self.allows_jit || !cache_holds_ptx)
            && let Some(loaded) = cache.get(&key).and_then(|binary| self.accept(context, &binary))
        {
            let provenance =
                if cache_holds_ptx { Provenance::Intermediate } else { Provenance::DiskCache };
            return Ok((loaded, provenance));
        }

        ensure!(
            self.allows_jit,
            CompileForbidden,
            "{recipe} has no native binary for {}, and compiling is forbidden by GALILEO_NO_JIT \
             or the context's options",
            facts.name
        );
        let keep = |compiled: &driver::Program| {
            if let Some(cache) = &self.cache
                && let Ok(binary) = compiled.binary()
            {
                // The cache is optional: a full disk or a read-only home only costs time.
                let _ = pack::seal(&binary).and_then(|sealed| cache.put(&key, &sealed));
            }
        };
        let translate = |(audience, binary): (&Audience, Vec<u8>)| match audience {
            Audience::Spirv { .. } => {
                driver::Program::from_spirv(context, self.device, &binary).ok().inspect(keep)
            }
            _ => self.accept(context, &binary),
        };
        if self.embedded_use != EmbeddedUse::None
            && let Some(loaded) = recipe.binaries(false).find_map(translate)
        {
            return Ok((loaded, Provenance::Intermediate));
        }

        let compiled =
            driver::Program::from_source(context, self.device, key[0], recipe.options())?;
        keep(&compiled);
        Ok((compiled, Provenance::Source))
    }
}
