//! Compiles the selected programs for the selected targets, in parallel and through the build
//! cache, into the pack that the library embeds.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use galileo_kernels::Program;
use galileo_kernels::pack::{PackWriter, seal};
use once_cell::sync::OnceCell;

use crate::target::Target;
use crate::{Cache, Error, cache_root, driver, nvidia, selection, target};

const CACHE_VARIABLE: &str = "GALILEO_BUILD_CACHE";

/// The environment variables that decide what [`build_pack`] returns.
pub const BUILD_VARIABLES: &[&str] = &[
    target::VARIABLE,
    selection::VARIABLE,
    nvidia::CLANG_VARIABLE,
    nvidia::LIBCLC_VARIABLE,
    nvidia::PTXAS_VARIABLE,
    "OCL_ICD_VENDORS",
    "OCL_ICD_FILENAMES",
];

/// Reported when a program that was not in the cache has been compiled.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    pub program: Program,
    pub target: String,
}

/// The result of [`build_pack`].
#[derive(Debug)]
pub struct BuiltPack {
    /// The pack.
    pub bytes: Vec<u8>,
    /// Binaries in it.
    pub programs: usize,
    /// Kernels in those.
    pub kernels: usize,
    /// How many of the binaries were not in the cache.
    pub compiled: usize,
    /// What the user should know.
    pub warnings: Vec<String>,
}

struct Job<'a> {
    target: &'a Target,
    identity: &'a str,
    program: Program,
    source: String,
    sealed: OnceCell<Vec<u8>>,
}

impl Job<'_> {
    fn key(&self) -> [&str; 2] {
        [self.identity, &self.source]
    }

    fn compile(&self) -> Result<Vec<u8>, Error> {
        let binary = self.target.compile(&self.source).map_err(|cause| Error::Program {
            program: self.program.to_string(),
            target: self.target.name(),
            cause: Box::new(cause),
        })?;
        Ok(seal(&binary)?)
    }
}

/// Runs `work` on every job, on all cores. The first failure stops the jobs not yet started.
fn in_parallel<J: Sync>(
    jobs: &[J],
    work: impl Fn(&J) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let worker = || {
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(job).inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?;
        }
        Ok(())
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().try_for_each(|handle| handle.join().expect("workers do not panic"))
    })
}

fn setting(variable: &str) -> String {
    env::var_os(variable).unwrap_or_default().display().to_string()
}

/// What the first target in `GALILEO_TARGETS`, if there is one, compiles for `program`.
pub fn first_target_source(program: Program) -> Result<Option<String>, Error> {
    let targets = target::resolve(&setting(target::VARIABLE))?;
    Ok(targets.first().map(|target| program.source(target.style(), target.has_fp64())))
}

/// Builds the pack that `GALILEO_TARGETS` and `GALILEO_KERNELS` ask for.
pub fn build_pack(report: impl Fn(Progress) + Sync) -> Result<BuiltPack, Error> {
    let programs = selection::select(&setting(selection::VARIABLE))
        .map_err(|entry| Error::Setting(selection::VARIABLE, entry))?;
    let wanted = setting(target::VARIABLE);
    let targets = target::resolve(&wanted)?;
    let mut warnings = Vec::new();
    if targets.is_empty() && selection::entries(&wanted).next().is_none() {
        warnings.push(format!(
            "no OpenCL device was found, so kernels will be compiled at first use: {}",
            driver::NO_DEVICE_ADVICE
        ));
    }

    if targets.iter().any(Target::lacks_large_local) {
        warnings.push(
            "this ptxas refuses large local arrays, so sm_90a will lack its fastest matmul and \
             FFT kernels: use the ptxas of CUDA 13 or 12.6"
                .into(),
        );
    }

    let folder = env::var_os(CACHE_VARIABLE).map(PathBuf::from);
    let cache = folder.or_else(|| Some(cache_root()?.join("build"))).map(Cache::new);
    let identities: Vec<_> = targets.iter().map(Target::identity).collect();
    let mut jobs = Vec::new();
    for (target, identity) in targets.iter().zip(&identities) {
        for &program in programs.iter().filter(|&&program| target.has(program)) {
            let source = program.source(target.style(), target.has_fp64());
            let mut job = Job { target, identity, program, source, sealed: OnceCell::new() };
            if let Some(sealed) = cache.as_ref().and_then(|cache| cache.get_sealed(&job.key())) {
                job.sealed = sealed.into();
            }
            jobs.push(job);
        }
    }

    let missing: Vec<_> = jobs.iter().filter(|job| job.sealed.get().is_none()).collect();
    let (done, cache_failure) = (Mutex::new(0), OnceCell::new());
    in_parallel(&missing, |job| {
        let sealed = job.sealed.get_or_try_init(|| job.compile())?;
        if let Some(Err(error)) = cache.as_ref().map(|cache| cache.put(&job.key(), sealed)) {
            cache_failure.get_or_init(|| error);
        }
        let mut done = done.lock().expect("workers do not panic");
        *done += 1;
        let (program, target) = (job.program, job.target.name());
        report(Progress { done: *done, total: missing.len(), program, target });
        Ok(())
    })?;
    warnings.extend(cache_failure.get().map(|error| {
        format!(
            "the build cache is not writable ({error}); set {CACHE_VARIABLE} to a folder that is"
        )
    }));

    let mut writer = PackWriter::default();
    for target in &targets {
        let own = jobs.iter().filter(|job| std::ptr::eq(job.target, target));
        let binaries =
            own.filter_map(|job| Some((job.program.to_string(), job.sealed.get()?.clone())));
        writer.add(target.name(), target.audience(), binaries);
    }
    Ok(BuiltPack {
        bytes: writer.finish(),
        programs: jobs.len(),
        kernels: jobs.iter().map(|job| job.program.kernels(job.target.style()).len()).sum(),
        compiled: missing.len(),
        warnings,
    })
}
