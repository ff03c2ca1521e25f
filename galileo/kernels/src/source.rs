//! Joins templates and their parameters into the source of a program.

use std::fmt::Display;

use crate::template::template;
use crate::{DType, Kind, MAX_DIMS, Target, Template};

/// The name of a macro and its value.
pub(crate) type Parameter<'a> = (&'a str, &'a dyn Display);

/// The text of a program so far.
#[derive(Default)]
pub struct Source(String);

impl Source {
    /// Starts a program whose values are `lanes` elements of `dtype`.
    pub fn new(target: &Target, dtype: DType, lanes: usize) -> Self {
        Self::of_parts(target, dtype.part(), dtype.parts(), lanes)
    }

    /// Starts a program whose elements are stored as `parts` numbers of type `part`.
    pub fn of_parts(target: &Target, part: DType, parts: usize, lanes: usize) -> Self {
        let skeleton = if target.is_cpu() { "STYLE_CPU" } else { "STYLE_GPU" };
        let mut source = Self(String::new());
        source.define(&[
            (skeleton, &1),
            ("PART", &part.facts().cl_part),
            ("PART_BYTES", &part.size()),
            ("PARTS", &parts),
            ("LANES", &lanes),
        ]);
        source.include(template!("prelude.cl"));
        source
    }

    /// Starts a program that decodes packets of `stored` elements, and computes in `computed`.
    pub fn of_packets(target: &Target, stored: DType, computed: DType, lanes: usize) -> Self {
        // Elements of 16 bytes are moved as integers too.
        let parts = if stored.size() == 16 { 2 } else { computed.parts() };
        let mut source = Self::of_parts(target, computed.part(), parts, lanes);
        source.define_kind(stored, computed);
        source.define(&[
            ("MAX_DIMS", &MAX_DIMS),
            ("LANE_LOOP", &if target.is_cpu() { "ROLLED" } else { "UNROLL" }),
        ]);
        source.include(template!("access.cl"));
        source.include(template!("packets.cl"));
        source.include(target.headers().halves);
        source.include(template!("formats.cl"));
        source.include(template!("dims.cl"));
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

    /// Defines `HAS_ASYNC_COPY`, and includes the copies if `target` has them.
    pub fn include_async_copies(&mut self, target: &Target) {
        let header = target.headers().async_copies;
        self.define(&[("HAS_ASYNC_COPY", &u8::from(header.is_some()))]);
        header.into_iter().for_each(|header| self.include(header));
    }

    /// Includes the functions that formulas in `computed` use.
    pub fn include_math(&mut self, target: &Target, computed: DType) {
        if computed.kind() < Kind::Float {
            return self.include(template!("math/integer.cl"));
        }
        self.include(target.headers().approximations);
        self.include(template!("math/real.cl"));
        self.include(template!("math/polynomials.cl"));
        self.include(template!("math/exponential.cl"));
        self.include(template!("math/logarithm.cl"));
        self.include(template!("math/power.cl"));
        self.include(template!("math/trigonometric.cl"));
        self.include(template!("math/arcs.cl"));
        if computed.kind() == Kind::Complex {
            self.include(template!("math/complex.cl"));
            self.include(template!("math/complex_hyperbolic.cl"));
        }
    }

    pub fn define(&mut self, parameters: &[Parameter]) {
        for (name, value) in parameters {
            self.0 += &format!("#define {name} {value}\n");
        }
    }

    pub fn undefine(&mut self, name: &str) {
        self.0 += &format!("#undef {name}\n");
    }

    pub fn include(&mut self, template: Template) {
        self.0 += &format!("#line 1 \"{}\"\n{}\n", template.name, template.text);
    }

    /// Includes `template` with `parameters` defined for it alone: one monomorphized instance.
    pub fn instantiate(&mut self, template: Template, parameters: &[Parameter]) {
        self.instantiate_all(&[template], parameters);
    }

    /// As [`Source::instantiate`], for an instance that is made of several templates.
    pub fn instantiate_all(&mut self, templates: &[Template], parameters: &[Parameter]) {
        self.define(parameters);
        templates.iter().for_each(|&template| self.include(template));
        parameters.iter().for_each(|(name, _)| self.undefine(name));
    }

    pub fn finish(self) -> String {
        self.0
    }
}
