//! The Python package's types and elementwise functions.

use galileo_kernels::{DType, Distribution, Kind, MAX_DIMS};
use strum::IntoEnumIterator;

use crate::NOTICE;

/// The name in the array API standard.
pub fn python_name(dtype: DType) -> String {
    let bits = 8 * dtype.size();
    match dtype.kind() {
        Kind::Signed => format!("int{bits}"),
        Kind::Unsigned => format!("uint{bits}"),
        Kind::Float if dtype == DType::Bf16 => "bfloat16".into(),
        Kind::Float => format!("float{bits}"),
        _ => dtype.to_string(),
    }
}

fn numpy_kind(dtype: DType) -> char {
    match dtype.kind() {
        Kind::Signed => 'i',
        Kind::Unsigned => 'u',
        Kind::Float => 'f',
        Kind::Complex => 'c',
        _ => 'b',
    }
}

fn exports(mut names: Vec<String>) -> String {
    // Ruff's order, in which "log2" comes before "log10".
    names.sort_by_cached_key(|name| {
        let (word, rest) =
            name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
        (word.to_owned(), rest.trim_end_matches(char::is_alphabetic).parse::<u32>().ok())
    });
    let lines: String = names.iter().map(|name| format!("    \"{name}\",\n")).collect();
    format!("__all__ = [\n{lines}]\n")
}

pub fn dtypes() -> String {
    let mut text =
        format!("\"\"\"The element types. {NOTICE}\"\"\"\n\nfrom ._dtype import DType\n\n");
    text += &exports(DType::iter().map(python_name).collect());
    text += "\n";
    for dtype in DType::iter() {
        let (name, kind) = (python_name(dtype), numpy_kind(dtype));
        text += &format!(
            "{name} = DType(\"{name}\", {}, {}, \"{kind}\")\n",
            dtype as i32,
            dtype.size()
        );
    }
    text
}

pub fn numbers() -> String {
    let mut text = format!("\"\"\"Constants of the C ABI. {NOTICE}\"\"\"\n");
    text += &format!("\nMAX_DIMS = {MAX_DIMS}\n");
    let distributions = Distribution::iter().map(|each| (each.into(), each as i32)).collect();
    for (table, ops) in crate::numbers().into_iter().chain([("distribution", distributions)]) {
        let rows: String = ops.iter().map(|(name, n)| format!("    \"{name}\": {n},\n")).collect();
        text += &format!("\n{} = {{\n{rows}}}\n", table.to_uppercase());
    }
    text
}

pub fn functions() -> String {
    let mut ops = crate::ops();
    // `_functions/views.py` has these two, because they give views.
    ops.retain(|op| !["real", "imag"].contains(&op.row.name));
    let mut text = format!(
        "\"\"\"The elementwise functions. {NOTICE}\"\"\"\n\nfrom ._core.array import Array\nfrom ._core.calls import binary, unary\nfrom ._core.operands import Operand\n\n"
    );
    text += &exports(ops.iter().map(|op| op.row.name.to_owned()).collect());
    for op in &ops {
        let (parameters, arguments) = match op.table {
            "unary" => ("x: Operand", "x"),
            _ => ("x1: Operand, x2: Operand", "x1, x2"),
        };
        text += &format!(
            "\n\ndef {}({parameters}, /, *, out: Array | None = None) -> Array:\n    \"\"\"{}\"\"\"\n    return {}({}, {arguments}, out)\n",
            op.row.name, op.row.summary, op.table, op.number
        );
    }
    text
}

/// The public forms of [`functions`], which have the keywords and methods of NumPy's ufuncs.
pub fn ufuncs() -> String {
    let mut names: Vec<_> = crate::ops().iter().map(|op| op.row.name.to_owned()).collect();
    // NumPy has ordinary functions of these names, with parameters of their own.
    names.retain(|name| !["angle", "imag", "real", "round"].contains(&name.as_str()));
    let lines: String =
        names.iter().map(|name| format!("{name} = ufunc_of_op(\"{name}\")\n")).collect();
    format!(
        "\"\"\"The elementwise ops as ufuncs. {NOTICE}\"\"\"\n\nfrom .ufunc_objects import ufunc_of_op\n\n{}\n{lines}",
        exports(names)
    )
}
