//! Numbers that have a kind but no width.

use galileo::Scalar;
use galileo::num_complex::Complex;

use crate::boundary::arguments::known;
use crate::boundary::status::Result;

pub const GALILEO_SCALAR_BOOL: i32 = 1;
pub const GALILEO_SCALAR_I64: i32 = 2;
pub const GALILEO_SCALAR_U64: i32 = 3;
pub const GALILEO_SCALAR_F64: i32 = 4;
pub const GALILEO_SCALAR_COMPLEX: i32 = 5;

#[repr(C)]
#[derive(Clone, Copy)]
pub union galileo_scalar_value {
    /// Also holds a bool, as 0 or 1.
    pub i64: i64,
    pub u64: u64,
    pub f64: f64,
    /// The real and the imaginary part.
    pub parts: [f64; 2],
}

/// A number that takes the type of the tensor that it meets. An integer that does not fit that
/// type is an error.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_scalar {
    /// The GALILEO_SCALAR constant that says which member of `value` is set.
    pub kind: i32,
    /// Must be 0.
    pub reserved: i32,
    pub value: galileo_scalar_value,
}

impl galileo_scalar {
    pub(crate) const fn of_bits(kind: i32, bits: u64) -> Self {
        Self {
            kind,
            reserved: 0,
            value: galileo_scalar_value { parts: [f64::from_bits(bits), 0.0] },
        }
    }

    pub(crate) fn get(&self, name: &str) -> Result<Scalar> {
        // SAFETY: only the member that `kind` names is read, and any bits are valid for it.
        let parse = |kind| unsafe {
            Some(match kind {
                GALILEO_SCALAR_BOOL => Scalar::Bool(self.value.i64 != 0),
                GALILEO_SCALAR_I64 => Scalar::Int(self.value.i64),
                GALILEO_SCALAR_U64 => Scalar::Uint(self.value.u64),
                GALILEO_SCALAR_F64 => Scalar::Float(self.value.f64),
                GALILEO_SCALAR_COMPLEX => {
                    Scalar::Complex(Complex::new(self.value.parts[0], self.value.parts[1]))
                }
                _ => return None,
            })
        };
        known("a scalar's reserved field", self.reserved, |value| (value == 0).then_some(()))?;
        known(name, self.kind, parse)
    }
}

/// True unless `value` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn galileo_scalar_bool(value: i32) -> galileo_scalar {
    galileo_scalar::of_bits(GALILEO_SCALAR_BOOL, u64::from(value != 0))
}

#[unsafe(no_mangle)]
pub extern "C" fn galileo_scalar_i64(value: i64) -> galileo_scalar {
    galileo_scalar::of_bits(GALILEO_SCALAR_I64, value as u64)
}

#[unsafe(no_mangle)]
pub extern "C" fn galileo_scalar_u64(value: u64) -> galileo_scalar {
    galileo_scalar::of_bits(GALILEO_SCALAR_U64, value)
}

#[unsafe(no_mangle)]
pub extern "C" fn galileo_scalar_f64(value: f64) -> galileo_scalar {
    galileo_scalar::of_bits(GALILEO_SCALAR_F64, value.to_bits())
}

#[unsafe(no_mangle)]
pub extern "C" fn galileo_scalar_complex(re: f64, im: f64) -> galileo_scalar {
    galileo_scalar {
        kind: GALILEO_SCALAR_COMPLEX,
        reserved: 0,
        value: galileo_scalar_value { parts: [re, im] },
    }
}
