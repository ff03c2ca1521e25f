//! The Rust types that tensors hold.

use bytemuck::{NoUninit, Pod};
use half::{bf16, f16};
use num_complex::Complex;

use crate::{DType, Kind, Scalar};

/// The element of [`DType::Complex32`].
pub type ComplexF16 = Complex<f16>;

mod sealed {
    pub trait Sealed {}
}

/// The Rust type of one [`DType`].
pub trait Element: NoUninit + Send + Sync + sealed::Sealed {
    /// The run-time name of this type.
    const DTYPE: DType;
    /// Its class.
    const KIND: Kind;
    /// The type of each half of a complex type; any other type itself.
    const PART: DType;
    /// The OpenCL C type that stores a part.
    #[doc(hidden)]
    const CL_PART: &'static str;

    /// A type of the same size for which every bit pattern is valid.
    type Bits: Pod + Send;

    /// Interprets bytes that came from a device.
    fn from_bits(bits: Self::Bits) -> Self;

    /// Converts a scalar of this kind or a lower one. `None` if its kind is higher, or if it is
    /// an integer that does not fit.
    fn from_scalar(scalar: Scalar) -> Option<Self>;
}

macro_rules! element {
    ($rust:ty, $dtype:ident, $kind:ident, $part:ident, $cl:literal, $from_scalar:expr) => {
        impl sealed::Sealed for $rust {}

        impl Element for $rust {
            const DTYPE: DType = DType::$dtype;
            const KIND: Kind = Kind::$kind;
            const PART: DType = DType::$part;
            const CL_PART: &'static str = $cl;
            type Bits = Self;

            fn from_bits(bits: Self) -> Self {
                bits
            }

            fn from_scalar(scalar: Scalar) -> Option<Self> {
                $from_scalar(scalar)
            }
        }
    };
}

fn integer<T: TryFrom<i128>>(scalar: Scalar) -> Option<T> {
    scalar.integer()?.try_into().ok()
}

fn real<T>(narrow: fn(f64) -> T) -> impl Fn(Scalar) -> Option<T> {
    move |scalar| (scalar.kind() <= Kind::Float).then(|| narrow(scalar.complex().re))
}

fn complex<T>(narrow: fn(f64) -> T) -> impl Fn(Scalar) -> Option<Complex<T>> {
    move |scalar| Some(Complex { re: narrow(scalar.complex().re), im: narrow(scalar.complex().im) })
}

element!(i8, I8, Signed, I8, "char", integer);
element!(i16, I16, Signed, I16, "short", integer);
element!(i32, I32, Signed, I32, "int", integer);
element!(i64, I64, Signed, I64, "long", integer);
element!(u8, U8, Unsigned, U8, "uchar", integer);
element!(u16, U16, Unsigned, U16, "ushort", integer);
element!(u32, U32, Unsigned, U32, "uint", integer);
element!(u64, U64, Unsigned, U64, "ulong", integer);
element!(f16, F16, Float, F16, "ushort", real(f16::from_f64));
element!(bf16, Bf16, Float, Bf16, "ushort", real(bf16::from_f64));
element!(f32, F32, Float, F32, "float", real(|x| x as f32));
element!(f64, F64, Float, F64, "double", real(|x| x));
element!(ComplexF16, Complex32, Complex, F16, "ushort", complex(f16::from_f64));
element!(Complex<f32>, Complex64, Complex, F32, "float", complex(|x| x as f32));
element!(Complex<f64>, Complex128, Complex, F64, "double", complex(|x| x));

impl sealed::Sealed for bool {}

impl Element for bool {
    const DTYPE: DType = DType::Bool;
    const KIND: Kind = Kind::Bool;
    const PART: DType = DType::Bool;
    const CL_PART: &'static str = "uchar";
    type Bits = u8;

    fn from_bits(bits: u8) -> Self {
        bits != 0
    }

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::Bool(value) => Some(value),
            _ => None,
        }
    }
}
