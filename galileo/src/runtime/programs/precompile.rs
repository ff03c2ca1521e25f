//! Fills the disk cache ahead of first use.

use std::ops::ControlFlow;

use galileo_compiler::Cache;
use galileo_kernels::{Program, pack};

use crate::Result;
use crate::error::{ensure, error};
use crate::runtime::Context;

/// How far [`Context::precompile`] has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The programs that are compiled.
    pub done: usize,
    /// The programs that had to be.
    pub total: usize,
    /// The name of the last one. It is empty while `done` is 0.
    pub program: &'a str,
}

impl Context {
    /// Compiles into the disk cache each selected program that is neither there nor embedded as
    /// machine code, and returns how many that was. `selection` is as for [`Context::warm`].
    ///
    /// `report` is called on this thread, at the start and after each program. If it breaks before
    /// the end, the call fails with [`crate::ErrorKind::Cancelled`], and what is done stays.
    pub fn precompile(
        &self,
        selection: &str,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<usize> {
        self.refuse_forked_child()?;
        let cache = self.disk_cache()?;
        let missing = self.missing_programs(selection, cache)?;
        let (mut done, total) = (0, missing.len());
        let mut tell = |done, program: &str| {
            let goes_on = report(Progress { done, total, program }).is_continue() || done == total;
            ensure!(goes_on, Cancelled, "cancelled after {done} of {total} programs");
            Ok(())
        };
        tell(0, "")?;
        let is_serial = self.target().quirks.compiles_serially && !galileo_compiler::has_workers();
        let threads = if is_serial { 1 } else { usize::MAX };
        let compile = |(program, key): &(Program, _)| self.compile_into(cache, *program, key);
        galileo_compiler::in_parallel(&missing, threads, compile, |index, ()| {
            done += 1;
            tell(done, &missing[index].0.to_string())
        })?;
        Ok(total)
    }

    pub(super) fn disk_cache(&self) -> Result<&Cache> {
        self.0.settings.cache.as_ref().ok_or_else(|| {
            error!(
                InvalidArgument,
                "there is no disk cache to fill: it is turned off, or neither GALILEO_CACHE_DIR \
                 nor HOME is set"
            )
        })
    }

    /// Whether the programs that [`Context::precompile`] stores run without any more compiling.
    #[doc(hidden)]
    pub fn caches_machine_code(&self) -> bool {
        self.0.opencl.get().is_none_or(|it| it.programs.can_be_complete(self.target().is_cpu()))
    }

    /// Each with its key in the cache.
    fn missing_programs(
        &self,
        selection: &str,
        cache: &Cache,
    ) -> Result<Vec<(Program, [String; 3])>> {
        let mut missing = Vec::new();
        let target = self.target().without_native_only();
        let is_wanted = |&program: &Program| program.runs_on(&target) && !self.has_linked(program);
        for program in Self::select(selection)?.into_iter().filter(is_wanted) {
            let opencl = self.opencl()?;
            let programs = &opencl.programs;
            let recipe = programs.built_in(program);
            if programs.native_binaries(&opencl.raw, &recipe).next().is_none() {
                let key = programs.cache_key(&recipe)?;
                let is_ready =
                    cache.get(&key.each_ref().map(String::as_str)).is_some_and(|binary| {
                        !self.caches_machine_code() || programs.is_complete(&recipe, &binary)
                    });
                missing.extend((!is_ready).then_some((program, key)));
            }
        }
        Ok(missing)
    }

    fn compile_into(&self, cache: &Cache, program: Program, key: &[String; 3]) -> Result<()> {
        let (opencl, source) = (self.opencl()?, &key[0]);
        let programs = &opencl.programs;
        let binary = if galileo_compiler::has_workers() {
            galileo_compiler::compile_in_worker(opencl.index, source)
                .map_err(|cause| error!(Driver, "{cause}"))?
        } else {
            programs
                .compile_for_cache(&opencl.raw, &programs.built_in(program), source)?
                .binary()?
        };
        let key = key.each_ref().map(String::as_str);
        pack::seal(&binary).and_then(|sealed| cache.put(&key, &sealed)).map_err(|cause| {
            error!(Io, "cannot write to the disk cache {}: {cause}", cache.folder().display())
        })
    }
}
