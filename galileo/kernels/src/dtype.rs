//! The run-time element type, and the one `match` that turns it into a Rust generic.

use half::{bf16, f16};
use num_complex::Complex;
use strum::{Display, EnumIter, EnumString, FromRepr, IntoStaticStr};

use crate::{ComplexF16, Element};

/// The type of a tensor's elements. The numbers are part of the C ABI.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumIter,
    EnumString,
    FromRepr,
    IntoStaticStr,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "lowercase")]
#[repr(i32)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DType {
    Bool = 1,
    I8 = 2,
    I16 = 3,
    I32 = 4,
    I64 = 5,
    U8 = 6,
    U16 = 7,
    U32 = 8,
    U64 = 9,
    F16 = 10,
    Bf16 = 11,
    F32 = 12,
    F64 = 13,
    /// Two `f16`.
    Complex32 = 14,
    /// Two `f32`.
    Complex64 = 15,
    /// Two `f64`.
    Complex128 = 16,
}

/// A class of types. A "same kind" cast may move up this order or stay in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    Complex,
}

/// Code that is generic over the element type, for [`DType::visit`].
pub trait Visitor {
    /// What the code returns.
    type Output;

    /// Runs the code for `T`.
    fn visit<T: Element>(self) -> Self::Output;
}

/// What [`Element`] says of a type, as plain data.
pub(crate) struct Facts {
    pub kind: Kind,
    pub size: usize,
    pub part: DType,
    pub cl_part: &'static str,
}

struct Describe;

impl Visitor for Describe {
    type Output = Facts;

    fn visit<T: Element>(self) -> Facts {
        Facts { kind: T::KIND, size: size_of::<T>(), part: T::PART, cl_part: T::CL_PART }
    }
}

impl DType {
    /// Runs `visitor` with the Rust type of these elements.
    #[inline]
    pub fn visit<V: Visitor>(self, visitor: V) -> V::Output {
        match self {
            Self::Bool => visitor.visit::<bool>(),
            Self::I8 => visitor.visit::<i8>(),
            Self::I16 => visitor.visit::<i16>(),
            Self::I32 => visitor.visit::<i32>(),
            Self::I64 => visitor.visit::<i64>(),
            Self::U8 => visitor.visit::<u8>(),
            Self::U16 => visitor.visit::<u16>(),
            Self::U32 => visitor.visit::<u32>(),
            Self::U64 => visitor.visit::<u64>(),
            Self::F16 => visitor.visit::<f16>(),
            Self::Bf16 => visitor.visit::<bf16>(),
            Self::F32 => visitor.visit::<f32>(),
            Self::F64 => visitor.visit::<f64>(),
            Self::Complex32 => visitor.visit::<ComplexF16>(),
            Self::Complex64 => visitor.visit::<Complex<f32>>(),
            Self::Complex128 => visitor.visit::<Complex<f64>>(),
        }
    }

    #[inline]
    pub(crate) fn facts(self) -> Facts {
        self.visit(Describe)
    }

    /// Bytes in one element.
    #[inline]
    pub fn size(self) -> usize {
        self.facts().size
    }

    /// The class of this type.
    #[inline]
    pub fn kind(self) -> Kind {
        self.facts().kind
    }

    /// The type of each half of a complex type; any other type itself.
    #[inline]
    pub fn part(self) -> DType {
        self.facts().part
    }

    /// 2 for a complex type, else 1.
    #[inline]
    pub fn parts(self) -> usize {
        if self.kind() == Kind::Complex { 2 } else { 1 }
    }

    /// The smallest complex type that holds this type's values.
    pub fn to_complex(self) -> DType {
        match self.part().promote(Self::F16) {
            Self::F16 => Self::Complex32,
            Self::F32 => Self::Complex64,
            _ => Self::Complex128,
        }
    }

    /// The type that arithmetic on this one is done in: 16-bit floats are widened to f32.
    #[inline]
    pub fn computed(self) -> DType {
        match self {
            Self::F16 | Self::Bf16 => Self::F32,
            Self::Complex32 => Self::Complex64,
            _ => self,
        }
    }

    /// Whether computing in this type needs `cl_khr_fp64`.
    #[inline]
    pub fn needs_fp64(self) -> bool {
        self.part() == Self::F64
    }
}
