//! Gets each program from the first origin that works: an embedded native binary, the disk
//! cache, embedded PTX, embedded source.

use std::collections::HashMap;
use std::sync::Mutex;

use galileo_compiler::{Cache, driver};
use galileo_kernels::{Program, Style, pack};
use once_cell::sync::OnceCell;

use super::{ContextOptions, EmbeddedUse, embedded, lock};
use crate::Result;
use crate::error::ensure;

/// Where a context's programs have come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramStats {
    /// Programs loaded as embedded machine code.
    pub embedded: u64,
    /// Programs loaded from the disk cache as machine code.
    pub disk_cache: u64,
    /// Programs that the driver assembled from PTX.
    pub intermediate: u64,
    /// Programs that the driver compiled from source.
    pub source: u64,
    /// Kernels in the last two groups.
    pub kernels_compiled: u64,
}

#[derive(Clone, Copy)]
enum Origin {
    Embedded,
    DiskCache,
    Intermediate,
    Source,
}

pub(super) struct Programs {
    device: &'static driver::Device,
    style: Style,
    allows_jit: bool,
    embedded_use: EmbeddedUse,
    cache: Option<Cache>,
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

    /// Loads `program` once, however many threads ask.
    pub fn get(&self, context: &driver::Context, program: Program) -> Result<&driver::Program> {
        self.loaded[&program].get_or_try_init(|| {
            let (loaded, origin) = self.load(context, program)?;
            self.count(program, origin);
            Ok(loaded)
        })
    }

    /// As [`Programs::get`], from an embedded native binary only.
    pub fn get_native(
        &self,
        context: &driver::Context,
        program: Program,
    ) -> Option<&driver::Program> {
        let load = || {
            let loaded = self.load_native(context, program).ok_or(())?;
            self.count(program, Origin::Embedded);
            Ok::<_, ()>(loaded)
        };
        self.loaded[&program].get_or_try_init(load).ok()
    }

    fn load_native(&self, context: &driver::Context, program: Program) -> Option<driver::Program> {
        if self.embedded_use != EmbeddedUse::All {
            return None;
        }
        embedded::binaries(program, &self.device.facts, self.style, true)
            .find_map(|binary| driver::Program::from_binary(context, self.device, &binary).ok())
    }

    fn count(&self, program: Program, origin: Origin) {
        let mut stats = lock(&self.stats);
        match origin {
            Origin::Embedded => stats.embedded += 1,
            Origin::DiskCache => stats.disk_cache += 1,
            Origin::Intermediate => stats.intermediate += 1,
            Origin::Source => stats.source += 1,
        }
        if matches!(origin, Origin::Intermediate | Origin::Source) {
            stats.kernels_compiled += program.kernels(self.style).len() as u64;
        }
    }

    fn load(
        &self,
        context: &driver::Context,
        program: Program,
    ) -> Result<(driver::Program, Origin)> {
        let facts = &self.device.facts;
        // A binary that the driver refuses is no error while another origin is left.
        let accept =
            |binary: Vec<u8>| driver::Program::from_binary(context, self.device, &binary).ok();
        if let Some(loaded) = self.load_native(context, program) {
            return Ok((loaded, Origin::Embedded));
        }

        let (source, fingerprint) =
            (program.source(self.style, facts.fp64), facts.fingerprint(self.style));
        let key = [&source, facts.build_options(), &fingerprint];
        // What NVIDIA's driver calls a binary is PTX, so loading it still compiles.
        let cache_holds_ptx = facts.compute_capability.is_some();
        if (self.allows_jit || !cache_holds_ptx)
            && let Some(loaded) = self.cache.as_ref().and_then(|cache| accept(cache.get(&key)?))
        {
            return Ok((
                loaded,
                if cache_holds_ptx { Origin::Intermediate } else { Origin::DiskCache },
            ));
        }

        ensure!(
            self.allows_jit,
            CompileForbidden,
            "the program {program} has no native binary for {}, and compiling is forbidden by \
             GALILEO_NO_JIT or the context's options",
            facts.name
        );
        if self.embedded_use != EmbeddedUse::None
            && let Some(loaded) =
                embedded::binaries(program, facts, self.style, false).find_map(accept)
        {
            return Ok((loaded, Origin::Intermediate));
        }

        let compiled = driver::Program::from_source(context, self.device, &source)?;
        if let Some(cache) = &self.cache
            && let Ok(binary) = compiled.binary()
        {
            // The cache is optional: a full disk or a read-only home only costs time.
            let _ = pack::seal(&binary).and_then(|sealed| cache.put(&key, &sealed));
        }
        Ok((compiled, Origin::Source))
    }
}
