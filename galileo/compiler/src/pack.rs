//! Compiles the selected programs for the selected targets, in parallel and through the build
//! cache, into the pack that the library embeds.

use std::env;
use std::path::PathBuf;

use galileo_kernels::Program;
use galileo_kernels::pack::{PackWriter, seal};

use crate::target::{Target, setting};
use crate::tool::Settings;
use crate::{
    Cache, Error, cache_root, clang, driver, in_parallel, nvidia, selection, spirv, target,
};

const CACHE_VARIABLE: &str = "GALILEO_BUILD_CACHE";

/// The environment variables that decide what [`build_pack`] returns.
pub const BUILD_VARIABLES: &[&str] = &[
    target::VARIABLE,
    selection::VARIABLE,
    clang::VARIABLE,
    spirv::CLANG_VARIABLE,
    spirv::TRANSLATOR_VARIABLE,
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
}

impl Job<'_> {
    fn key(&self) -> [&str; 2] {
        [self.identity, &self.source]
    }

    fn compile(&self) -> Result<Vec<u8>, Error> {
        let binary = self.target.compile(&self.source, &Settings::BUILT_IN);
        let binary = binary.map_err(|cause| Error::Program {
            program: self.program.to_string(),
            target: self.target.name(),
            cause: Box::new(cause),
        })?;
        Ok(seal(&binary)?)
    }
}

fn targets() -> Result<Vec<Target>, Error> {
    Ok(target::from_environment()?.into_iter().flat_map(Target::for_each_style).collect())
}

/// What the first target in `GALILEO_TARGETS`, if there is one, compiles for `program`.
pub fn first_target_source(program: Program) -> Result<Option<String>, Error> {
    Ok(targets()?.first().map(|target| program.source(target.style(), target.has_fp64())))
}

/// Builds the pack that `GALILEO_TARGETS` and `GALILEO_KERNELS` ask for.
pub fn build_pack(report: impl Fn(Progress)) -> Result<BuiltPack, Error> {
    let programs = selection::select(&setting(selection::VARIABLE))
        .map_err(|entry| Error::Setting(selection::VARIABLE, entry))?;
    let wanted = setting(target::VARIABLE);
    let targets = targets()?;
    let mut warnings = Vec::new();
    if targets.is_empty() && selection::entries(&wanted).next().is_none() {
        warnings.push(format!(
            "no OpenCL device was found, so kernels will be compiled at first use: {}",
            driver::no_device_advice()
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
            jobs.push(Job { target, identity, program, source });
        }
    }

    let mut sealed: Vec<_> =
        jobs.iter().map(|job| cache.as_ref()?.get_sealed(&job.key())).collect();
    let missing: Vec<_> = (0..jobs.len()).filter(|&i| sealed[i].is_none()).collect();
    let (mut done, mut cache_failure) = (0, None);
    let finish = |place: usize, binary: Vec<u8>| {
        let job = &jobs[missing[place]];
        if let Some(Err(error)) = cache.as_ref().map(|cache| cache.put(&job.key(), &binary)) {
            cache_failure.get_or_insert(error);
        }
        sealed[missing[place]] = Some(binary);
        done += 1;
        let (program, target) = (job.program, job.target.name());
        report(Progress { done, total: missing.len(), program, target });
        Ok(())
    };
    in_parallel(&missing, usize::MAX, |&i| jobs[i].compile(), finish)?;
    warnings.extend(cache_failure.map(|error| {
        format!(
            "the build cache is not writable ({error}); set {CACHE_VARIABLE} to a folder that is"
        )
    }));

    let mut writer = PackWriter::default();
    for target in &targets {
        let own = jobs.iter().zip(&mut sealed).filter(|(job, _)| std::ptr::eq(job.target, target));
        let binaries =
            own.filter_map(|(job, sealed)| Some((job.program.to_string(), sealed.take()?)));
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
