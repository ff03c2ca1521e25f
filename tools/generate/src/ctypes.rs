//! The structs and signatures of `galileo.h`, for Python's ctypes.

use std::collections::{BTreeSet, HashMap};

use cbindgen::Bindings;
use cbindgen::ir::{Field, IntKind, ItemContainer, PrimitiveType, Type};

use crate::NOTICE;

struct Writer<'a> {
    /// The typedefs of integers, which ctypes does without.
    aliases: HashMap<&'a str, &'a Type>,
    /// The names that it has taken from ctypes.
    used: BTreeSet<String>,
}

/// `galileo_fft_options` is `FftOptions`.
fn class_name(c_name: &str) -> String {
    let words = c_name.trim_start_matches("galileo_").split('_');
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn primitive(primitive: &PrimitiveType) -> String {
    match primitive {
        PrimitiveType::Double => "c_double".into(),
        PrimitiveType::Integer { kind: IntKind::Size, signed: false, .. } => "c_size_t".into(),
        PrimitiveType::Integer { kind: kind @ (IntKind::B32 | IntKind::B64), signed, .. } => {
            let bits = if *kind == IntKind::B32 { 32 } else { 64 };
            format!("c_{}int{bits}", if *signed { "" } else { "u" })
        }
        other => panic!("the C ABI has no {other:?}"),
    }
}

impl Writer<'_> {
    fn of_ctypes(&mut self, name: &str) -> String {
        self.used.insert(name.into());
        name.into()
    }

    /// Python reads only strings and lists of integers through pointers, and only those that the
    /// library hands out: `is_read`. Any other pointer is an address.
    fn name(&mut self, ty: &Type, is_read: bool) -> String {
        match ty {
            Type::Ptr { ty, .. } => match &**ty {
                Type::Primitive(PrimitiveType::Char) => self.of_ctypes("c_char_p"),
                Type::Primitive(PrimitiveType::Integer { .. }) if is_read => {
                    format!("{}({})", self.of_ctypes("POINTER"), self.name(ty, false))
                }
                _ => self.of_ctypes("c_void_p"),
            },
            Type::Primitive(PrimitiveType::Void) => "None".into(),
            Type::Primitive(other) => self.of_ctypes(&primitive(other)),
            Type::Array(element, length) => {
                format!("{} * {}", self.name(element, is_read), length.as_str())
            }
            Type::Path(path) => match self.aliases.get(path.export_name()) {
                Some(aliased) => self.name(aliased, is_read),
                None => class_name(path.export_name()),
            },
            Type::FuncPtr { ret, args, .. } => {
                let types = [&**ret].into_iter().chain(args.iter().map(|(_, ty)| ty));
                format!("{}({})", self.of_ctypes("CFUNCTYPE"), self.names(types))
            }
        }
    }

    fn names<'t>(&mut self, types: impl Iterator<Item = &'t Type>) -> String {
        types.map(|ty| self.name(ty, false)).collect::<Vec<_>>().join(", ")
    }

    fn class(&mut self, c_name: &str, base: &str, fields: &[Field]) -> String {
        let mut text = format!("\n\nclass {}({}):\n", class_name(c_name), self.of_ctypes(base));
        text += "    _fields_ = (\n";
        for Field { name, ty, .. } in fields {
            text += &format!("        (\"{name}\", {}),\n", self.name(ty, true));
        }
        text + "    )\n"
    }
}

pub fn generate(bindings: &Bindings) -> String {
    let aliases = bindings.items.iter().filter_map(|item| match item {
        ItemContainer::Typedef(alias) if !matches!(alias.aliased, Type::FuncPtr { .. }) => {
            Some((alias.export_name.as_str(), &alias.aliased))
        }
        _ => None,
    });
    let mut writer = Writer { aliases: aliases.collect(), used: BTreeSet::new() };
    let mut body = String::new();
    for item in &bindings.items {
        body += &match item {
            ItemContainer::Struct(each) => {
                writer.class(&each.export_name, "Structure", &each.fields)
            }
            ItemContainer::Union(each) => writer.class(&each.export_name, "Union", &each.fields),
            ItemContainer::Typedef(each) if matches!(each.aliased, Type::FuncPtr { .. }) => {
                let callback = writer.name(&each.aliased, false);
                format!("\n\n{} = {callback}\n", class_name(&each.export_name))
            }
            _ => continue,
        };
    }
    body += "\n\n# The type of each function's result, then those of its parameters.\n";
    body += "SIGNATURES: dict[str, list[Any]] = {\n";
    for function in &bindings.functions {
        let types = [&function.ret].into_iter().chain(function.args.iter().map(|each| &each.ty));
        body += &format!("    \"{}\": [{}],\n", function.path.name(), writer.names(types));
    }
    let imports: String = writer.used.iter().map(|name| format!("    {name},\n")).collect();
    format!(
        "\"\"\"The structs and signatures of galileo.h. {NOTICE}\"\"\"\n\n\
         # fmt: off\n# ruff: noqa: E501\n\n\
         from ctypes import (\n{imports})\nfrom typing import Any\n{body}}}\n"
    )
}
