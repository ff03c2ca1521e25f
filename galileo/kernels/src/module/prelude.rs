//! What comes before a user's source.
//!
//! A template gets the built-in kernels' own conversions and math, behind one function for each row
//! of the op tables. Their names are short and may change, so all are renamed or undefined before
//! the user's first line: only `T`, `galileo_*` and `GALILEO_*` are left. Any source gets the same
//! functions for each complex type that it names, as overloads.

use std::collections::BTreeSet;

use strum::IntoEnumIterator;

use super::VIEW_DIMS;
use crate::source::Source;
use crate::target::MODULE_HEADERS;
use crate::{BinaryOp, DType, KernelVariant, Kind, OpRow, Output, Target, UnaryOp};

/// The OpenCL C type that stores an element of `dtype` in a module.
pub fn element_name(dtype: DType) -> String {
    if dtype.kind() == Kind::Complex || dtype != dtype.computed() {
        format!("galileo_{dtype}")
    } else {
        dtype.facts().cl_part.into()
    }
}

/// The function `galileo_<op>` of the first `arity` of `a` and `b`, if the op takes `dtype`.
fn function(row: &OpRow, arity: usize, dtype: DType) -> Option<String> {
    let mut formula = row.formula(dtype)?.to_owned();
    let (mut parameters, mut body) = (Vec::new(), String::new());
    let uses_bits = dtype.kind() == Kind::Float && row.float.is_none();
    for name in &["a", "b"][..arity] {
        parameters.push(format!("galileo_value {name}_given"));
        body += &format!("const value {name} = spread({name}_given); ");
        if uses_bits {
            body += &format!("const bits {name}_bits = AS_BITS({name}); ");
        }
    }
    if uses_bits && row.output != Output::Bool {
        formula = format!("AS_LANES({formula})");
    }
    let (result, expression) = match row.output {
        Output::Same | Output::Quotient => ("galileo_value", format!("first_lane({formula})")),
        Output::Real => ("galileo_part", format!("((lanes)({formula})).x")),
        Output::Bool => ("bool", format!("((mask)({formula})).x != 0")),
        Output::Complex => return None,
    };
    let (name, parameters) = (row.name, parameters.join(", "));
    Some(format!(
        "INLINE OVERLOADED {result} galileo_{name}({parameters}) {{ {body}return {expression}; }}\n"
    ))
}

fn rows() -> impl Iterator<Item = (&'static OpRow, usize)> {
    UnaryOp::iter().map(|op| (op.row(), 1)).chain(BinaryOp::iter().map(|op| (op.row(), 2)))
}

/// The names that follow `galileo_` in a user's text. The empty one is that of a macro which pastes
/// the rest.
type Used<'a> = BTreeSet<&'a str>;

/// The ops in `dtype`, and if `has_conversions` the functions of `element.cl`. An op with a header
/// of its own costs every compilation time, so it is there only if it is `used`.
fn arithmetic(
    kernel_variant: KernelVariant,
    dtype: DType,
    has_conversions: bool,
    used: &Used,
) -> String {
    let computed = if dtype == DType::Bool { DType::U8 } else { dtype.computed() };
    let target = &Target::baseline(kernel_variant);
    let mut source = Source::new(target, computed, 2);
    source.define_kind(computed, computed);
    source.define(&[("IS_MODULE", &1), ("HAS_HALVES", &u8::from(dtype != dtype.computed()))]);
    if has_conversions {
        source.include("module/element.cl");
    }
    source.include("math/all.cl");
    let mut functions = String::new();
    for (row, arity) in rows() {
        let is_wanted = row.header.is_none() || used.contains(row.name) || used.contains("");
        if let Some(text) = function(row, arity, computed).filter(|_| is_wanted) {
            row.header.into_iter().for_each(|header| source.include(header));
            functions += &text;
        }
    }
    source.finish() + &functions
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The function, type or table that `line` declares at file scope.
fn declared(line: &str) -> Option<&str> {
    let last_before = |end| words(line.rsplit_once(end)?.0).next_back();
    match words(line).next()? {
        _ if line.starts_with([' ', '#', '/']) => None,
        "INLINE" | "OUTLINE" => {
            // The result's type may be a macro with arguments of its own.
            let mut names = line.split('(').filter_map(|piece| words(piece).next_back());
            names.find(|name| name.starts_with(char::is_lowercase))
        }
        "constant" => words(line.split_once('[')?.0).next_back(),
        first if first.starts_with("DEFINE_") => words(line).nth(1),
        _ => last_before(';'),
    }
}

/// `text`, with the names that it declares or defines out of the way afterwards.
fn hidden(text: &str, dtype: DType) -> String {
    let is_private = |name: &&str| !name.starts_with("galileo_");
    // A target's own header may paste the names of the two encoders together.
    let names: BTreeSet<_> = text.lines().filter_map(declared).filter(is_private).collect();
    let names = &(&names - &["f16", "bf16"].into()) | &["encode_f16", "encode_bf16"].into();
    let macros = text.lines().filter_map(|line| words(line.strip_prefix("#define ")?).next());
    let all: BTreeSet<_> = macros.chain(names.iter().copied()).collect();
    let before = names.iter().map(|name| format!("#define {name} galileo_own_{dtype}_{name}\n"));
    let after = all.iter().map(|name| format!("#undef {name}\n"));
    before.chain([text.to_owned()]).chain(after).collect()
}

/// The macros that describe `dtype` as `T`.
fn type_macros(dtype: DType) -> [(&'static str, String); 6] {
    [
        ("T", element_name(dtype)),
        ("galileo_value", element_name(dtype.computed())),
        ("galileo_part", element_name(dtype.computed().part())),
        ("GALILEO_DTYPE", (dtype as i32).to_string()),
        ("GALILEO_IS_INTEGER", u8::from(dtype.kind() < Kind::Float).to_string()),
        ("GALILEO_IS_COMPLEX", u8::from(dtype.kind() == Kind::Complex).to_string()),
    ]
}

/// Those macros, and the functions of that type.
fn helpers(
    kernel_variant: KernelVariant,
    dtype: DType,
    is_overloaded: bool,
    has_conversions: bool,
    used: &Used,
) -> String {
    let macros = type_macros(dtype).map(|(name, value)| format!("#define {name} {value}\n"));
    let attribute = if is_overloaded { "__attribute__((overloadable))" } else { "" };
    let functions = arithmetic(kernel_variant, dtype, has_conversions, used);
    macros.concat() + &hidden(&format!("#define OVERLOADED {attribute}\n{functions}"), dtype)
}

/// The complex types, other than that of `T`, whose functions the user's text may call. Each
/// costs every compilation time, so a text that names no function gets none.
fn other_complex_types(dtype: Option<DType>, used: &Used) -> Vec<DType> {
    let mut functions = rows().map(|(row, _)| row.name).chain(["widen", "narrow", "number", ""]);
    let has_calls = functions.any(|name| used.contains(name));
    let is_wanted = |other: &DType| {
        has_calls
            && used.contains(other.to_string().as_str())
            && dtype.is_none_or(|own| own.computed() != *other)
    };
    [DType::Complex64, DType::Complex128].into_iter().filter(is_wanted).collect()
}

/// The prelude for the user's `text`: a template with `dtype` as `T`, or no template.
/// `own_headers` are those that the target's offline compiler needs.
pub fn prelude(
    kernel_variant: KernelVariant,
    own_headers: &[&str],
    dtype: Option<DType>,
    text: &str,
) -> String {
    let mut source = Source::default();
    source.define(&[("GALILEO_VIEW_DIMS", &VIEW_DIMS)]);
    for each in DType::iter() {
        source.define(&[(&format!("GALILEO_DTYPE_{each}").to_uppercase(), &(each as i32))]);
    }
    source.include("module/types.cl");
    source.include("module/views.cl");
    MODULE_HEADERS.iter().chain(own_headers).for_each(|&header| source.include(header));
    let used: Used = words(text).filter_map(|word| word.strip_prefix("galileo_")).collect();
    let (mut prelude, others) = (source.finish(), other_complex_types(dtype, &used));
    let is_overloaded = others.len() + usize::from(dtype.is_some()) > 1;
    for other in others {
        let condition = if other.needs_fp64() { "defined cl_khr_fp64" } else { "1" };
        let helpers = helpers(kernel_variant, other, is_overloaded, dtype.is_none(), &used);
        let undefined = type_macros(other).map(|(name, _)| format!("#undef {name}\n")).concat();
        prelude += &format!("#if {condition}\n{helpers}{undefined}#endif\n");
    }
    prelude
        + &dtype
            .map(|dtype| helpers(kernel_variant, dtype, is_overloaded, true, &used))
            .unwrap_or_default()
}
