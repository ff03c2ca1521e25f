//! Joins templates and their parameters into the source of a program.
//!
//! A driver gets one text, so the templates' `#include` lines are resolved here.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use crate::template::Template;
use crate::{DType, Features, Kind, MAX_DIMS, Target};

/// The name of a macro and its value.
pub(crate) type Parameter<'a> = (&'a str, &'a dyn Display);

/// The text of a program so far.
#[derive(Default)]
pub struct Source {
    text: String,
    /// The folder of the target's own templates.
    target_folder: &'static str,
    parameters: HashMap<String, String>,
    /// The templates with `#pragma once` that it has.
    included: HashSet<&'static str>,
}

impl Source {
    /// Starts a program whose values are `lanes` elements of `dtype`.
    pub fn new(target: &Target, dtype: DType, lanes: usize) -> Self {
        Self::of_parts(target, dtype.part(), dtype.parts(), lanes)
    }

    /// Starts a program whose elements are stored as `parts` numbers of type `part`.
    fn of_parts(target: &Target, part: DType, parts: usize, lanes: usize) -> Self {
        let mut source = Self { target_folder: target.headers().folder, ..Self::default() };
        source.define(&[
            ("IS_CPU", &u8::from(target.is_cpu())),
            ("IS_MODULE", &0),
            ("GPU_GROUP", &target.group()),
            ("HAS_ASYNC_COPY", &u8::from(target.has(Features::ASYNC_COPY))),
            ("PART", &part.facts().cl_part),
            ("PART_BYTES", &part.size()),
            ("PARTS", &parts),
            ("LANES", &lanes),
            ("MAX_DIMS", &MAX_DIMS),
        ]);
        source
    }

    /// Starts a program that decodes packets of `stored` elements, and computes in `computed`.
    pub fn of_packets(target: &Target, stored: DType, computed: DType, lanes: usize) -> Self {
        // Elements of 16 bytes are moved as integers too.
        let parts = if stored.size() == 16 { 2 } else { computed.parts() };
        let mut source = Self::of_parts(target, computed.part(), parts, lanes);
        source.define_kind(stored, computed);
        source.define(&[("LANE_LOOP", &if target.is_cpu() { "ROLLED" } else { "UNROLL" })]);
        source
    }

    /// Defines what the math functions ask about elements of `stored` that compute in `computed`.
    pub fn define_kind(&mut self, stored: DType, computed: DType) {
        let flag = u8::from;
        self.define(&[
            ("DTYPE", &stored),
            ("BYTES", &stored.size()),
            ("IS_BOOL", &flag(computed == DType::Bool)),
            ("IS_SIGNED", &flag(computed.kind() == Kind::Signed)),
            ("IS_FLOAT", &flag(computed.kind() >= Kind::Float)),
            ("IS_NARROW", &flag(stored != stored.computed())),
        ]);
    }

    /// Defines `parameters`, in place of any of the same names.
    pub fn define(&mut self, parameters: &[Parameter]) {
        for &(name, value) in parameters {
            if self.parameters.insert(name.into(), value.to_string()).is_some() {
                self.text += &format!("#undef {name}\n");
            }
            self.text += &format!("#define {name} {value}\n");
        }
    }

    pub fn undefine(&mut self, name: &str) {
        self.parameters.remove(name);
        self.text += &format!("#undef {name}\n");
    }

    /// Adds the template `name`, and those that it includes.
    pub fn include(&mut self, name: &str) {
        self.expand(Template::find(name, &[]));
    }

    /// Includes `name` with `parameters` defined for it alone: one monomorphized instance.
    pub fn instantiate(&mut self, name: &str, parameters: &[Parameter]) {
        self.define(parameters);
        self.include(name);
        parameters.iter().for_each(|(name, _)| self.undefine(name));
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn expand(&mut self, template: Template) {
        const ONCE: &str = "#pragma once";
        if template.text.contains(ONCE) && !self.included.insert(template.name) {
            return;
        }
        let position = |line: usize| format!("#line {line} \"{}\"\n", template.name);
        self.text += &position(1);
        // Whether each open conditional holds, if the parameters alone decide that.
        let mut conditions: Vec<Option<bool>> = Vec::new();
        for (number, line) in (1..).zip(template.text.lines()) {
            let (directive, rest) = line.split_once(' ').unwrap_or((line, ""));
            match (directive, conditions.last_mut()) {
                ("#if", _) => conditions.push(self.evaluate(rest)),
                ("#ifdef" | "#ifndef", _) => conditions.push(None),
                ("#elif", Some(last)) => *last = None,
                ("#else", Some(last)) => *last = last.map(|holds| !holds),
                ("#endif", _) => drop(conditions.pop()),
                _ => {}
            }
            if directive != "#include" {
                self.text += if line == ONCE { "" } else { line };
                self.text.push('\n');
                continue;
            }
            if !conditions.contains(&Some(false)) && !rest.contains("defaults") {
                assert!(!conditions.contains(&None), "no parameter decides {}", position(number));
                let path = self.parameters.get(rest).map_or(rest, String::as_str).trim_matches('"');
                self.expand(Template::find(path, &[template.folder(), self.target_folder]));
            }
            self.text += &position(number + 1);
        }
    }

    /// The truth of a condition of the form `NAME` or `NAME == value`.
    fn evaluate(&self, condition: &str) -> Option<bool> {
        Some(match condition.split_once(" == ") {
            Some((name, value)) => self.parameters.get(name)? == value,
            None => self.parameters.get(condition)? != "0",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::KernelVariant;

    fn math(kernel_variant: KernelVariant, dtype: DType) -> String {
        let mut source = Source::of_packets(&Target::baseline(kernel_variant), dtype, dtype, 4);
        source.include("math/all.cl");
        source.include("math/all.cl");
        source.finish()
    }

    #[test]
    fn a_program_has_once_what_its_parameters_and_its_target_ask_for() {
        let count = |text: &str, name: &str| text.matches(&format!("#line 1 \"{name}\"")).count();
        let names = ["prelude.cl", "math/integer.cl", "math/real.cl", "math/complex.cl"];
        for (dtype, expected) in [
            (DType::I32, [1, 1, 0, 0]),
            (DType::F32, [1, 0, 1, 0]),
            (DType::Complex64, [1, 0, 1, 1]),
        ] {
            let text = math(KernelVariant::Gpu, dtype);
            assert_eq!(names.map(|name| count(&text, name)), expected, "{dtype}");
            assert!(!text.contains("#include") && !text.contains("#pragma once"));
        }
        for target in KernelVariant::ALL.map(Target::baseline) {
            let own = format!("{}/halves.cl", target.headers().folder);
            assert_eq!(count(&math(target.kernel_variant, DType::F32), &own), 1);
        }
    }
}
