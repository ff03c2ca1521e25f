//! What a kernel takes. These types are stored in module files: see `file.rs` before changing one.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Group;
use crate::DType;
use crate::arguments::argument_struct;

/// The most dimensions of a tensor that is passed as a view. Six such arguments fit the 1024 bytes
/// that every device has for them.
pub const VIEW_DIMS: usize = 8;

argument_struct! {
    /// The shape and strides of a view. See `views.cl`.
    #[derive(Default)]
    pub struct ViewLayout as "galileo_layout" {
        pub offset: i64,
        pub count: i64,
        pub ndim: i32,
        pub is_contiguous: i32,
        pub shape: [i64; VIEW_DIMS],
        pub strides: [i64; VIEW_DIMS],
    }
}

/// What sort of argument a parameter takes. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[repr(i32)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A `global` or `constant` pointer: a contiguous tensor at offset 0.
    Pointer = 1,
    /// `GALILEO_VIEW`: a tensor of any offset and strides.
    View = 2,
    /// A `local` pointer: a number of bytes.
    Local = 3,
    /// One number.
    Scalar = 4,
    /// A vector of numbers, such as `float4`.
    Vector = 5,
    /// A struct, by value.
    Struct = 6,
}

/// One parameter of a kernel. For a pointer or view, all but `name` and `kind` describe what it
/// points at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in the source.
    pub name: String,
    /// What sort of argument it takes.
    pub kind: ParameterKind,
    /// Whether the kernel only reads through it.
    pub is_const: bool,
    /// The type, in OpenCL C.
    pub type_name: String,
    /// The type of its numbers, unless it is a struct or `void`.
    pub dtype: Option<DType>,
    /// How many numbers a vector has; otherwise 1.
    pub lanes: usize,
    /// The type's size in bytes.
    pub size: usize,
    /// The type's alignment in bytes.
    pub alignment: usize,
}

impl Parameter {
    /// A parameter of one byte with no type of number, to be filled in.
    #[doc(hidden)]
    pub fn new(name: String, kind: ParameterKind, type_name: String) -> Self {
        Self {
            name,
            kind,
            is_const: false,
            type_name,
            dtype: None,
            lanes: 1,
            size: 1,
            alignment: 1,
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, type_name) = (&self.name, &self.type_name);
        let qualifier = if self.is_const { "const " } else { "" };
        match self.kind {
            ParameterKind::Pointer => write!(f, "{qualifier}{type_name} *{name}"),
            ParameterKind::View => write!(f, "GALILEO_VIEW({qualifier}{type_name}, {name})"),
            ParameterKind::Local => write!(f, "local {type_name} *{name}"),
            _ => write!(f, "{type_name} {name}"),
        }
    }
}

/// A kernel's name and parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signature {
    /// The kernel's name.
    pub name: String,
    /// What its `reqd_work_group_size` says.
    pub required_group: Option<Group>,
    /// One for each argument of a launch.
    pub parameters: Vec<Parameter>,
}

impl Signature {
    #[doc(hidden)]
    pub fn new(name: String, group: Option<Group>, parameters: Vec<Parameter>) -> Self {
        Self { name, required_group: group, parameters }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(ToString::to_string).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))
    }
}
