//! Numbers that have a kind but no width.

use std::fmt;

use num_complex::Complex;

use crate::families::Number;
use crate::{DType, Element, Kind, Visitor};

/// A number given by the caller. It takes the type of the tensor that it meets, as a Python
/// number does in NumPy 2, and travels as a kernel argument.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Scalar {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
    Complex(Complex<f64>),
}

impl Scalar {
    /// The class of this number. Both integer forms count as signed.
    pub fn kind(self) -> Kind {
        match self {
            Self::Bool(_) => Kind::Bool,
            Self::Int(_) | Self::Uint(_) => Kind::Signed,
            Self::Float(_) => Kind::Float,
            Self::Complex(_) => Kind::Complex,
        }
    }

    /// Whether it is zero, of either sign.
    pub fn is_zero(self) -> bool {
        self.complex() == Complex::ZERO
    }

    /// Its value, unless it is a float or complex.
    pub fn integer(self) -> Option<i128> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value.into()),
            Self::Uint(value) => Some(value.into()),
            Self::Float(_) | Self::Complex(_) => None,
        }
    }

    /// Its value as a complex number, rounded if it is a large integer.
    pub fn complex(self) -> Complex<f64> {
        match self {
            Self::Bool(value) => f64::from(u8::from(value)).into(),
            Self::Int(value) => (value as f64).into(),
            Self::Uint(value) => (value as f64).into(),
            Self::Float(value) => value.into(),
            Self::Complex(value) => value,
        }
    }

    /// The number that this one becomes as a `dtype`, if it fits.
    #[doc(hidden)]
    pub fn rounded_to(self, dtype: DType) -> Option<Self> {
        self.encode(dtype)?;
        let round = |x: f64| match dtype.part() {
            DType::F16 => half::f16::from_f64(x).to_f64(),
            DType::Bf16 => half::bf16::from_f64(x).to_f64(),
            DType::F32 => f64::from(x as f32),
            _ => x,
        };
        let Complex { re, im } = self.complex();
        Some(match dtype.kind() {
            Kind::Float => Self::Float(round(re)),
            Kind::Complex => Self::Complex(Complex::new(round(re), round(im))),
            _ => self,
        })
    }

    /// This number as a kernel argument of type `dtype`, if it fits.
    #[doc(hidden)]
    pub fn encode(self, dtype: DType) -> Option<Number> {
        dtype.visit(Encode(self))
    }
}

struct Encode(Scalar);

impl Visitor for Encode {
    type Output = Option<Number>;

    fn visit<T: Element>(self) -> Option<Number> {
        let mut number = Number::default();
        bytemuck::bytes_of_mut(&mut number)[..size_of::<T>()]
            .copy_from_slice(bytemuck::bytes_of(&T::from_scalar(self.0)?));
        Some(number)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Complex(value) => value.fmt(f),
        }
    }
}

macro_rules! scalar_from {
    ($variant:ident: $($rust:ty),+) => {$(
        impl From<$rust> for Scalar {
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

scalar_from!(Bool: bool);
scalar_from!(Int: i8, i16, i32, i64);
scalar_from!(Uint: u8, u16, u32, u64);
scalar_from!(Float: half::f16, half::bf16, f32, f64);
scalar_from!(Complex: Complex<f64>);

impl From<Complex<f32>> for Scalar {
    fn from(value: Complex<f32>) -> Self {
        Self::Complex(Complex::new(value.re.into(), value.im.into()))
    }
}
