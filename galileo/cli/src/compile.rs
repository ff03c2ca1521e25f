//! `galileo compile`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use galileo_compiler::{DType, Form, ModuleBuilder};
use strum::{IntoEnumIterator, VariantNames};

use crate::{Outcome, embed};

fn parse_type(name: &str) -> Result<DType, String> {
    name.trim().parse().map_err(|_| {
        let names: Vec<_> = DType::iter().map(|dtype| dtype.to_string()).collect();
        format!("the types are {}", names.join(", "))
    })
}

fn parse_group(text: &str) -> Result<[usize; 3], String> {
    let sides: Option<Vec<usize>> = text.split('x').map(|side| side.parse().ok()).collect();
    let sides = sides.filter(|sides| sides.len() <= 3).ok_or("write it as 128, 16x16 or 4x4x4")?;
    Ok([0, 1, 2].map(|d| sides.get(d).copied().unwrap_or(1)))
}

pub fn command() -> Command {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    let list = |arg: Arg| arg.action(ArgAction::Append).value_delimiter(',');
    let path = || value_parser!(PathBuf);
    let forms = PossibleValuesParser::new(Form::VARIANTS).try_map(|name| name.parse::<Form>());
    Command::new("compile").about("Compile OpenCL C kernels to a module").args([
        Arg::new("source").value_name("SOURCE").required(true).value_parser(path()),
        option("output", "FILE", "By default SOURCE's name with .gmod; - is standard output")
            .short('o')
            .value_parser(path()),
        list(option(
            "target",
            "LIST",
            "host, ptx, spirv, none, or GPUs: sm_90a, gfx1100, intel-acm-g10",
        )),
        list(option("types", "LIST", "What T stands for, such as f32,f16,complex64"))
            .value_parser(parse_type),
        option("define", "NAME[=VALUE]", "Define a macro").short('D').action(ArgAction::Append),
        option("include", "FOLDER", "Look for included files there")
            .short('I')
            .action(ArgAction::Append)
            .value_parser(path()),
        option("optimize", "LEVEL", "From 0 to 3")
            .short('O')
            .default_value("3")
            .overrides_with("optimize")
            .value_parser(value_parser!(u8).range(0..=3)),
        list(option("group", "LIST", "Work-groups that launches on PoCL will use: 128,16x16"))
            .value_parser(parse_group),
        option("emit", "FORM", "Write this plain form, for one target, and no module")
            .value_parser(forms),
        option("embed", "NAME", "Write C source that defines the module as NAME and NAME_size")
            .conflicts_with("emit")
            .value_parser(embed::parse_name),
        option("depfile", "FILE", "Write a make rule that lists the files that were read")
            .value_parser(path()),
        Arg::new("verbose").short('v').long("verbose").help("Show each stage").num_args(0),
    ])
}

fn builder(given: &ArgMatches, source: &Path) -> ModuleBuilder {
    fn all<T: Clone + Send + Sync + 'static>(given: &ArgMatches, name: &str) -> Vec<T> {
        given.get_many(name).unwrap_or_default().cloned().collect()
    }
    let mut builder = ModuleBuilder::new(source);
    builder.types(all(given, "types")).verbose(given.get_flag("verbose"));
    builder.optimization(*given.get_one("optimize").expect("it has a default"));
    if given.contains_id("target") {
        builder.targets(&all::<String>(given, "target").join(","));
    }
    all::<String>(given, "define").iter().fold(&mut builder, |b, text| b.define(text));
    all::<PathBuf>(given, "include").into_iter().fold(&mut builder, ModuleBuilder::include);
    all(given, "group").into_iter().fold(&mut builder, ModuleBuilder::group);
    builder
}

/// A plain file appears by rename, so that a failure leaves the old one whole.
fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path == Path::new("-") {
        return io::stdout().write_all(bytes);
    }
    if fs::symlink_metadata(path).is_ok_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let mut file = galileo_compiler::platform::temporary_file_in(&path.with_file_name("."))?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}

/// `path` as make reads it.
fn escaped(path: &Path) -> String {
    path.display().to_string().replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ")
}

pub fn run(given: &ArgMatches) -> Outcome {
    let source: &PathBuf = given.get_one("source").expect("it is required");
    let builder = builder(given, source);
    let output = |extension: &str| {
        let usual = || Path::new(source.file_name().unwrap_or_default()).with_extension(extension);
        given.get_one::<PathBuf>("output").cloned().unwrap_or_else(usual)
    };
    let (mut files, inputs, warnings) = if let Some(&form) = given.get_one::<Form>("emit") {
        let (emitted, path) = (builder.emit(form)?, output(form.extension()));
        let has_suffixes = emitted.output.len() > 1 && path != Path::new("-");
        let ending = path.extension().map_or(form.extension().into(), |own| own.to_string_lossy());
        let name = |dtype: Option<DType>| match dtype.filter(|_| has_suffixes) {
            Some(dtype) => path.with_extension(format!("{dtype}.{ending}")),
            None => path.clone(),
        };
        let files = emitted.output.into_iter().map(|(dtype, bytes)| (name(dtype), bytes));
        (files.collect(), emitted.inputs, emitted.warnings)
    } else {
        let module = builder.compile()?;
        let file = match given.get_one::<String>("embed") {
            Some(name) => (output("c"), embed::c_source(name, &module.output).into_bytes()),
            None => (output("gmod"), module.output),
        };
        (vec![file], module.inputs, module.warnings)
    };
    warnings.iter().for_each(|warning| eprintln!("{warning}"));

    if let Some(depfile) = given.get_one::<PathBuf>("depfile") {
        let made: Vec<_> = files.iter().map(|(path, _)| escaped(path)).collect();
        let read: Vec<_> = inputs.iter().map(|path| escaped(path)).collect();
        files.push((depfile.clone(), format!("{}: {}\n", made.join(" "), read.join(" ")).into()));
    }
    let is_input = |path: &PathBuf| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
    if let Some((path, _)) = files.iter().find(|(path, _)| is_input(path)) {
        return Err(format!("the output {} would replace a source file", path.display()).into());
    }
    for (path, bytes) in files {
        save(&path, &bytes).map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
        if given.get_flag("verbose") {
            eprintln!("wrote {} ({} bytes)", path.display(), bytes.len());
        }
    }
    Ok(())
}
