//! The entries in `galileo-capi/ops`, which describe each op, and the code that follows from them.

pub mod c;
pub mod cpp;
mod kinds;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use self::kinds::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    New,
    Into,
    Write,
    List,
    View,
}

/// One entry. docs/bindings.md describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Op {
    name: String,
    rust: Option<String>,
    arguments: Arguments,
    options: Option<String>,
    forms: Option<Vec<Form>>,
    outputs: Option<usize>,
    doc: String,
    into_doc: Option<String>,
    #[serde(default)]
    cpp_options_last: bool,
    #[serde(default)]
    cannot_fail: bool,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Arguments(Vec<Argument>);

struct Argument {
    name: String,
    kind: &'static Kind,
    default: Option<String>,
}

impl TryFrom<String> for Arguments {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = |entry: &str| {
            let (name, rest) = entry.split_once(": ").ok_or(format!("{entry:?} has no kind"))?;
            let (kind, default) =
                rest.split_once(" = ").map_or((rest, None), |(k, d)| (k, Some(d)));
            let kind = kinds::named(kind).ok_or(format!("there is no kind {kind:?}"))?;
            Ok(Argument { name: name.into(), kind, default: default.map(Into::into) })
        };
        text.split_terminator(", ").map(parse).collect::<Result<_, _>>().map(Self)
    }
}

impl Argument {
    /// One of its kind's templates, for this argument.
    fn fill(&self, template: &str) -> String {
        template.replace('$', &self.name)
    }
}

impl Op {
    fn forms(&self) -> &[Form] {
        self.forms.as_deref().unwrap_or(&[Form::New, Form::Into])
    }

    /// The name of one of its functions, without the C prefix.
    fn function(&self, form: Form) -> String {
        match form {
            Form::Into => format!("{}_into", self.name),
            Form::View => format!("tensor_{}", self.name),
            Form::New | Form::Write | Form::List => self.name.clone(),
        }
    }

    /// The name of the options struct that the C function takes.
    fn c_options(&self, form: Form) -> Option<&str> {
        let name = self.options.as_deref().unwrap_or("elementwise");
        (form != Form::View && name != "none").then_some(name)
    }

    /// The same, if that struct has fields, which Rust and C++ then take too.
    fn own_options(&self) -> Option<&str> {
        self.options.as_deref().filter(|&name| name != "none")
    }

    /// Whether it makes a tensor from numbers alone, so that only its queue names a context.
    fn needs_queue(&self, form: Form) -> bool {
        form == Form::New && self.arguments.0.iter().all(|each| each.kind.operand.is_none())
    }
}

/// Each line of `text` after `prefix`.
fn commented(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix} {line}\n")).collect()
}

/// The entries of each file in `folder`, in the order of their names.
pub fn read(folder: &Path) -> Result<Vec<Op>, Box<dyn Error>> {
    #[derive(Deserialize)]
    struct Table {
        op: Vec<Op>,
    }
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut ops = Vec::new();
    for path in paths.collect::<io::Result<BTreeSet<_>>>()? {
        let table = toml::from_str::<Table>(&fs::read_to_string(&path)?);
        ops.extend(table.map_err(|error| format!("{}: {error}", path.display()))?.op);
    }
    Ok(ops)
}
