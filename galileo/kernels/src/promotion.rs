//! The type of a result whose operands differ in type.

use crate::DType::{
    Bf16 as BF, Bool as B, Complex32 as C32, Complex64 as C64, Complex128 as C128, F16, F32, F64,
    I8, I16, I32, I64, U8, U16, U32, U64,
};
use crate::{DType, Kind};

/// NumPy 2's table, with bf16 and complex32 added. Rows and columns are in the order of `DType`,
/// so the first row names the columns. It is part of the ABI.
#[rustfmt::skip]
const TABLE: [[DType; 16]; 16] = [
    [B,    I8,   I16,  I32,  I64,  U8,   U16,  U32,  U64,  F16,  BF,   F32,  F64,  C32,  C64,  C128],
    [I8,   I8,   I16,  I32,  I64,  I16,  I32,  I64,  F64,  F16,  BF,   F32,  F64,  C32,  C64,  C128],
    [I16,  I16,  I16,  I32,  I64,  I16,  I32,  I64,  F64,  F32,  F32,  F32,  F64,  C64,  C64,  C128],
    [I32,  I32,  I32,  I32,  I64,  I32,  I32,  I64,  F64,  F64,  F64,  F64,  F64,  C128, C128, C128],
    [I64,  I64,  I64,  I64,  I64,  I64,  I64,  I64,  F64,  F64,  F64,  F64,  F64,  C128, C128, C128],
    [U8,   I16,  I16,  I32,  I64,  U8,   U16,  U32,  U64,  F16,  BF,   F32,  F64,  C32,  C64,  C128],
    [U16,  I32,  I32,  I32,  I64,  U16,  U16,  U32,  U64,  F32,  F32,  F32,  F64,  C64,  C64,  C128],
    [U32,  I64,  I64,  I64,  I64,  U32,  U32,  U32,  U64,  F64,  F64,  F64,  F64,  C128, C128, C128],
    [U64,  F64,  F64,  F64,  F64,  U64,  U64,  U64,  U64,  F64,  F64,  F64,  F64,  C128, C128, C128],
    [F16,  F16,  F32,  F64,  F64,  F16,  F32,  F64,  F64,  F16,  F32,  F32,  F64,  C32,  C64,  C128],
    [BF,   BF,   F32,  F64,  F64,  BF,   F32,  F64,  F64,  F32,  BF,   F32,  F64,  C64,  C64,  C128],
    [F32,  F32,  F32,  F64,  F64,  F32,  F32,  F64,  F64,  F32,  F32,  F32,  F64,  C64,  C64,  C128],
    [F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  F64,  C128, C128, C128],
    [C32,  C32,  C64,  C128, C128, C32,  C64,  C128, C128, C32,  C64,  C64,  C128, C32,  C64,  C128],
    [C64,  C64,  C64,  C128, C128, C64,  C64,  C128, C128, C64,  C64,  C64,  C128, C64,  C64,  C128],
    [C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128, C128],
];

impl DType {
    /// The type in which tensors of `self` and `other` meet.
    #[inline]
    pub fn promote(self, other: DType) -> DType {
        TABLE[self as usize - 1][other as usize - 1]
    }

    /// The type in which a tensor of `self` meets a scalar of `kind`. `default_float` is the
    /// device's: f64, or f32 without fp64.
    pub fn promote_weak(self, kind: Kind, default_float: DType) -> DType {
        match (self.kind(), kind) {
            (Kind::Bool, Kind::Unsigned | Kind::Signed) => I64,
            (own, Kind::Float) if own < Kind::Float => default_float,
            (own, Kind::Complex) if own < Kind::Float => default_float.to_complex(),
            (Kind::Float, Kind::Complex) if self == F16 => C64,
            (Kind::Float, Kind::Complex) => self.to_complex(),
            _ => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn the_table_is_symmetric_and_never_lowers_a_kind() {
        for a in DType::iter() {
            assert_eq!(a.promote(a), a);
            assert_eq!(a.promote(B), a);
            for b in DType::iter() {
                assert_eq!(a.promote(b), b.promote(a));
                assert!(a.promote(b).kind() >= a.kind() && a.promote(b).size() >= a.size());
            }
        }
    }

    #[test]
    fn types_that_numpy_lacks() {
        assert_eq!(F16.promote(BF), F32);
        assert_eq!(BF.promote(U8), BF);
        assert_eq!(C32.promote(I8), C32);
        assert_eq!(C32.promote(BF), C64);
        assert_eq!(C32.promote(I32), C128);
    }

    #[test]
    fn scalars_keep_the_width_of_the_tensor() {
        assert_eq!(F32.promote_weak(Kind::Float, F64), F32);
        assert_eq!(F32.promote_weak(Kind::Complex, F64), C64);
        assert_eq!(U8.promote_weak(Kind::Signed, F64), U8);
        assert_eq!(I32.promote_weak(Kind::Float, F64), F64);
        assert_eq!(I32.promote_weak(Kind::Complex, F32), C64);
    }
}
