//! Puts numbers in the type of a scalar or vector parameter.

use bytemuck::pod_read_unaligned as read;
use galileo_kernels::module::Parameter;
use galileo_kernels::{DType, Kind, Scalar};
use half::{bf16, f16};
use num_complex::Complex;

use crate::Result;
use crate::error::{ensure, error};

/// The bytes of the parameter. Two lanes of floats also take a complex number, and the reverse.
pub(super) fn encode(parameter: &Parameter, numbers: &[Scalar]) -> Result<Vec<u8>> {
    let (mut dtype, mut lanes) = (parameter.dtype.unwrap_or(DType::U8), parameter.lanes);
    let mut numbers = numbers.to_vec();
    if lanes > 1 && numbers.iter().any(|number| number.kind() == Kind::Complex) {
        ensure!(dtype.kind() == Kind::Float, Type, "a complex number is no pair of {dtype}");
        let count = numbers.len();
        ensure!(2 * count == lanes, Shape, "it takes {lanes} numbers, not {count} complex ones");
        let parts = numbers.iter().map(|number| number.complex()).flat_map(|z| [z.re, z.im]);
        numbers = parts.map(Scalar::Float).collect();
    } else if dtype.kind() == Kind::Complex && numbers.len() == 2 {
        (dtype, lanes) = (dtype.part(), 2);
    }
    ensure!(numbers.len() == lanes, Shape, "it takes {lanes} numbers, not {}", numbers.len());
    let mut bytes = vec![0; parameter.size];
    for (number, lane) in numbers.iter().zip(bytes.chunks_mut(dtype.size())) {
        ensure!(
            number.kind() <= dtype.kind().max(Kind::Signed),
            Type,
            "{number} is of a higher kind than {dtype}"
        );
        let encoded = number.encode(dtype);
        let encoded = encoded.ok_or_else(|| error!(Overflow, "{number} does not fit {dtype}"))?;
        lane.copy_from_slice(&bytemuck::bytes_of(&encoded)[..dtype.size()]);
    }
    Ok(bytes)
}

/// The number in the `bytes` of one element.
fn decode(dtype: DType, bytes: &[u8]) -> Scalar {
    let unsigned = || bytes.iter().rev().fold(0, |whole, &byte| whole << 8 | u64::from(byte));
    let spare_bits = 64_usize.saturating_sub(8 * bytes.len());
    match (dtype.kind(), dtype) {
        (Kind::Bool, _) => Scalar::Bool(bytes[0] != 0),
        (Kind::Unsigned, _) => Scalar::Uint(unsigned()),
        (Kind::Signed, _) => Scalar::Int(((unsigned() << spare_bits) as i64) >> spare_bits),
        (Kind::Complex, _) => {
            let (re, im) = bytes.split_at(bytes.len() / 2);
            let [re, im] = [re, im].map(|part| decode(dtype.part(), part).complex().re);
            Scalar::Complex(Complex::new(re, im))
        }
        (_, DType::F16) => read::<f16>(bytes).into(),
        (_, DType::Bf16) => read::<bf16>(bytes).into(),
        (_, DType::F32) => read::<f32>(bytes).into(),
        _ => read::<f64>(bytes).into(),
    }
}

/// The bytes of the parameter, for an array of `given` elements in `bytes`.
pub(super) fn encode_elements(
    parameter: &Parameter,
    given: DType,
    bytes: &[u8],
) -> Result<Vec<u8>> {
    let (wanted, lanes) = (parameter.dtype.unwrap_or(DType::U8), parameter.lanes);
    let (length, count) = (bytes.len(), bytes.len() / given.size());
    ensure!(length.is_multiple_of(given.size()), Shape, "{length} bytes are no array of {given}");
    // Languages without 16-bit floats keep their bits in `u16`, and any raw bytes in 8-bit integers.
    let is_as_stored = match (given.part(), wanted.part()) {
        (DType::U16, DType::F16 | DType::Bf16) | (DType::F16 | DType::Bf16, DType::U16) => true,
        (DType::U8 | DType::I8, _) if wanted.size() > 1 => true,
        (given, wanted) => given == wanted,
    };
    if is_as_stored && length == parameter.size {
        return Ok(bytes.into());
    }
    // A vector of three has the size of four, and so may the array for it.
    let count = if (lanes, count) == (3, 4) { 3 } else { count };
    ensure!(count <= 2 * lanes, Shape, "it takes {lanes} numbers, not {count}");
    let numbers = bytes.chunks(given.size()).take(count).map(|element| decode(given, element));
    encode(parameter, &numbers.collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use galileo_kernels::module::ParameterKind;

    use super::*;
    use crate::{Argument, ErrorKind};

    fn as_pair_of(wanted: DType, argument: Argument) -> Result<Vec<u8>, ErrorKind> {
        let Argument::Elements(given, bytes) = argument else { panic!("{argument:?}") };
        let mut parameter = Parameter::new("x".into(), ParameterKind::Vector, String::new());
        (parameter.dtype, parameter.lanes, parameter.size) = (Some(wanted), 2, 2 * wanted.size());
        encode_elements(&parameter, given, bytes).map_err(|error| error.kind())
    }

    #[test]
    fn elements_keep_their_values() {
        let floats = Ok(bytemuck::bytes_of(&[3_f32, -4.0]).to_vec());
        assert_eq!(as_pair_of(DType::F32, Argument::elements(&[3_i8, -4])), floats);
        assert_eq!(as_pair_of(DType::F32, Argument::elements(&[3_i64, -4])), floats);
        assert_eq!(as_pair_of(DType::F32, Argument::elements(&[Complex::new(3.0, -4.0)])), floats);
        assert_eq!(as_pair_of(DType::I32, Argument::elements(&[1_f32; 2])), Err(ErrorKind::Type));
        assert_eq!(
            as_pair_of(DType::U8, Argument::elements(&[-1_i8; 2])),
            Err(ErrorKind::Overflow)
        );
    }
}
