//! Joins templates and their parameters into the source of a program.

use std::fmt::Display;

use crate::{DType, Style};

/// A `.cl` file.
#[derive(Clone, Copy)]
pub(crate) struct Template {
    pub path: &'static str,
    pub text: &'static str,
}

macro_rules! template {
    ($path:literal) => {
        $crate::source::Template {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/cl/", $path)),
        }
    };
}
pub(crate) use template;

/// The name of a macro and its value.
pub(crate) type Parameter<'a> = (&'a str, &'a dyn Display);

pub(crate) struct Source(String);

impl Source {
    /// Starts a program whose values are `lanes` elements of `dtype`.
    pub fn new(style: Style, dtype: DType, lanes: usize) -> Self {
        Self::of_parts(style, dtype.part(), dtype.parts(), lanes)
    }

    /// Starts a program whose elements are stored as `parts` numbers of type `part`.
    pub fn of_parts(style: Style, part: DType, parts: usize, lanes: usize) -> Self {
        let style_macro = match style {
            Style::Cpu { .. } => "STYLE_CPU",
            Style::Gpu => "STYLE_GPU",
            Style::Nvidia => "STYLE_NVIDIA",
        };
        let mut source = Self(String::new());
        source.define(&[
            (style_macro, &1),
            ("PART", &part.facts().cl_part),
            ("PART_BYTES", &part.size()),
            ("PARTS", &parts),
            ("LANES", &lanes),
        ]);
        source.include(template!("prelude.cl"));
        source
    }

    pub fn define(&mut self, parameters: &[Parameter]) {
        for (name, value) in parameters {
            self.0 += &format!("#define {name} {value}\n");
        }
    }

    pub fn include(&mut self, template: Template) {
        self.0 += &format!("#line 1 \"{}\"\n{}\n", template.path, template.text);
    }

    /// Includes `template` with `parameters` defined for it alone: one monomorphized instance.
    pub fn instantiate(&mut self, template: Template, parameters: &[Parameter]) {
        self.define(parameters);
        self.include(template);
        for (name, _) in parameters {
            self.0 += &format!("#undef {name}\n");
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}
