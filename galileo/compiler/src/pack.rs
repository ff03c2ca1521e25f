//! Compiles the selected programs for the selected targets, in parallel and through the build
//! cache, into the pack that the library embeds and the objects that it links.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, ptr};

use galileo_kernels::Program;
use galileo_kernels::families::probe::Probe;
use galileo_kernels::pack::{PackWriter, seal, unseal};
use galileo_kernels::target::cpu::Level;

use crate::compression::compress;
use crate::target::{BuildTarget, native, setting};
use crate::tool::Settings;
use crate::{Cache, Error, cache_root, driver, host, in_parallel, selection, target};

const CACHE_VARIABLE: &str = "GALILEO_BUILD_CACHE";

/// How much of a failed driver's log goes into the reason why its device is unusable.
const MOST_QUOTED_WORDS: usize = 40;

/// Reported when a program that was not in the cache has been compiled.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    pub program: Program,
    pub target: String,
}

/// A device whose driver could not compile the kernels, though it claims all that they need.
#[derive(Debug)]
pub struct FailedDevice {
    /// Its fingerprint, in its own variant.
    pub fingerprint: String,
    /// One line on what failed.
    pub reason: String,
}

/// A program as functions for the built-in CPU.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct NativeObject {
    pub level: Level,
    pub program: Program,
    /// The function that gives the entry of each of the program's kernels, by its number.
    pub symbol: String,
    pub bytes: Vec<u8>,
}

/// The result of [`build_pack`].
#[derive(Debug)]
pub struct BuiltPack {
    /// The pack.
    pub bytes: Vec<u8>,
    /// What the library links besides.
    pub objects: Vec<NativeObject>,
    /// Binaries in both.
    pub programs: usize,
    /// Kernels in those.
    pub kernels: usize,
    /// How many of the binaries were not in the cache.
    pub compiled: usize,
    /// The devices that it has no binaries for, because their drivers failed.
    pub failed_devices: Vec<FailedDevice>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
enum Maker<'a> {
    /// A target, and the first failure of its driver.
    Binaries(&'a BuildTarget, &'a OnceLock<Error>),
    Objects(&'a native::Toolchain),
}

struct Job<'a> {
    maker: Maker<'a>,
    identity: &'a str,
    program: Program,
    source: String,
    kernels: usize,
}

impl Job<'_> {
    fn key(&self) -> [&str; 2] {
        [self.identity, &self.source]
    }

    fn target_name(&self) -> String {
        match self.maker {
            Maker::Binaries(target, _) => target.name(),
            Maker::Objects(toolchain) => toolchain.level.to_string(),
        }
    }

    fn has_failed(&self) -> bool {
        matches!(self.maker, Maker::Binaries(_, failure) if failure.get().is_some())
    }

    fn compile(&self) -> Result<Vec<u8>, Error> {
        let binary = match self.maker {
            Maker::Binaries(target, _) => target.compile(&self.source, &Settings::BUILT_IN),
            Maker::Objects(toolchain) => toolchain.compile(self.program, &self.source),
        };
        let binary = binary.map_err(|cause| Error::Program {
            program: self.program.to_string(),
            target: self.target_name(),
            cause: Box::new(cause),
        })?;
        Ok(seal(&binary)?)
    }

    /// The binary, or `None` once the target's driver has failed, which stops no other target.
    fn attempt(&self) -> Result<Option<Vec<u8>>, Error> {
        if self.has_failed() {
            return Ok(None);
        }
        match (self.compile(), self.maker) {
            (Err(error), Maker::Binaries(BuildTarget::Driver { .. }, failure))
                if host::compiler_output(&error).is_some() =>
            {
                failure.get_or_init(|| error);
                Ok(None)
            }
            (outcome, _) => outcome.map(Some),
        }
    }
}

fn targets() -> Result<Vec<BuildTarget>, Error> {
    let listed = target::listed(target::VARIABLE, &setting(target::VARIABLE))?;
    Ok(listed.into_iter().flat_map(BuildTarget::for_each_variant).collect())
}

fn fingerprint(device: &driver::Device) -> String {
    device.facts.fingerprint(device.facts.kernel_variant())
}

/// The devices of the targets that have `failures`, with a warning for each. If that leaves no
/// device, the fault may as well be in the kernels, and the build fails.
fn failed_devices(
    targets: &[BuildTarget],
    failures: Vec<OnceLock<Error>>,
    warnings: &mut Vec<String>,
) -> Result<Vec<FailedDevice>, Error> {
    let mut failed = Vec::new();
    for (target, failure) in targets.iter().zip(failures) {
        let (BuildTarget::Driver { device, .. }, Some(error)) = (target, failure.into_inner())
        else {
            continue;
        };
        let output = host::compiler_output(&error).unwrap_or_default();
        let start: Vec<_> = output.split_whitespace().take(MOST_QUOTED_WORDS).collect();
        let reason = format!(
            "its driver could not compile the kernels when this library was built: {}",
            start.join(" ")
        );
        warnings.push(format!("{} is unusable: {reason}", device.facts.name));
        failed.push(FailedDevice { fingerprint: fingerprint(device), reason });
        let has_failed = |device| failed.iter().any(|it| it.fingerprint == fingerprint(device));
        if host::candidates().all(|(_, device)| has_failed(device)) {
            return Err(error);
        }
    }
    Ok(failed)
}

/// What the first target in `GALILEO_TARGETS`, if there is one, compiles for `program`.
pub fn first_target_source(program: Program) -> Result<Option<String>, Error> {
    Ok(targets()?.first().map(|target| program.source(target.kernel_variant(), target.has_fp64())))
}

/// Builds what `GALILEO_TARGETS` and `GALILEO_KERNELS` ask for, for a library of the target `triple`.
pub fn build_pack(triple: &str, report: impl Fn(Progress)) -> Result<BuiltPack, Error> {
    let mut programs = selection::select(&setting(selection::VARIABLE))
        .map_err(|entry| Error::Setting(selection::VARIABLE, entry))?;
    programs.extend((!programs.contains(&Probe::program())).then(Probe::program));
    let wanted = setting(target::VARIABLE);
    let targets = targets()?;
    let mut warnings = Vec::new();
    let toolchains = native::Toolchain::listed(&wanted, triple, &mut warnings)?;
    let is_default = selection::entries(&wanted).next().is_none();
    if is_default || selection::entries(&wanted).any(|entry| entry == "host") {
        warnings.extend(driver::devices().iter().filter_map(|device| {
            let reason = device.unmet_requirement.as_ref()?;
            Some(format!("{} is unusable: {reason}", device.facts.name))
        }));
    }
    if targets.is_empty() && toolchains.is_empty() && is_default {
        warnings.push(format!(
            "no OpenCL device was found to build for, so kernels will be compiled at first use: {}",
            driver::no_device_advice()
        ));
    }

    warnings.extend(targets.iter().filter_map(BuildTarget::warning).map(String::from));

    let folder = env::var_os(CACHE_VARIABLE).map(PathBuf::from);
    let cache = folder.or_else(|| Some(cache_root()?.join("build"))).map(Cache::new);
    let identities: Vec<_> = targets.iter().map(BuildTarget::identity).collect();
    let failures: Vec<_> = targets.iter().map(|_| OnceLock::new()).collect();
    let mut jobs = Vec::new();
    for ((target, identity), failure) in targets.iter().zip(&identities).zip(&failures) {
        for &program in programs.iter().filter(|&&program| target.has(program)) {
            let source = program.source(target.kernel_variant(), target.has_fp64());
            let kernels = program.kernels(target.kernel_variant()).len();
            let maker = Maker::Binaries(target, failure);
            jobs.push(Job { maker, identity, program, source, kernels });
        }
    }
    for toolchain in &toolchains {
        let (maker, variant) = (Maker::Objects(toolchain), toolchain.level.kernel_variant());
        for &program in programs.iter().filter(|&&program| toolchain.has(program)) {
            // Programs of two names may have one text, and an object holds its name.
            let source = format!("// {program}\n{}", program.source(variant, true));
            let kernels = program.kernels(variant).len();
            jobs.push(Job { maker, identity: &toolchain.identity, program, source, kernels });
        }
    }

    let mut sealed: Vec<_> =
        jobs.iter().map(|job| cache.as_ref()?.get_sealed(&job.key())).collect();
    let missing: Vec<_> = (0..jobs.len()).filter(|&i| sealed[i].is_none()).collect();
    let (mut done, mut cache_failure) = (0, None);
    let finish = |place: usize, binary: Option<Vec<u8>>| {
        let Some(binary) = binary else { return Ok(()) };
        let job = &jobs[missing[place]];
        if let Some(Err(error)) = cache.as_ref().map(|cache| cache.put(&job.key(), &binary)) {
            cache_failure.get_or_insert(error);
        }
        sealed[missing[place]] = Some(binary);
        done += 1;
        let (program, target) = (job.program, job.target_name());
        report(Progress { done, total: missing.len(), program, target });
        Ok(())
    };
    in_parallel(&missing, usize::MAX, |&i| jobs[i].attempt(), finish)?;
    warnings.extend(cache_failure.map(|error| {
        format!(
            "the build cache is not writable ({error}); set {CACHE_VARIABLE} to a folder that is"
        )
    }));

    let mut writer = PackWriter::default();
    for (target, _) in targets.iter().zip(&failures).filter(|(_, it)| it.get().is_none()) {
        let is_own =
            |job: &Job| matches!(job.maker, Maker::Binaries(own, _) if ptr::eq(own, target));
        let own = jobs.iter().zip(&sealed).filter(|(job, _)| is_own(job));
        let (names, binaries): (Vec<_>, Vec<_>) = own
            .filter_map(|(job, sealed)| Some((job.program.to_string(), unseal(sealed.as_ref()?)?)))
            .unzip();
        let (dictionary, frames) = compress(&binaries, cache.as_ref())?;
        let entries = names.into_iter().zip(&binaries).zip(&frames);
        let entries = entries.map(|((name, binary), frame)| (name, &binary[..], &frame[..]));
        writer.add(target.name(), target.binary_target(), &dictionary, entries);
    }
    let object = |(job, sealed): (&Job, Option<Vec<u8>>)| {
        let (Maker::Objects(toolchain), program) = (job.maker, job.program) else { return None };
        let (level, symbol) = (toolchain.level, toolchain.symbol(program));
        Some(NativeObject { level, program, symbol, bytes: unseal(&sealed?)? })
    };
    let objects = jobs.iter().zip(sealed).filter_map(object).collect();
    jobs.retain(|job| !job.has_failed());
    Ok(BuiltPack {
        bytes: writer.finish(),
        objects,
        programs: jobs.len(),
        kernels: jobs.iter().map(|job| job.kernels).sum(),
        compiled: done,
        failed_devices: failed_devices(&targets, failures, &mut warnings)?,
        warnings,
    })
}
