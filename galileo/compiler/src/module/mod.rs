//! Compiles a user's source to a module.

mod conditions;
mod diagnostics;
mod expand;
mod headers;
mod recursion;
pub(crate) mod reflect;
mod scan;

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use diagnostics::Diagnostics;
use expand::{Expanded, expand};
use galileo_kernels::DType;
use galileo_kernels::module::{Blob, Group, Instance, ModuleFile, ModuleTarget, Signature};

use crate::clang::Clang;
use crate::parallel::map_in_parallel;
use crate::target::{self, BuildTarget, Form, source_for};
use crate::tool::Settings;
use crate::{BUILD_VARIABLES, Error, driver, host, worker};

/// The groups that PoCL always gets machine code for: one that divides every range, and one whose
/// work-items fill vectors.
const USUAL_GROUPS: [Group; 2] = [[1, 1, 1], [64, 1, 1]];

/// Compiles OpenCL C to a module, which `galileo::Module` loads.
///
/// In a build script:
///
/// ```no_run
/// use galileo_compiler::{DType, ModuleBuilder};
///
/// ModuleBuilder::new("src/scale.cl").types([DType::F32, DType::F16]).build("scale.gmod");
/// ```
///
/// The crate then embeds it with `galileo::include_module!("scale.gmod")`.
#[derive(Clone, Debug)]
pub struct ModuleBuilder {
    source: PathBuf,
    targets: Option<String>,
    types: Vec<DType>,
    definitions: Vec<String>,
    include_folders: Vec<PathBuf>,
    groups: Vec<Group>,
    optimization: u8,
    is_verbose: bool,
}

/// The result of [`ModuleBuilder::compile`] or [`ModuleBuilder::emit`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled<T> {
    /// What was made.
    pub output: T,
    /// The source and the files that it includes.
    pub inputs: Vec<PathBuf>,
    /// The compilers' warnings about those files, each as `file:line:column: warning: text`.
    pub warnings: Vec<String>,
}

/// A plain form of one instance, with its type.
pub type Emitted = (Option<DType>, Vec<u8>);

impl ModuleBuilder {
    /// Starts with the source file at this path.
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self {
            source: source.into(),
            targets: None,
            types: Vec::new(),
            definitions: Vec::new(),
            include_folders: Vec::new(),
            groups: Vec::new(),
            optimization: 3,
            is_verbose: false,
        }
    }

    /// Sets the targets, as in `"host,sm_90a,spirv"`. By default `GALILEO_TARGETS`, else `host`.
    pub fn targets(&mut self, list: &str) -> &mut Self {
        self.targets = Some(list.into());
        self
    }

    /// Adds types for `T` to stand for. Without any, the source is no template.
    pub fn types(&mut self, types: impl IntoIterator<Item = DType>) -> &mut Self {
        for dtype in types {
            self.types.extend((!self.types.contains(&dtype)).then_some(dtype));
        }
        self
    }

    /// Defines a macro: `NAME`, which is then 1, or `NAME=VALUE`.
    pub fn define(&mut self, definition: &str) -> &mut Self {
        self.definitions.push(definition.into());
        self
    }

    /// Adds a folder in which included files are looked for.
    pub fn include(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.include_folders.push(folder.into());
        self
    }

    /// Adds a size of work-group that launches will use, so that PoCL need not compile for it then.
    pub fn group(&mut self, size: [usize; 3]) -> &mut Self {
        self.groups.push(size);
        self
    }

    /// Sets the level of optimisation, from 0 to 3, the default.
    pub fn optimization(&mut self, level: u8) -> &mut Self {
        self.optimization = level;
        self
    }

    /// Sets whether each stage is printed to standard error.
    pub fn verbose(&mut self, is_verbose: bool) -> &mut Self {
        self.is_verbose = is_verbose;
        self
    }

    fn log(&self, stage: &str) {
        if self.is_verbose {
            eprintln!("{stage}");
        }
    }

    /// The user's text with the definitions before it.
    fn expanded(&self) -> Result<Expanded, Error> {
        if self.optimization > 3 {
            let level = self.optimization;
            return Err(Error::Input(format!(
                "the optimisation level is {level}; it takes 0 to 3"
            )));
        }
        let is_sound = |group: &&Group| {
            let items = group.iter().try_fold(1_usize, |items, &size| items.checked_mul(size));
            items.is_some_and(|items| (1..=8192).contains(&items))
        };
        if let Some(group) = self.groups.iter().find(|group| !is_sound(group)) {
            return Err(Error::Input(format!("a group has 1 to 8192 work-items, not {group:?}")));
        }
        let expanded = expand(&self.source, &self.include_folders, &self.definitions)?;
        expanded.files.iter().for_each(|file| self.log(&format!("read {}", file.display())));
        Ok(expanded)
    }

    fn instances(&self) -> Vec<Option<DType>> {
        if self.types.is_empty() {
            vec![None]
        } else {
            self.types.iter().copied().map(Some).collect()
        }
    }

    /// Runs one `stage` for one instance and target, and names them if it fails.
    fn stage<T>(
        &self,
        (stage, dtype, target): (&str, Option<DType>, &str),
        (groups, diagnostics): (&[Group], &Diagnostics),
        work: impl FnOnce(&Settings) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let with_type = dtype.map(|dtype| format!(" with T = {dtype}")).unwrap_or_default();
        let program = format!("{}{with_type}", self.source.display());
        self.log(&format!("{stage} {program} for {target}"));
        let log = |command: &str| self.log(&format!("  {command}"));
        let (optimization, warn) = (self.optimization, |printed: &str| diagnostics.add(printed));
        let settings =
            Settings { optimization, groups: Some(groups), log: &log, warn: Some(&warn) };
        work(&settings).map_err(|cause| {
            let cause = diagnostics.explain(cause).into();
            Error::Program { program, target: target.into(), cause }
        })
    }

    /// The kernels of one instance. clang is asked where a target has it, since it is quicker.
    fn describe(
        &self,
        (text, diagnostics): (&str, &Diagnostics),
        dtype: Option<DType>,
        targets: &[BuildTarget],
    ) -> Result<Vec<Signature>, Error> {
        let with_clang = targets.iter().find_map(|target| Some((target, target.clang()?)));
        let is_able = |device: &driver::Device| device.facts.has_fp64 || !needs_fp64(dtype);
        let able = || host::working().find(|(_, device)| is_able(device)).map(|(index, _)| index);
        let device = with_clang.is_none().then(able).flatten();
        let source = source_for(with_clang.map(|(target, _)| target), dtype, text);
        let name = with_clang.map_or("host".into(), |(target, _)| target.name());
        self.stage(("describe", dtype, &name), (&[], diagnostics), |settings| {
            let ask = |clang| reflect::signatures(&reflect::Ir(clang, settings), &source);
            let kernels = match (with_clang, device) {
                (Some((_, clang)), _) => ask(clang),
                (None, Some(device)) => {
                    // Only making machine code shows whether the driver would crash at first use.
                    if targets.is_empty() && diagnostics.has_recursion() {
                        worker::compile(device, &source, settings)?;
                    }
                    worker::describe(device, &source, settings)
                }
                (None, None) => ask(&Clang::for_this_cpu()?),
            }?;
            if kernels.is_empty() {
                Err(Error::Input("it has no kernel".into()))
            } else {
                Ok(kernels)
            }
        })
    }

    /// The bytes of the module. The executable must have called [`crate::serve_if_worker`].
    pub fn compile(&self) -> Result<Compiled<Vec<u8>>, Error> {
        let Expanded { text, files, names } = self.expanded()?;
        let diagnostics = Diagnostics::new(&text, names);
        let targets = match &self.targets {
            Some(list) => target::resolve("the list of targets", list),
            None => target::from_environment(),
        }?;
        let types = self.instances();
        let kernels = map_in_parallel(&types, |&dtype| {
            self.describe((&text, &diagnostics), dtype, &targets)
        })?;

        let required = kernels.iter().flatten().filter_map(|kernel| kernel.required_group);
        let mut groups: Vec<_> = USUAL_GROUPS.into_iter().chain(required).collect();
        groups.extend(&self.groups);
        groups.sort_unstable();
        groups.dedup();

        let jobs: Vec<_> =
            types.iter().flat_map(|&dtype| targets.iter().map(move |t| (dtype, t))).collect();
        let binaries = map_in_parallel(&jobs, |&(dtype, target)| {
            if needs_fp64(dtype) && !target.has_fp64() {
                return Ok(None);
            }
            self.stage(("compile", dtype, &target.name()), (&groups, &diagnostics), |settings| {
                let binary = target.compile(&source_for(Some(target), dtype, &text), settings)?;
                Ok(Some(Blob::new(&binary)?))
            })
        })?;

        let (mut binaries, mut instances) = (binaries.into_iter(), Vec::new());
        for (dtype, kernels) in types.into_iter().zip(kernels) {
            let source = Blob::new(source_for(None, dtype, &text).as_bytes())?;
            let binaries = binaries.by_ref().take(targets.len()).collect();
            instances.push(Instance { dtype, kernels, source, binaries });
        }
        let describe =
            |t: &BuildTarget| ModuleTarget { name: t.name(), binary_target: t.binary_target() };
        let module = ModuleFile {
            compiler: env!("CARGO_PKG_VERSION").into(),
            optimization: self.optimization,
            groups,
            targets: targets.iter().map(describe).collect(),
            instances,
        };
        Ok(Compiled { output: module.to_bytes()?, inputs: files, warnings: diagnostics.warnings() })
    }

    /// A plain form of each instance, for one target.
    pub fn emit(&self, form: Form) -> Result<Compiled<Vec<Emitted>>, Error> {
        let Expanded { text, files, names } = self.expanded()?;
        let diagnostics = Diagnostics::new(&text, names);
        let list = self.targets.as_deref().unwrap_or(form.usual_target());
        let targets = target::resolve("the list of targets", list)?;
        let target = targets.iter().find(|target| form.check(target).is_ok()).or(targets.first());
        let target = target.filter(|_| !list.contains(',')).ok_or_else(|| {
            Error::Input(format!("the form {form} is made for one target, not for {list:?}"))
        })?;
        form.check(target)?;
        let output = map_in_parallel(&self.instances(), |&dtype| {
            self.stage(("emit", dtype, &target.name()), (&[], &diagnostics), |settings| {
                Ok((dtype, form.of(&source_for(Some(target), dtype, &text), target, settings)?))
            })
        })?;
        Ok(Compiled { output, inputs: files, warnings: diagnostics.warnings() })
    }

    /// For a build script: writes the module to the file `name` in `OUT_DIR`, tells cargo what it
    /// depends on, and ends the script if it fails.
    ///
    /// The script is started again for each program that a driver compiles, and gets no further
    /// than its first call of this or of [`crate::serve_if_worker`]. Put one before other work.
    pub fn build(&self, name: impl AsRef<Path>) {
        worker::serve_if_worker();
        let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
        let written = self.compile().and_then(|module| {
            fs::write(folder.join(name), module.output)?;
            module.warnings.iter().for_each(|warning| println!("cargo::warning={warning}"));
            Ok(module.inputs)
        });
        let inputs = written.unwrap_or_else(|error| {
            eprintln!("{error}");
            process::exit(1)
        });
        inputs.iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
        BUILD_VARIABLES.iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
    }
}

fn needs_fp64(dtype: Option<DType>) -> bool {
    dtype.is_some_and(DType::needs_fp64)
}
